#include "analysis/insight/icicle.h"
#include "analysis/insight/notes.h"
#include "http/route.h"
#include "query/insight_json.h"
#include "query/list.h"
#include "query/params.h"
#include "query/row_fields.h"

#define DEFAULT_LISTED_LOOPS 200
#define MOST_LISTED_LOOPS 10000

static cJSON *notes_to_json(const Run *run) {
    cJSON *notes = cJSON_CreateObject();
    cJSON_AddItemToObject(notes, "cautions", cautions_of_run(run, NULL));
    cJSON_AddItemToObject(notes, "missing", missing_from_run(run));
    return notes;
}

static gboolean get_overview(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    if (!run)
        return FALSE;
    Costs costs = costs_of_run(run);
    cJSON *body = notes_to_json(run);
    cJSON_AddItemToObject(body, "run", run_summary_to_json(run));
    cJSON_AddItemToObject(body, "findings", findings_to_json(&costs, NULL));
    cJSON_AddItemToObject(body, "potential", potential_to_json(&costs, &(PotentialQuery){0}));
    cJSON_AddItemToObject(body, "hottest_function",
                          row_link_to_json(hottest_row(run->functions, NULL, NULL)));
    cJSON_AddItemToObject(body, "hottest_loop", row_link_to_json(hottest_row(run->loops, NULL, NULL)));
    return reply_json(request, 200, body);
}

static gboolean get_findings(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    if (!run)
        return FALSE;
    Costs costs = costs_of_run(run);
    return reply_json_list(request, findings_to_json(&costs, NULL), notes_to_json(run), "findings", error);
}

static gboolean get_icicle(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    if (!run)
        return FALSE;
    const char *focus = request_param(request, "focus");
    cJSON *body = icicle_of_run(run, focus);
    if (!body)
        return fail(error, ERROR_NOT_FOUND, "This run has no module, function or loop \"%s\".", focus);
    return reply_json(request, 200, body);
}

static gboolean get_potential(Request *request, GError **error) {
    guint kind = POTENTIAL_FULLY_VECTORIZED, limit = DEFAULT_LISTED_LOOPS;
    if (!param_choice(request, "kind", POTENTIAL_NAMES, &kind, error) ||
        !param_integer(request, "limit", 0, MOST_LISTED_LOOPS, &limit, error))
        return FALSE;
    g_autoptr(Run) run = load_path_run(request, LOAD_ROWS, error);
    if (!run)
        return FALSE;
    const char *loops = request_param(request, "loops");
    g_auto(GStrv) keys = g_strsplit(loops ? loops : "", ",", -1);
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **key = keys; *key; key++)
        g_hash_table_add(chosen, *key);
    Costs costs = costs_of_run(run);
    PotentialQuery query = {(PotentialKind)kind, limit, chosen};
    cJSON *body = potential_to_json(&costs, &query);
    cJSON_AddItemToObject(body, "missing", missing_from_run(run));
    return reply_json(request, 200, body);
}

static gboolean get_row(Request *request, GError **error) {
    g_autoptr(Run) run = load_path_run(request, LOAD_THREAD_TIMES, error);
    if (!run)
        return FALSE;
    const char *key = request_path_param(request, "key");
    const Row *row = run_find_row(run, key);
    if (!row)
        return fail(error, ERROR_NOT_FOUND, "This run has no function or loop with the key \"%s\".", key);
    char *details[DETAIL_PART_COUNT] = {NULL};
    if (!store_load_details(request_store(request), run->id, key, details, error))
        return FALSE;
    Costs costs = costs_of_run(run);
    cJSON *page = row_page_to_json(&costs, row, details);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        g_free(details[part]);
    return reply_json(request, 200, page);
}

const Route INSIGHT_ROUTES[] = {
    {"GET", "/runs/{id}/overview", ACCESS_VIEW, BODY_NONE, get_overview},
    {"GET", "/runs/{id}/findings", ACCESS_VIEW, BODY_NONE, get_findings},
    {"GET", "/runs/{id}/icicle", ACCESS_VIEW, BODY_NONE, get_icicle},
    {"GET", "/runs/{id}/potential", ACCESS_VIEW, BODY_NONE, get_potential},
    {"GET", "/runs/{id}/rows/{key}", ACCESS_VIEW, BODY_NONE, get_row},
    {NULL},
};
