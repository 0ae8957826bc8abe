#include "query/insight/pages.h"

#include "analysis/compare/comparison.h"
#include "analysis/insight/answer.h"
#include "analysis/insight/notes.h"
#include "model/evidence.h"
#include "query/insight/fields.h"
#include "query/list.h"
#include "query/row_fields.h"

#define DEFAULT_LISTED_LOOPS 200
#define MOST_LISTED_LOOPS 10000

static cJSON *run_notes_to_json(const Run *run) {
    cJSON *notes = cJSON_CreateObject();
    cJSON_AddItemToObject(notes, "cautions", notes_to_json(cautions_of_run(run, NULL), "rule"));
    cJSON_AddItemToObject(notes, "missing", notes_to_json(missing_from_run(run), "what"));
    return notes;
}

/* Loads the run and its source view, which the request keeps. */
static gboolean load_costs(Request *request, LoadDepth depth, Costs *costs, GError **error) {
    guint basis = BASIS_SHARE;
    if (!param_choice(request, "basis", BASIS_NAMES, &basis, error))
        return FALSE;
    const Run *run = request_keep(request, load_path_run(request, depth, error), run_unref);
    if (!run)
        return FALSE;
    *costs = costs_of_run(run);
    if (basis != BASIS_SHARE)
        costs_follow_threads(costs);
    return !run->stacks || (costs->source = load_source_view(request, run, error)) != NULL;
}

gboolean query_overview(Request *request, GError **error) {
    Costs costs;
    if (!load_costs(request, LOAD_ROWS, &costs, error))
        return FALSE;
    const Run *run = costs.run;
    g_autoptr(cJSON) body = run_notes_to_json(run);
    g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
    g_autoptr(Sentence) answer = run_answer(&costs, findings);
    json_add_sentence(body, "sentence", answer);
    cJSON_AddBoolToObject(body, "has_lead", findings_have_lead(findings));
    cJSON_AddItemToObject(body, "findings", findings_to_json(&costs, findings));
    cJSON_AddItemToObject(body, "limits", limits_to_json(&costs));
    cJSON_AddItemToObject(body, "potential", potential_to_json(&costs, &(PotentialQuery){0}));
    cJSON_AddItemToObject(body, "hottest_function",
                          row_link_to_json(hottest_row(run_as_written(&costs)->functions, NULL, NULL), NULL));
    cJSON_AddItemToObject(body, "hottest_loop",
                          source_link_to_json(&costs, hottest_row(run->loops, NULL, NULL), NULL));
    Writer *writer = reply_writer(request);
    write_object(writer, NULL);
    write_object(writer, "run");
    write_run_fields(writer, run);
    write_object_end(writer);
    write_members(writer, body);
    write_object_end(writer);
    return TRUE;
}

gboolean query_findings(Request *request, GError **error) {
    Costs costs;
    if (!load_costs(request, LOAD_ROWS, &costs, error))
        return FALSE;
    g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
    return reply_json_list(request, findings_to_json(&costs, findings), run_notes_to_json(costs.run),
                           "findings", error);
}

gboolean query_icicle(Request *request, GError **error) {
    Costs costs;
    if (!load_costs(request, LOAD_ROWS, &costs, error))
        return FALSE;
    const char *focus = request_param(request, "focus");
    g_autoptr(Icicle) icicle = icicle_new(run_as_written(&costs), focus);
    if (!icicle)
        return fail(error, ERROR_NOT_FOUND, "This run has no module, function or loop \"%s\".", focus);
    return reply_json(request, icicle_to_json(icicle));
}

gboolean query_potential(Request *request, GError **error) {
    guint kind = POTENTIAL_FULLY_VECTORIZED, limit = DEFAULT_LISTED_LOOPS;
    if (!param_choice(request, "kind", POTENTIAL_NAMES, &kind, error) ||
        !param_integer(request, "limit", 0, MOST_LISTED_LOOPS, &limit, error))
        return FALSE;
    Costs costs;
    if (!load_costs(request, LOAD_ROWS, &costs, error))
        return FALSE;
    const Run *run = costs.run;
    const char *loops = request_param(request, "loops");
    g_auto(GStrv) keys = g_strsplit(loops ? loops : "", ",", -1);
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **key = keys; *key; key++)
        g_hash_table_add(chosen, *key);
    PotentialQuery query = {(PotentialKind)kind, limit, chosen};
    cJSON *body = potential_to_json(&costs, &query);
    cJSON_AddItemToObject(body, "missing", notes_to_json(missing_from_run(run), "what"));
    return reply_json(request, body);
}

gboolean query_row(Request *request, GError **error) {
    Costs costs;
    if (!load_costs(request, LOAD_THREAD_TIMES, &costs, error))
        return FALSE;
    const Run *run = costs.run;
    const char *key = request_param(request, "key");
    const Row *row = run_find_row(run, key);
    if (!row && costs.source)
        row = run_find_row(run = costs.source, key);
    if (!row)
        return fail(error, ERROR_NOT_FOUND, "This run has no function or loop with the key \"%s\".", key);
    char *details[DETAIL_PART_COUNT] = {NULL};
    if (!store_load_details(request->store, run->id, key, details, error))
        return FALSE;
    g_autoptr(cJSON) page = row_page_to_json(&costs, run, row, details);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        g_free(details[part]);
    Writer *writer = reply_writer(request);
    write_object(writer, NULL);
    write_object(writer, "row");
    write_row_fields(writer, row);
    write_object_end(writer);
    write_evidence(writer, "evidence", row->evidence);
    write_members(writer, page);
    write_object_end(writer);
    return TRUE;
}
