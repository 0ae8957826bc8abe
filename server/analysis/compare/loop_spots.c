#include "analysis/compare/loop_spots.h"

#include <string.h>

#include "analysis/compare/pattern.h"

enum {
    MOST_REGIONS = 64, /* of one row, that are weighed */
    RANK_WINDOW = 8,   /* how many places apart a loop and its moved self are looked for */
    NEAR_LINES = 2,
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
    return best;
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

static gboolean is_better_reference(Slice slice, Slice other) {
    if (slice.count != other.count)
        return slice.count > other.count;
    for (guint i = 0; i < slice.count; i++)
        if (spot_compare_lines(&slice.spots[i], &other.spots[i]))
            return spot_compare_lines(&slice.spots[i], &other.spots[i]) < 0;
    return FALSE;
}

GArray *slices_by_run(Slice function) {
    GArray *slices = g_array_new(FALSE, FALSE, sizeof(Slice));
    for (guint start = 0, end = 0; start < function.count; start = end) {
        while (end < function.count && function.spots[end].run == function.spots[start].run)
            end++;
        Slice slice = {function.spots + start, end - start};
        if (slices->len && is_better_reference(slice, g_array_index(slices, Slice, 0)))
            g_array_prepend_val(slices, slice);
        else
            g_array_append_val(slices, slice);
    }
    return slices;
}

static Region function_extent(const Spot *spot) {
    return spot->loop->function ? row_extent(spot->loop->function) : (Region){0};
}

gboolean function_is_unchanged(const Spot *a, const Spot *b) {
    Region left = function_extent(a), right = function_extent(b);
    return left.file && left.first_line == right.first_line && left.last_line == right.last_line;
}

gboolean same_offset_in_function(const Spot *a, const Spot *b) {
    Region left = function_extent(a), right = function_extent(b);
    int shift = a->extent.first_line - b->extent.first_line;
    return !left.file || !right.file || left.first_line - right.first_line == shift ||
           left.last_line - right.last_line == shift;
}

static gboolean same_shape(const Spot *a, const Spot *b) {
    return a->file == b->file && spot_length(a) == spot_length(b) &&
           spot_is_innermost(a) == spot_is_innermost(b);
}

static gboolean is_version_of_previous(Slice slice, guint index) {
    return index > 0 && spot_compare_lines(&slice.spots[index - 1], &slice.spots[index]) == 0;
}

/* Returns the part of `reference` in which the loop at `index` of a slice of `count` is looked for. */
static Slice window_around(Slice reference, guint index, guint count) {
    guint middle = (guint)((guint64)index * reference.count / count);
    guint start = middle > RANK_WINDOW ? middle - RANK_WINDOW : 0;
    return (Slice){reference.spots + start, MIN(middle + RANK_WINDOW + 1, reference.count) - start};
}

static gboolean has_match(Slice window, const Spot *spot, int shift, int tolerance) {
    for (const Spot *other = window.spots; other < window.spots + window.count; other++)
        if (other->file == spot->file && ABS(other->first - spot->first - shift) <= tolerance &&
            ABS(other->last - spot->last - shift) <= tolerance)
            return TRUE;
    return FALSE;
}

static int by_size_then_sign(gconstpointer a, gconstpointer b) {
    int left = *(const int *)a, right = *(const int *)b;
    return ABS(left) != ABS(right) ? (ABS(left) < ABS(right) ? -1 : 1) : (left > right) - (left < right);
}

/* Each loop votes for the shifts that would put it on a loop of its shape. Returns the winner if it explains
 * at least two loops, and more than lie in place already; otherwise 0. */
static int elect_shift(Slice reference, Slice moved) {
    g_autoptr(GArray) votes = g_array_new(FALSE, FALSE, sizeof(int));
    guint in_place = 0;
    for (guint i = 0; i < moved.count; i++) {
        if (is_version_of_previous(moved, i))
            continue;
        Slice window = window_around(reference, i, moved.count);
        if (has_match(window, &moved.spots[i], 0, NEAR_LINES))
            in_place++;
        for (guint j = 0; j < window.count; j++)
            if (same_shape(&window.spots[j], &moved.spots[i]) && !is_version_of_previous(window, j))
                g_array_append_vals(votes, &(int){window.spots[j].first - moved.spots[i].first}, 1);
    }
    g_array_sort(votes, by_size_then_sign);
    int winner = 0;
    guint most = MAX(in_place, 1), streak = 0;
    for (guint i = 0; i < votes->len; i++) {
        streak = i > 0 && g_array_index(votes, int, i) == g_array_index(votes, int, i - 1) ? streak + 1 : 1;
        if (streak > most) {
            most = streak;
            winner = g_array_index(votes, int, i);
        }
    }
    return winner;
}

static void shift_spot(Spot *spot, int shift) {
    spot->first += shift;
    spot->last += shift;
    spot->moved = shift != 0;
}

static gboolean lie_the_same_way(Slice a, Slice b) {
    gboolean same = a.count == b.count && a.count > 1;
    for (guint i = 0; same && i < a.count; i++)
        same = same_shape(&a.spots[i], &b.spots[i]) &&
               is_version_of_previous(a, i) == is_version_of_previous(b, i);
    return same && spot_compare_lines(a.spots, a.spots + a.count - 1) != 0;
}

void undo_edit(Slice reference, Slice moved) {
    if (function_is_unchanged(reference.spots, moved.spots))
        return;
    if (lie_the_same_way(reference, moved)) {
        for (guint i = 0; i < moved.count; i++)
            shift_spot(&moved.spots[i], reference.spots[i].first - moved.spots[i].first);
        return;
    }
    int shift = elect_shift(reference, moved);
    for (guint i = 0; shift && i < moved.count; i++) {
        Slice window = window_around(reference, i, moved.count);
        if (has_match(window, &moved.spots[i], shift, 0) || !has_match(window, &moved.spots[i], 0, 0))
            shift_spot(&moved.spots[i], shift);
    }
}
