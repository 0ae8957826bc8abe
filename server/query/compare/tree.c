/* The query for a page of a comparison: flat, or with the loops of the functions that are open. */
#include "analysis/compare/nests.h"
#include "query/compare/handlers.h"
#include "query/compare/load.h"
#include "query/compare/page.h"

typedef struct {
    const Comparison *comparison; /* of loops: NULL while nothing is open */
    GArray *rows;                 /* guint: those on the page, each once */
    ComparedRows *compared;
} Shown;

typedef struct {
    Shown functions, loops;
    GArray *lines; /* NestLine: the page's */
    guint *slots;  /* by line: its place among the rows of its kind */
    guint offset;
} TreePage;

static void write_line(Writer *writer, gconstpointer state, guint index) {
    const TreePage *page = state;
    const NestLine *line = &g_array_index(page->lines, NestLine, index - page->offset);
    gboolean is_loop = line->loop != NO_INDEX;
    char key[NEST_KEY_SIZE];
    nest_key_write(page->functions.comparison, page->loops.comparison, line, key);
    write_text(writer, "key", key);
    write_compared_fields(writer, (is_loop ? &page->loops : &page->functions)->compared,
                          page->slots[index - page->offset]);
    write_number(writer, "depth", line->depth);
    write_flag(writer, "children", line->has_children);
    write_flag(writer, "open", line->is_open);
    write_text(writer, "loop", is_loop ? key + PAIRED_KEY_SIZE - 1 : NULL);
    key[PAIRED_KEY_SIZE - 1] = '\0';
    write_text(writer, "function", key);
}

/* Gives the lines of one kind their slots and figures. */
static gboolean measure_lines(Request *request, PageQuery query, TreePage *page, Shown *shown,
                              GError **error) {
    shown->rows = request_keep(request, g_array_new(FALSE, FALSE, sizeof(guint)), g_array_unref);
    g_auto(IdMap) slots;
    id_map_init(&slots, 0);
    for (guint i = 0; i < page->lines->len; i++) {
        const NestLine *line = &g_array_index(page->lines, NestLine, i);
        if ((line->loop != NO_INDEX) != (shown == &page->loops))
            continue;
        guint row = shown == &page->loops ? line->loop : line->function;
        page->slots[i] = id_map_add(&slots, shown->comparison->pairing->rows[row].key);
        if (page->slots[i] == shown->rows->len)
            g_array_append_val(shown->rows, row);
    }
    query.comparison = shown->comparison;
    shown->compared =
        request_keep(request, compared_rows_new(&query, shown->rows, error), compared_rows_free);
    return shown->compared != NULL;
}

static GArray *closed_page(const PageQuery *query, guint *total, guint *located, GError **error) {
    g_autoptr(GArray) rows = compare_page_rows(query, total, located, error);
    return rows ? closed_lines(query->comparison, rows) : NULL;
}

static GArray *all_lines(const PageQuery *query, const Comparison *loops, const char *open, GError **error) {
    PageQuery of_loops = *query;
    of_loops.comparison = loops;
    g_autoptr(GArray) rows = compare_filtered_rows(query, error);
    g_autoptr(GArray) loop_rows = comparison_filter(loops, &(CompareFilter){ONLY_ALL});
    g_auto(Ranking) ranking = {NULL}, loop_ranking = {NULL};
    if (!rows || !compare_ranking(query, rows, &ranking, error) ||
        !compare_ranking(&of_loops, loop_rows, &loop_ranking, error))
        return NULL;
    ranking_sort(&ranking, rows, rows->len);
    return nest_lines(query->comparison, rows, &loop_ranking, open);
}

static GArray *open_page(const PageQuery *query, const Comparison *loops, const char *open, guint *total,
                         guint *located, GError **error) {
    GArray *lines = all_lines(query, loops, open, error);
    if (!lines)
        return NULL;
    for (guint i = 0; query->locate && *located == NO_INDEX && i < lines->len; i++) {
        char key[NEST_KEY_SIZE];
        nest_key_write(query->comparison, loops, &g_array_index(lines, NestLine, i), key);
        *located = g_str_equal(key, query->locate) ? i : NO_INDEX;
    }
    *total = lines->len;
    g_array_set_size(lines, list_page_end(&query->list, lines->len));
    return g_array_remove_range(lines, 0, MIN(query->list.offset, lines->len));
}

/* `open` is as for nest_lines. */
static gboolean reply_nests(Request *request, const PageQuery *query, const char *open, GError **error) {
    TreePage page = {{query->comparison}, .offset = query->list.offset};
    guint total = 0, located = NO_INDEX;
    if (g_str_equal(open, "none")) {
        page.lines = closed_page(query, &total, &located, error);
    } else {
        page.loops.comparison = request_keep(
            request, load_loop_comparison(request, query->comparison, TRUE, error), comparison_unref);
        page.lines = page.loops.comparison
                         ? open_page(query, page.loops.comparison, open, &total, &located, error)
                         : NULL;
    }
    if (!page.lines)
        return FALSE;
    request_keep_item(request, page.lines, (GDestroyNotify)g_array_unref);
    page.slots = request_keep(request, g_new(guint, page.lines->len), g_free);
    return measure_lines(request, *query, &page, &page.functions, error) &&
           (!page.loops.comparison || measure_lines(request, *query, &page, &page.loops, error)) &&
           reply_with_summary(request, query,
                              (ListRows){"comparison", total, write_line, request_keep_copy(request, &page)},
                              located);
}

gboolean query_compare(Request *request, GError **error) {
    CompareOptions options;
    PageQuery query = {.store = request->store,
                       .sort_by_focus = request_param(request, "focus") != NULL,
                       .metrics = request_param(request, "metrics"),
                       .locate = request_param(request, "locate")};
    guint only = ONLY_ALL;
    if (!parse_compare_options(request, &options, error) || !list_query_parse(request, &query.list, error) ||
        !param_choice(request, "only", ONLY_NAMES, &only, error))
        return FALSE;
    const char *function = options.by == COMPARE_LOOPS ? request_param(request, "function") : NULL;
    query.filter = (CompareFilter){only, query.list.search, query.list.module, function};
    query.comparison = request_keep(request, load_comparison(request, &options, error), comparison_unref);
    const char *open =
        options.by == COMPARE_FUNCTIONS && !query.list.as_csv ? request_param(request, "open") : NULL;
    return query.comparison &&
           (open ? reply_nests(request, &query, open, error) : reply_comparison(request, &query, error));
}
