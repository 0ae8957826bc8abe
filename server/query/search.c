#include "query/search.h"

#include "analysis/pair/pairing.h"
#include "analysis/series/matches.h"
#include "base/search.h"
#include "query/list.h"
#include "store/search.h"

static void write_match(Writer *writer, gconstpointer matches, guint index) {
    const Match *match = g_ptr_array_index((const GPtrArray *)matches, index);
    const Hit *hit = match->hottest;
    char function[PAIRED_KEY_SIZE];
    paired_key_write(match->function, function);
    write_text(writer, "function", function);
    write_text(writer, "source", match->name);
    write_text(writer, "name", hit->name);
    write_text(writer, "module", hit->module);
    write_text(writer, "project", hit->run->project);
    write_number(writer, "runs", match->runs);
    write_number(writer, "run", (double)hit->run->id);
    write_text(writer, "run_name", hit->run->name);
    write_text(writer, "date", hit->run->date ? hit->run->date : hit->run->imported_at);
    write_text(writer, "key", hit->key);
    write_number(writer, "coverage", match->coverage);
    write_number(writer, "time_s", match->time_s);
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
    g_autoptr(Search) search = search_new(query.search);
    if (!search)
        return fail(error, ERROR_INVALID,
                    "Give part of a function's name or a line, as in q=solve or q=mg.cpp:894.");
    const char *project = request_param(request, "project"), *wanted = request_param(request, "function");
    const Hits *hits = request_keep(
        request, store_search_functions(request->store, query.search, project, error), hits_free);
    if (!hits)
        return FALSE;
    const Matches *matches = request_keep(request, matches_new(hits, per_run != 0), matches_free);
    GPtrArray *listed = request_keep(request, g_ptr_array_new(), g_ptr_array_unref);
    guint64 wanted_key = wanted ? paired_key_read(wanted) : 0;
    for (guint i = 0; i < matches->list->len; i++) {
        Match *match = &g_array_index(matches->list, Match, i);
        if (!wanted || paired_key_is(match->function, wanted_key))
            g_ptr_array_add(listed, match);
    }
    ListRows rows = {"search",        listed->len,         write_match, listed, extent_to_json(hits),
                     .is_flat = TRUE, .was_searched = TRUE};
    return reply_list(request, &rows, error);
}
