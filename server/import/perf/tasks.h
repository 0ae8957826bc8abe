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
