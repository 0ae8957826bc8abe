/* What was different about runs, besides their times. Only what both runs state can differ. */
#pragma once

#include "analysis/compare/comparison.h"

typedef enum {
    SETUP_BUILD = 1 << 0,   /* executable, compiler, flags */
    SETUP_MACHINE = 1 << 1, /* CPU */
    SETUP_LAUNCH = 1 << 2,  /* command, processes, nodes */
    SETUP_THREADS = 1 << 3,
    SETUP_COMMIT = 1 << 4,
} SetupPart;

/* Returns "compiler, threads" or the like, or NULL. The caller frees the result. */
char *setup_differences(const Run *a, const Run *b, guint parts);

/* Whether two runs with as many threads are repeats: their report says so (runs_are_repeats), or they name
 * one executable and nothing else differs. An edit of the source does not show here, so only a series that is
 * meant to hold one build may ask. */
gboolean runs_are_alike(const Run *a, const Run *b);

/* Whether two runs that were filed together are repeats: they name one program, nothing in their setup
 * differs, and their names differ by a number at most. */
gboolean runs_look_like_repeats(const Run *a, const Run *b);

typedef struct {
    const char *key, *label;
    GPtrArray *values; /* by column: a text, or NULL */
    GPtrArray *added,
        *removed; /* of flags alone, else NULL. By column: an array of flags, against the baseline */
} SetupDifference;

/* What the kernel counted, in means over a column's runs; MISSING unless each has it. */
typedef struct {
    double unsampled_s; /* CPU time of all threads in a kernel that could not be sampled */
    double page_faults;
} KernelUse;

KernelUse column_kernel_use(const Comparison *comparison, const Column *column);

/* Whether that time, or the page faults, differ from the baseline's by more than runs usually do. */
gboolean kernel_time_differs(const Comparison *comparison, const Column *column);
gboolean page_faults_differ(const Comparison *comparison, const Column *column);

/* Returns the fields (SetupDifference) in which the columns differ. The caller frees the array. */
GArray *comparison_differences(const Comparison *comparison);
