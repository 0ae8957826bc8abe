#include "expect_findings.h"

#include <string.h>

#include "analysis/insight/findings.h"

void check_findings(Run *run, const char *wanted, const char *where) {
    Costs costs = finished_costs(run);
    g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
    g_autoptr(GString) got = g_string_new(NULL);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        g_string_append_printf(got, "%s%s ", finding->is_alternative ? " or " : i ? ", " : "", finding->rule);
        if (is_known(finding->saving_percent))
            g_string_append_printf(got, "%.4g", finding->saving_percent);
        else
            g_string_append_c(got, '?');
        g_assert_true((finding->row || finding->is_unprofiled) && finding->statement && finding->advice);
        g_assert_false(g_regex_match_simple("\\b(nan|inf)\\b", finding->evidence, 0, 0));
    }
    if (g_strcmp0(got->str, wanted) != 0)
        g_error("%s: found \"%s\", wanted \"%s\"", where, got->str, wanted);
}

void assert_first_finding_says(const Run *run, const char *words) {
    Costs costs = costs_of_run(run);
    g_autoptr(GArray) findings = findings_of_run(&costs, NULL);
    const Finding *first = &g_array_index(findings, Finding, 0);
    if (!strstr(first->evidence, words) && !strstr(first->advice, words))
        g_error("\"%s\" is not in: %s %s", words, first->evidence, first->advice);
}
