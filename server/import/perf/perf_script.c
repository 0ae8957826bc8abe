/* The text that `perf script` prints, as a run of functions and threads for each event. It is the only part
 * of this folder that an upload reaches: the paths in it are names, and are never opened. */
#include <string.h>

#include "base/error.h"
#include "import/importer.h"
#include "import/labels.h"
#include "import/perf/perf_data.h"
#include "import/perf/script_runs.h"
#include "import/table/perf_report.h"

static gboolean is_binary_recording(const char *head) {
    return g_str_has_prefix(head, PERF_DATA_MAGIC);
}

/* Such a line is perf's even if it lacks the fields that we need, and then earns advice on -F. */
static gboolean ends_with_place(const char *text) {
    return g_str_has_suffix(text, ")") &&
           g_regex_match_simple("\\s[0-9a-f]{4,16} [^\\s,;|][^\\t]{0,500} \\((/|\\[kernel)", text,
                                G_REGEX_RAW, 0);
}

/* Looks past the header and perf's own warnings for the first sample. */
static gboolean recognise(Bundle *bundle, BundleFile *file) {
    enum {
        MOST_OTHER_LINES = 20
    };
    const char *head = bundle_head(bundle, file);
    g_auto(GStrv) lines = g_strsplit(head, "\n", -1);
    guint others = 0;
    gboolean lacks_fields = FALSE;
    for (char **text = lines; *text && others < MOST_OTHER_LINES; text++) {
        ScriptLine line;
        Place place;
        if (script_line_parse(g_strchomp(*text), &line) &&
            (*line.event || script_place_parse(line.rest, &place)))
            return TRUE;
        lacks_fields |= others < 2 && ends_with_place(*text);
        others += **text && **text != '#';
    }
    return lacks_fields || is_binary_recording(head) ||
           (strstr(head, "\n# perf version :") && !is_perf_report(head));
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
                    "%s, line 1: it has no sample with a thread, a time and an address. Run `perf script` "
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
    script_add_runs(script, name, report);
    return TRUE;
}

const Importer PERF_SCRIPT_IMPORTER = {
    .name = "perf-script",
    .wanted = (const char *const[]){"\\.(?:perf|perf-script|script)$", "(?:^|/)[^/]*perf[^/]*\\.(?:txt|out)$",
                                    NULL},
    .recognise = recognise,
    .read = read_script,
};
