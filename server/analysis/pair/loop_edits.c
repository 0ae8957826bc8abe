#include "analysis/pair/loop_edits.h"

#include "analysis/pair/loop_matches.h"

enum {
    BAND = 32, /* how many places apart a loop and its moved self may be */
    WIDTH = 2 * BAND + 1,
    LOOK_BACK = 4, /* a match follows smoothly on one at most this many places before it */
};

/* The best alignment whose last match is this cell's. */
typedef struct {
    int score; /* 0 if the two cannot match */
    guint previous;
} Cell;

typedef struct {
    GPtrArray *left, *right; /* Spot: one for each position in the reference, and in the other run */
    Cell *cells;             /* WIDTH for each of `right` */
} Alignment;

static GPtrArray *distinct_positions(Slice slice) {
    GPtrArray *spots = g_ptr_array_new();
    for (guint i = 0; i < slice.count; i++)
        if (i == 0 || spot_compare_lines(&slice.spots[i - 1], &slice.spots[i]) != 0)
            g_ptr_array_add(spots, &slice.spots[i]);
    return spots;
}

/* The first of `left` that the band of one of `right` covers. */
static guint band_start(const Alignment *alignment, guint right) {
    guint middle = (guint)((guint64)right * alignment->left->len / alignment->right->len);
    return middle > BAND ? middle - BAND : 0;
}

static guint cell_left(const Alignment *alignment, guint cell) {
    return band_start(alignment, cell / WIDTH) + cell % WIDTH;
}

static Spot *left_spot(const Alignment *alignment, guint cell) {
    return alignment->left->pdata[cell_left(alignment, cell)];
}

static Spot *right_spot(const Alignment *alignment, guint cell) {
    return alignment->right->pdata[cell / WIDTH];
}

static gint64 cell_shift(const Alignment *alignment, guint cell) {
    return match_shift(left_spot(alignment, cell), right_spot(alignment, cell));
}

static void offer(Cell *best, int score, guint previous) {
    if (score > best->score)
        *best = (Cell){score, previous};
}

static void follow_neighbours(const Alignment *alignment, guint cell, Cell *best) {
    guint right = cell / WIDTH, left = cell_left(alignment, cell);
    for (guint r = right > LOOK_BACK ? right - LOOK_BACK : 0; r < right; r++)
        for (guint l = left > LOOK_BACK ? left - LOOK_BACK : 0, start = band_start(alignment, r); l < left;
             l++) {
            guint before = r * WIDTH + l - start;
            if (l >= start && l - start < WIDTH && alignment->cells[before].score)
                offer(best,
                      alignment->cells[before].score -
                          drift_cost(cell_shift(alignment, cell), cell_shift(alignment, before)),
                      before);
        }
}

/* Returns the last cell of the best alignment, or NO_INDEX. Scores start at JUMP_COST, so that none is 0. */
static guint align(const Alignment *alignment) {
    Region before = spot_function_extent(alignment->left->pdata[0]),
           after = spot_function_extent(alignment->right->pdata[0]);
    g_autofree Cell *best_at =
        g_new0(Cell, alignment->left->len); /* by left, among the rows of cells so far */
    Cell winner = {JUMP_COST, NO_INDEX};
    for (guint right = 0; right < alignment->right->len; right++) {
        Cell best_before = {0};
        for (guint cell = right * WIDTH;
             cell < (right + 1) * WIDTH && cell_left(alignment, cell) < alignment->left->len; cell++) {
            Cell *above = &best_at[cell_left(alignment, cell)], earlier = best_before;
            offer(&best_before, above->score, above->previous);
            int score = match_score(left_spot(alignment, cell), right_spot(alignment, cell));
            if (!score)
                continue;
            Cell best = {JUMP_COST - opening_cost(cell_shift(alignment, cell), before, after), NO_INDEX};
            follow_neighbours(alignment, cell, &best);
            offer(&best, earlier.score - JUMP_COST, earlier.previous);
            alignment->cells[cell] = (Cell){best.score + score, best.previous};
            offer(above, best.score + score, cell);
            offer(&winner, best.score + score, cell);
        }
    }
    return winner.previous;
}

/* Compilers disagree about a loop's ends by a line or two, but do not move it off its lines. */
static gboolean shows_edit(const Alignment *alignment, guint last) {
    for (guint cell = last; cell != NO_INDEX; cell = alignment->cells[cell].previous) {
        const Spot *a = left_spot(alignment, cell), *b = right_spot(alignment, cell);
        gboolean slid = spot_length(a) == spot_length(b) && ABS(a->first - b->first) > 1;
        if (slid || a->first > b->last || b->first > a->last)
            return TRUE;
    }
    return FALSE;
}

/* From the last loop back. One without a match moves as far as the match before it, or else the first. */
static void rewrite_lines(const Alignment *alignment, guint cell, Slice moved) {
    for (Spot *spot = moved.spots + moved.count; spot-- > moved.spots;) {
        while (right_spot(alignment, cell) > spot && alignment->cells[cell].previous != NO_INDEX)
            cell = alignment->cells[cell].previous;
        const Spot *partner = left_spot(alignment, cell), *match = right_spot(alignment, cell);
        if (spot->file != match->file)
            continue;
        int shift = partner->first - match->extent.first_line;
        gboolean is_match = spot->first == match->extent.first_line && spot->last == match->extent.last_line;
        spot->last = is_match ? partner->last : (int)CLAMP((gint64)spot->last + shift, 0, G_MAXINT);
        spot->first = (int)CLAMP((gint64)spot->first + shift, 0, G_MAXINT);
        spot->moved = shift != 0;
    }
}

static GArray *matches_up_to(const Alignment *alignment, guint last) {
    guint count = 0;
    for (guint cell = last; cell != NO_INDEX; cell = alignment->cells[cell].previous)
        count++;
    GArray *matches = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(Match)), count);
    for (guint cell = last; cell != NO_INDEX; cell = alignment->cells[cell].previous)
        g_array_index(matches, Match, --count) = (Match){{cell_left(alignment, cell), cell / WIDTH}};
    return matches;
}

/* Moves the loops around each doubtful match, up to the sure ones, to a file that the reference lacks. They
 * can then pair only with those of runs that have the same edit. */
static void set_aside_doubts(const GArray *matches, const GPtrArray *positions, Slice moved) {
    guint start = 0;
    gboolean any = FALSE;
    for (guint i = 0; i <= matches->len; i++) {
        const Match *match = i < matches->len ? &g_array_index(matches, Match, i) : NULL;
        if (match && match->doubtful) {
            any = TRUE;
            continue;
        }
        Spot *end = match ? positions->pdata[match->at[1]] : moved.spots + moved.count;
        for (Spot *spot = any ? positions->pdata[start] : end; spot < end; spot++) {
            spot->file = hash_mix(spot->file, 0) | 1;
            spot->first = spot->extent.first_line;
            spot->last = spot->extent.last_line;
            spot->moved = TRUE;
        }
        start = match ? match->at[1] + 1 : start;
        any = FALSE;
    }
}

static gboolean at_same_positions(const Alignment *alignment) {
    gboolean same = alignment->left->len == alignment->right->len;
    for (guint i = 0; same && i < alignment->left->len; i++)
        same = spot_compare_lines(alignment->left->pdata[i], alignment->right->pdata[i]) == 0;
    return same;
}

void undo_edit(Slice reference, Slice moved) {
    if (function_is_unchanged(reference.spots, moved.spots))
        return;
    g_autoptr(GPtrArray) left = distinct_positions(reference), right = distinct_positions(moved);
    Alignment alignment = {left, right};
    if (at_same_positions(&alignment))
        return;
    g_autofree Cell *cells = alignment.cells = g_new0(Cell, (gsize)right->len * WIDTH);
    guint last = align(&alignment);
    if (!shows_edit(&alignment, last))
        return;
    g_autoptr(GArray) matches = matches_up_to(&alignment, last);
    mark_doubtful_matches(matches, (GPtrArray *[]){left, right});
    rewrite_lines(&alignment, last, moved);
    set_aside_doubts(matches, right, moved);
}
