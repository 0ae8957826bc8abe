/* Which functions or loops keep a run from scaling. The comparison has a column for each point. */
#pragma once

#include "analysis/compare/comparison.h"
#include "analysis/series/scaling.h"
#include "base/sentence.h"

typedef struct {
    guint row;          /* of the comparison */
    double ideal_s;     /* had it scaled perfectly; 0 for a row that the first point lacks */
    double lost_s;      /* its time beyond that; below zero if it did better */
    double efficiency;  /* a percentage; MISSING unless both points have the row */
    double serial_s;    /* its time in code that only one thread ran, on that thread; MISSING if unknown */
    double imbalance_s; /* what an even share among the threads would save at best, or MISSING */
    guint position;     /* where to see it: the point's first run or, failing that, the first that has it */
    guint entry;        /* its hottest member there */
} Loss;

/* Returns a Loss for each row at the point `focus`, in the comparison's order. The caller frees the array. */
GArray *scaling_losses(const Scaling *scaling, const Comparison *comparison, guint focus);

/* Adds one run's part of the serial and uneven times. `run` is the one at `position`, of the point `focus`,
 * with its rows. The longest thread may be one that waits for another's serial work, so this looks at all. */
void losses_add_uneven_times(GArray *losses, const Comparison *comparison, guint focus, guint position,
                             const Run *run);

/* Largest first. Call it once every run is added. */
void losses_sort(GArray *losses);

/* Returns "serial" or "uneven" where that explains most of a loss, else NULL. */
const char *loss_cause(const Loss *loss);

/* Where the longest thread is one that waits, the code that it waits for shows no loss of its own. Returns
 * the index of such a loss, or NO_INDEX. */
guint losses_find_hidden(const GArray *losses, const ScalingPoint *point);

/* These append to a sentence. `name` stands for the loss's row. */
void say_largest_loss(Sentence *sentence, const Loss *loss, SentencePart name, const ScalingPoint *point);
void say_hidden_loss(Sentence *sentence, const Loss *loss, SentencePart name);
