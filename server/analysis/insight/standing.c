#include "analysis/insight/standing.h"

#include "analysis/insight/costs.h"
#include "base/containers.h"
#include "base/sort.h"

static gboolean is_hotter(const Row *row, const Row *other) {
    double heat = known_or(row_coverage(row), -1), other_heat = known_or(row_coverage(other), -1);
    return heat != other_heat ? heat > other_heat : row->id < other->id;
}

HeatRank heat_rank(const Run *run, const Row *row) {
    const GPtrArray *rows = run_rows(run, row->kind);
    HeatRank place = {.rank = 1, .count = rows->len};
    for (guint i = 0; i < rows->len; i++) {
        const Row *other = g_ptr_array_index(rows, i);
        if (is_hotter(other, row)) {
            place.rank++;
            if (!place.hotter || is_hotter(place.hotter, other))
                place.hotter = other;
        } else if (other != row && (!place.colder || is_hotter(other, place.colder))) {
            place.colder = other;
        }
    }
    return place;
}

static const Row *enclosing(const Row *row) {
    return row->parent ? row->parent : row->function;
}

static int widest_first(gconstpointer a, gconstpointer b) {
    const Row *left = *(const Row *const *)a, *right = *(const Row *const *)b;
    double left_coverage = known_or(row_get(left, METRIC_COVERAGE), row_coverage(left));
    double right_coverage = known_or(row_get(right, METRIC_COVERAGE), row_coverage(right));
    return COMPARE(right_coverage, left_coverage);
}

typedef struct {
    GHashTable *inner; /* Row -> the array of loops directly inside it */
    GHashTable *way;   /* the set of the wanted row and those around it */
    guint most;
    GArray *entries;
} NestWalk;

static void walk_nest(const NestWalk *walk, const Row *row, guint depth) {
    if (walk->entries->len >= walk->most && !g_hash_table_contains(walk->way, row))
        return;
    NestEntry entry = {row, depth};
    g_array_append_val(walk->entries, entry);
    GPtrArray *inner = g_hash_table_lookup(walk->inner, row);
    if (!inner)
        return;
    g_ptr_array_sort(inner, widest_first);
    for (guint i = 0; i < inner->len; i++)
        walk_nest(walk, g_ptr_array_index(inner, i), depth + 1);
}

GArray *nest_around(const Run *run, const Row *row, guint most) {
    g_autoptr(GHashTable) inner = groups_new(NULL, NULL);
    g_autoptr(GHashTable) way = g_hash_table_new(NULL, NULL);
    const Row *top = row;
    g_hash_table_add(way, (gpointer)top);
    while (enclosing(top)) {
        top = enclosing(top);
        g_hash_table_add(way, (gpointer)top);
    }
    const Row *function = top->kind == ROW_FUNCTION ? top : NULL;
    for (guint i = 0; i < run->loops->len; i++) {
        Row *loop = run_loop(run, i);
        if (loop->function == function && enclosing(loop))
            groups_add(inner, enclosing(loop), loop);
    }
    NestWalk walk = {inner, way, most, g_array_new(FALSE, FALSE, sizeof(NestEntry))};
    walk_nest(&walk, top, 0);
    return walk.entries;
}
