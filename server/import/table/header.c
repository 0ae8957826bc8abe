#include "import/table/header.h"

#include <string.h>

const MetricId SHARE_METRICS[] = {METRIC_COVERAGE, METRIC_TIME, METRIC_SELF_COVERAGE, METRIC_SELF_TIME};

gboolean title_is_share(const Title *title) {
    for (gsize i = 0; i < SHARE_METRIC_COUNT; i++)
        if (title->metric == SHARE_METRICS[i])
            return TRUE;
    return FALSE;
}

static void clear_column(gpointer column) {
    g_free(((Column *)column)->title.run_name);
}

static Header *header_new_empty(void) {
    Header *header = g_new0(Header, 1);
    header->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_set_clear_func(header->columns, clear_column);
    header->run_names = g_ptr_array_new_with_free_func(g_free);
    header->run_columns = g_array_new(FALSE, FALSE, sizeof(RunColumns));
    header->decimal_mark = '.';
    return header;
}

void header_free(Header *header) {
    g_array_unref(header->columns);
    g_ptr_array_unref(header->run_names);
    g_array_unref(header->run_columns);
    g_free(header);
}

static void add_column(Header *header, const char *text, int run) {
    Column column = {title_parse(text), run};
    g_array_append_val(header->columns, column);
}

static void prefer(const Header *header, int *chosen, int column) {
    if (*chosen < 0 || header_title(header, column)->rank > header_title(header, *chosen)->rank)
        *chosen = column;
}

static void offer(const Header *header, RunColumns *run, int column) {
    const Title *title = header_title(header, column);
    if (title->role == COLUMN_METRIC)
        prefer(header, &run->metrics[title->metric], column);
    else if (title->role == COLUMN_CATEGORIES)
        prefer(header, &run->categories, column);
}

/* A time without callees and a share with them, or the reverse, would contradict each other. */
static void drop_figures_with_callees(const Header *header, RunColumns *run) {
    int *time = &run->metrics[METRIC_TIME], *coverage = &run->metrics[METRIC_COVERAGE];
    if (*time < 0 || *coverage < 0)
        return;
    TitleRank time_rank = header_title(header, *time)->rank;
    TitleRank coverage_rank = header_title(header, *coverage)->rank;
    if (time_rank == RANK_WITH_CALLEES && coverage_rank == RANK_EXACT)
        *time = -1;
    if (coverage_rank == RANK_WITH_CALLEES && time_rank == RANK_EXACT)
        *coverage = -1;
}

static Header *choose_columns(Header *header) {
    RunColumns shared;
    memset(&shared, -1, sizeof shared);
    memset(header->by_role, -1, sizeof header->by_role);
    for (int i = 0; i < (int)header->columns->len; i++) {
        prefer(header, &header->by_role[header_title(header, i)->role], i);
        if (g_array_index(header->columns, Column, i).run == EVERY_RUN)
            offer(header, &shared, i);
    }
    drop_figures_with_callees(header, &shared);
    if (header->run_names->len == 0)
        g_ptr_array_add(header->run_names, NULL);
    for (guint i = 0; i < header->run_names->len; i++)
        g_array_append_val(header->run_columns, shared);
    for (int i = 0; i < (int)header->columns->len; i++) {
        int run = g_array_index(header->columns, Column, i).run;
        if (run != EVERY_RUN)
            offer(header, &g_array_index(header->run_columns, RunColumns, run), i);
    }
    return header;
}

/* What follows the first word in "Time per call", "Time max" and "Time (cycles)" names no run. */
static gboolean is_qualifier(const char *name) {
    return strchr("([", name[0]) ||
           is_one_of(
               "per|/|of|in|min|max|avg|average|mean|median|sd|std|stdev|stddev|deviation|diff|difference|"
               "delta|change|ratio|stamp|unit|units|step|error|rank",
               name, strcspn(name, " "));
}

/* A name stands for a run if a coverage or time carries it, and none goes without a name. A qualifier must
 * also have a thread count of its own. */
static GHashTable *find_run_names(const Header *header) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < (int)header->columns->len; i++) {
        const Title *title = header_title(header, i);
        if (title_is_share(title) && !title->run_name && title->rank >= RANK_USUAL) {
            g_hash_table_remove_all(names);
            break;
        }
        if (title->run_name &&
            (is_qualifier(title->run_name) ? title->metric == METRIC_THREADS : title_is_share(title)))
            g_hash_table_add(names, title->run_name);
    }
    return names;
}

/* Where runs share a name, the second "Coverage opt" belongs to the second of them. */
static int run_of(Header *header, const Title *title, GHashTable *repeats, GHashTable *positions) {
    char *meaning = g_strdup_printf("%d %s", title->metric, title->run_name);
    int repeat = GPOINTER_TO_INT(g_hash_table_lookup(repeats, meaning));
    g_hash_table_insert(repeats, meaning, GINT_TO_POINTER(repeat + 1));
    g_autofree char *run = g_strdup_printf("%d %s", repeat, title->run_name);
    if (!g_hash_table_contains(positions, run)) {
        g_hash_table_insert(positions, g_strdup(run), GUINT_TO_POINTER(header->run_names->len));
        g_ptr_array_add(header->run_names, g_strdup(title->run_name));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(positions, run));
}

static Header *assign_runs(Header *header) {
    g_autoptr(GHashTable) names = find_run_names(header);
    g_autoptr(GHashTable) repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < header->columns->len; i++) {
        Column *column = &g_array_index(header->columns, Column, i);
        Title *title = &column->title;
        if (title->run_name && g_hash_table_contains(names, title->run_name)) {
            column->run = run_of(header, title, repeats, positions);
        } else if (title->run_name || (title_is_share(title) && g_hash_table_size(names) > 0)) {
            title->role = COLUMN_UNKNOWN;
            title->metric = METRIC_NONE;
        }
    }
    return choose_columns(header);
}

static gboolean has_title(const GPtrArray *titles, const char *title) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)titles, title, g_str_equal, NULL);
}

/* Two titles of our own CSV lists mean something else in other tools' tables: "self" is without inner loops,
 * and "function" is an id or a count. */
static void retitle_own_list(Header *header, const GPtrArray *titles) {
    if (!has_title(titles, "name") || !(has_title(titles, "key") || has_title(titles, "coverage")))
        return;
    for (guint i = 0; i < titles->len; i++) {
        const char *text = g_ptr_array_index(titles, i);
        Title *title = &g_array_index(header->columns, Column, i).title;
        if (g_str_equal(text, METRICS[METRIC_SELF_TIME].key))
            title->metric = METRIC_SELF_TIME;
        else if (g_str_equal(text, "function") || g_str_equal(text, "functions"))
            title->rank = RANK_VAGUE;
    }
}

Header *header_new_stacked(const GPtrArray *titles, const GPtrArray *run_names) {
    Header *header = header_new_empty();
    for (guint i = 0; i < titles->len; i++) {
        add_column(header, g_ptr_array_index(titles, i), EVERY_RUN);
        Title *title = &g_array_index(header->columns, Column, i).title;
        const char *name = run_names ? g_ptr_array_index(run_names, i) : "";
        if (*name && title->role == COLUMN_METRIC && !title->run_name)
            title->run_name = g_strdup(name);
    }
    retitle_own_list(header, titles);
    return assign_runs(header);
}

Header *header_new(const GPtrArray *titles) {
    return header_new_stacked(titles, NULL);
}

Header *header_of_table(const Table *table) {
    g_autoptr(GPtrArray) titles = table_titles(table);
    return header_new(titles);
}

Header *header_new_grid(const GPtrArray *titles, const GPtrArray *run_names) {
    Header *header = header_new_empty();
    for (guint run = 0; run < run_names->len; run++)
        g_ptr_array_add(header->run_names, g_strdup(g_ptr_array_index(run_names, run)));
    for (guint i = 0; i < titles->len; i++) {
        add_column(header, g_ptr_array_index(titles, i), EVERY_RUN);
        Column *first = &g_array_index(header->columns, Column, header->columns->len - 1);
        if (first->title.role == COLUMN_NAME || first->title.role == COLUMN_MODULE ||
            !*(const char *)g_ptr_array_index(titles, i))
            continue;
        first->run = run_names->len ? 0 : EVERY_RUN;
        for (int run = 1; run < (int)run_names->len; run++)
            add_column(header, g_ptr_array_index(titles, i), run);
    }
    return choose_columns(header);
}

int header_share_column(const Header *header, guint run_index) {
    guint first = G_MAXUINT;
    for (gsize i = 0; i < SHARE_METRIC_COUNT; i++)
        first = MIN(first, (guint)header_metric_column(header, run_index, SHARE_METRICS[i]));
    return (int)first;
}
