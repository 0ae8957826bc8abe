/* ONE View's HTML reports, read one page at a time. docs/oneview-html.md says which page gives what. */
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "import/importer.h"
#include "import/oneview/chains.h"
#include "import/oneview/facts.h"
#include "import/oneview/html/compare_pages.h"
#include "import/oneview/html/detail_page.h"
#include "import/oneview/html/page_set.h"
#include "import/oneview/html/row_pages.h"
#include "import/oneview/html/run_pages.h"
#include "import/oneview/html/stability.h"
#include "import/oneview/maxima.h"
#include "import/oneview/run_names.h"

static const char *const WANTED[] = {
    "(?:^|/)(?:fcts_and_loops|functions|loops_index|loops|index|expert_summary|application)\\.html$",
    "(?:^|/)(?:loops|functions)/[^/]+\\.html$",
    /* Copies, and pages that a browser saved under their titles. */
    "(?:^|/)(?:(?:fcts_and_loops|loops_index)[^/]*|OV - [^/]*(?:Loops|Functions))\\.html?$",
    /* Pages under any name near the top, but not the parts of a report that hold nothing that is read. */
    ("^(?!.*(?:_one_html|/modals|/b_charts|/js|/css|/help)/|.*/(?:summary|topology|help)[^/]*$)"
     "(?:[^/]+/){0,3}[^/]+\\.html?$"),
    NULL,
};

static gboolean read_page(HtmlReport *reading, const Page *page, PageRole role, GError **error) {
    switch (role) {
    case PAGE_FUNCTIONS:
        return dom_find_id(page->root, "compared_functions_table")
                   ? read_compared_functions(reading, page, error)
                   : read_tree_page(reading, page, error);
    case PAGE_LOOPS:
        return dom_find_id(page->root, "loop_cmp_table") ? read_compared_loops(reading, page, error)
                                                         : read_loops_page(reading, page, error);
    case PAGE_INDEX:
        return read_index_page(reading, page, error);
    case PAGE_EXPERT:
        return read_expert_page(reading, page, error);
    default:
        return read_application_page(reading, page, error);
    }
}

/* The first page must be sound. A later one that is not costs only its own data. */
static gboolean read_main_pages(HtmlReport *reading, Bundle *bundle, const PageSet *set, GError **error) {
    if (!set->pages[PAGE_FUNCTIONS] && !set->pages[PAGE_LOOPS])
        return fail(
            error, ERROR_MALFORMED,
            "this page of a ONE View report lists no functions or loops, and no single page beside it "
            "does. Import the report's folder, or its fcts_and_loops.html or functions.html.");
    for (PageRole role = 0; role < PAGE_ROLE_COUNT; role++) {
        if (!set->pages[role])
            continue;
        gboolean is_first = reading_run_count(reading) == 0;
        g_autoptr(GError) fault = NULL;
        g_autoptr(Page) page = page_open(bundle, set->pages[role], reading->report, &fault);
        if (page && read_page(reading, page, role, &fault))
            continue;
        if (is_first) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return FALSE;
        }
        report_warn(reading->report, "%s. That page was left out.", fault->message);
    }
    return TRUE;
}

static void read_detail_pages(HtmlReport *reading, Bundle *bundle, const char *folder) {
    g_autoptr(GError) first_fault = NULL;
    guint faults = 0;
    for (GTreeNode *link = g_tree_node_first(reading->links); link; link = g_tree_node_next(link)) {
        const RowByRun *rows = g_tree_node_value(link);
        g_autofree char *path = g_strconcat(folder, g_tree_node_key(link), NULL);
        BundleFile *file = rows->len > 0 ? bundle_find(bundle, path) : NULL;
        if (!file)
            continue;
        g_autoptr(Page) page = page_open(bundle, file, reading->report, faults == 0 ? &first_fault : NULL);
        if (page)
            read_detail_page(reading, page, rows);
        else
            faults++;
    }
    if (faults == 1)
        report_warn(reading->report, "%s. That page was left out.", first_fault->message);
    else if (faults > 1)
        report_warn(reading->report, "%s. That page and %u more of functions and loops were left out.",
                    first_fault->message, faults - 1);
}

/* A comparison of differently named executables calls each of them "binary". */
static void name_binary(Run *run) {
    const char *name = base_name(run->executable);
    for (guint i = 0; name && i < run_row_count(run); i++)
        if (strcmp(run_row(run, i)->module, "binary") == 0)
            run_row(run, i)->module = run_text(run, name);
}

static void complete_runs(const HtmlReport *reading, const PageSet *set) {
    for (guint i = 0; i < reading_run_count(reading); i++) {
        Run *run = reading_run(reading, i);
        const RunCommands *launch = &g_array_index(reading->launches, RunCommands, i);
        if (!run->executable)
            run->executable = run_text(run, set->subject);
        if (launch->run_command)
            oneview_set_command(run, launch->run_command, launch->mpi_command);
        name_binary(run);
    }
}

static gboolean has_function_pages(const Bundle *bundle, const PageSet *set) {
    g_autofree char *folder = g_strconcat(set->folder, "functions/", NULL);
    g_autoptr(GPtrArray) files = bundle_list(bundle, folder);
    return set->pages[PAGE_FUNCTIONS] && files->len > 0;
}

static gboolean read_set(Bundle *bundle, const PageSet *set, Report *report, GError **error) {
    g_autoptr(HtmlReport) reading = reading_new(report);
    gboolean is_read = read_main_pages(reading, bundle, set, error);
    if (is_read) {
        complete_runs(reading, set);
        if (reading->median_repeat != NO_NUMBER && reading_run_count(reading) == 1)
            stability_add_repeats(reading, has_function_pages(bundle, set));
        read_detail_pages(reading, bundle, set->folder);
    }
    page_set_claim_rest(set, bundle);
    return is_read;
}

/* A compare report may include each run's own report, which says more than the comparison's columns. */
static void read_detailed_run(Bundle *bundle, BundleFile *tree, Report *report, guint index) {
    Run *compared = report_run(report, index);
    g_autoptr(PageSet) set = page_set_new(bundle, tree);
    g_autoptr(Report) detailed = report_new();
    g_autoptr(GError) fault = NULL;
    if (!read_set(bundle, set, detailed, &fault)) {
        run_warn(compared, "%s. The comparison's own figures are used for this run.", fault->message);
    } else if (detailed->runs->len == 1) {
        Run *run = detailed->runs->pdata[0];
        run->name = run_text(run, compared->name);
        report->runs->pdata[index] = run;
        detailed->runs->pdata[0] = compared;
    }
    for (guint i = 0; i < detailed->originals->len; i++)
        g_ptr_array_add(report->originals, original_ref(detailed->originals->pdata[i]));
}

/* A comparison's loops page lists a run even if none of its loops were sampled. */
static void drop_empty_runs(Report *report) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < report->runs->len && report->runs->len > 1;) {
        const Run *run = report->runs->pdata[i];
        if (run_row_count(run) > 0) {
            i++;
            continue;
        }
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", run->name ? run->name : "one run");
        g_ptr_array_remove_index(report->runs, i);
    }
    if (names->len > 0)
        report_warn(report, "Runs with no function and no loop were left out: %s.", names->str);
}

static gboolean read_report(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autoptr(PageSet) set = page_set_new(bundle, file);
    if (!read_set(bundle, set, report, error))
        return FALSE;
    for (guint i = 0; i < report->runs->len; i++) {
        BundleFile *tree = page_of_detailed_run(bundle, set->folder, i + 1);
        if (tree && !tree->is_claimed)
            read_detailed_run(bundle, tree, report, i);
    }
    drop_empty_runs(report);
    for (guint i = 0; i < report->runs->len; i++) {
        oneview_drop_impossible_maxima(report->runs->pdata[i]);
        chains_from_details(report->runs->pdata[i]);
    }
    oneview_name_runs(report, set->label);
    return TRUE;
}

const Importer ONEVIEW_HTML_IMPORTER = {"oneview-html", WANTED, page_leads_report, read_report};
