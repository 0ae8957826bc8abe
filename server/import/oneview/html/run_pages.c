#include "import/oneview/html/run_pages.h"

#include <string.h>

#include "import/oneview/facts.h"
#include "import/oneview/html/stability.h"

static const struct {
    const char *label;
    const char *field;
} FACTS[] = {
    {"Application", "executable"},
    {"Machine", "host"},
    {"Model Name", "cpu"},
    {"Architecture", "architecture"},
    {"Micro Architecture", "microarchitecture"},
    {"OS Version", "os"},
    {"MAQAO version", "tool_version"},
    {"Number of processes observed", "processes"},
    {"Number of threads observed", "threads"},
    {"Total Time (s)", "wall_s"},
    {"Profiled Time (s)", "profiled_s"},
    {"Max (Thread Active Time) (s)", "profiled_s"},
};

/* A run's facts map labels to texts. */
static void add_fact(GHashTable *facts, const char *label, const char *value) {
    if (value && *value && strcmp(value, "NA") != 0 && !g_hash_table_contains(facts, label))
        g_hash_table_insert(facts, g_strdup(label), g_strdup(value));
}

/* Returns N for "same as rN", or NO_NUMBER. */
static int same_as(const char *value) {
    static const char SAME[] = "same as r";
    guint64 number;
    return g_str_has_prefix(value, SAME) &&
                   g_ascii_string_to_unsigned(value + strlen(SAME), 10, 0, G_MAXINT, &number, NULL)
               ? (int)number
               : NO_NUMBER;
}

/* Columns are titled from r0, but some versions count "same as" from r1. A run then seems to name itself. */
static int first_run_number(const GPtrArray *rows) {
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(GPtrArray) texts = page_row_texts(rows->pdata[i]);
        for (guint cell = 1; cell < texts->len; cell++)
            if (same_as(texts->pdata[cell]) == (int)cell - 1)
                return 1;
    }
    return 0;
}

/* A row is a label and a value per run. */
static void read_row_of_runs(const GPtrArray *texts, const GPtrArray *facts, int first_number) {
    for (guint i = 0; i < facts->len && i + 1 < texts->len; i++) {
        const char *value = texts->pdata[i + 1];
        if (same_as(value) != NO_NUMBER) {
            int other = same_as(value) - first_number;
            value = other >= 0 && other < (int)i ? g_hash_table_lookup(facts->pdata[other], texts->pdata[0])
                                                 : NULL;
        }
        add_fact(facts->pdata[i], texts->pdata[0], value);
    }
}

static gboolean read_facts(HtmlReport *reading, const Page *page, const char *id, const GPtrArray *facts,
                           GError **error) {
    g_autoptr(GPtrArray) rows = dom_rows(dom_find_id(page->root, id));
    g_autoptr(GPtrArray) titles = page_row_texts(dom_at(rows, 0));
    gboolean has_run_columns = titles->len > 1 && strcmp(titles->pdata[1], "r0") == 0;
    if (rows->len > 0 &&
        !reading_check_run_count(reading, page, has_run_columns ? titles->len - 1 : 1, error))
        return FALSE;
    int first_number = first_run_number(rows);
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(GPtrArray) texts = page_row_texts(rows->pdata[i]);
        if (has_run_columns)
            read_row_of_runs(texts, facts, first_number);
        for (guint cell = 0; !has_run_columns && cell + 1 < texts->len; cell += 2)
            add_fact(facts->pdata[0], texts->pdata[cell], texts->pdata[cell + 1]);
    }
    return TRUE;
}

/* "exe - 2021-03-08 15:31:54 - MAQAO 2.12.0" */
static void read_heading(const Page *page, GHashTable *facts) {
    static const char MARK[] = " - MAQAO ";
    DOM_EACH(node, page->root) {
        g_autofree char *text = dom_text(dom_is(node, "h3") ? node : NULL);
        const char *mark = g_strrstr(text, MARK);
        if (mark)
            add_fact(facts, "MAQAO version", mark + strlen(MARK));
    }
}

/* The cell has a line "module: options" per module. */
static void set_compiler(Run *run, const char *cell) {
    g_auto(GStrv) lines = g_strsplit(cell ? cell : "", "\n", -1);
    for (char **line = lines; *line && !run->compiler && !run->flags; line++) {
        char *colon = strstr(*line, ": ");
        if (colon && !g_strstr_len(*line, colon - *line, ".so"))
            oneview_set_compiler(run, g_strstrip(colon + 1));
    }
}

static void set_field(Run *run, const char *key, const char *value) {
    for (const RunField *field = RUN_FIELDS; value && field->key; field++) {
        if (strcmp(field->key, key) != 0)
            continue;
        if (field->is_text)
            RUN_TEXT(run, field) = run_text(run, value);
        else
            RUN_NUMBER(run, field) = cell_number(value);
    }
}

static void set_facts(Run *run, RunCommands *launch, GHashTable *facts) {
    for (size_t i = 0; i < G_N_ELEMENTS(FACTS); i++)
        set_field(run, FACTS[i].field, g_hash_table_lookup(facts, FACTS[i].label));
    oneview_set_date(run, g_hash_table_lookup(facts, "Timestamp"),
                     g_hash_table_lookup(facts, "Universal Timestamp"));
    set_compiler(run, g_hash_table_lookup(facts, "Compilation Options"));
    if (!launch->run_command)
        *launch = (RunCommands){run_text(run, g_hash_table_lookup(facts, "Run Command")),
                                run_text(run, g_hash_table_lookup(facts, "MPI Command"))};
}

/* Pages that were picked one by one may be of different runs of one program. */
static gboolean is_of_other_run(const Run *run, GHashTable *facts) {
    const double least_figure = 1, most_ratio = 1.05;
    g_autoptr(Run) stated = run_new();
    for (size_t i = 0; i < G_N_ELEMENTS(FACTS); i++)
        set_field(stated, FACTS[i].field, g_hash_table_lookup(facts, FACTS[i].label));
    const Row *row = run->functions->len > 0 ? run_function(run, 0) : NULL;
    if (!row || !(fmin(row_get(row, METRIC_TIME), row_get(row, METRIC_COVERAGE)) >= least_figure))
        return FALSE;
    double ratio = 100 * row_get(row, METRIC_TIME) / row_get(row, METRIC_COVERAGE) / stated->profiled_s;
    return ratio > most_ratio || ratio < 1 / most_ratio;
}

gboolean read_index_page(HtmlReport *reading, const Page *page, GError **error) {
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < reading_run_count(reading); i++)
        g_ptr_array_add(facts, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free));
    if (!read_facts(reading, page, "_OV_exp_summary", facts, error))
        return FALSE;
    read_heading(page, facts->pdata[0]);
    /* The global metrics have a "Compilation Options" too, which is a verdict. */
    for (guint i = 0; i < facts->len; i++)
        add_fact(facts->pdata[i], "Compilation Options", "-");
    if (!read_facts(reading, page, "_tab_global_metrics", facts, error) ||
        (facts->len == 1 && !read_facts(reading, page, "_OV_conf_summary", facts, error)))
        return FALSE;
    if (!strchr(page->path, '/') && is_of_other_run(reading_run(reading, 0), facts->pdata[0]))
        return page_fail(page, NULL, error,
                         "its time does not fit the functions page's, so it is of another run");
    for (guint i = 0; i < facts->len; i++)
        set_facts(reading_run(reading, i), &g_array_index(reading->launches, RunCommands, i),
                  facts->pdata[i]);
    if (reading->median_repeat != NO_NUMBER)
        stability_read_times(reading, page);
    return TRUE;
}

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
} TierPosition;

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

static void read_row(TierPosition *at, Tier tier, const GPtrArray *titles, const GPtrArray *texts) {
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

gboolean read_application_page(HtmlReport *reading, const Page *page, GError **error) {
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
    TierPosition at = {reading_run(reading, 0), NULL, NULL, NO_NUMBER};
    for (guint i = 0, runs = 0; i < rows->len; i++) {
        guint depth = tree_row_depth(rows->pdata[i]);
        g_autoptr(GPtrArray) texts = page_row_texts(rows->pdata[i]);
        if (lists_runs && depth == 1)
            at = (TierPosition){reading_run(reading, runs++), NULL, NULL, NO_NUMBER};
        if (depth == 0 || texts->len == 0)
            continue;
        /* The only node's figures are the run's. */
        if (!lists_runs && depth == 1 && outermost == 1)
            read_row(&at, TIER_RUN, titles, texts);
        read_row(&at, (Tier)(lists_runs ? depth - 1 : depth), titles, texts);
    }
    return TRUE;
}
