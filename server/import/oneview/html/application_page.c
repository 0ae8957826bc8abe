/* application.html: time by category, in a tree of runs (not in early versions), nodes, processes and
 * threads. */
#include <string.h>

#include "import/oneview/html/page_table.h"
#include "import/oneview/html/reading.h"

typedef enum {
    TIER_RUN,
    TIER_NODE,
    TIER_PROCESS,
    TIER_THREAD,
} Tier;

typedef struct {
    Run *run;
    const char *node;
    const char *process;
    int rank;
} Position;

/* Returns the id that ends "Process 12" or "MPI # 0 (PID 12)". */
static const char *last_word(Run *run, const char *label) {
    const char *space = strrchr(label, ' ');
    const char *word = space ? space + 1 : label;
    g_autofree char *id = g_strndup(word, strcspn(word, ")"));
    return run_text(run, id);
}

/* Returns the row's time. */
static double read_figures(const GPtrArray *titles, const GPtrArray *texts, Categories **categories) {
    double time_s = MISSING;
    for (guint i = 1; i < MIN(titles->len, texts->len); i++) {
        const char *title = titles->pdata[i];
        if (g_str_has_prefix(title, "Time")) {
            time_s = cell_number(texts->pdata[i]);
        } else if (g_str_has_suffix(title, "(%)")) {
            g_autofree char *name = g_strndup(title, strlen(title) - strlen("(%)"));
            categories_add(categories, g_strstrip(name), cell_number(texts->pdata[i]));
        }
    }
    return time_s;
}

static void read_row(Position *at, Tier tier, const GPtrArray *titles, const GPtrArray *texts) {
    static const char RANK[] = "MPI # ";
    const char *label = texts->pdata[0];
    Run *run = at->run;
    if (tier == TIER_RUN) {
        run->profiled_s = known_or(run->profiled_s, read_figures(titles, texts, &run->categories));
    } else if (tier == TIER_NODE) {
        at->node = last_word(run, label);
    } else if (tier == TIER_PROCESS) {
        at->process = last_word(run, label);
        at->rank =
            g_str_has_prefix(label, RANK) ? (int)g_ascii_strtoll(label + strlen(RANK), NULL, 10) : NO_NUMBER;
    } else {
        Thread *thread = run_add_thread(run, at->node, at->process, last_word(run, label));
        thread->rank = at->rank;
        thread->time_s = read_figures(titles, texts, &thread->categories);
    }
}

gboolean read_application_page(Reading *reading, const Page *page, GError **error) {
    g_autoptr(GPtrArray) rows = dom_rows(page_find_table(page->root, "ID"));
    g_autoptr(GPtrArray) titles = page_row_texts(dom_at(rows, 0));
    guint deepest = 0, outermost = 0;
    for (guint i = 0; i < rows->len; i++) {
        deepest = MAX(deepest, tree_row_depth(rows->pdata[i]));
        outermost += tree_row_depth(rows->pdata[i]) == 1;
    }
    gboolean lists_runs = deepest == TIER_THREAD + 1;
    if (!lists_runs && deepest != TIER_THREAD)
        return TRUE;
    if (!reading_check_run_count(reading, page, lists_runs ? outermost : 1, error))
        return FALSE;
    Position at = {reading_run(reading, 0), NULL, NULL, NO_NUMBER};
    for (guint i = 0, runs = 0; i < rows->len; i++) {
        guint depth = tree_row_depth(rows->pdata[i]);
        g_autoptr(GPtrArray) texts = page_row_texts(rows->pdata[i]);
        if (lists_runs && depth == 1)
            at = (Position){reading_run(reading, runs++), NULL, NULL, NO_NUMBER};
        if (depth == 0 || texts->len == 0)
            continue;
        /* The only node's figures are the run's. */
        if (!lists_runs && depth == 1 && outermost == 1)
            read_row(&at, TIER_RUN, titles, texts);
        read_row(&at, (Tier)(lists_runs ? depth - 1 : depth), titles, texts);
    }
    return TRUE;
}
