/* `--format html` of report and compare. */
#pragma once

#include "analysis/compare/comparison.h"
#include "store/store.h"

typedef struct {
    char *path; /* NULL for standard output */
    gboolean without_source;
} HtmlOptions;

#define HTML_OPTION_ENTRIES(options)                                                                         \
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&(options).path, "Write the HTML to FILE", "FILE"}, {  \
        "no-source", 0, 0, G_OPTION_ARG_NONE, &(options).without_source,                                     \
            "Leave source code and assembly out of the HTML", NULL                                           \
    }

void html_options_clear(HtmlOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HtmlOptions, html_options_clear)

/* Refuses the options with another format, and HTML for a terminal. */
gboolean check_html_options(const HtmlOptions *options, gboolean is_html, GError **error);

/* Runs that were read from files pass through a temporary database, and get its ids. */
gboolean write_run_html(Run *run, const HtmlOptions *options, GError **error);

/* `chosen` are the options from which the comparison was made. */
gboolean write_comparison_html(const Comparison *comparison, const CompareOptions *chosen,
                               const HtmlOptions *options, GError **error);
