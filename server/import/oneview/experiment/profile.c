/* A run's functions and loops, from lprof_functions.csv and lprof_loops.csv. */
#include <string.h>

#include "import/oneview/experiment/profile_table.h"
#include "import/oneview/text/cells.h"

typedef struct {
    const char *title;
    MetricId metric;
} Figure;

/* Before 2.20.3 these include a function's loops, but not a loop's inner loops. Since then each comes as an
 * inc_ and an exc_ column. */
static const Figure FIGURES[] = {
    {"time_p", METRIC_COVERAGE},
    {"time_s", METRIC_TIME},
    {"time_s_max", METRIC_MAX_TIME},
    {"time_s_avg", METRIC_MEAN_TIME},
};

/* `rows` are the table's, in its order. */
static void read_column(const Table *table, int column, const GPtrArray *rows, MetricId metric) {
    for (guint i = 0; column >= 0 && i < rows->len; i++)
        row_set(g_ptr_array_index(rows, i), metric, experiment_number(table_cell(table, i + 1, column)));
}

/* A loop's inclusive mean may count threads that never ran it, and then its minimum is 0. */
static void drop_diluted_means(const Table *table, const GPtrArray *loops) {
    int least = table_column(table, "inc_time_s_min");
    for (guint i = 0; least >= 0 && i < loops->len; i++)
        if (experiment_number(table_cell(table, i + 1, least)) == 0)
            row_set(g_ptr_array_index(loops, i), METRIC_MEAN_TIME, MISSING);
}

static void read_figures(const ProfileTable *profile, const GPtrArray *rows) {
    const Table *table = profile->table;
    gboolean is_loop = profile->kind == ROW_LOOP;
    for (gsize i = 0; i < G_N_ELEMENTS(FIGURES); i++) {
        MetricId inclusive = FIGURES[i].metric;
        MetricId own = metric_own(inclusive);
        g_autofree char *other = g_strconcat(is_loop ? "inc_" : "exc_", FIGURES[i].title, NULL);
        read_column(table, profile_column(profile, FIGURES[i].title), rows, is_loop ? own : inclusive);
        read_column(table, table_column(table, other), rows, is_loop ? inclusive : own);
    }
    read_column(table, profile_column(profile, "cov_deviation"), rows, METRIC_COVERAGE_DEVIATION);
    read_column(table, profile_column(profile, "time_deviation"), rows, METRIC_TIME_DEVIATION);
    read_column(table, table_column(table, "nb_threads"), rows, METRIC_THREADS);
}

/* Returns the names of the shares in a function's `cats`, in their order. */
static GStrv category_names(RunReading *reading, const Table *functions) {
    g_autofree char *given =
        optional_text(reading, profile_find(reading, "lprof_functions_cats_headers.csv"));
    gboolean has_tbb = table_column(functions, "flops_vec") >= 0;
    const char *usual = has_tbb ? "Exe;MPI;OMP;TBB;Math;System;Pthread;IO;String;Memory;Others"
                                : "Exe;MPI;OMP;Math;System;Pthread;IO;String;Memory;Others";
    GStrv names = g_strsplit_set(given && strstr(given, "MPI") ? given : usual, ";,\t", -1);
    for (char **name = names; *name; name++)
        if (g_str_has_suffix(g_strstrip(*name), " (%)"))
            (*name)[strlen(*name) - strlen(" (%)")] = '\0';
    return names;
}

static void read_categories(Row *function, const char *cell, char **names) {
    g_auto(GStrv) shares = g_strsplit(cell, ",", -1);
    for (char **share = shares; *share; share++) {
        categories_add(&function->categories, *names && **names ? *names : CATEGORY_OTHERS,
                       cell_number(*share));
        names += *names != NULL;
    }
}

static void index_row(GHashTable *rows, const ProfileTable *profile, guint index, Row *row) {
    g_autofree char *key = profile_row_key(profile, index);
    if (!g_hash_table_contains(rows, key))
        g_hash_table_insert(rows, g_steal_pointer(&key), row);
}

static void add_functions(RunReading *reading, const ProfileTable *profile) {
    Run *run = reading->run;
    const Table *table = profile->table;
    int source = table_column(table, "source_info");
    int label = table_column(table, "label_name");
    int shares = table_column(table, "cats");
    int flops = table_column(table, "flops");
    g_auto(GStrv) names = category_names(reading, table);
    gboolean has_flops = FALSE;
    for (guint i = 1; i < table->rows->len; i++) {
        const char *name = table_cell(table, i, profile->name);
        Row *function = run_add_function(run, base_name(table_cell(table, i, profile->module)),
                                         *name ? name : "unknown_function");
        function->number = profile_id(table_cell(table, i, profile->id));
        if (!g_str_equal(table_cell(table, i, label), name))
            function->link_name = run_text(run, table_cell(table, i, label));
        cell_add_regions(table_cell(table, i, source), run, function);
        read_categories(function, table_cell(table, i, shares), names);
        index_row(reading->functions, profile, i, function);
        has_flops |= experiment_number(table_cell(table, i, flops)) > 0;
    }
    read_figures(profile, run->functions);
    if (has_flops)
        run_warn(
            run,
            "The CSVs' flops column states no unit, so it was left out. Import the HTML folder for GFLOPS.");
}

/* Returns the functions by key with no id, for 2.12. Namesakes are NULL: the nests may tell them apart. */
static GHashTable *functions_by_name(const Run *run) {
    GHashTable *by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->functions->len; i++) {
        Row *function = run_function(run, i);
        char *key = function_key(function->module, NO_NUMBER, function->name);
        g_hash_table_insert(by_name, key, g_hash_table_contains(by_name, key) ? NULL : function);
    }
    return by_name;
}

static void add_loops(RunReading *reading, const ProfileTable *profile) {
    Run *run = reading->run;
    const Table *table = profile->table;
    int source = table_column(table, "source_info");
    int level = table_column(table, "level");
    int function_id = table_column(table, "function_id");
    g_autoptr(GHashTable) owners =
        function_id < 0 ? functions_by_name(run) : g_hash_table_ref(reading->functions);
    for (guint i = 1; i < table->rows->len; i++) {
        const char *module = base_name(table_cell(table, i, profile->module));
        const char *name = table_cell(table, i, profile->name);
        g_autofree char *key = function_key(module, profile_id(table_cell(table, i, function_id)), name);
        Row *loop = run_add_loop(run, g_hash_table_lookup(owners, key), module,
                                 profile_id(table_cell(table, i, profile->id)));
        if (!loop->function)
            loop->name = run_text(run, name);
        loop->level = (guint8)level_by_name(table_cell(table, i, level));
        loop->nesting = loop->level == LEVEL_SINGLE ? NESTING_KNOWN : NESTING_UNKNOWN;
        cell_add_regions(table_cell(table, i, source), run, loop);
        index_row(reading->loops, profile, i, loop);
    }
    read_figures(profile, run->loops);
    drop_diluted_means(table, run->loops);
}

gboolean read_profile(RunReading *reading, BundleFile *functions, BundleFile *loops, GError **error) {
    if (functions) {
        g_autoptr(ProfileTable) profile =
            profile_table_read(reading->experiment, functions, ROW_FUNCTION, error);
        if (!profile)
            return FALSE;
        add_functions(reading, profile);
    }
    if (!loops)
        return TRUE;
    g_autoptr(GError) damage = NULL;
    g_autoptr(ProfileTable) profile =
        profile_table_read(reading->experiment, loops, ROW_LOOP, functions ? &damage : error);
    if (profile && functions && reading->run->functions->len == 0 && profile->table->rows->len > 1)
        run_warn(reading->run, "%s has no rows, so the run has only its loops.", functions->path);
    if (profile)
        add_loops(reading, profile);
    else if (functions)
        warn_damaged(reading, "%s", damage->message);
    return profile || functions;
}
