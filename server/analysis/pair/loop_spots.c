#include "analysis/pair/loop_spots.h"

#include <string.h>

#include "base/pattern.h"

enum {
    MOST_REGIONS = 64 /* of one row, that are weighed */
};

static gboolean is_header(const char *file) {
    static const char *const HEADERS[] = {"*.h",   "*.hh",  "*.hpp",       "*.hxx",
                                          "*.tcc", "*.inl", "*/include/*", NULL};
    return !strchr(file, '.') || any_pattern_matches(HEADERS, file);
}

/* Returns the extent in `file`, and in `lines` how many of them the row has. */
static Region extent_in_file(const Row *row, guint region_count, const char *file, gint64 *lines) {
    Region extent = {file, G_MAXINT, 0};
    *lines = 0;
    for (guint i = 0; i < region_count; i++) {
        const Region *region = row_region(row, i);
        if (region->first_line <= 0 || g_strcmp0(region->file, file) != 0)
            continue;
        int last_line = MAX(region->first_line, region->last_line);
        extent.first_line = MIN(extent.first_line, region->first_line);
        extent.last_line = MAX(extent.last_line, last_line);
        *lines += last_line - region->first_line + 1;
    }
    return extent;
}

Region row_extent(const Row *row) {
    guint region_count = MIN(row_region_count(row), MOST_REGIONS);
    Region best = {0};
    gint64 best_weight = 0;
    for (guint i = 0; i < region_count; i++) {
        const char *file = row_region(row, i)->file;
        if (!file || (i > 0 && file == row_region(row, i - 1)->file))
            continue;
        gint64 weight;
        Region extent = extent_in_file(row, region_count, file, &weight);
        if (weight && region_count > 1 && !is_header(file))
            weight += G_MAXINT;
        if (weight > best_weight) {
            best = extent;
            best_weight = weight;
        }
    }
    gboolean is_own_place = best.file && best.file == row->place.file &&
                            row->place.last_line >= row->place.first_line && row->place.first_line > 0;
    return is_own_place ? row->place : best;
}

int spot_compare_lines(const Spot *a, const Spot *b) {
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    if (a->last != b->last)
        return a->last > b->last ? -1 : 1;
    int outer_first = spot_is_innermost(a) - spot_is_innermost(b);
    return outer_first || spot_is_innermost(a) ? outer_first : b->loop->level - a->loop->level;
}

/* The run with the most loops comes first. The rest only breaks ties. */
static int compare_slices(gconstpointer a, gconstpointer b) {
    const Slice *left = a, *right = b;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    for (guint i = 0; i < left->count; i++)
        if (spot_compare_lines(&left->spots[i], &right->spots[i]))
            return spot_compare_lines(&left->spots[i], &right->spots[i]);
    Region first = spot_function_extent(left->spots), second = spot_function_extent(right->spots);
    return first.first_line != second.first_line ? first.first_line - second.first_line
                                                 : first.last_line - second.last_line;
}

GArray *slices_by_run(Slice function) {
    GArray *slices = g_array_new(FALSE, FALSE, sizeof(Slice));
    for (guint start = 0, end = 0; start < function.count; start = end) {
        while (end < function.count && function.spots[end].run == function.spots[start].run)
            end++;
        Slice slice = {function.spots + start, end - start};
        g_array_append_val(slices, slice);
    }
    g_array_sort(slices, compare_slices);
    return slices;
}

Region spot_function_extent(const Spot *spot) {
    const Row *function = spot->loop->function;
    Region extent = function ? row_extent(function) : (Region){0};
    /* Of a source function, only the first line is known. */
    if (!extent.file || spot->routine)
        return (Region){0};
    /* A function's place may be only the first of its stretches of lines. */
    gint64 lines;
    Region all = extent_in_file(function, MIN(row_region_count(function), MOST_REGIONS), extent.file, &lines);
    extent.last_line = MAX(extent.last_line, all.last_line);
    return extent;
}

gboolean function_is_unchanged(const Spot *a, const Spot *b) {
    Region left = spot_function_extent(a), right = spot_function_extent(b);
    return left.file && left.first_line == right.first_line && left.last_line == right.last_line;
}

gboolean same_offset_in_function(const Spot *a, const Spot *b) {
    Region left = spot_function_extent(a), right = spot_function_extent(b);
    int shift = a->extent.first_line - b->extent.first_line;
    return !left.file || !right.file || left.first_line - right.first_line == shift ||
           left.last_line - right.last_line == shift;
}
