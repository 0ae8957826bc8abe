/* Text captures of ONE View's pages, other profilers' printed reports, and any plain table with names and
 * times. */
#include "import/importer.h"

#include <string.h>

#include "base/error.h"
#include "base/terminal.h"
#include "import/oneview/text/copied_page.h"
#include "import/oneview/text/glued.h"
#include "import/table/perf_report.h"
#include "model/stated_limits.h"

static gboolean check_header(const char *path, const char *text, SheetPlace place, GError **error) {
    if (place.kind == SHEET_FOUND)
        return TRUE;
    if (g_strstr_len(text + place.offset, (gssize)strcspn(text + place.offset, "\n"), NOT_UTF8))
        return fail(error, ERROR_MALFORMED, "%s, line %u: this header is not UTF-8 text. " NOT_UTF8_ADVICE,
                    path, place.line);
    if (place.kind == SHEET_TOO_WIDE)
        return fail(error, ERROR_LIMIT, "%s, line %u: it is past the limit on columns in a table, %d.", path,
                    place.line, LIMIT_TABLE_COLUMNS);
    return fail(error, ERROR_MALFORMED, "%s, line %u: this header has no %s.", path, place.line,
                place.kind == SHEET_WITHOUT_NAMES
                    ? "column of names. Title one \"Name\" or \"Function\""
                    : "column of times or shares. Title one \"Time (s)\", \"Time (ms)\" or \"Coverage (%)\"");
}

static gboolean read_sheet(const char *path, char *text, SheetPlace place, Report *report, GError **error) {
    g_auto(Sheet) sheet = {NULL};
    if (place.separator == '\t')
        copied_page_join_categories(text + place.offset);
    if (!check_header(path, text, place, error) || !sheet_split(&sheet, path, text, place, error))
        return FALSE;
    copied_page_find_runs(&sheet);
    return sheet_settle(&sheet, text, place, error) &&
           sheet_read_runs(&sheet, is_copied_page(&sheet) ? read_copied_run : read_plain_run, report, error);
}

static gboolean read_table(const char *path, char *text, Report *report, GError **error) {
    SheetPlace glued = glued_find(text);
    SheetPlace place = glued.kind == SHEET_FOUND ? glued : sheet_find(text);
    if (!(glued.kind == SHEET_FOUND ? glued_read(path, text, place, report, error)
                                    : read_sheet(path, text, place, report, error)))
        return FALSE;
    copied_page_finish(text, place, report);
    if (g_strstr_len(text, (gssize)place.offset, "no time accumulated"))
        report_warn(report,
                    "gprof took no sample, so every time is 0. Run the program for longer; gprof does not "
                    "see time in shared libraries.");
    return TRUE;
}

static void warn_of_lost_letters(Run *run) {
    for (guint i = 0; i < run_row_count(run); i++) {
        const Row *row = run_row(run, i);
        if ((row->name && strstr(row->name, NOT_UTF8)) || strstr(row->module, NOT_UTF8)) {
            run_warn(run, "The file is not UTF-8 text, so some names have " NOT_UTF8
                          " for a letter. " NOT_UTF8_ADVICE);
            return;
        }
    }
}

/* Takes out a terminal's colours, and ends lines with a line feed. */
static char *make_plain(char *text) {
    strip_colours(text);
    for (char *at = text; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    return text;
}

static gboolean read_text_table(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autofree char *text = bundle_read_text(bundle, file, report, error);
    if (!text)
        return FALSE;
    gboolean has_lost_letters = strstr(make_plain(text), NOT_UTF8) != NULL;
    if (!(is_perf_report(text) ? perf_report_read(file->path, text, report, error)
                               : read_table(file->path, text, report, error)))
        return FALSE;
    for (guint i = 0; has_lost_letters && i < report->runs->len; i++)
        warn_of_lost_letters(report_run(report, i));
    return TRUE;
}

/* Half a header is worth a message of its own only where the file is all that was handed over. */
static gboolean recognise_text_table(Bundle *bundle, BundleFile *file) {
    g_autofree char *head = make_plain(g_strdup(bundle_head(bundle, file)));
    if (is_perf_report(head))
        return TRUE;
    SheetKind kind = glued_find(head).kind == SHEET_FOUND ? SHEET_FOUND : sheet_find(head).kind;
    return kind == SHEET_FOUND || (kind != SHEET_NONE && file->is_loose && bundle_files(bundle)->len == 1);
}

/* Near the top only: deep in a folder, such files are the thousands of parts of an experiment. */
static const char *const WANTED[] = {"^([^/]+/){0,2}[^/]+\\.(csv|tsv|md|txt)$", NULL};

const Importer TEXT_TABLE_IMPORTER = {"text-table", WANTED, recognise_text_table, read_text_table};
