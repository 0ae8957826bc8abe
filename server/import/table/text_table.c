/* Text captures of ONE View's pages, and any plain table with names and times. */
#include "import/importer.h"

#include <string.h>

#include "base/error.h"
#include "import/oneview/text/glued.h"
#include "import/table/sheet_runs.h"
#include "model/stated_limits.h"

static void note_discarded_loops(const char *text, SheetPlace place, Report *report) {
    g_autoptr(GRegex) sentence =
        g_regex_new("\\b(\\d{1,9})\\sloops?\\sha(?:ve|s)\\sbeen\\sdiscarded", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(sentence, text, (gssize)place.offset, 0, 0, &match, NULL))
        return;
    g_autofree char *count = g_match_info_fetch(match, 1);
    for (guint i = 0; i < report->runs->len; i++)
        ((Run *)g_ptr_array_index(report->runs, i))->discarded_loops = cell_number(count);
}

static gboolean check_header(const char *path, SheetPlace place, GError **error) {
    if (place.kind == SHEET_FOUND)
        return TRUE;
    if (place.kind == SHEET_TOO_WIDE)
        return fail(error, ERROR_LIMIT, "%s, line %u: it is past the limit on columns in a table, %d.", path,
                    place.line, LIMIT_TABLE_COLUMNS);
    return fail(error, ERROR_MALFORMED, "%s, line %u: this header has no %s.", path, place.line,
                place.kind == SHEET_WITHOUT_NAMES
                    ? "column of names. Title one \"Name\" or \"Function\""
                    : "column of times or shares. Title one \"Time (s)\", \"Time (ms)\" or \"Coverage (%)\"");
}

static gboolean read_text_table(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autofree char *text = bundle_read_text(bundle, file, report, error);
    if (!text)
        return FALSE;
    SheetPlace place = sheet_find(text);
    if (!check_header(file->path, place, error))
        return FALSE;
    g_auto(Sheet) sheet = {NULL};
    guint uncertain = 0;
    gboolean is_split = place.separator == SEPARATOR_NONE
                            ? glued_split(&sheet, file->path, text, place, &uncertain, error)
                            : sheet_split(&sheet, file->path, text, place, error);
    if (!is_split || !sheet_read_runs(&sheet, report, error))
        return FALSE;
    note_discarded_loops(text, place, report);
    if (uncertain > 0)
        report_warn(report,
                    "The cells of this page have run together. %u %s be read in more than one way and %s "
                    "left out; the others are certain. Import loops_index.html to get them all.",
                    uncertain, uncertain == 1 ? "figure can" : "figures can",
                    uncertain == 1 ? "was" : "were");
    return TRUE;
}

/* Half a header is worth a message of its own only where the file is all that was handed over. */
static gboolean recognise_text_table(Bundle *bundle, BundleFile *file) {
    SheetKind kind = sheet_find(bundle_head(bundle, file)).kind;
    return kind == SHEET_FOUND || (kind != SHEET_NONE && file->is_loose && bundle_files(bundle)->len == 1);
}

/* Near the top only: deep in a folder, such files are the thousands of parts of an experiment. */
static const char *const WANTED[] = {"^([^/]+/){0,2}[^/]+\\.(csv|tsv|md|txt)$", NULL};

const Importer TEXT_TABLE_IMPORTER = {"text-table", WANTED, recognise_text_table, read_text_table};
