/* Speedup and efficiency of runs that differ in threads or ranks. */
#pragma once

#include "base/sentence.h"
#include "model/run.h"

typedef enum {
    SCALING_STRONG, /* the same problem on more threads: ideally, time falls as they rise */
    SCALING_WEAK,   /* the problem grows with the threads: ideally, time stays */
} ScalingMode;

/* The API's words, ending with NULL. */
extern const char *const SCALING_MODE_NAMES[];

/* A run, or several that repeat one another. */
typedef struct {
    GPtrArray *runs; /* Run */
    double threads;
    double time_s; /* the mean profiled time, ... */
    double least_s, most_s;
    double wall_s;
    double ideal_s; /* these are against the first point */
    double ideal_speedup;
    double speedup; /* under weak scaling, of the work done in a second */
    double wall_speedup;
    double efficiency;     /* a percentage */
    double serial_percent; /* Karp and Flatt's; strong scaling only */
} ScalingPoint;

typedef struct {
    ScalingMode mode;
    GArray *points;             /* ScalingPoint, by rising threads, then in the order added */
    GPtrArray *left_out;        /* Run: those without a count of threads or a time */
    guint helpers;              /* the most threads of one run that were not counted, being nearly idle */
    gboolean counted_processes; /* some run's count of threads is unknown, and its processes stand in */
} Scaling;

Scaling *scaling_new(ScalingMode mode);
void scaling_free(Scaling *scaling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scaling, scaling_free)

/* The run has its threads; a reference is kept. `threads` overrides the run's own count unless it is MISSING.
 */
void scaling_add_run(Scaling *scaling, Run *run, double threads);

/* Orders the points and fills in their figures. Call it once, after the last run. */
void scaling_compute(Scaling *scaling);

static inline ScalingPoint *scaling_point(const Scaling *scaling, guint index) {
    return &g_array_index(scaling->points, ScalingPoint, index);
}

static inline const Run *point_run(const ScalingPoint *point) {
    return g_ptr_array_index(point->runs, 0);
}

/* Returns the first point with the most threads: 0 if there are not two counts to compare. */
guint scaling_widest_point(const Scaling *scaling);

/* Returns how the run scales up to the point `focus`, and where more threads stop paying. The caller frees
 * it. */
Sentence *scaling_sentence(const Scaling *scaling, guint focus);

/* Returns the sentences that a reader should know before trusting the figures. The caller frees them. */
GPtrArray *scaling_notes(const Scaling *scaling);
