#include "analysis/pair/loop_edits.h"

enum {
    MATCH_SCORE = 10, /* for two loops of one level and length; each line of difference costs LENGTH_COST */
    LEAST_SCORE = 6,
    LENGTH_COST = 2,
    DRIFT_COST = 2,    /* for each line, at each end, that a loop moved and the one before did not */
    NEAR_DRIFT = 6,    /* beyond it drift costs less, since an edit explains it */
    OPENING_COST = 14, /* the most for a drift from rest: it takes two loops to show a move */
    DOUBT = 3,         /* for each loop: a slide that costs no more is as good */
    LONGEST_SLIDE = 64,
    JUMP_COST = 28, /* the most that a drift costs */
    BAND = 32,      /* how many places apart a loop and its moved self may be */
    WIDTH = 2 * BAND + 1,
    LOOK_BACK = 4, /* a match follows smoothly on one at most this many places before it */
};

/* A position in each of the two lists of spots. */
typedef struct {
    guint at[2];
    gboolean doubtful;
} LoopMatch;

/* How far the two ends moved, together. */
static gint64 match_shift(const Spot *a, const Spot *b) {
    return (gint64)a->first - b->first + a->last - b->last;
}

/* The cost of a match that moved otherwise than the one before it. */
static int drift_cost(gint64 shift, gint64 expected) {
    gint64 drift = ABS(shift - expected), near = MIN(drift, NEAR_DRIFT);
    return (int)MIN(DRIFT_COST * near + (drift - near) / 2, shift && expected ? JUMP_COST : OPENING_COST);
}

/* Returns 0 if the two cannot be one loop. */
static int match_score(const Spot *a, const Spot *b) {
    int difference = ABS(spot_length(a) - spot_length(b));
    if (a->file != b->file || spot_is_innermost(a) != spot_is_innermost(b) ||
        difference > MAX(2, MAX(spot_length(a), spot_length(b)) / 3))
        return 0;
    return MAX(MATCH_SCORE - LENGTH_COST * MIN(difference, MATCH_SCORE), LEAST_SCORE);
}

/* A first match is expected where it was, or as far away as its function now starts or ends. */
static int opening_cost(gint64 shift, Region before, Region after) {
    int cost = drift_cost(shift, 0);
    if (!before.file || !after.file)
        return cost;
    gint64 start = before.first_line - after.first_line, end = before.last_line - after.last_line;
    return MIN(MIN(cost, drift_cost(shift, start + end)),
               MIN(drift_cost(shift, 2 * start), drift_cost(shift, 2 * end)));
}

typedef struct {
    GArray *matches;
    GPtrArray *const *sides;
    Region extents[2];
} MatchChain;

/* Some matches from `first` on, in the direction of `step`, take the loops `distance` places back on `side`.
 */
typedef struct {
    int first, step, side, distance;
} Slide;

static LoopMatch *match_at(const MatchChain *chain, int index) {
    return index >= 0 && (guint)index < chain->matches->len ? &g_array_index(chain->matches, LoopMatch, index)
                                                            : NULL;
}

static gint64 shift_of(const MatchChain *chain, const LoopMatch *match) {
    return match_shift(chain->sides[0]->pdata[match->at[0]], chain->sides[1]->pdata[match->at[1]]);
}

static int score_of(const MatchChain *chain, const LoopMatch *match) {
    return match_score(chain->sides[0]->pdata[match->at[0]], chain->sides[1]->pdata[match->at[1]]);
}

/* `neighbour` is NULL at either end of the chain. */
static int link_cost(const MatchChain *chain, const LoopMatch *match, const LoopMatch *neighbour,
                     gboolean is_before) {
    if (neighbour)
        return drift_cost(shift_of(chain, match), shift_of(chain, neighbour));
    return is_before ? opening_cost(shift_of(chain, match), chain->extents[0], chain->extents[1]) : 0;
}

/* How much more `slid` costs than the match at `index`, where it meets the neighbour on the side of `step`.
 */
static int end_cost(const MatchChain *chain, int index, const LoopMatch *slid, int step) {
    const LoopMatch *neighbour = match_at(chain, index + step);
    return link_cost(chain, slid, neighbour, step < 0) -
           link_cost(chain, match_at(chain, index), neighbour, step < 0);
}

static void try_slide(const MatchChain *chain, Slide slide) {
    int cost = 0, doubtful = 0, index = slide.first;
    LoopMatch previous = {0};
    for (int count = 1; count <= LONGEST_SLIDE && match_at(chain, index); count++, index += slide.step) {
        const LoopMatch *match = match_at(chain, index);
        LoopMatch slid = *match;
        slid.at[slide.side] -= (guint)(slide.step * slide.distance);
        if (!score_of(chain, &slid))
            break;
        cost += score_of(chain, match) - score_of(chain, &slid);
        cost += count == 1 ? end_cost(chain, index, &slid, -slide.step)
                           : link_cost(chain, &slid, &previous, FALSE) -
                                 link_cost(chain, match, match - slide.step, FALSE);
        if (cost + end_cost(chain, index, &slid, slide.step) <= DOUBT * count)
            doubtful = count;
        previous = slid;
    }
    for (int i = 0; i < doubtful; i++)
        match_at(chain, slide.first + i * slide.step)->doubtful = TRUE;
}

/* How many unmatched loops lie behind the slide's first match. */
static int gap_behind(const MatchChain *chain, Slide slide) {
    const LoopMatch *neighbour = match_at(chain, slide.first - slide.step);
    int end = slide.step > 0 ? -1 : (int)chain->sides[slide.side]->len;
    return ABS((int)match_at(chain, slide.first)->at[slide.side] -
               (neighbour ? (int)neighbour->at[slide.side] : end)) -
           1;
}

/* Marks the matches (LoopMatch, in order) that could slide onto unmatched look-alikes at next to no cost, as
 * when an edit copied a block. Each of `sides` has a Spot for each position. */
static void mark_doubtful_matches(GArray *matches, GPtrArray *const sides[2]) {
    MatchChain chain = {
        matches, sides, {spot_function_extent(sides[0]->pdata[0]), spot_function_extent(sides[1]->pdata[0])}};
    for (int first = 0; (guint)first < matches->len; first++)
        for (int way = 0; way < 4; way++) {
            Slide slide = {first, way % 2 ? 1 : -1, way / 2};
            for (slide.distance = gap_behind(&chain, slide); slide.distance > 0; slide.distance--)
                try_slide(&chain, slide);
        }
}

/* The best alignment whose last match is this cell's. */
typedef struct {
    int score; /* 0 if the two cannot match */
    guint previous;
} AlignedCell;

typedef struct {
    GPtrArray *left, *right; /* Spot: one for each position in the reference, and in the other run */
    AlignedCell *cells;      /* WIDTH for each of `right` */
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

static void offer(AlignedCell *best, int score, guint previous) {
    if (score > best->score)
        *best = (AlignedCell){score, previous};
}

static void follow_neighbours(const Alignment *alignment, guint cell, AlignedCell *best) {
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
    g_autofree AlignedCell *best_at =
        g_new0(AlignedCell, alignment->left->len); /* by left, among the rows of cells so far */
    AlignedCell winner = {JUMP_COST, NO_INDEX};
    for (guint right = 0; right < alignment->right->len; right++) {
        AlignedCell best_before = {0};
        for (guint cell = right * WIDTH;
             cell < (right + 1) * WIDTH && cell_left(alignment, cell) < alignment->left->len; cell++) {
            AlignedCell *above = &best_at[cell_left(alignment, cell)], earlier = best_before;
            offer(&best_before, above->score, above->previous);
            int score = match_score(left_spot(alignment, cell), right_spot(alignment, cell));
            if (!score)
                continue;
            AlignedCell best = {JUMP_COST - opening_cost(cell_shift(alignment, cell), before, after),
                                NO_INDEX};
            follow_neighbours(alignment, cell, &best);
            offer(&best, earlier.score - JUMP_COST, earlier.previous);
            alignment->cells[cell] = (AlignedCell){best.score + score, best.previous};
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
    GArray *matches = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(LoopMatch)), count);
    for (guint cell = last; cell != NO_INDEX; cell = alignment->cells[cell].previous)
        g_array_index(matches, LoopMatch, --count) = (LoopMatch){{cell_left(alignment, cell), cell / WIDTH}};
    return matches;
}

/* Moves the loops around each doubtful match, up to the sure ones, to a file that the reference lacks. They
 * can then pair only with those of runs that have the same edit. */
static void set_aside_doubts(const GArray *matches, const GPtrArray *positions, Slice moved) {
    guint start = 0;
    gboolean any = FALSE;
    for (guint i = 0; i <= matches->len; i++) {
        const LoopMatch *match = i < matches->len ? &g_array_index(matches, LoopMatch, i) : NULL;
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
    g_autofree AlignedCell *cells = alignment.cells = g_new0(AlignedCell, (gsize)right->len * WIDTH);
    guint last = align(&alignment);
    if (!shows_edit(&alignment, last))
        return;
    g_autoptr(GArray) matches = matches_up_to(&alignment, last);
    mark_doubtful_matches(matches, (GPtrArray *[]){left, right});
    rewrite_lines(&alignment, last, moved);
    set_aside_doubts(matches, right, moved);
}
