#include <string.h>

#include "cli/html_file.h"
#include "cli/import.h"
#include "cli/report_print.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_HTML,
} ReportFormat;

static const char *const FORMAT_NAMES[] = {"text", "markdown", "html", NULL};

/* `position` counts the runs of the file or folder from 1; 0 is the first, with a word about the others. */
static Run *read_run(char *path, guint position, GError **error) {
    g_autoptr(Import) import = read_whole_path(path, error);
    if (!import)
        return NULL;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < import->reports->len; i++)
        g_ptr_array_extend(runs, ((Report *)import->reports->pdata[i])->runs, NULL, NULL);
    if (position > runs->len) {
        fail(error, ERROR_INVALID, "%s has no run %u: it holds %u.", path, position, runs->len);
        return NULL;
    }
    if (!position && runs->len > 1)
        g_printerr("%s holds %u runs. This is the first; --run picks another.\n", path, runs->len);
    return run_ref(runs->pdata[position ? position - 1 : 0]);
}

static Run *load_run(char *argument, guint position, GError **error) {
    if (!*argument || argument[strspn(argument, "0123456789")])
        return read_run(argument, position, error);
    if (position) {
        fail(error, ERROR_INVALID,
             "--run picks among the runs of a file or folder. An id names one already.");
        return NULL;
    }
    g_autoptr(Store) store = command_open_store(error);
    return store ? load_run_argument(store, argument, LOAD_EVERYTHING, error) : NULL;
}

static gboolean check_arguments(int count, int limit, int position, GError **error) {
    if (count != 1)
        return fail(error, ERROR_INVALID, "Name one run: an id, a file or a folder.");
    if (limit < ONE_SCREEN)
        return fail(error, ERROR_INVALID, "--limit must be a number of rows, or 0 for all.");
    return position >= 0 || fail(error, ERROR_INVALID, "--run must be a run's number, from 1.");
}

static ExitStatus run_report(int argc, char **argv, GError **error) {
    g_autofree char *format_name = NULL;
    g_auto(HtmlOptions) html = {NULL};
    int limit = ONE_SCREEN, position = 0;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, (void *)&format_name, "text (default), markdown or html",
         "FORMAT"},
        HTML_OPTION_ENTRIES(html),
        {"limit", 0, 0, G_OPTION_ARG_INT, &limit,
         "Functions, loops and findings to print; 0 for all (default: one screen)", "N"},
        {"run", 0, 0, G_OPTION_ARG_INT, &position, "Which of a file's runs, from 1 (default 1)", "N"},
        {NULL},
    };
    guint format = FORMAT_TEXT;
    if (!command_parse(&REPORT_COMMAND, entries, &argc, &argv, error) ||
        !parse_choice("format", format_name, FORMAT_NAMES, &format, error) ||
        !check_html_options(&html, format == FORMAT_HTML, error) ||
        !check_arguments(argc - 1, limit, position, error))
        return EXIT_USAGE;
    g_autoptr(Run) run = load_run(argv[1], (guint)position, error);
    if (!run)
        return EXIT_FAILED;
    if (format == FORMAT_HTML)
        return write_run_html(run, &html, error) ? EXIT_DONE : EXIT_FAILED;
    print_report(run, limit, format == FORMAT_MARKDOWN);
    return EXIT_DONE;
}

const Command REPORT_COMMAND = {
    .name = "report",
    .arguments = "RUN",
    .summary = "Say where a stored run's or a report file's time goes, and what to fix first",
    .examples = "  loopscope report 12\n"
                "  loopscope report maqao_2026-03-06_04-59-52/\n"
                "  loopscope report --format markdown --limit 10 solver.loopscope.json\n"
                "  loopscope report --format html -o solver.html 12\n",
    .run = run_report,
};
