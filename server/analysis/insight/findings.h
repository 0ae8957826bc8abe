/* What to fix first. docs/findings.md describes every rule. */
#pragma once

#include "analysis/insight/costs.h"
#include "analysis/insight/origins.h"

/* One of several loops that have the same fault and fix. */
typedef struct {
    const Row *row;
    double saving_percent;
} FindingPlace;

typedef struct {
    const char *rule;
    const char *label;   /* the rule's name for people */
    const Row *row;      /* where to look; may be NULL */
    const char *subject; /* what the statement is about: a module or category, or NULL for `row` */
    const char *module;  /* set where the subject is a module */
    char *statement;     /* follows the subject: "runs for 5.1 s on one of 8 threads" */
    gsize origin_at;     /* where the statement goes on to name the line that causes it, or 0 */
    char *evidence;
    const char *advice;
    char *written_advice;    /* holds `advice` where that is no constant */
    const char *risk;        /* of following the advice; NULL if the results stay as they are */
    gconstpointer fix;       /* loops' findings that share it are merged; NULL for other findings */
    GArray *places;          /* FindingPlace: all the loops of a merged finding, `row` first; else NULL */
    GArray *origins;         /* TimeOrigin: the few lines that most of the time comes from; may be NULL */
    const Row *function;     /* for a loop: the one that holds it, of the kind that the other findings name */
    double saving_percent;   /* an upper bound, as a share of the run; MISSING where none can be given */
    gboolean whole_time;     /* the bound is simply all the time that the subject takes */
    gboolean is_unprofiled;  /* that time is not part of the profiled time */
    gboolean covers_loops;   /* it is about all the time of the row's loops too */
    gboolean is_alternative; /* another way to save the same seconds as the finding that it follows */
} Finding;

/* Returns the findings (Finding), largest saving first but for alternatives, a few of each rule at most. They
 * overlap, so their savings do not add up. With `about`, only those on that row, on its loops, or on the
 * serial section that it is in. They point into the runs. The caller frees the array. */
GArray *findings_of_run(const Costs *costs, const Row *about);
