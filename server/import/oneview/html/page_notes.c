#include <string.h>

#include "import/oneview/html/reading.h"
#include "import/table/table.h"

/* Returns the number that `pattern` captures, or MISSING. */
static double stated_number(const Page *page, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits =
        g_regex_match(regex, page->text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return digits ? cell_number(digits) : MISSING;
}

static const xmlNode *runs_description(const Page *page) {
    DOM_EACH(node, page->root) {
        g_autofree char *title = dom_is(node, "h3") ? dom_text(node) : NULL;
        if (title && g_str_has_suffix(title, "Runs Description"))
            return dom_find_tag(node->parent, "table");
    }
    return NULL;
}

static void read_setting(Run *run, const char *text, const char *label, const char **value) {
    if (g_str_has_prefix(text, label))
        *value = run_text(run, text + strlen(label) + strspn(text + strlen(label), " "));
}

/* Some versions list only what differs from the first run. */
static void read_launches(Reading *reading, const Page *page) {
    g_autoptr(GPtrArray) rows = dom_rows(runs_description(page));
    for (guint i = 0; rows->len == reading_run_count(reading) && i < rows->len; i++) {
        Launch *launch = &g_array_index(reading->launches, Launch, i);
        *launch = g_array_index(reading->launches, Launch, 0);
        const xmlNode *row = rows->pdata[i];
        DOM_EACH(node, row) {
            g_autofree char *text = dom_text(dom_is(node, "span") ? node : NULL);
            read_setting(reading_run(reading, i), text, "Run Command:", &launch->run_command);
            read_setting(reading_run(reading, i), text, "MPI Command:", &launch->mpi_command);
        }
    }
}

void read_page_notes(Reading *reading, const Page *page) {
    read_launches(reading, page);
    double discarded = stated_number(page, ">\\s*+(\\d{1,9}) loops? ha(?:s|ve) been discarded");
    for (guint i = 0; i < reading_run_count(reading); i++)
        reading_run(reading, i)->discarded_loops =
            known_or(reading_run(reading, i)->discarded_loops, discarded);
    double median = stated_number(page, "for median run \\(run_(\\d{1,6})\\)");
    if (is_known(median))
        reading->median_repeat = (int)median;
}
