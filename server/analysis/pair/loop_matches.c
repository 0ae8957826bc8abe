#include "analysis/pair/loop_matches.h"

enum {
    MATCH_SCORE = 10, /* for two loops of one level and length; each line of difference costs LENGTH_COST */
    LEAST_SCORE = 6,
    LENGTH_COST = 2,
    DRIFT_COST = 2,    /* for each line, at each end, that a loop moved and the one before did not */
    NEAR_DRIFT = 6,    /* beyond it drift costs less, since an edit explains it */
    OPENING_COST = 14, /* the most for a drift from rest: it takes two loops to show a move */
    DOUBT = 3,         /* for each loop: a slide that costs no more is as good */
    LONGEST_SLIDE = 64,
};

int drift_cost(gint64 shift, gint64 expected) {
    gint64 drift = ABS(shift - expected), near = MIN(drift, NEAR_DRIFT);
    return (int)MIN(DRIFT_COST * near + (drift - near) / 2, shift && expected ? JUMP_COST : OPENING_COST);
}

int match_score(const Spot *a, const Spot *b) {
    int difference = ABS(spot_length(a) - spot_length(b));
    if (a->file != b->file || spot_is_innermost(a) != spot_is_innermost(b) ||
        difference > MAX(2, MAX(spot_length(a), spot_length(b)) / 3))
        return 0;
    return MAX(MATCH_SCORE - LENGTH_COST * MIN(difference, MATCH_SCORE), LEAST_SCORE);
}

/* A first match is expected where it was, or as far away as its function now starts or ends. */
int opening_cost(gint64 shift, Region before, Region after) {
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
} Chain;

/* Some matches from `first` on, in the direction of `step`, take the loops `distance` places back on `side`.
 */
typedef struct {
    int first, step, side, distance;
} Slide;

static Match *match_at(const Chain *chain, int index) {
    return index >= 0 && (guint)index < chain->matches->len ? &g_array_index(chain->matches, Match, index)
                                                            : NULL;
}

static gint64 shift_of(const Chain *chain, const Match *match) {
    return match_shift(chain->sides[0]->pdata[match->at[0]], chain->sides[1]->pdata[match->at[1]]);
}

static int score_of(const Chain *chain, const Match *match) {
    return match_score(chain->sides[0]->pdata[match->at[0]], chain->sides[1]->pdata[match->at[1]]);
}

/* `neighbour` is NULL at either end of the chain. */
static int link_cost(const Chain *chain, const Match *match, const Match *neighbour, gboolean is_before) {
    if (neighbour)
        return drift_cost(shift_of(chain, match), shift_of(chain, neighbour));
    return is_before ? opening_cost(shift_of(chain, match), chain->extents[0], chain->extents[1]) : 0;
}

/* How much more `slid` costs than the match at `index`, where it meets the neighbour on the side of `step`.
 */
static int end_cost(const Chain *chain, int index, const Match *slid, int step) {
    const Match *neighbour = match_at(chain, index + step);
    return link_cost(chain, slid, neighbour, step < 0) -
           link_cost(chain, match_at(chain, index), neighbour, step < 0);
}

static void try_slide(const Chain *chain, Slide slide) {
    int cost = 0, doubtful = 0, index = slide.first;
    Match previous = {0};
    for (int count = 1; count <= LONGEST_SLIDE && match_at(chain, index); count++, index += slide.step) {
        const Match *match = match_at(chain, index);
        Match slid = *match;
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
static int gap_behind(const Chain *chain, Slide slide) {
    const Match *neighbour = match_at(chain, slide.first - slide.step);
    int end = slide.step > 0 ? -1 : (int)chain->sides[slide.side]->len;
    return ABS((int)match_at(chain, slide.first)->at[slide.side] -
               (neighbour ? (int)neighbour->at[slide.side] : end)) -
           1;
}

void mark_doubtful_matches(GArray *matches, GPtrArray *const sides[2]) {
    Chain chain = {
        matches, sides, {spot_function_extent(sides[0]->pdata[0]), spot_function_extent(sides[1]->pdata[0])}};
    for (int first = 0; (guint)first < matches->len; first++)
        for (int way = 0; way < 4; way++) {
            Slide slide = {first, way % 2 ? 1 : -1, way / 2};
            for (slide.distance = gap_behind(&chain, slide); slide.distance > 0; slide.distance--)
                try_slide(&chain, slide);
        }
}
