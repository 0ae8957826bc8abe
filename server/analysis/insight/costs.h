/* What a row costs the run. Coverage spreads the work of a few threads over all of them, so these functions
 * go back to the time of the threads that did it. */
#pragma once

#include "model/code_kind.h"
#include "model/run.h"

/* The vectorization ratio that separates scalar loops from vectorized ones. */
#define SCALAR_UNDER_PERCENT 50

#define RUNTIME_COUNT 4 /* MPI, OpenMP, TBB and Pthread */

/* What a loop costs the run in what-if figures. */
typedef enum {
    COST_BY_COVERAGE, /* as in ONE View */
    COST_CAPPED,      /* the same, but no more than its busiest thread spends there */
    COST_BY_THREADS,  /* its time on the threads that run it */
} LoopCosting;

typedef struct {
    const Run *run;
    const Run *source;      /* the same by source function, with its stacks; NULL if it has none */
    double span;            /* the profiled time; 100 where it is unknown, so that costs are percentages */
    double workers;         /* the threads that could share work, without nearly idle helpers; at least 1 */
    double longest_waiting; /* what the longest thread spent waiting, or MISSING */
    double true_shares[RUNTIME_COUNT]; /* the category_true_share of each */
    LoopCosting costing;
    double balanced_span; /* `span` with the work shared evenly and no waiting, or MISSING */
} Costs;

Costs costs_of_run(const Run *run);

/* Costs loops on the threads that run them, as the pages do, and not by coverage. */
void costs_follow_threads(Costs *costs);

/* Returns the loop under its source function where the run sees through inlining, or else `row`. */
const Row *row_in_source(const Costs *costs, const Row *row);

/* Returns the run whose functions its author would know. */
const Run *run_as_written(const Costs *costs);

/* Returns the seconds in MPI, OpenMP and the like, or MISSING if the thread has no categories. */
double thread_waiting(const Costs *costs, const Thread *thread);

/* Whether the thread counts among Costs.workers. */
gboolean thread_is_worker(const Thread *thread, const Thread *longest);

/* These take a loop without its inner loops and a function with its loops. They may return MISSING. */
double row_coverage(const Row *row);
double cost_on_busiest_thread(const Costs *costs, const Row *row);
double cost_on_mean_thread(const Costs *costs, const Row *row); /* over the threads that ran it */

/* Returns what the run would save if all its workers shared the row evenly. */
double saving_if_shared(const Costs *costs, const Row *row);

/* Return the category (MPI, OpenMP, TBB or Pthread) of a parallel runtime's module or row, else NULL. */
const char *module_runtime(const char *name);
const char *row_runtime(const Row *row);

/* Whether it is one of those four. */
gboolean category_is_waiting(const char *category);

/* These leave out the program's own functions, which a report may file anywhere. The share is that part of
 * the category, from 0 to 1, that is left. */
gboolean row_is_in_category(const Row *row, const char *category);
double category_true_share(const Run *run, const char *category);

/* Whether the user may be able to change or rebuild it: not so for runtimes, system and vendors' libraries,
 * and unknown code. */
gboolean row_may_be_own(const Row *row);

/* Returns the run's share in `category`, from its categories or else from its runtimes' modules. */
double run_category_percent(const Costs *costs, const char *category);

/* Whether the module is the kernel, the C library or unknown code, which are not the user's to work on. */
gboolean is_system_module(const char *name);

/* Returns the row with the most coverage of those that `wanted` accepts (NULL accepts all), or NULL. */
typedef gboolean (*RowTest)(const Row *row, gconstpointer data);
const Row *hottest_row(const GPtrArray *rows, RowTest wanted, gconstpointer data);

/* Whether any of `rows` has a value for `metric`. */
gboolean rows_have(const GPtrArray *rows, MetricId metric);
