/* Follows a recording's forks, execs and exits.
 *
 * A run lasts as long as its longest thread, which would be far too short for a program that starts new
 * threads or processes at each step. So one that starts after a sibling has ended takes that sibling's seat,
 * and the samples of a seat count as those of one thread. */
#pragma once

#include "import/perf/script_line.h"

typedef struct Tasks Tasks;

Tasks *tasks_new(void);
void tasks_free(Tasks *tasks);

/* `ranks` is from a process id to its MPI rank plus one, or NULL; it must outlive `tasks`. A rank's children
 * have its rank, and it takes the seat of no other. */
void tasks_set_ranks(Tasks *tasks, GHashTable *ranks);

/* Whether a thread is part of what started those ranks, and so no part of the run. */
gboolean tasks_is_launcher(const Tasks *tasks, int thread);

/* Returns the rank of the seat with this process id, or -1. */
int tasks_rank(const Tasks *tasks, int process);

/* Takes any side event. */
void tasks_update(Tasks *tasks, const ScriptLine *line);

/* Counts a sample, and replaces its process and thread ids with those of its seat. */
void tasks_seat_sample(Tasks *tasks, ScriptLine *sample);

/* Returns the share, from 0 to 1, of the samples that were given the ids of an earlier thread. */
double tasks_reseated_share(const Tasks *tasks);

/* Returns how many threads and processes ended without a sample. */
guint64 tasks_unsampled(const Tasks *tasks);

/* Returns the path of the executable whose processes have the most samples, or NULL. It belongs to `tasks`.
 */
const char *tasks_busiest_program(const Tasks *tasks);

/* Returns the seconds from the first exec to the last exit, or MISSING. */
double tasks_wall_time(const Tasks *tasks);
