#include "import/perf/exec_marks.h"

#include <string.h>

#include "import/perf/perf_file.h"
#include "import/perf/perf_tool.h"
#include "import/perf/script_line.h"
#include "model/row.h"

/* perf sorts records by time, a round or two at once, so a mark must lie in the round of its exec. */
typedef struct {
    guint round;
    guint32 process;
    guint64 nanoseconds;
} ExecMark;

/* The records may be compressed, so perf is asked. */
static GArray *find_execs(const char *path) {
    const char *argv[] = {"perf",
                          "script",
                          "--force",
                          "--input",
                          path,
                          "--hide-call-graph",
                          "--show-round-events",
                          "--show-task-events",
                          "--ns",
                          "--fields",
                          "pid,tid,time",
                          NULL};
    GArray *execs = g_array_new(FALSE, FALSE, sizeof(ExecMark));
    g_autoptr(PerfOutput) output = perf_output_open(argv, NULL);
    guint round = 0;
    ScriptLine line;
    for (char *text; output && (text = perf_output_line(output));) {
        round += g_str_has_prefix(text, SIDE_EVENT_PREFIX "FINISHED_ROUND") ? 1 : 0;
        if (!strstr(text, SIDE_EVENT_PREFIX "COMM exec"))
            continue;
        /* A double would lose the nanoseconds of a machine that has been up for months. */
        const char *point = strchr(text, '.');
        guint64 fraction = point ? g_ascii_strtoull(point + 1, NULL, 10) : 0;
        if (script_line_parse(text, &line))
            g_array_append_vals(
                execs,
                &(ExecMark){round, (guint32)line.process,
                            (guint64)(line.time_s - (double)fraction / 1e9 + 0.5) * 1000000000 + fraction},
                1);
    }
    return execs;
}

static void write_mark(FILE *copy, const ExecMark *exec, guint64 sample_type) {
    struct {
        struct perf_event_header header;
        guint32 process, thread;
        guint64 start, size, offset;
        char name[16];
        guint32 sample_process, sample_thread;
        guint64 time, rest[4]; /* an id of 0 means the first event */
    } mark = {{PERF_RECORD_MMAP, PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_DATA,
               sizeof mark - sizeof mark.rest},
              exec->process,
              exec->process,
              0,
              1ULL << 56,
              0,
              UNKNOWN_SYMBOL,
              exec->process,
              exec->process,
              exec->nanoseconds};
    guint64 rest =
        sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
    mark.header.size += (guint16)(sizeof *mark.rest * (guint)__builtin_popcountll(rest));
    (void)fwrite(&mark, mark.header.size, 1, copy);
}

typedef struct {
    const GArray *execs;
    guint64 sample_type;
    guint round, next;
} Marking;

static gboolean copy_after_marks(FILE *copy, const PerfRecord *record, gpointer data) {
    Marking *at = data;
    at->round += record->header.type == RECORD_FINISHED_ROUND;
    for (; at->next < at->execs->len && g_array_index(at->execs, ExecMark, at->next).round < at->round;
         at->next++)
        write_mark(copy, &g_array_index(at->execs, ExecMark, at->next), at->sample_type);
    return fwrite(record, record->header.size, 1, copy) == 1;
}

int exec_marks_copy(const char *path) {
    const guint64 needed = PERF_SAMPLE_STACK_USER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    guint64 sample_type = perf_file_sample_type(path);
    g_autoptr(GArray) execs = (sample_type & needed) == needed ? find_execs(path) : NULL;
    return execs && execs->len ? perf_file_copy(path, copy_after_marks, &(Marking){execs, sample_type}) : -1;
}
