/* Runs a command under `perf record`, for the command line alone. No shell is involved. */
#pragma once

#include <signal.h>
#include <sys/wait.h>

#include "import/ranks/launch.h"
#include "model/metric.h"

typedef enum {
    UNWIND_DWARF,
    UNWIND_FRAME_POINTERS,
    UNWIND_NONE,
} Unwinding;

#define DEFAULT_STACK_BYTES 8192
#define MOST_STACK_BYTES 65528 /* the kernel's limit */

typedef struct {
    int frequency; /* samples a second and thread, or 0 to suit the number of threads and the length of the
                      run */
    Unwinding unwinding;
    int stack_bytes;        /* that UNWIND_DWARF copies with each sample */
    gint64 most_file_bytes; /* or 0 for 2 GB */
    const Launch *launch;   /* if the command is one rank of a job; else NULL */
} RecorderOptions;

/* What a recording's file does not say. */
typedef struct {
    int wait_status;              /* how the command ended */
    double cut_after_s;           /* when the file was full and sampling stopped, or MISSING */
    double system_s, page_faults; /* of the command and the children that it waited for, or MISSING */
    guint last_rate;  /* samples of a later one came before it was switched off, and are surplus */
    LocalRanks local; /* that the command started */
} RecorderOutcome;

void recorder_outcome_clear(RecorderOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RecorderOutcome, recorder_outcome_clear)

#define UNKNOWN_OUTCOME ((RecorderOutcome){0, MISSING, MISSING, MISSING, G_MAXUINT})

static inline gboolean was_interrupted(int wait_status) {
    return WIFSIGNALED(wait_status) && (WTERMSIG(wait_status) == SIGINT || WTERMSIG(wait_status) == SIGTERM);
}

/* Runs `command` on our own standard streams, and records its CPU time in `path`. It fails if perf cannot
 * record. Ctrl-C ends the command, and not us. */
gboolean recorder_run(char *const *command, const RecorderOptions *options, const char *path,
                      RecorderOutcome *outcome, GError **error);

/* The rates that a recording steps down through. Each has an event, named by this and its index. */
#define RATE_EVENT_PREFIX "cpu-clock."
enum {
    RATE_COUNT = 5
};

typedef struct {
    guint rate;     /* from 0, the highest */
    double samples; /* taken at that rate */
} Pace;

/* Takes note that the command used `cpu_s` in the last `elapsed_s`, and lowers the rate if perf could not
 * keep up or the recording would take too long to read. */
void pace_update(Pace *pace, double cpu_s, double elapsed_s);
