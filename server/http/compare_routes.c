#include "http/route.h"
#include "query/compare/handlers.h"
#include "query/compare/load.h"
#include "query/compare/page.h"
#include "query/params.h"

static gboolean handle_compare(Request *request, GError **error) {
    CompareOptions options;
    PageQuery query = {.store = request_store(request),
                       .sort_by_focus = request_param(request, "focus") != NULL,
                       .metrics = request_param(request, "metrics"),
                       .locate = request_param(request, "locate")};
    guint only = ONLY_ALL;
    if (!parse_compare_options(request, &options, error) || !list_query_parse(request, &query.list, error) ||
        !param_choice(request, "only", ONLY_NAMES, &only, error))
        return FALSE;
    const char *function = options.by == COMPARE_LOOPS ? request_param(request, "function") : NULL;
    query.filter = (CompareFilter){only, query.list.search, query.list.module, function};
    g_autoptr(Comparison) comparison = load_comparison(request, &options, error);
    query.comparison = comparison;
    GBytes *body = comparison ? compare_page(&query, error) : NULL;
    if (!body)
        return FALSE;
    return query.list.as_csv ? reply_bytes(request, 200, "text/csv; charset=utf-8", "comparison.csv", body)
                             : reply_bytes(request, 200, "application/json", NULL, body);
}

const Route COMPARE_ROUTES[] = {
    {"GET", "/compare", ACCESS_VIEW, BODY_NONE, handle_compare},
    {"GET", "/compare/rows/{key}", ACCESS_VIEW, BODY_NONE, handle_compared_row},
    {"GET", "/compare/joins", ACCESS_VIEW, BODY_NONE, handle_list_joins},
    {"POST", "/compare/joins", ACCESS_EDIT, BODY_JSON, handle_add_join},
    {"DELETE", "/compare/joins/{id}", ACCESS_EDIT, BODY_NONE, handle_delete_join},
    {NULL},
};
