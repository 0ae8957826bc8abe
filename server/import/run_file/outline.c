#include "import/run_file/outline.h"

#include <string.h>

#include "base/cancel.h"
#include "model/stated_limits.h"

#define SPACES " \t\r\n"

typedef enum {
    IN_FILE,
    IN_RUNS,
    IN_RUN,
    IN_STACKS,
    IN_VALUE, /* which is parsed whole */
} Level;

static gboolean fail_at(Outline *outline, const char *at, GError **error) {
    outline->fault = at;
    return fail(error, ERROR_MALFORMED, "it is not valid JSON.");
}

/* Moves past `mark` and the spaces around it, if it comes next. */
static gboolean skip(const char **at, char mark) {
    *at += strspn(*at, SPACES);
    if (**at != mark)
        return FALSE;
    *at += 1 + strspn(*at + 1, SPACES);
    return TRUE;
}

static cJSON *parse_whole(Outline *outline, const char **at, gsize *items, GError **error) {
    JsonExtent extent = json_extent(*at, TRUE);
    if ((*items += extent.items) > LIMIT_ROW_ITEMS) {
        fail(error, ERROR_LIMIT, "it is past the limit on items in one row, or outside all rows, %d.",
             LIMIT_ROW_ITEMS);
        return NULL;
    }
    cJSON *value = cJSON_ParseWithLengthOpts(*at, (gsize)(extent.end - *at) + 1, at, FALSE);
    if (!value)
        fail_at(outline, *at, error);
    return value;
}

static cJSON *leave_for_later(const char **at) {
    JsonExtent extent = json_extent(*at, TRUE);
    cJSON *list = cJSON_CreateStringReference(*at);
    list->type = cJSON_Raw | cJSON_IsReference;
    list->valueint = skip(at, '[') && **at == ']' ? 0 : (int)extent.commas + 1;
    *at = extent.end;
    return list;
}

static cJSON *parse_level(Outline *outline, const char **at, Level level, GError **error);

static gboolean parse_member(Outline *outline, const char **at, Level level, cJSON *object, GError **error) {
    g_autoptr(cJSON) key = parse_whole(outline, at, &outline->items, error);
    if (!key)
        return FALSE;
    if (!cJSON_IsString(key) || !skip(at, ':'))
        return fail_at(outline, *at, error);
    gboolean is_long = (level == IN_RUN || level == IN_STACKS) && **at == '[' &&
                       g_strv_contains(outline->long_lists, key->valuestring);
    Level inner = level == IN_FILE && g_str_equal(key->valuestring, "runs")         ? IN_RUNS
                  : level == IN_RUN && g_str_equal(key->valuestring, "call_stacks") ? IN_STACKS
                                                                                    : IN_VALUE;
    cJSON *value = is_long ? leave_for_later(at) : parse_level(outline, at, inner, error);
    return value && cJSON_AddItemToObject(object, key->valuestring, value);
}

static cJSON *parse_level(Outline *outline, const char **at, Level level, GError **error) {
    gboolean is_list = level == IN_RUNS;
    if (level == IN_VALUE || outline->items++ > LIMIT_ROW_ITEMS || !skip(at, is_list ? '[' : '{'))
        return parse_whole(outline, at, &outline->items, error);
    g_autoptr(cJSON) value = is_list ? cJSON_CreateArray() : cJSON_CreateObject();
    for (gboolean is_first = TRUE; !skip(at, is_list ? ']' : '}'); is_first = FALSE) {
        if (!is_first && !skip(at, ',') && !fail_at(outline, *at, error))
            return NULL;
        if (is_list ? !cJSON_AddItemToArray(value, parse_level(outline, at, IN_RUN, error))
                    : !parse_member(outline, at, level, value, error))
            return NULL;
    }
    return g_steal_pointer(&value);
}

cJSON *outline_parse(Outline *outline, GError **error) {
    const char *at = outline->text;
    g_autoptr(cJSON) root = parse_level(outline, &at, IN_FILE, error);
    at += strspn(at, SPACES);
    return root && (!*at || fail_at(outline, at, error)) ? g_steal_pointer(&root) : NULL;
}

guint outline_length(const cJSON *list) {
    return cJSON_IsRaw(list) ? (guint)list->valueint : 0;
}

gboolean outline_visit(Outline *outline, const cJSON *list, ElementVisitor visit, gpointer data,
                       GError **error) {
    const char *at = cJSON_IsRaw(list) ? list->valuestring : "[]";
    skip(&at, '[');
    for (guint position = 0; !skip(&at, ']'); position++) {
        if (position > 0 && !skip(&at, ','))
            return fail_at(outline, at, error);
        gsize items = 0;
        g_autoptr(cJSON) element = still_wanted(error) ? parse_whole(outline, &at, &items, error) : NULL;
        if (!element || !visit(element, position, data, error))
            return FALSE;
    }
    return TRUE;
}
