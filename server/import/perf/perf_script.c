/* The text that `perf script` prints, as a run of functions and threads for each event. It is the only part
 * of this folder that an upload reaches: the paths in it are names, and are never opened. */
#include <string.h>

#include "base/error.h"
#include "import/importer.h"
#include "import/labels.h"
#include "import/perf/perf_data.h"
#include "import/perf/run_stacks.h"
#include "import/perf/script_runs.h"
#include "import/table/perf_report.h"

static gboolean is_binary_recording(const char *head) {
    return g_str_has_prefix(head, PERF_DATA_MAGIC);
}

/* A place with its module, or with the 16 columns that perf gives an address. */
static gboolean has_place(const char *text) {
    return g_regex_match_simple(
        "(^|\\s)[0-9a-f]{2,16} [^\\s,;|][^\\t]{0,500} \\((/|\\[kernel).*\\)$|"
        "(^\\t|^ |\\S  )(?=[ 0-9a-f]{16} [^\\s\\d]) *[0-9a-f]+ [^\\s\\d]\\S*( \\S+)*$",
        text, G_REGEX_RAW, 0);
}

/* Looks past the header and perf's own warnings for the first sample. */
static gboolean recognise(Bundle *bundle, BundleFile *file) {
    enum {
        MOST_OTHER_LINES = 20
    };
    const char *head = bundle_head(bundle, file);
    g_auto(GStrv) lines = g_strsplit(head, "\n", -1);
    guint others = 0;
    for (char **text = lines; *text && others < MOST_OTHER_LINES; text++) {
        ScriptLine line;
        PrintedPlace place;
        /* Without a time, it must come at once: a table has titles there. */
        gboolean may_be_untimed = others == 0 || (others == 1 && (**text == '\t' || strstr(*text, " (/")));
        if ((may_be_untimed && **text != '#' && has_place(g_strchomp(*text))) ||
            (script_line_parse(g_strchomp(*text), &line) &&
             (*line.event || script_place_parse(line.rest, &place))))
            return TRUE;
        others += **text && **text != '#';
    }
    return is_binary_recording(head) || (strstr(head, "\n# perf version :") && !is_perf_report(head));
}

static gboolean read_lines(Script *script, char *text, const char *path, GError **error) {
    for (char *rest = text; rest;) {
        if (!script_read_line(script, strsep(&rest, "\n"), error)) {
            g_prefix_error(error, "%s, line %" G_GUINT64_FORMAT ": ", path, script->lines);
            return FALSE;
        }
    }
    script_close(script);
    if (!script->has_addresses)
        return fail(error, ERROR_MALFORMED,
                    "%s, line 1: it has no sample with a symbol, outside the idle task. Run `perf script` "
                    "without -F, or with `-F comm,pid,tid,time,period,event,ip,sym,dso`.",
                    path);
    return TRUE;
}

static gboolean read_script(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    if (is_binary_recording(bundle_head(bundle, file)))
        return fail(
            error, ERROR_MALFORMED,
            "%s is a perf.data recording, which needs the binaries that it sampled. On the machine that "
            "has them, run `loopscope import` on that file, or upload what `perf script --header` prints.",
            file->path);
    g_autofree char *text = bundle_read_text(bundle, file, report, error);
    g_autoptr(Script) script = script_new(FALSE);
    if (!text || !read_lines(script, text, file->path, error))
        return FALSE;
    g_autofree char *name = label_from_path(file->path);
    guint first = report->runs->len;
    script_add_runs(script, name, report);
    for (guint i = 0; i < script->profiles->len; i++)
        if (!profile_add_stacks(g_ptr_array_index(script->profiles, i),
                                g_ptr_array_index(report->runs, first + i), error))
            return FALSE;
    return TRUE;
}

const Importer PERF_SCRIPT_IMPORTER = {
    .name = "perf-script",
    .wanted = (const char *const[]){"\\.(?:perf|perf-script|script)$", "(?:^|/)[^/]*perf[^/]*\\.(?:txt|out)$",
                                    NULL},
    .recognise = recognise,
    .read = read_script,
};
