#include "analysis/compare/ranking.h"

#include <stdlib.h>

#include "analysis/browse/filter.h"

const char *const ONLY_NAMES[] = {"slower", "faster", "unpaired", "all", NULL};

/* Returns a flag by row: whether one of its loops is in that function. */
static guint8 *rows_of_function(const Comparison *comparison, const char *function) {
    const Pairing *pairing = comparison->pairing;
    guint8 *flags = g_new0(guint8, pairing->row_count + 1);
    guint64 key = paired_key_read(function);
    for (guint run = 0; run < pairing->run_count; run++)
        for (guint i = 0; pairing->function_of[run] && i < comparison_digest(comparison, run)->count; i++)
            if (paired_key_is(pairing->function_of[run][i], key))
                flags[pairing->row_of[run][i]] = TRUE;
    return flags;
}

static gboolean passes_only(const Comparison *comparison, guint row, Only only) {
    if (only == ONLY_ALL || only == ONLY_UNPAIRED)
        return only == ONLY_ALL || !comparison->paired[row];
    double delta = comparison_delta(comparison, row, comparison->options.focus);
    return only == ONLY_SLOWER ? delta > 0 : delta < 0;
}

/* `source` is the function that the search names if it is a symbol, as pasted from a run's page. */
static gboolean passes_search(const Pairing *pairing, guint row, const char *search, const char *source) {
    return !search || text_matches(pairing->rows[row].name, search) ||
           text_matches(pairing->rows[row].name, source) ||
           (pairing->places && text_matches(pairing->places[row].file, search));
}

GArray *comparison_filter(const Comparison *comparison, const CompareFilter *filter) {
    const Pairing *pairing = comparison->pairing;
    g_autofree guint8 *in_function = filter->function ? rows_of_function(comparison, filter->function) : NULL;
    const char *module = filter->module && pairing->module_names
                             ? g_hash_table_lookup(pairing->module_names, filter->module)
                             : NULL;
    module = module ? module : filter->module;
    g_autofree char *source = filter->search ? symbol_source_name(filter->search) : NULL;
    GArray *list = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint)), pairing->row_count);
    guint *rows = (guint *)list->data, count = 0;
    for (guint row = 0; row < pairing->row_count; row++)
        if ((!in_function || in_function[row]) && passes_only(comparison, row, filter->only) &&
            (!module || g_str_equal(pairing->rows[row].module, module)) &&
            passes_search(pairing, row, filter->search, source))
            rows[count++] = row;
    return g_array_set_size(list, count);
}

static inline int compare_rows(const Ranking *ranking, guint a, guint b) {
    const PairedRow *left = &ranking->comparison->pairing->rows[a],
                    *right = &ranking->comparison->pairing->rows[b];
    int order;
    if (ranking->figures) {
        double x = ranking->figures[a], y = ranking->figures[b];
        if (is_known(x) != is_known(y))
            return is_known(x) ? -1 : 1;
        order = (x > y) - (x < y);
    } else {
        order = ranking->module_first ? g_ascii_strcasecmp(left->module, right->module) : 0;
        order = order ? order : g_ascii_strcasecmp(left->name, right->name);
    }
    if (order)
        return ranking->descending ? -order : order;
    return (left->key > right->key) - (left->key < right->key);
}

static int in_ranking(gconstpointer a, gconstpointer b, gpointer ranking) {
    return compare_rows(ranking, *(const guint *)a, *(const guint *)b);
}

static void swap_rows(guint *a, guint *b) {
    guint kept = *a;
    *a = *b;
    *b = kept;
}

/* In a heap whose top is the row that comes last. */
static void sift_down(const Ranking *ranking, guint *heap, guint count, guint at) {
    for (guint child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && compare_rows(ranking, heap[child + 1], heap[child]) > 0)
            child++;
        if (compare_rows(ranking, heap[child], heap[at]) <= 0)
            return;
        swap_rows(&heap[at], &heap[child]);
    }
}

void ranking_sort(const Ranking *ranking, GArray *rows, guint count) {
    guint *list = (guint *)rows->data;
    count = MIN(count, rows->len);
    if (!count)
        return;
    for (guint at = count / 2; count < rows->len && at-- > 0;)
        sift_down(ranking, list, count, at);
    for (guint i = count; i < rows->len; i++)
        if (compare_rows(ranking, list[i], list[0]) < 0) {
            swap_rows(&list[0], &list[i]);
            sift_down(ranking, list, count, 0);
        }
    qsort_r(list, count, sizeof *list, in_ranking, (gpointer)ranking);
}

guint ranking_locate(const Ranking *ranking, const GArray *rows, guint row) {
    guint before = 0;
    gboolean found = FALSE;
    for (guint i = 0; row != NO_INDEX && i < rows->len; i++) {
        found |= g_array_index(rows, guint, i) == row;
        if (compare_rows(ranking, g_array_index(rows, guint, i), row) < 0)
            before++;
    }
    return found ? before : NO_INDEX;
}
