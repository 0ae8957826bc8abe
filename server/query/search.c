#include "query/search.h"

#include "analysis/pair/pairing.h"
#include "analysis/series/matches.h"
#include "query/list.h"
#include "store/search.h"

static void add_match(cJSON *rows, const Match *match, const char *function) {
    const Hit *hit = match->hottest;
    cJSON *object = json_append_object(rows);
    json_add_text(object, "function", function);
    json_add_text(object, "source", match->name);
    json_add_text(object, "name", hit->name);
    json_add_text(object, "module", hit->module);
    json_add_text(object, "project", hit->run->project);
    json_add_number(object, "runs", match->runs);
    json_add_number(object, "run", (double)hit->run->id);
    json_add_text(object, "run_name", hit->run->name);
    json_add_text(object, "date", hit->run->date ? hit->run->date : hit->run->imported_at);
    json_add_text(object, "key", hit->key);
    json_add_number(object, "coverage", match->coverage);
    json_add_number(object, "time_s", match->time_s);
}

static cJSON *extent_to_json(const Hits *hits) {
    guint found_in = 0;
    for (guint i = 0; i < hits->list->len; i++)
        found_in += !i || g_array_index(hits->list, Hit, i).run != g_array_index(hits->list, Hit, i - 1).run;
    cJSON *object = cJSON_CreateObject();
    json_add_number(object, "runs", hits->runs->len);
    json_add_number(object, "searched", hits->searched);
    json_add_number(object, "found_in", found_in);
    return object;
}

gboolean query_search(Request *request, GError **error) {
    static const char *const GROUPINGS[] = {"function", "run", NULL};
    guint per_run = FALSE;
    ListQuery query;
    if (!param_choice(request, "by", GROUPINGS, &per_run, error) || !list_query_parse(request, &query, error))
        return FALSE;
    if (!query.search)
        return fail(error, ERROR_INVALID, "Give part of a function's name, as in q=solve.");
    g_autoptr(Hits) hits =
        store_search_functions(request->store, query.search, request_param(request, "project"), error);
    if (!hits)
        return FALSE;
    g_autoptr(Matches) matches = matches_new(hits, per_run != 0);
    const char *wanted = request_param(request, "function");
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < matches->list->len; i++) {
        const Match *match = &g_array_index(matches->list, Match, i);
        char function[PAIRED_KEY_SIZE];
        paired_key_write(match->function, function);
        if (!wanted || g_str_equal(wanted, function))
            add_match(rows, match, function);
    }
    return reply_json_list(request, rows, extent_to_json(hits), "search", error);
}
