/* The importer of run files. The types of members are checked against a table before they are read. */
#include "import/run_file/read.h"

#include <string.h>

#include "base/error.h"
#include "import/importer.h"
#include "import/report_size.h"
#include "import/run_file/outline.h"
#include "import/run_file/stacks.h"
#include "import/run_file/write.h"
#include "model/detail.h"
#include "model/evidence.h"
#include "model/footprint.h"
#include "model/stated_limits.h"

typedef struct MemberShape MemberShape;

/* A value passes `accepts`; then an object's members follow `members`, and a list's elements `element`. */
typedef struct Shape {
    const char *expected;
    cJSON_bool (*accepts)(const cJSON *value);
    const MemberShape *members; /* ends with a NULL key, whose shape, if any, holds for all other keys */
    const struct Shape *element;
    guint most_elements; /* 0 for any number */
} Shape;

struct MemberShape {
    const char *key;
    const Shape *shape;
};

static cJSON_bool is_finite(const cJSON *value) {
    return cJSON_IsNumber(value) && isfinite(value->valuedouble);
}

static gboolean is_whole_between(const cJSON *value, double least, double most) {
    return is_finite(value) && value->valuedouble == trunc(value->valuedouble) &&
           value->valuedouble >= least && value->valuedouble <= most;
}

static cJSON_bool is_count(const cJSON *value) {
    return is_whole_between(value, 0, G_MAXINT);
}

static cJSON_bool is_whole(const cJSON *value) {
    return is_whole_between(value, -0x1p62, 0x1p62);
}

static cJSON_bool is_thread_time(const cJSON *value) {
    return cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2 && is_count(value->child) &&
           is_finite(value->child->next) && value->child->next->valuedouble >= 0;
}

static cJSON_bool is_level(const cJSON *value) {
    return level_by_name(cJSON_GetStringValue(value)) != LEVEL_UNKNOWN;
}

static cJSON_bool is_nesting(const cJSON *value) {
    const char *name = cJSON_GetStringValue(value);
    return g_strcmp0(name, NESTING_NAMES[nesting_by_name(name)]) == 0;
}

static const Shape TEXT_SHAPE = {"text", cJSON_IsString};
static const Shape NUMBER_SHAPE = {"a number", is_finite};
static const Shape COUNT = {"a whole number from 0", is_count};
static const Shape WHOLE = {"a whole number", is_whole};
static const Shape FLAG = {"true or false", cJSON_IsBool};
static const Shape LEVEL = {"\"Single\", \"Innermost\", \"InBetween\" or \"Outermost\"", is_level};
static const Shape NESTING = {"\"known\", \"inferred\" or \"unknown\"", is_nesting};
static const Shape THREAD_TIME = {"a pair of a thread's position and its seconds", is_thread_time};

#define OBJECT(...)                                                                                          \
    {                                                                                                        \
        "an object", cJSON_IsObject, (const MemberShape[]) {                                                 \
            __VA_ARGS__, {                                                                                   \
                NULL, NULL                                                                                   \
            }                                                                                                \
        }                                                                                                    \
    }
#define LIST_OF(shape) (&(const Shape){"a list", cJSON_IsArray, NULL, &(shape)})

/* The elements of these are parsed and checked as they are read. */
static const char *const LONG_LISTS[] = {"thread_list", "functions", "loops", "source_functions",
                                         "sites",       "calls",     NULL};
static const Shape LONG_LIST = {"a list", cJSON_IsRaw};

static const Shape CATEGORIES = OBJECT({NULL, &NUMBER_SHAPE});
static const Shape REGION = OBJECT({"file", &TEXT_SHAPE}, {"first_line", &COUNT}, {"last_line", &COUNT});
static const Shape CODE_LINE =
    OBJECT({"address", &TEXT_SHAPE}, {"file", &TEXT_SHAPE}, {"line", &COUNT}, {"text", &TEXT_SHAPE},
           {"samples", &NUMBER_SHAPE}, {"roles", LIST_OF(TEXT_SHAPE)}, {"inlined_at", LIST_OF(TEXT_SHAPE)});
static const Shape ADVICE = OBJECT({"kind", &TEXT_SHAPE}, {"title", &TEXT_SHAPE}, {"text", &TEXT_SHAPE});
static const Shape REMARK = OBJECT({"file", &TEXT_SHAPE}, {"line", &COUNT}, {"kind", &TEXT_SHAPE},
                                   {"topic", &TEXT_SHAPE}, {"text", &TEXT_SHAPE});
static const Shape FRAME =
    OBJECT({"name", &TEXT_SHAPE}, {"module", &TEXT_SHAPE}, {"file", &TEXT_SHAPE}, {"line", &COUNT});
static const Shape FRAMES = {"a list", cJSON_IsArray, NULL, &FRAME, LIMIT_CHAIN_FRAMES};
static const Shape CALL_CHAIN = OBJECT({"percent", &NUMBER_SHAPE}, {"frames", &FRAMES});
static const Shape THREAD = OBJECT({"node", &TEXT_SHAPE}, {"process", &TEXT_SHAPE}, {"name", &TEXT_SHAPE},
                                   {"rank", &COUNT}, {"time_s", &NUMBER_SHAPE}, {"categories", &CATEGORIES});

static const Shape ROUTINE =
    OBJECT({"name", &TEXT_SHAPE}, {"module", &TEXT_SHAPE}, {"file", &TEXT_SHAPE}, {"line", &COUNT},
           {"borrowed", &FLAG}, {"text", &TEXT_SHAPE}, {"text_line", &COUNT});
static const Shape SITE = OBJECT({"source_function", &COUNT}, {"file", &TEXT_SHAPE}, {"line", &COUNT},
                                 {"function", &COUNT}, {"loop", &COUNT}, {"inlined", &FLAG});
static const Shape CALL = OBJECT({"site", &COUNT}, {"callee", &COUNT}, {"count", &NUMBER_SHAPE},
                                 {"value", &NUMBER_SHAPE}, {"recursive", &FLAG});
static const Shape CALL_STACKS =
    OBJECT({"whole", &NUMBER_SHAPE}, {"value_s", &NUMBER_SHAPE}, {"source_functions", &LONG_LIST},
           {"sites", &LONG_LIST}, {"nodes", LIST_OF(TEXT_SHAPE)}, {"values", LIST_OF(TEXT_SHAPE)},
           {"calls", &LONG_LIST});

static const Shape STREAM =
    OBJECT({"kind", &TEXT_SHAPE}, {"stride_bytes", &NUMBER_SHAPE}, {"bytes", &NUMBER_SHAPE},
           {"range_bytes", &NUMBER_SHAPE}, {"percent", &NUMBER_SHAPE}, {"is_written", &FLAG},
           {"file", &TEXT_SHAPE}, {"line", &COUNT});
static const MemberShape EVIDENCE_MEMBERS[] = {
#define NUMBER(name) {#name, &NUMBER_SHAPE},
#define TEXT(name) {#name, &TEXT_SHAPE},
#define FLAG(name) {#name, &FLAG},
#define PLACE(name) {#name "_file", &TEXT_SHAPE}, {#name "_line", &COUNT},
#include "model/evidence.def"
#undef NUMBER
#undef TEXT
#undef FLAG
#undef PLACE
    {"streams", LIST_OF(STREAM)},
    {NULL, NULL},
};
static const Shape EVIDENCE = {"an object", cJSON_IsObject, EVIDENCE_MEMBERS};

static const MemberShape ROW_MEMBERS[] = {
    {"id", &COUNT},
    {"name", &TEXT_SHAPE},
    {"module", &TEXT_SHAPE},
#define METRIC(id, key, ...) {key, &NUMBER_SHAPE},
#include "model/metrics.def"
#undef METRIC
    {"number", &WHOLE},
    {"link_name", &TEXT_SHAPE},
    {"function", &COUNT},
    {"parent", &COUNT},
    {"nesting", &NESTING},
    {"level", &LEVEL},
    {"file", &TEXT_SHAPE},
    {"first_line", &COUNT},
    {"last_line", &COUNT},
    {"regions", LIST_OF(REGION)},
    {"categories", &CATEGORIES},
    {"compile_options", &TEXT_SHAPE},
    {"bottlenecks", &TEXT_SHAPE},
    {"evidence", &EVIDENCE},
    {"thread_times", LIST_OF(THREAD_TIME)},
    {"source", LIST_OF(CODE_LINE)},
    {"assembly", LIST_OF(CODE_LINE)},
    {"advice", LIST_OF(ADVICE)},
    {"callers", LIST_OF(CALL_CHAIN)},
    {"remarks", LIST_OF(REMARK)},
    {NULL, NULL},
};
static const Shape ROW = {"an object", cJSON_IsObject, ROW_MEMBERS};

static const MemberShape RUN_MEMBERS[] = {
#define TEXT(field) {#field, &TEXT_SHAPE},
#define NUMBER(field) {#field, &NUMBER_SHAPE},
#include "model/run_fields.def"
#undef TEXT
#undef NUMBER
    {"profiled_inferred", &FLAG}, {"tags", LIST_OF(TEXT_SHAPE)}, {"warnings", LIST_OF(TEXT_SHAPE)},
    {"categories", &CATEGORIES},  {"thread_list", &LONG_LIST},   {"functions", &LONG_LIST},
    {"loops", &LONG_LIST},        {"call_stacks", &CALL_STACKS}, {NULL, NULL},
};
static const Shape RUN = {"an object", cJSON_IsObject, RUN_MEMBERS};
static const Shape RANK =
    OBJECT({"number", &COUNT}, {"count", &COUNT}, {"job", &TEXT_SHAPE}, {"started_s", &NUMBER_SHAPE});
static const Shape FILE_SHAPE =
    OBJECT({"format", &TEXT_SHAPE}, {"version", &COUNT}, {"rank", &RANK}, {"runs", LIST_OF(RUN)});

/* The way from the root to a value: a member's key, or else a position in a list. */
typedef struct PathStep {
    const struct PathStep *from;
    const char *key;
    guint position;
} PathStep;

static void describe(const PathStep *step, GString *out) {
    for (; step; step = step->from) {
        g_autofree char *part = step->key ? g_strconcat(step->from ? "." : "", step->key, NULL)
                                          : g_strdup_printf("[%u]", step->position);
        g_string_prepend(out, part);
    }
}

static const Shape *member_shape(const MemberShape *members, const char *key) {
    while (members->key && (*members->key != *key || strcmp(members->key, key) != 0))
        members++;
    return members->shape;
}

/* A failure names the place, as in "runs[0].loops[3].parent must be a whole number". The place of the first
 * member that the format does not have goes to `unknown`. */
static gboolean check_shape(const cJSON *value, const Shape *shape, const PathStep *place, GString *unknown,
                            GError **error) {
    gboolean is_long = cJSON_IsString(value) && strlen(value->valuestring) > LIMIT_LONG_TEXT_BYTES;
    gboolean is_many = shape->most_elements && (guint)cJSON_GetArraySize(value) > shape->most_elements;
    if (!shape->accepts(value) || is_long || is_many) {
        g_autoptr(GString) where = g_string_new(NULL);
        describe(place, where);
        if (!shape->accepts(value))
            return fail(error, ERROR_MALFORMED, "%.200s must be %s.", where->str, shape->expected);
        return fail(error, ERROR_LIMIT, "%.200s is past the limit on its length, %u %s.", where->str,
                    is_long ? LIMIT_LONG_TEXT_BYTES : shape->most_elements, is_long ? "bytes" : "items");
    }
    PathStep step = {place, NULL, 0};
    for (const cJSON *child = value->child; child; child = child->next, step.position++) {
        step.key = shape->members ? child->string : NULL;
        const Shape *inner = shape->members ? member_shape(shape->members, child->string) : shape->element;
        if (!inner && shape->members && unknown->len == 0)
            describe(&step, unknown);
        if (inner && !(shape->members && cJSON_IsNull(child)) &&
            !check_shape(child, inner, &step, unknown, error))
            return FALSE;
    }
    return TRUE;
}

static Region get_region(const cJSON *object, Run *run) {
    return (Region){run_text(run, json_get_text(object, "file")), json_get_count(object, "first_line"),
                    json_get_count(object, "last_line")};
}

static void copy_call_chain(const cJSON *item, cJSON *callers) {
    cJSON *chain = detail_add_call_chain(callers, json_get_number(item, "percent"));
    const cJSON *frame;
    cJSON_ArrayForEach(frame, json_get(item, "frames")) {
        detail_add_frame(chain, json_get_text(frame, "name"), json_get_text(frame, "module"),
                         json_get_text(frame, "file"), json_get_count(frame, "line"));
    }
}

static void copy_texts(const cJSON *item, cJSON *instruction) {
    const cJSON *text;
    cJSON_ArrayForEach(text, json_get(item, "roles")) {
        detail_add_role(instruction, text->valuestring);
    }
    cJSON_ArrayForEach(text, json_get(item, "inlined_at")) {
        detail_add_inlined_at(instruction, text->valuestring);
    }
}

/* Rebuilt, not copied, so that every member is there and no other. */
static void copy_detail_item(const cJSON *item, DetailPart part, cJSON *list) {
    const char *file = json_get_text(item, "file"), *text = json_get_text(item, "text");
    double samples = json_get_number(item, "samples");
    if (part == DETAIL_SOURCE)
        detail_add_source_line(list, file, json_get_count(item, "line"), text, samples);
    else if (part == DETAIL_ASSEMBLY)
        copy_texts(item, detail_add_instruction(list, json_get_text(item, "address"), file,
                                                json_get_count(item, "line"), text, samples));
    else if (part == DETAIL_ADVICE)
        detail_add_advice(list, json_get_text(item, "kind"), json_get_text(item, "title"), text);
    else if (part == DETAIL_REMARKS)
        detail_add_remark(list, file, json_get_count(item, "line"), json_get_text(item, "kind"),
                          json_get_text(item, "topic"), text);
    else
        copy_call_chain(item, list);
}

/* An item at a time, since a tree of them all would be ten times the size of their text. */
static void read_details(const cJSON *object, Row *row) {
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++) {
        const cJSON *items = json_get(object, DETAIL_NAMES[part]), *item;
        if (!items || !items->child)
            continue;
        g_autoptr(GString) json = g_string_new(NULL);
        cJSON_ArrayForEach(item, items) {
            g_autoptr(cJSON) list = cJSON_CreateArray();
            copy_detail_item(item, part, list);
            g_autofree char *text = list->child ? cJSON_PrintUnformatted(list->child) : NULL;
            if (text)
                g_string_append(g_string_append_c(json, json->len ? ',' : '['), text);
        }
        if (json->len)
            row_set_detail_text(row, part, g_string_append_c(json, ']')->str);
    }
}

static void read_row(const cJSON *object, Run *run, Row *row) {
    row->number = (gint64)known_or(json_get_number(object, "number"), NO_NUMBER);
    row->link_name = run_text(run, json_get_text(object, "link_name"));
    row->compile_options = run_text(run, json_get_text(object, "compile_options"));
    row->bottlenecks = run_text(run, json_get_text(object, "bottlenecks"));
    if (row->kind == ROW_LOOP)
        row->evidence = evidence_from_json(json_get(object, "evidence"));
    row->categories = categories_from_json(json_get(object, "categories"));
    const cJSON *item;
    cJSON_ArrayForEach(item, object) {
        if (cJSON_IsNumber(item))
            row_set(row, metric_by_key(item->string), item->valuedouble);
    }
    cJSON_ArrayForEach(item, json_get(object, "regions")) {
        row_add_region(row, get_region(item, run));
    }
    Region place = get_region(object, run);
    if (place.file || !row->place.file)
        row->place = place;
    cJSON_ArrayForEach(item, json_get(object, "thread_times")) {
        row_add_thread_time(row, (guint)item->child->valuedouble, item->child->next->valuedouble);
    }
    read_details(object, row);
}

static const char *list_name(const Row *row) {
    return row->kind == ROW_LOOP ? "loops" : "functions";
}

static gboolean note_id(const cJSON *object, Row *row, GHashTable *by_id, GError **error) {
    double id = json_get_number(object, "id");
    if (!is_known(id) || g_hash_table_insert(by_id, GINT_TO_POINTER((int)id), row))
        return TRUE;
    return fail(error, ERROR_MALFORMED, "%s[%u] has the id %.0f, as an earlier row does.", list_name(row),
                row->id - 1, id);
}

/* One run of the file, while it is read. A failure's message starts with the place in it, such as "loops[3]".
 */
typedef struct {
    Outline *outline;
    Run *run;
    GString *unknown;
    GHashTable *functions; /* Row, by the file's id */
    GHashTable *loops;
    GArray *parents; /* double: the id that each loop names, which may come after it */
} Reading;

static gboolean check_element(const Reading *reading, const cJSON *element, const Shape *shape,
                              const char *list, guint position, GError **error) {
    PathStep to_list = {NULL, list, 0}, to_element = {&to_list, NULL, position};
    return check_shape(element, shape, &to_element, reading->unknown, error);
}

/* Sets `found` to the row with `id`, if that is known: the member `key` of the loop at `position`. */
static gboolean follow_id(double id, guint position, const char *key, GHashTable *by_id, Row **found,
                          GError **error) {
    *found = is_known(id) ? g_hash_table_lookup(by_id, GINT_TO_POINTER((int)id)) : NULL;
    if (*found || !is_known(id))
        return TRUE;
    return fail(error, ERROR_MALFORMED, "loops[%u].%s is %.0f, an id that the run does not have.", position,
                key, id);
}

static gboolean read_function(const cJSON *object, guint position, gpointer data, GError **error) {
    Reading *reading = data;
    if (!check_element(reading, object, &ROW, "functions", position, error))
        return FALSE;
    if (!json_get_text(object, "name"))
        return fail(error, ERROR_MALFORMED, "functions[%u] has no name.", position);
    Row *function =
        run_add_function(reading->run, json_get_text(object, "module"), json_get_text(object, "name"));
    read_row(object, reading->run, function);
    return note_id(object, function, reading->functions, error);
}

static gboolean read_loop(const cJSON *object, guint position, gpointer data, GError **error) {
    Reading *reading = data;
    Row *function;
    if (!check_element(reading, object, &ROW, "loops", position, error) ||
        !follow_id(json_get_number(object, "function"), position, "function", reading->functions, &function,
                   error))
        return FALSE;
    double parent = json_get_number(object, "parent");
    if (is_known(parent) && !json_get_text(object, "nesting"))
        return fail(error, ERROR_MALFORMED, "loops[%u] has a parent, so it needs a \"nesting\".", position);
    g_array_append_val(reading->parents, parent);
    Row *loop = run_add_loop(reading->run, function, json_get_text(object, "module"), NO_NUMBER);
    if (json_get_text(object, "name"))
        loop->name = run_text(reading->run, json_get_text(object, "name"));
    loop->level = (guint8)level_by_name(json_get_text(object, "level"));
    loop->nesting = (guint8)nesting_by_name(json_get_text(object, "nesting"));
    read_row(object, reading->run, loop);
    return note_id(object, loop, reading->loops, error);
}

static gboolean link_parents(const Reading *reading, GError **error) {
    for (guint i = 0; i < reading->parents->len; i++)
        if (!follow_id(g_array_index(reading->parents, double, i), i, "parent", reading->loops,
                       &run_loop(reading->run, i)->parent, error))
            return FALSE;
    return TRUE;
}

static gboolean read_thread(const cJSON *object, guint position, gpointer data, GError **error) {
    Reading *reading = data;
    if (!check_element(reading, object, &THREAD, "thread_list", position, error))
        return FALSE;
    Thread *thread = run_add_thread(reading->run, json_get_text(object, "node"),
                                    json_get_text(object, "process"), json_get_text(object, "name"));
    thread->rank = (int)known_or(json_get_number(object, "rank"), NO_NUMBER);
    thread->time_s = json_get_number(object, "time_s");
    thread->categories = categories_from_json(json_get(object, "categories"));
    return TRUE;
}

static gboolean read_lists(const cJSON *object, Reading *reading, GError **error) {
    const cJSON *threads = json_get(object, "thread_list");
    const cJSON *functions = json_get(object, "functions");
    const cJSON *loops = json_get(object, "loops");
    if (outline_length(threads) > LIMIT_THREADS_PER_RUN)
        return fail(error, ERROR_LIMIT, "thread_list is past the threads per run limit of %d.",
                    LIMIT_THREADS_PER_RUN);
    if (outline_length(functions) + outline_length(loops) > LIMIT_ROWS_PER_RUN)
        return fail(error, ERROR_LIMIT, "functions and loops are past the rows per run limit of %d.",
                    LIMIT_ROWS_PER_RUN);
    return outline_visit(reading->outline, threads, read_thread, reading, error) &&
           outline_visit(reading->outline, functions, read_function, reading, error) &&
           outline_visit(reading->outline, loops, read_loop, reading, error) && link_parents(reading, error);
}

static gboolean check_in_stacks(gpointer reading, const cJSON *element, StacksList list, guint position,
                                GError **error) {
    static const Shape *const SHAPES[] = {
        [LIST_OF_ROUTINES] = &ROUTINE, [LIST_OF_SITES] = &SITE, [LIST_OF_CALLS] = &CALL};
    PathStep to_stacks = {NULL, "call_stacks", 0}, to_list = {&to_stacks, STACKS_LIST_KEYS[list], 0};
    return check_shape(element, SHAPES[list], &(PathStep){&to_list, NULL, position},
                       ((Reading *)reading)->unknown, error);
}

/* Leaves out empty texts and repeats. */
static void read_texts(const cJSON *object, const char *key, Run *run, GPtrArray *texts) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(object, key)) {
        gpointer text = (gpointer)run_text(run, item->valuestring);
        if (text && g_hash_table_add(seen, text))
            g_ptr_array_add(texts, text);
    }
}

static gboolean read_run(Outline *outline, const cJSON *object, Run *run, GString *unknown, GError **error) {
    for (const RunField *field = RUN_FIELDS; field->key; field++) {
        if (field->is_text)
            RUN_TEXT(run, field) = run_text(run, json_get_text(object, field->key));
        else
            RUN_NUMBER(run, field) = json_get_number(object, field->key);
    }
    if (run->date && !g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d", run->date, 0, 0))
        return fail(error, ERROR_MALFORMED, "date must read like \"2026-03-01T14:05:00Z\".");
    run->profiled_inferred = json_get_flag(object, "profiled_inferred");
    run->categories = categories_from_json(json_get(object, "categories"));
    read_texts(object, "tags", run, run->tags);
    read_texts(object, "warnings", run, run->warnings);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) parents = g_array_new(FALSE, FALSE, sizeof(double));
    Reading reading = {outline, run, unknown, functions, loops, parents};
    return read_lists(object, &reading, error) &&
           read_call_stacks(outline, json_get(object, "call_stacks"), run, check_in_stacks, &reading, error);
}

static gboolean check_version(const cJSON *root, GError **error) {
    double version = json_get_number(root, "version");
    if (g_strcmp0(json_get_text(root, "format"), RUN_FILE_FORMAT) != 0 || !(version >= 1))
        return fail(error, ERROR_MALFORMED, "a run file needs \"format\": \"%s\" and \"version\": %d.",
                    RUN_FILE_FORMAT, RUN_FILE_VERSION);
    if (version > RUN_FILE_VERSION)
        return fail(error, ERROR_MALFORMED,
                    "this run file has version %g, and this loopscope reads up to version %d. Import it with "
                    "a newer loopscope.",
                    version, RUN_FILE_VERSION);
    return TRUE;
}

static gboolean read_runs(Bundle *bundle, Outline *outline, const cJSON *root, Report *report,
                          GError **error) {
    g_autoptr(GString) unknown = g_string_new(NULL);
    if (!check_version(root, error) || !check_shape(root, &FILE_SHAPE, NULL, unknown, error))
        return FALSE;
    const cJSON *runs = json_get(root, "runs"), *object;
    if (cJSON_GetArraySize(runs) == 0)
        return fail(error, ERROR_MALFORMED, "\"runs\" is empty or missing.");
    if (!bundle && cJSON_GetArraySize(runs) > 1)
        return fail(error, ERROR_MALFORMED, "a rank's file holds one run.");
    if (!check_report_size((guint)cJSON_GetArraySize(runs), 0, error))
        return FALSE;
    gsize bytes = 0;
    cJSON_ArrayForEach(object, runs) {
        g_autofree char *place = g_strdup_printf("runs[%u].", report->runs->len);
        gboolean had_unknown = unknown->len > 0;
        Run *run = report_add_run(report, NULL);
        if (!read_run(outline, object, run, unknown, error)) {
            g_prefix_error(error, "%s", place);
            return FALSE;
        }
        if (unknown->len > 0 && !had_unknown)
            g_string_prepend(unknown, place);
        if (object->next && !bundle_has_room(bundle, bytes += run_footprint(run), error))
            return FALSE;
    }
    if (unknown->len)
        report_warn(report,
                    "Members that the run file format does not have were left out. The first is %.200s.",
                    unknown->str);
    return TRUE;
}

/* Whether the text ends inside a string or with brackets open. */
static gboolean is_cut_off(const char *text) {
    gboolean in_string = FALSE;
    gssize depth = 0;
    for (; *text; text++) {
        if (in_string && *text == '\\' && text[1])
            text++;
        else if (*text == '"')
            in_string = !in_string;
        else if (!in_string)
            depth += (strchr("{[", *text) != NULL) - (strchr("}]", *text) != NULL);
    }
    return in_string || depth > 0;
}

static gboolean refuse_syntax(const char *path, const char *text, const char *stop, GError **error) {
    guint line = 1;
    for (const char *at = text; at < stop && *at; at++)
        line += *at == '\n';
    const char *line_end = strchrnul(stop, '\n');
    if (line_end[strspn(line_end, " \r\n")] == '\0' && is_cut_off(text))
        return fail(error, ERROR_MALFORMED, "%s, line %u: the run file is cut off. Export or copy it again.",
                    path, line);
    return fail(error, ERROR_MALFORMED, "%s, line %u: the run file is not valid JSON here.", path, line);
}

/* Without `bundle`, whose limits hold for several runs, there must be one. */
static gboolean read_text(Bundle *bundle, const char *path, const char *text, Report *report,
                          GError **error) {
    if (!check_item_count(text, ",[{", error))
        return FALSE;
    Outline outline = {text, LONG_LISTS};
    GError *failure = NULL;
    g_autoptr(cJSON) root = outline_parse(&outline, &failure);
    if (root && read_runs(bundle, &outline, root, report, &failure))
        return TRUE;
    if (outline.fault) {
        g_error_free(failure);
        return refuse_syntax(path, text, outline.fault, error);
    }
    g_propagate_prefixed_error(error, failure, "%s: ", path);
    return FALSE;
}

static gboolean read_run_file(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autofree char *text = bundle_read_text(bundle, file, report, error);
    return text && read_text(bundle, file->path, text, report, error);
}

gboolean run_file_read_rank(const char *path, const char *text, Report *report, GError **error) {
    return read_text(NULL, path, text, report, error);
}

static gboolean recognise_run_file(Bundle *bundle, BundleFile *file) {
    if (g_str_has_suffix(file->path, RUN_FILE_SUFFIX))
        return TRUE;
    if (!file->is_loose && !g_str_has_suffix(file->path, ".json"))
        return FALSE;
    return g_regex_match_simple("\"format\"\\s*:\\s*\"" RUN_FILE_FORMAT "\"", bundle_head(bundle, file), 0,
                                0);
}

static const char *const WANTED[] = {"\\.loopscope\\.json$", "^([^/]+/){0,2}[^/]+\\.json$", NULL};

const Importer RUN_FILE_IMPORTER = {"run-file", WANTED, recognise_run_file, read_run_file};
