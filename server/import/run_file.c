#include "import/run_file.h"

#include <string.h>

#include "base/error.h"
#include "import/importer.h"
#include "import/report_size.h"
#include "import/run_file_rows.h"
#include "import/run_file_shape.h"

static void read_threads(const cJSON *object, Run *run) {
    const cJSON *item;
    FOR_EACH(item, object, "thread_list") {
        Thread *thread = run_add_thread(run, json_get_text(item, "node"), json_get_text(item, "process"),
                                        json_get_text(item, "name"));
        thread->rank = (int)known_or(json_get_number(item, "rank"), NO_NUMBER);
        thread->time_s = json_get_number(item, "time_s");
        thread->categories = categories_from_json(cJSON_GetObjectItemCaseSensitive(item, "categories"));
    }
}

/* Leaves out empty texts and repeats. */
static void read_texts(const cJSON *object, const char *key, Run *run, GPtrArray *texts) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const cJSON *item;
    FOR_EACH(item, object, key) {
        gpointer text = (gpointer)run_text(run, item->valuestring);
        if (text && g_hash_table_add(seen, text))
            g_ptr_array_add(texts, text);
    }
}

static gboolean read_run(const cJSON *object, Run *run, GError **error) {
    for (const RunField *field = RUN_FIELDS; field->key; field++) {
        if (field->is_text)
            RUN_TEXT(run, field) = run_text(run, json_get_text(object, field->key));
        else
            RUN_NUMBER(run, field) = json_get_number(object, field->key);
    }
    if (run->date && !g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d", run->date, 0, 0))
        return fail(error, ERROR_MALFORMED, "date must read like \"2026-03-01T14:05:00Z\".");
    run->profiled_inferred = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(object, "profiled_inferred"));
    run->categories = categories_from_json(cJSON_GetObjectItemCaseSensitive(object, "categories"));
    read_texts(object, "tags", run, run->tags);
    read_texts(object, "warnings", run, run->warnings);
    read_threads(object, run);
    return run_file_read_rows(object, run, error);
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

static gboolean read_runs(const cJSON *root, Report *report, GError **error) {
    g_autoptr(GString) unknown = g_string_new(NULL);
    if (!check_version(root, error) || !run_file_check_shape(root, unknown, error))
        return FALSE;
    const cJSON *runs = cJSON_GetObjectItemCaseSensitive(root, "runs"), *object;
    if (cJSON_GetArraySize(runs) == 0)
        return fail(error, ERROR_MALFORMED, "\"runs\" is empty or missing.");
    if (!check_report_size((guint)cJSON_GetArraySize(runs), 0, error))
        return FALSE;
    cJSON_ArrayForEach(object, runs) {
        if (!read_run(object, report_add_run(report, NULL), error)) {
            g_prefix_error(error, "runs[%u].", report->runs->len - 1);
            return FALSE;
        }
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

static gboolean read_run_file(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autofree char *text = bundle_read_text(bundle, file, report, error);
    if (!text || !check_item_count(text, ",[{", error))
        return FALSE;
    const char *stop = text;
    g_autoptr(cJSON) root = cJSON_ParseWithOpts(text, &stop, TRUE);
    if (!root)
        return refuse_syntax(file->path, text, stop, error);
    if (read_runs(root, report, error))
        return TRUE;
    g_prefix_error(error, "%s: ", file->path);
    return FALSE;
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
