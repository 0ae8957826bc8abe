/* Saving, listing and undoing users' joins and splits. */
#include "store/joins.h"

#include "analysis/compare/selection.h"
#include "query/compare/handlers.h"
#include "query/compare/load.h"
#include "query/list.h"

enum {
    MOST_ROWS = 100, /* in one join */
    LABELLED_ROWS = 4,
};

static cJSON *join_to_json(const Join *join) {
    cJSON *object = cJSON_CreateObject();
    json_add_number(object, "id", (double)join->id);
    json_add_text(object, "project", join->project);
    json_add_text(object, "by", BY_NAMES[join->kind == ROW_LOOP ? COMPARE_LOOPS : COMPARE_FUNCTIONS]);
    json_add_text(object, "action", join->action == JOIN_TOGETHER ? "join" : "split");
    json_add_text(object, "label", join->label);
    return object;
}

static GPtrArray *load_requested_joins(const Request *request, GError **error) {
    Store *store = request->store;
    const char *project = request_param(request, "project"), *runs = request_param(request, "runs");
    if (project || !runs)
        return store_list_joins(store, (const char *const[]){project ? project : DEFAULT_PROJECT, NULL},
                                error);
    g_autoptr(Comparison) comparison = comparison_new(&DEFAULT_COMPARE_OPTIONS);
    return comparison_add_list(comparison, store, runs, error)
               ? load_joins_of_runs(store, comparison->runs, error)
               : NULL;
}

gboolean query_list_joins(Request *request, GError **error) {
    g_autoptr(GPtrArray) joins = load_requested_joins(request, error);
    if (!joins)
        return FALSE;
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < joins->len; i++) {
        const Join *join = g_ptr_array_index(joins, i);
        cJSON *row = join_to_json(join);
        json_add_text(row, "created_at", join->created_at);
        cJSON_AddItemToArray(rows, row);
    }
    return reply_json_list(request, rows, NULL, "joins", error);
}

gboolean query_delete_join(Request *request, GError **error) {
    gint64 id;
    if (!g_ascii_string_to_signed(request_param(request, "id"), 10, 1, G_MAXINT64, &id, NULL))
        return fail(error, ERROR_NOT_FOUND, "There is no such join or split: ids are whole numbers.");
    if (!store_delete_join(request->store, id, error))
        return FALSE;
    cJSON *body = cJSON_CreateObject();
    json_add_number(body, "id", (double)id);
    return reply_json(request, body);
}

/* Returns the distinct rows (guint) that the body names. */
static GArray *find_rows(const Comparison *comparison, const cJSON *body, gboolean is_split, GError **error) {
    const cJSON *keys = json_get(body, "rows");
    int count = cJSON_IsArray(keys) ? cJSON_GetArraySize(keys) : 0;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint8 *seen = g_new0(guint8, comparison->pairing->row_count);
    for (const cJSON *key = count && count <= MOST_ROWS ? keys->child : NULL; key; key = key->next) {
        guint row;
        if (!find_compared_row(comparison, cJSON_GetStringValue(key), &row, error))
            return NULL;
        if (!seen[row])
            g_array_append_val(rows, row);
        seen[row] = TRUE;
    }
    if (is_split ? rows->len == 1 : rows->len > 1)
        return g_steal_pointer(&rows);
    fail(error, ERROR_INVALID, "rows must list the key of one row to split, or of 2 to %d rows to join.",
         MOST_ROWS);
    return NULL;
}

static void collect_members(const Comparison *comparison, const GArray *rows, IdMap *members) {
    g_autoptr(Selection) selection = selection_new(comparison, (const guint *)rows->data, rows->len);
    for (guint run = 0; run < comparison->runs->len; run++)
        for (guint i = selection->starts[run]; i < selection->starts[run + 1]; i++) {
            guint entry = g_array_index(selection->members, Member, i).entry;
            id_map_add(members, comparison->options.by == COMPARE_LOOPS
                                    ? row_member(run_loop(comparison_run(comparison, run), entry))
                                    : comparison_digest(comparison, run)->symbol_ids[entry]);
        }
}

/* `chosen` is the body's list of member keys, or NULL for all of `members`. */
static gboolean choose_members(Join *join, const IdMap *members, const cJSON *chosen, GError **error) {
    if (join->action != JOIN_TOGETHER && members->count < 2)
        return fail(error, ERROR_INVALID, "This row is the same in every run, so there is nothing to split.");
    if (!chosen)
        g_array_append_vals(join->members, members->ids, members->count);
    for (const cJSON *key = chosen && cJSON_IsArray(chosen) ? chosen->child : NULL; key; key = key->next) {
        guint64 member;
        if (!member_key_read(cJSON_GetStringValue(key), &member) || id_map_find(members, member) == NO_INDEX)
            return fail(error, ERROR_INVALID, "members must list the `member` keys of that row's members.");
        g_array_append_val(join->members, member);
    }
    return join->members->len ||
           fail(error, ERROR_INVALID, "members must list at least one member, or be left out.");
}

static char *label_rows(const Comparison *comparison, const GArray *rows) {
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, rows);
    GString *label = g_string_new(NULL);
    for (guint i = 0; i < MIN(rows->len, LABELLED_ROWS); i++) {
        const char *name = labels->pdata[i];
        g_string_append_printf(label, "%s%s", i ? " + " : "", name);
    }
    if (rows->len > LABELLED_ROWS)
        g_string_append_printf(label, " + %u more", rows->len - LABELLED_ROWS);
    return g_string_free(label, FALSE);
}

static Join *read_join(const Comparison *comparison, const cJSON *body, GError **error) {
    gboolean is_split = g_strcmp0(json_get_text(body, "action"), "split") == 0;
    if (!is_split && g_strcmp0(json_get_text(body, "action"), "join") != 0) {
        fail(error, ERROR_INVALID, "action must be join or split.");
        return NULL;
    }
    g_autoptr(GArray) rows = find_rows(comparison, body, is_split, error);
    if (!rows)
        return NULL;
    const cJSON *chosen = is_split ? json_get(body, "members") : NULL;
    const Run *baseline =
        comparison_run(comparison, comparison_column(comparison, comparison->options.baseline)->first);
    g_autofree char *label = label_rows(comparison, rows);
    g_autoptr(Join) join =
        join_new(baseline->project, comparison->options.by == COMPARE_LOOPS ? ROW_LOOP : ROW_FUNCTION,
                 !is_split ? JOIN_TOGETHER
                 : chosen  ? JOIN_DETACH
                           : JOIN_SCATTER,
                 label);
    g_auto(IdMap) members;
    id_map_init(&members, 0);
    collect_members(comparison, rows, &members);
    return choose_members(join, &members, chosen, error) ? g_steal_pointer(&join) : NULL;
}

gboolean query_add_join(Request *request, GError **error) {
    CompareOptions options;
    if (!parse_compare_options(request, &options, error))
        return FALSE;
    if (options.by > COMPARE_LOOPS || options.exact)
        return fail(error, ERROR_INVALID,
                    "Only functions and loops can be joined or split, with pairing=source.");
    g_autoptr(Comparison) comparison = load_comparison(request, &options, error);
    g_autoptr(Join) join = comparison ? read_join(comparison, request->json, error) : NULL;
    request->has_created = TRUE;
    return join && store_add_join(request->store, join, error) && reply_json(request, join_to_json(join));
}
