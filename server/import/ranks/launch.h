/* What an MPI launcher tells a process of its place in the job, through its environment. */
#pragma once

#include <glib.h>

#define RECORD_EACH_RANK "Record each rank where it runs, as in: srun loopscope record -o job/ -- ./solver"

enum {
    JOB_ID_SIZE = 96
};

typedef struct {
    int rank;
    int size;              /* how many ranks the job has, or 0 if that is not told */
    char job[JOB_ID_SIZE]; /* fit for a file's name; "" if no id is told. Jobs may share one */
} Launch;

/* Returns whether `environment` is that of a rank. */
gboolean launch_read(char **environment, Launch *launch);

/* Whether the program at `path` starts ranks: mpirun, srun, their daemons and the like. */
gboolean is_launcher(const char *path);

/* Returns "ranks 2, 5-7 of 8 are", or "rank 2 of 8 is": those below `size`, or if that is 0 below the
 * highest, that `ranks` (int, sorted) lacks. NULL if there are none. The caller frees it. */
char *absent_ranks_phrase(const GArray *ranks, int size);

/* The ranks among the descendants of one process, as far as they were seen. */
typedef struct {
    GHashTable *ranks; /* process id -> rank plus one */
    int size;
} LocalRanks;

/* Adds those that are running now. `ranks` is made when the first is found. */
void local_ranks_look(LocalRanks *found, GPid ancestor);
