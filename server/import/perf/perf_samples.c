#include "import/perf/perf_samples.h"

#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "import/perf/exec_marks.h"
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
    gboolean has_tried_copy;
    int copy; /* with marks, or -1 */
} Attempts;

/* Most commands start no other program, and are spared the search for execs. */
static gboolean changes_to_copy(Attempts *attempts, const Script *script) {
    if (script->execs < 2 || attempts->has_tried_copy)
        return FALSE;
    attempts->has_tried_copy = TRUE;
    attempts->copy = exec_marks_copy(attempts->path);
    return attempts->copy >= 0;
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
    g_autofree char *path = attempts->copy < 0 ? g_strdup(attempts->path)
                                               : g_strdup_printf("/proc/%d/fd/%d", getpid(), attempts->copy);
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
        is_read = script_read_line(script, line, error) && !changes_to_copy(attempts, script);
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
    if (!drops_field(attempts, complaint))
        fail(error, ERROR_MALFORMED,
             "`perf script` cannot read %s. If the recording was cut short, make it again.\n%s",
             attempts->path, complaint);
    return NULL;
}

Script *perf_samples_read(const char *path, RecorderOutcome outcome, GError **error) {
    if (!perf_tool_check_installed(error))
        return NULL;
    Attempts attempts = {path, outcome, .copy = -1};
    GError *failure = NULL;
    Script *script = NULL;
    while (!script && !failure)
        script = attempt(&attempts, &failure);
    if (attempts.copy >= 0)
        close(attempts.copy);
    if (failure)
        g_propagate_error(error, failure);
    return script;
}
