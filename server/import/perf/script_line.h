/* The two kinds of line that `perf script` prints for a sample:
 *
 *   [COMMAND] [[PID/]TID] [[CPU]] [MODE] [TIME:] [PERIOD] [EVENT:] [PLACE]
 *           PLACE                                               one for each frame of a call chain
 *
 * where PLACE is `ADDRESS SYMBOL[+0xOFFSET] (MODULE)`. The parsers cut the line into the texts that they
 * return, and leave it whole when they return FALSE. */
#pragma once

#include <glib.h>

#define NO_PROCESS (-2) /* perf itself prints -1 */
#define NO_THREAD_ID (-2)

typedef struct {
    int process;       /* or NO_PROCESS */
    int thread;        /* or NO_THREAD_ID */
    double time_s;     /* or MISSING */
    guint64 period;    /* 0 if it is not printed */
    const char *event; /* "" if it is not printed. Side events have names such as "PERF_RECORD_MMAP2" */
    char *rest;
    gboolean is_idle; /* the kernel's task for a CPU that has nothing to run */
} ScriptLine;

typedef struct {
    guint64 address;
    guint64 offset; /* from the start of the symbol */
    const char *symbol;
    const char *module; /* a path, a name in brackets, or "" */
    gboolean is_inlined;
} PrintedPlace;

typedef struct {
    int process, thread; /* equal for a new process */
    int parent_process;
} Fork;

#define SIDE_EVENT_PREFIX "PERF_RECORD_"

static inline gboolean is_side_event(const char *event) {
    return *event == 'P' && g_str_has_prefix(event, SIDE_EVENT_PREFIX);
}

/* For a line with a thread and a time, as perf prints by default. */
gboolean script_line_parse(char *text, ScriptLine *line);

/* For any other choice of fields. Much that is no sample passes too, with neither an event nor a rest. */
gboolean script_line_parse_untimed(char *text, ScriptLine *line);

gboolean script_place_parse(char *text, PrintedPlace *place);

/* Returns whether the line is the side event that tells of a new thread or process. */
gboolean script_fork_parse(const ScriptLine *line, Fork *fork);

/* Cuts off the " (deleted)" that the kernel adds to the path of a file that is gone. */
void script_trim_deleted(char *path);
