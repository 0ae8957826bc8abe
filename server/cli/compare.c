#include <stdio.h>
#include <string.h>

#include "analysis/compare/gate.h"
#include "analysis/compare/setup.h"
#include "base/terminal.h"
#include "cli/compare_print.h"
#include "cli/html_file.h"
#include "cli/import.h"
#include "query/compare/load.h"
#include "query/compare/page.h"

enum {
    READABLE_ROWS = 20
};

typedef enum {
    FORMAT_TABLE,
    FORMAT_MARKDOWN,
    FORMAT_HTML,
    FORMAT_CSV,
    FORMAT_JSON,
} Format;

static const char *const FORMAT_NAMES[] = {"table", "markdown", "html", "csv", "json", NULL};

/* The options as typed; NULL or 0 where absent. */
typedef struct {
    char *by, *functions, *time, *pairing, *basis, *margin, *only, *metrics, *format, *fail_if_slower;
    int baseline, limit;
    HtmlOptions html;
    gboolean fail_if_unsure;
} Arguments;

static void arguments_clear(Arguments *arguments) {
    char *texts[] = {arguments->by,     arguments->functions,     arguments->time, arguments->pairing,
                     arguments->basis,  arguments->margin,        arguments->only, arguments->metrics,
                     arguments->format, arguments->fail_if_slower};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    html_options_clear(&arguments->html);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

typedef struct {
    CompareOptions options;
    Only only;
    Format format;
    double most_slower_percent; /* MISSING without --fail-if-slower */
} Settings;

static gboolean parse_percent(const char *option, const char *text, double *value, GError **error) {
    if (!text)
        return TRUE;
    char *end;
    *value = g_ascii_strtod(text, &end);
    gboolean has_number = end > text;
    end += strspn(end, " ");
    return (has_number && (!*end || g_str_equal(end, "%")) && *value >= 0 && *value <= MOST_MARGIN_PERCENT) ||
           fail(error, ERROR_INVALID, "--%s must be a percentage from 0 to %d, such as 5%%.", option,
                MOST_MARGIN_PERCENT);
}

static gboolean read_settings(const Arguments *arguments, Settings *settings, GError **error) {
    *settings = (Settings){DEFAULT_COMPARE_OPTIONS, .most_slower_percent = MISSING};
    guint by = COMPARE_FUNCTIONS, exact = FALSE, basis = BASIS_AUTO, only = ONLY_ALL, format = FORMAT_TABLE;
    guint functions = FUNCTIONS_AUTO, total = FALSE;
    if (!parse_choice("by", arguments->by, BY_NAMES, &by, error) ||
        !parse_choice("functions", arguments->functions, FUNCTIONS_NAMES, &functions, error) ||
        !parse_choice("time", arguments->time, TIME_NAMES, &total, error) ||
        !parse_choice("pairing", arguments->pairing, PAIRING_NAMES, &exact, error) ||
        !parse_choice("basis", arguments->basis, BASIS_NAMES, &basis, error) ||
        !parse_choice("only", arguments->only, ONLY_NAMES, &only, error) ||
        !parse_choice("format", arguments->format, FORMAT_NAMES, &format, error) ||
        !check_html_options(&arguments->html, format == FORMAT_HTML, error) ||
        !parse_percent("margin", arguments->margin, &settings->options.margin_percent, error) ||
        !parse_percent("fail-if-slower", arguments->fail_if_slower, &settings->most_slower_percent, error))
        return FALSE;
    settings->options.by = by;
    settings->options.exact = exact != 0;
    settings->options.functions = functions;
    settings->options.total = total != 0;
    settings->options.basis = basis;
    settings->options.baseline = (guint)arguments->baseline - 1;
    settings->only = only;
    settings->format = format;
    if (format == FORMAT_HTML && (arguments->only || arguments->limit >= 0))
        return fail(error, ERROR_INVALID,
                    "--only and --limit do not apply to HTML, whose page has its own filters.");
    if (arguments->fail_if_unsure && !arguments->fail_if_slower)
        return fail(error, ERROR_INVALID, "--fail-if-unsure needs a limit, as in --fail-if-slower 5%%.");
    if (arguments->metrics && format < FORMAT_CSV)
        return fail(error, ERROR_INVALID, "--metrics needs --format csv or --format json.");
    return arguments->limit >= -1 ||
           fail(error, ERROR_INVALID, "--limit must be a number of rows, or 0 for all.");
}

static gboolean is_id_list(const char *argument) {
    return *argument && !argument[strspn(argument, "0123456789:,")];
}

static gboolean add_runs(Comparison *comparison, const GPtrArray *runs, gboolean continues, GError **error) {
    for (guint i = 0; i < runs->len; i++) {
        if (!comparison_has_room(comparison, error))
            return FALSE;
        comparison_add_run(comparison, runs->pdata[i], NULL, continues || i > 0);
    }
    return TRUE;
}

static gboolean add_as_repeats(Comparison *comparison, char *path, gboolean continues, GError **error) {
    g_autoptr(Import) import = read_whole_path(path, error);
    for (guint i = 0; import && i < import->reports->len; i++)
        if (!add_runs(comparison, ((const Report *)import->reports->pdata[i])->runs, continues || i > 0,
                      error))
            return FALSE;
    return import != NULL;
}

/* Returns the runs (GPtrArray of Run) of each column. A report says which of its runs are repeats. With
 * `joins_reports`, those of one run each are repeats if they look it. */
static GPtrArray *columns_of(const Import *import, gboolean joins_reports) {
    GPtrArray *columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < import->reports->len; i++) {
        const GPtrArray *runs = ((const Report *)import->reports->pdata[i])->runs;
        gboolean may_join = joins_reports && runs->len == 1 && open->len <= LIMIT_RUNS_PER_COMPARISON;
        GPtrArray *column = NULL;
        for (guint at = 0; may_join && !column && at < open->len; at++)
            if (runs_look_like_repeats(((GPtrArray *)open->pdata[at])->pdata[0], runs->pdata[0]))
                column = open->pdata[at];
        for (guint at = 0; at < runs->len; at++) {
            if (!column || (at > 0 && !runs_are_repeats(runs->pdata[at - 1], runs->pdata[at])))
                g_ptr_array_add(columns, column = g_ptr_array_new());
            g_ptr_array_add(column, runs->pdata[at]);
        }
        if (may_join && column->len == 1)
            g_ptr_array_add(open, column);
    }
    return columns;
}

/* Those of main/ and of branch/ would otherwise have one name. */
static void name_repeats(const GPtrArray *runs, const char *path) {
    g_autofree char *folder = g_filename_display_basename(path);
    for (guint i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        g_autofree char *name = g_strdup_printf("%s repeat %u", folder, i + 1);
        run->name = run_text(run, name);
    }
}

static gboolean add_file(Comparison *comparison, char *path, gboolean joins_reports, GError **error) {
    g_autoptr(Import) import = read_whole_path(path, error);
    g_autoptr(GPtrArray) columns = import ? columns_of(import, joins_reports) : NULL;
    for (guint i = 0; columns && i < columns->len; i++)
        if (!add_runs(comparison, columns->pdata[i], FALSE, error))
            return FALSE;
    if (columns && columns->len == 1 && import->reports->len > 1)
        name_repeats(columns->pdata[0], path);
    return columns != NULL;
}

static gboolean add_argument(Comparison *comparison, char *argument, gboolean is_alone, Store **store,
                             GError **error) {
    if (is_id_list(argument))
        return (*store || (*store = command_open_store(error))) &&
               comparison_add_list(comparison, *store, argument, error);
    if (!strchr(argument, ':') || g_file_test(argument, G_FILE_TEST_EXISTS))
        return add_file(comparison, argument, !is_alone, error);
    g_auto(GStrv) paths = g_strsplit(argument, ":", -1);
    for (char **path = paths; *path; path++) {
        if (g_strv_contains((const char *const *)path + 1, *path))
            return fail(error, ERROR_INVALID, "%s cannot be a repeat of itself.", *path);
        if (!add_as_repeats(comparison, *path, path > paths, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean print_result(const PageQuery *query, Format format, GError **error) {
    if (format >= FORMAT_CSV) {
        g_autoptr(Request) request = request_new(query->store);
        return reply_comparison(request, query, error) && reply_print(request, stdout, error);
    }
    guint total, located;
    g_autoptr(GArray) rows = compare_page_rows(query, &total, &located, error);
    if (rows)
        print_comparison(query->comparison, rows, total, format == FORMAT_MARKDOWN);
    return rows != NULL;
}

static void print_gate(const Comparison *comparison, guint column, GateResult result, double most_percent) {
    g_autofree char *name = printable(comparison_column(comparison, column)->name),
                    *unit = printable(comparison->unit);
    g_autofree char *how = comparison->in_counts
                               ? g_strdup_printf("takes %.1f%% more %s than", result.percent, unit)
                               : g_strdup_printf("is %.1f%% slower%s than", result.percent,
                                                 result.by_wall ? " by wall time" : "");
    g_printerr("%s%s %s the baseline; %g%% is allowed.",
               result.outcome == GATE_INCONCLUSIVE ? "Inconclusive: " : "", name, how, most_percent);
    if (result.outcome == GATE_FAILED)
        g_printerr("\n");
    else if (result.repeats)
        g_printerr(" Noise could explain that: %u repeats of each would settle it.\n", result.repeats);
    else
        g_printerr(" Noise could explain that, even with %d repeats of each. Measure on a quieter machine.\n",
                   MOST_REPEATS);
}

static ExitStatus check_slowdown(const Comparison *comparison, double most_percent, gboolean fails_if_unsure,
                                 GError **error) {
    if (!comparison_has_totals(comparison)) {
        fail(error, ERROR_INVALID,
             "--fail-if-slower needs times, or counts of one unit, and these runs compare only as shares.");
        return EXIT_FAILED;
    }
    GateOutcome worst = GATE_PASSED;
    (void)fflush(stdout);
    for (guint i = 0; i < comparison->columns->len; i++) {
        GateResult result = comparison_gate(comparison, i, most_percent);
        if (result.outcome != GATE_PASSED)
            print_gate(comparison, i, result, most_percent);
        worst = MAX(worst, result.outcome);
    }
    return worst == GATE_FAILED                            ? EXIT_SLOWER
           : worst == GATE_INCONCLUSIVE && fails_if_unsure ? EXIT_UNSURE
                                                           : EXIT_DONE;
}

static gboolean check_columns(const Comparison *comparison, GError **error) {
    if (comparison->columns->len < 2)
        return fail(error, ERROR_INVALID, "Name two or more runs to compare: ids, files or folders.");
    return comparison->options.baseline < comparison->columns->len ||
           fail(error, ERROR_INVALID, "--baseline must be a column's number, from 1 to %u.",
                comparison->columns->len);
}

static ExitStatus compare(char **inputs, const Arguments *arguments, const Settings *settings,
                          GError **error) {
    g_autoptr(Store) store = NULL;
    g_autoptr(Comparison) comparison = comparison_new(&settings->options);
    for (char **input = inputs; *input; input++)
        if (!add_argument(comparison, *input, !inputs[1], &store, error))
            return EXIT_FAILED;
    if (!check_columns(comparison, error))
        return EXIT_USAGE;
    int limit = arguments->limit >= 0 ? arguments->limit : settings->format < FORMAT_CSV ? READABLE_ROWS : 0;
    PageQuery query = {comparison,
                       store,
                       {.limit = (guint)(limit ? limit : G_MAXINT), .as_csv = settings->format == FORMAT_CSV},
                       {settings->only},
                       .metrics = arguments->metrics};
    if (!comparison_compute_stored(comparison, store, error) ||
        !comparison_explain(comparison, store, error) ||
        !(settings->format == FORMAT_HTML
              ? write_comparison_html(comparison, &settings->options, &arguments->html, error)
              : print_result(&query, settings->format, error)))
        return EXIT_FAILED;
    return is_known(settings->most_slower_percent)
               ? check_slowdown(comparison, settings->most_slower_percent, arguments->fail_if_unsure, error)
               : EXIT_DONE;
}

static ExitStatus run_compare(int argc, char **argv, GError **error) {
    g_auto(Arguments) arguments = {.baseline = 1, .limit = -1};
    const GOptionEntry entries[] = {
        {"by", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.by,
         "Rows: function (default), loop, module or category", "KIND"},
        {"pairing", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.pairing, "source (default) or exact",
         "HOW"},
        {"functions", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.functions,
         "source, symbol, or auto (default): source where runs see through inlining", "WHICH"},
        {"time", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.time, "own (default), or total: with callees",
         "WHICH"},
        {"basis", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.basis,
         "share, longest, or auto (default): longest where runs have per-thread data", "BASIS"},
        {"baseline", 0, 0, G_OPTION_ARG_INT, &arguments.baseline,
         "The column to compare with, from 1 (default 1)", "N"},
        {"only", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.only,
         "Only rows that are slower, faster or unpaired", "ROWS"},
        {"margin", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.margin,
         "The smallest change that matters (default 2%)", "PERCENT"},
        {"format", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.format,
         "table (default), markdown, csv, json or html", "FORMAT"},
        HTML_OPTION_ENTRIES(arguments.html),
        {"limit", 0, 0, G_OPTION_ARG_INT, &arguments.limit,
         "Rows to print; 0 for all (default 20; all as CSV or JSON)", "N"},
        {"metrics", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.metrics,
         "More figures for CSV and JSON, such as gflops,threads", "KEYS"},
        {"fail-if-slower", 0, 0, G_OPTION_ARG_STRING, (void *)&arguments.fail_if_slower,
         "Exit with status 3 if a run's total or wall time exceeds the baseline's by more than this",
         "PERCENT"},
        {"fail-if-unsure", 0, 0, G_OPTION_ARG_NONE, &arguments.fail_if_unsure,
         "Exit with status 4 if it seems to, but the repeats' noise could explain it", NULL},
        {NULL},
    };
    Settings settings;
    if (!command_parse(&COMPARE_COMMAND, entries, &argc, &argv, error) ||
        !read_settings(&arguments, &settings, error))
        return EXIT_USAGE;
    return compare(argv + 1, &arguments, &settings, error);
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .arguments = "RUN RUN...",
    .summary = "Compare stored runs or report files, and say what changed",
    .examples = "  loopscope compare 12 15\n"
                "  loopscope compare --by loop gcc.tar.gz clang.tar.gz\n"
                "  loopscope compare 1:2:3 4:5:6\n"
                "  loopscope compare --format html -o gcc-clang.html 12 15\n"
                "  loopscope compare --format markdown --fail-if-slower 5% main/ branch/\n",
    .run = run_compare,
};
