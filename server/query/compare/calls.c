/* What call stacks add to a comparison: the two call trees as one, and a row's callers and source lines. */
#include "query/calls.h"
#include "analysis/calls/compared.h"
#include "analysis/compare/by_source.h"
#include "analysis/compare/source_rows.h"
#include "query/compare/handlers.h"
#include "query/compare/load.h"

enum {
    MOST_CALLERS = 50
};

/* A symbol has its source function's callers only if the two have the same figures. */
#define SAME_FIGURE 1e-3

static void write_change(Writer *writer, const Comparison *comparison, const double values[CALL_SLOTS]) {
    double counted[CALL_SLOTS] = {known_or(values[0], 0), known_or(values[1], 0)};
    write_number(writer, "before", values[0]);
    write_number(writer, "after", values[1]);
    write_flag(writer, "within_noise", compared_part_change(comparison, counted).within_noise);
}

static void write_row_key(Writer *writer, const char *field, const Comparison *comparison, guint row) {
    char key[PAIRED_KEY_SIZE];
    if (row != NO_INDEX)
        paired_key_write(comparison->pairing->rows[row].key, key);
    write_text(writer, field, row == NO_INDEX ? NULL : key);
}

static void write_callers(Writer *writer, const Comparison *comparison, guint row) {
    g_autofree guint8 *is_wanted = g_new0(guint8, comparison->pairing->row_count);
    is_wanted[row] = TRUE;
    g_autoptr(GArray) callers = compared_callers(comparison, is_wanted),
                      rows = g_array_new(FALSE, FALSE, sizeof row);
    g_array_set_size(callers, MIN(callers->len, MOST_CALLERS));
    for (guint i = 0; i < callers->len; i++)
        if (g_array_index(callers, ComparedCaller, i).row != NO_INDEX)
            g_array_append_val(rows, g_array_index(callers, ComparedCaller, i).row);
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, rows);
    for (guint i = 0, labelled = 0; rows->len && i < callers->len; i++) {
        const ComparedCaller *caller = &g_array_index(callers, ComparedCaller, i);
        gboolean is_named = caller->row != NO_INDEX;
        write_object(writer, NULL);
        write_row_key(writer, "key", comparison, caller->row);
        write_text(writer, "label", is_named ? labels->pdata[labelled++] : UNKNOWN_CALLERS_LABEL);
        write_text(writer, "name", is_named ? comparison->pairing->rows[caller->row].name : NULL);
        write_change(writer, comparison, caller->values);
        write_object_end(writer);
    }
}

static void write_lines(Writer *writer, const Comparison *comparison, guint row) {
    g_autoptr(GArray) lines = compared_lines(comparison, row);
    for (guint i = 0; i < lines->len; i++) {
        const ComparedLine *line = &g_array_index(lines, ComparedLine, i);
        write_object(writer, NULL);
        write_number(writer, "line_before", line->numbers[0] ? line->numbers[0] : MISSING);
        write_number(writer, "line_after", line->numbers[1] ? line->numbers[1] : MISSING);
        write_text(writer, "text", line->text);
        write_change(writer, comparison, line->values);
        write_object_end(writer);
    }
}

static guint same_row_in(const Comparison *other, const Comparison *comparison, guint row) {
    char key[PAIRED_KEY_SIZE];
    paired_key_write(comparison->pairing->rows[row].key, key);
    guint found = pairing_find(other->pairing, key);
    for (guint i = 0; found != NO_INDEX && i < comparison->columns->len; i++) {
        double value = known_or(comparison_value(comparison, row, i), 0);
        if (fabs(known_or(comparison_value(other, found, i), 0) - value) > SAME_FIGURE * value)
            return NO_INDEX;
    }
    return found;
}

gboolean write_compared_calls(Writer *writer, const Request *request, const Comparison *comparison, guint row,
                              GError **error) {
    CompareOptions options = comparison->options;
    g_autoptr(Comparison) sources = NULL;
    if (options.functions == FUNCTIONS_SYMBOLS && comparison_has_callers(comparison)) {
        options.functions = FUNCTIONS_SOURCE;
        if (!(sources = load_comparison(request, &options, error)))
            return FALSE;
        row = same_row_in(sources, comparison, row);
        comparison = sources;
    }
    gboolean is_source =
        row != NO_INDEX && options.functions == FUNCTIONS_SOURCE && options.focus != options.baseline;
    write_array(writer, "callers");
    if (is_source && comparison_knows_callers(comparison))
        write_callers(writer, comparison, row);
    write_array_end(writer);
    write_array(writer, "lines");
    if (is_source)
        write_lines(writer, comparison, row);
    write_array_end(writer);
    return TRUE;
}

/* `rows` has, by side, the rows of its routines. */
static void write_nodes(Writer *writer, const char *key, const Comparison *comparison, const CallQuery *query,
                        const GPtrArray *rows, const GArray *nodes) {
    write_array(writer, key);
    for (guint i = 0; i < nodes->len; i++) {
        const CallNode *node = &g_array_index(nodes, CallNode, i);
        const Stacks *stacks = query->sides[node->side].view->call_stacks;
        const guint32 *row_of = rows->pdata[node->side];
        write_object(writer, NULL);
        write_call_node_identity(writer, query, node);
        write_row_key(writer, "row", comparison,
                      node->depth ? row_of[node_site(stacks, node->stack_node)->routine] : NO_INDEX);
        write_change(writer, comparison, node->total);
        write_number(writer, "own_before", node->own[0]);
        write_number(writer, "own_after", node->own[1]);
        write_object_end(writer);
    }
    write_array_end(writer);
}

static GPtrArray *rows_by_side(const Comparison *comparison, const CallQuery *query) {
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < query->side_count; i++)
        g_ptr_array_add(rows, comparison_routine_rows(comparison, query->sides[i].position));
    return rows;
}

gboolean query_compared_calls(Request *request, GError **error) {
    CompareOptions options;
    CallQuery query;
    if (!parse_compare_options(request, &options, error) || !call_query_parse(request, &query, error))
        return FALSE;
    options.by = COMPARE_FUNCTIONS;
    options.functions = FUNCTIONS_SOURCE;
    options.total = query.with_loops = FALSE;
    g_autoptr(Comparison) comparison = load_comparison(request, &options, error);
    if (!comparison)
        return FALSE;
    if (!comparison_has_call_paths(comparison))
        return fail(error, ERROR_INVALID,
                    "Call trees are compared between two columns whose runs all have call stacks.");
    g_autoptr(GArray) sides = compared_call_sides(comparison);
    query.sides = &g_array_index(sides, CallSide, 0);
    query.side_count = sides->len;
    g_autoptr(CallTree) tree = call_tree_new(&query);
    if (!tree)
        return fail(error, ERROR_NOT_FOUND, "This call tree has no node \"%s\".", query.root);
    g_autoptr(GPtrArray) rows = rows_by_side(comparison, &query);
    Writer *writer = reply_writer(request);
    write_object(writer, NULL);
    write_text(writer, "unit", comparison->unit);
    write_text(writer, "basis", BASIS_NAMES[comparison->options.basis]);
    write_nodes(writer, "path", comparison, &query, rows, tree->path);
    write_nodes(writer, "nodes", comparison, &query, rows, tree->nodes);
    write_object_end(writer);
    return TRUE;
}
