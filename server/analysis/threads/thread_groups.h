/* A run's threads, one by one or gathered by rank or node, and which of them holds the others up. */
#pragma once

#include "base/id_map.h"
#include "base/sentence.h"
#include "model/run.h"

typedef enum {
    GROUP_BY_THREAD,
    GROUP_BY_RANK,
    GROUP_BY_NODE,
    GROUPING_COUNT,
} Grouping;

/* The API's words, ending with NULL. */
extern const char *const GROUPING_NAMES[];

/* The busiest group is a straggler if it works this much longer than the mean. */
#define STRAGGLER_LEAST_EXCESS 0.05

/* Figures are means over the group's workers, so that groups of any size can stand side by side. A group of
 * helpers alone has the means of those. */
typedef struct {
    const Thread *first;
    guint threads;
    guint workers;
    double time_s;
    double waiting_s; /* in MPI, OpenMP and the like; MISSING without categories */
    Categories *categories;
} ThreadGroup;

typedef struct {
    const Run *run;
    Grouping by;
    GArray *groups;               /* ThreadGroup, by node, rank and thread id */
    guint *group_of;              /* by thread */
    double *weight_of;            /* by thread: its part in its group's means */
    guint counts[GROUPING_COUNT]; /* how many groups each grouping gives */
    guint working_groups;         /* those with a worker */
    guint busiest;                /* the group that works longest, or NO_INDEX */
    double mean_working_s;        /* over the working groups */
} ThreadGroups;

/* The run must outlive the result. */
ThreadGroups *thread_groups_new(const Run *run, Grouping by);
void thread_groups_free(ThreadGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThreadGroups, thread_groups_free)

static inline ThreadGroup *thread_group(const ThreadGroups *groups, guint index) {
    return &g_array_index(groups->groups, ThreadGroup, index);
}

/* Threads that spin while they wait all last equally long, so only this tells them apart. */
static inline double group_working_s(const ThreadGroup *group) {
    return fmax(group->time_s - known_or(group->waiting_s, 0), 0);
}

gboolean thread_groups_have_straggler(const ThreadGroups *groups);

/* Returns "node7", "rank 3", "rank 3, thread 4711" or the like. The caller frees it. */
char *thread_group_name(const ThreadGroups *groups, guint index);

/* The same for a chart's axis, "3/4711", and what the axis is called, "Rank/thread". The caller frees the
 * first. */
char *thread_group_tick(const ThreadGroups *groups, guint index);
const char *thread_groups_axis(const ThreadGroups *groups);

/* Returns the names of the threads' categories: work first and waiting last. The caller frees the array. */
GPtrArray *thread_groups_categories(const ThreadGroups *groups);

/* Returns who holds the others up, if any does; NULL without threads. The caller frees it. */
Sentence *thread_groups_sentence(const ThreadGroups *groups);
