#include "import/perf/perf_samples.h"

#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "import/perf/exec_marks.h"
#include "import/perf/perf_file.h"
#include "import/perf/perf_tool.h"

/* The same samples without their stacks, read only if some have lost their place. */
typedef struct {
    const char *path;
    PerfOutput *output;
} BareSamples;

static char *find_bare_sample(gpointer data, int process, double time_s) {
    BareSamples *bare = data;
    const char *argv[] = {"perf",
                          "script",
                          "--force",
                          "--input",
                          bare->path,
                          "--hide-call-graph",
                          "--no-demangle",
                          "--fields",
                          "pid,tid,time,event,ip,sym,symoff,dso",
                          NULL};
    if (!bare->output)
        bare->output = perf_output_open(argv, NULL);
    ScriptLine line;
    for (char *text; bare->output && (text = perf_output_line(bare->output));)
        if (script_line_parse(g_strchomp(text), &line) && line.process == process && line.time_s == time_s)
            return line.rest;
    return NULL;
}

/* What the attempts to read one recording have learnt. */
typedef struct {
    const char *path;
    RecorderOutcome outcome;
    gboolean lacks_times;     /* as with `perf record --per-thread` */
    gboolean lacks_registers; /* they come only if asked for */
    gboolean has_tried_marks, has_tried_blocks;
    int copy;       /* the descriptor of a mended recording, or -1 */
    char *readable; /* its path, or else the recording's */
} Attempts;

static gboolean change_to(Attempts *attempts, int copy) {
    if (copy < 0)
        return FALSE;
    if (attempts->copy >= 0)
        close(attempts->copy);
    attempts->copy = copy;
    g_free(attempts->readable);
    attempts->readable = g_strdup_printf("/proc/%d/fd/%d", getpid(), copy);
    return TRUE;
}

/* Most commands start no other program, and are spared the search for execs. */
static gboolean marks_execs(Attempts *attempts, const Script *script) {
    if (script->execs < 2 || attempts->has_tried_marks)
        return FALSE;
    attempts->has_tried_marks = TRUE;
    return change_to(attempts, exec_marks_copy(attempts->readable));
}

/* It starts from the recording again, since execs were sought only as far as perf could read. */
static gboolean makes_blocks_small(Attempts *attempts, const char *complaint) {
    if (attempts->has_tried_blocks || !strstr(complaint, "Couldn't decompress data"))
        return FALSE;
    attempts->has_tried_blocks = TRUE;
    attempts->has_tried_marks = FALSE;
    return change_to(attempts, perf_file_copy_in_small_blocks(attempts->path));
}

static gboolean drops_field(Attempts *attempts, const char *complaint) {
    if (!attempts->lacks_times && strstr(complaint, "TIME attribute"))
        attempts->lacks_times = TRUE;
    else if (!attempts->lacks_registers && strstr(complaint, "UREGS attribute"))
        attempts->lacks_registers = TRUE;
    else
        return FALSE;
    return TRUE;
}

/* Returns NULL without an error if another attempt is to be made. */
static Script *attempt(Attempts *attempts, GError **error) {
    g_autofree char *path = g_strdup(attempts->readable);
    g_autofree char *fields =
        g_strconcat("pid,tid,period,event,ip,sym,symoff,dso", attempts->lacks_times ? "" : ",time",
                    attempts->lacks_registers ? "" : ",uregs", NULL);
    /* Inlining is left to libdw: perf misses most of it. Its default depth is 127. */
    const char *argv[] = {"perf",
                          "script",
                          "--force",
                          "--input",
                          path,
                          "--header",
                          "--no-inline",
                          "--max-stack",
                          "8192",
                          "--no-demangle",
                          "--show-mmap-events",
                          "--show-task-events",
                          "--show-lost-events",
                          "--fields",
                          fields,
                          NULL};
    g_autoptr(PerfOutput) output = perf_output_open(argv, error);
    g_autoptr(Script) script = script_new(TRUE);
    BareSamples bare = {path};
    script->find_place = find_bare_sample;
    script->finder = &bare;
    script->outcome = attempts->outcome;
    tasks_set_ranks(script->tasks, attempts->outcome.local.ranks);
    gboolean is_read = output != NULL;
    for (char *line; is_read && (line = perf_output_line(output));)
        is_read = script_read_line(script, line, error) && !marks_execs(attempts, script);
    if (is_read)
        script_close(script);
    g_clear_pointer(&bare.output, perf_output_free);
    if (!is_read)
        return NULL;
    g_autofree char *complaint = NULL;
    if (perf_output_finish(output, &complaint)) {
        script_read_complaint(script, complaint);
        return g_steal_pointer(&script);
    }
    if (!drops_field(attempts, complaint) && !makes_blocks_small(attempts, complaint))
        fail(error, ERROR_MALFORMED,
             "`perf script` cannot read %s. If the recording was cut short, make it again.\n%s",
             attempts->path, complaint);
    return NULL;
}

Script *perf_samples_read(const char *path, RecorderOutcome outcome, GError **error) {
    if (!perf_tool_check_installed(error))
        return NULL;
    Attempts attempts = {path, outcome, .copy = -1, .readable = g_strdup(path)};
    GError *failure = NULL;
    Script *script = NULL;
    while (!script && !failure)
        script = attempt(&attempts, &failure);
    /* perf would read the whole recording again to find none. */
    if (script && !script->lacks_build_ids &&
        !perf_tool_read_build_ids(attempts.readable, script->build_ids, &failure))
        g_clear_pointer(&script, script_free);
    if (attempts.copy >= 0)
        close(attempts.copy);
    g_free(attempts.readable);
    if (failure)
        g_propagate_error(error, failure);
    return script;
}
