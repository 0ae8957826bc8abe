#include "import/oneview/experiment/profile.h"

#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "import/oneview/cells.h"

/* lprof_functions.csv, lprof_loops.csv and their per-thread forms all have this shape. */
typedef struct {
    Table *table;
    RowKind kind;
    gboolean has_pairs; /* from 2.20.3, each figure has an inc_ and an exc_ column */
    int id, module, name;
    int coverage, time; /* inclusive for functions, own for loops */
} ProfileTable;

static const char *const ID_TITLES[] = {[ROW_FUNCTION] = "function_id", [ROW_LOOP] = "loop_id"};

/* A table of loops has its functions' ids too. */
gboolean profile_table_starts(const char *head, RowKind kind) {
    g_autofree char *line = g_strndup(head, strcspn(head, "\r\n"));
    g_autoptr(Table) table = experiment_table("", line, NULL);
    return table && table_column(table, ID_TITLES[kind]) >= 0 && table_column(table, "module") >= 0 &&
           table_column(table, "function_name") >= 0 &&
           (table_column(table, "time_p") >= 0 || table_column(table, "inc_time_p") >= 0) &&
           (kind == ROW_LOOP || table_column(table, ID_TITLES[ROW_LOOP]) < 0);
}

static void profile_table_free(ProfileTable *profile) {
    table_free(profile->table);
    g_free(profile);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileTable, profile_table_free)

static char *profile_row_key(const ProfileTable *profile, guint row) {
    const Table *table = profile->table;
    return function_key(base_name(table_cell(table, row, profile->module)),
                        profile_id(table_cell(table, row, profile->id)),
                        profile->kind == ROW_FUNCTION ? table_cell(table, row, profile->name) : "");
}

/* Names are not quoted, so one with a semicolon, such as Rust's "[f64; 4]", arrives as several cells. */
static void rejoin_name(ProfileTable *profile, guint row, guint surplus) {
    Table *table = profile->table;
    char **parts = table_cells(table, row) + profile->name;
    g_autoptr(GString) name = g_string_new(parts[0]);
    for (guint i = 1; i <= surplus; i++)
        g_string_append_printf(name, "; %s", parts[i]);
    parts[0] = g_string_chunk_insert(table->texts, name->str);
    guint width = g_array_index(table->rows, TableRow, row).width -= surplus;
    memmove((void *)(parts + 1), (void *)(parts + 1 + surplus),
            (width - (guint)profile->name - 1) * sizeof *parts);
}

static gboolean check_row(ProfileTable *profile, guint row) {
    const Table *table = profile->table;
    guint titles = table_row(table, 0)->width, cells = table_row(table, row)->width;
    if (cells > titles && *table_cell(table, 0, (int)titles - 1) == '\0')
        rejoin_name(profile, row, cells - titles);
    return cells + 1 >= titles;
}

/* ONE View gives every row a numeric id, so a row without one and without a name is a spreadsheet's. */
static gboolean is_total(const ProfileTable *profile, guint row) {
    const char *name = table_cell(profile->table, row, profile->name);
    return table_row(profile->table, row)->width + 1 >= table_row(profile->table, 0)->width &&
           !is_known(cell_number(table_cell(profile->table, row, profile->id))) &&
           (!*name || g_ascii_strcasecmp(name, "total") == 0);
}

static gboolean check_rows(ProfileTable *profile, GError **error) {
    const Table *table = profile->table;
    guint kept = 1;
    for (guint i = 1; i < table->rows->len; i++) {
        guint line = table_row(table, i)->line;
        if (table_filled_width(table, i) == 0 || is_total(profile, i))
            continue;
        if (!check_row(profile, i))
            return fail(error, ERROR_MALFORMED, "%s, line %u: the row is cut off.", table->path, line);
        const char *coverage = table_cell(table, i, profile->coverage);
        if (!is_known(experiment_number(coverage)) && !strcasestr(coverage, "nan"))
            return fail(error, ERROR_MALFORMED, "%s, line %u: its coverage, \"%.40s\", is not a number.",
                        table->path, line, coverage);
        g_array_index(table->rows, TableRow, kept++) = *table_row(table, i);
    }
    g_array_set_size(table->rows, kept);
    return TRUE;
}

/* Returns the column that was titled `title` before 2.20.3: the inc_ one for functions, the exc_ one for
 * loops. */
static int profile_column(const ProfileTable *profile, const char *title) {
    g_autofree char *paired = g_strconcat(profile->kind == ROW_LOOP ? "exc_" : "inc_", title, NULL);
    return table_column(profile->table, profile->has_pairs ? paired : title);
}

/* Reads and keeps the file, and checks that every row is whole and has its coverage. */
static ProfileTable *profile_table_read(const Experiment *experiment, BundleFile *file, RowKind kind,
                                        GError **error) {
    g_autofree char *text = bundle_read_text(experiment->bundle, file, experiment->report, error);
    Table *table = text ? experiment_table(file->path, text, error) : NULL;
    if (!table)
        return NULL;
    g_autoptr(ProfileTable) profile = g_new(ProfileTable, 1);
    *profile = (ProfileTable){table,
                              kind,
                              table_column(table, "inc_time_p") >= 0,
                              table_column(table, ID_TITLES[kind]),
                              table_column(table, "module"),
                              table_column(table, "function_name")};
    profile->coverage = profile_column(profile, "time_p");
    profile->time = profile_column(profile, "time_s");
    if (profile->id < 0 || profile->module < 0 || profile->name < 0 || profile->coverage < 0) {
        fail(error, ERROR_MALFORMED,
             "%s, line 1: the header lacks one of %s, module, function_name and time_p.", file->path,
             ID_TITLES[kind]);
        return NULL;
    }
    return check_rows(profile, error) ? g_steal_pointer(&profile) : NULL;
}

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

static void read_shares(Row *function, const char *cell, char **names) {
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
        read_shares(function, table_cell(table, i, shares), names);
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

#define ALL "_ALL" /* in the categorization: every node, process or thread */

static gboolean is_category(const char *title) {
    static const char *const OTHER_TITLES[] = {"",         "Metric",          "Node", "Process", "Thread",
                                               "Time (s)", "Nb Cycle Events", NULL};
    return *title != '#' && !g_strv_contains(OTHER_TITLES, title);
}

/* From 2026 the cells are counts, with their total beside them. */
static void read_categories(const Table *table, guint row, Categories **categories) {
    double scale = table_column(table, "#total") < 0 ? 1 : 100 / table_number(table, row, "#total");
    for (int column = 0; column < (int)table_row(table, 0)->width; column++) {
        const char *title = table_cell(table, 0, column);
        g_autofree char *name =
            g_strndup(title, strlen(title) - (g_str_has_suffix(title, " (%)") ? strlen(" (%)") : 0));
        if (is_category(title))
            categories_add(categories, name, scale * experiment_number(table_cell(table, row, column)));
    }
}

/* The count of events is taken for one of samples only if that makes a sample last a likely time. */
static void set_samples(Run *run, double events) {
    double seconds = 0;
    for (guint i = 0; i < run->thread_list->len; i++)
        seconds += run_thread(run, i)->time_s;
    if (seconds / events > 1e-4 && seconds / events < 1)
        run->samples = round(events);
}

static void read_categorization(RunReading *reading) {
    BundleFile *file = profile_find(reading, "lprof_categorization.csv");
    g_autoptr(Table) table = optional_table(reading, file, "Thread");
    if (!table || table->rows->len < 2)
        return;
    if (table_row(table, table->rows->len - 1)->width + 1 < table_row(table, 0)->width) {
        warn_damaged(reading, "%s, line %u: the row is cut off.", file->path,
                     table_row(table, table->rows->len - 1)->line);
        return;
    }
    Run *run = reading->run;
    int metric = table_column(table, "Metric");
    int node = table_column(table, "Node");
    int process = table_column(table, "Process");
    int name = table_column(table, "Thread");
    for (guint i = 1; i < table->rows->len; i++) {
        if (g_str_equal(table_cell(table, i, name), ALL) ||
            !g_str_equal(table_cell(table, i, metric), table_cell(table, 1, metric)))
            continue;
        Thread *thread = run_add_thread(run, table_cell(table, i, node), table_cell(table, i, process),
                                        table_cell(table, i, name));
        thread->time_s = table_number(table, i, "Time (s)");
        read_categories(table, i, &thread->categories);
    }
    if (!g_str_equal(table_cell(table, 1, node), ALL))
        return;
    read_categories(table, 1, &run->categories);
    run->profiled_s = table_number(table, 1, "Time (s)");
    set_samples(run,
                known_or(table_number(table, 1, "Nb Cycle Events"), table_number(table, 1, "#event_count")));
}

static void read_ranks(RunReading *reading) {
    BundleFile *file = profile_find(reading, "lprof_ranks_labels.csv");
    g_autoptr(Table) table =
        optional_table(reading, file ? file : profile_find(reading, "lprof_mpi_ranks.csv"), "label");
    if (!table)
        return;
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    int key = table_column(table, "key");
    int label = table_column(table, "label");
    int is_mpi = table_column(table, "is_mpi");
    for (guint i = 1; i < table->rows->len; i++)
        if (!g_str_equal(table_cell(table, i, is_mpi), "false"))
            g_hash_table_insert(labels, (gpointer)table_cell(table, i, key),
                                (gpointer)table_cell(table, i, label));
    for (guint i = 0; i < reading->run->thread_list->len; i++) {
        Thread *thread = run_thread(reading->run, i);
        g_autofree char *process = g_strjoin("_", thread->node, thread->process, NULL);
        const char *rank = g_hash_table_lookup(labels, process);
        thread->rank = rank ? (int)profile_id(rank) : NO_NUMBER;
    }
}

/* Returns the "PID_TID" that ends "HOST_PID_TID". Host names hold underscores too. */
static const char *without_host(const char *key) {
    const char *last = strrchr(key, '_');
    const char *before = last ? memrchr(key, '_', (size_t)(last - key)) : NULL;
    return before && g_ascii_isdigit(before[1]) && g_ascii_isdigit(last[1]) ? before + 1 : NULL;
}

/* Returns each thread's index plus one by "HOST_PID_TID" and, as files may spell a host otherwise, by
 * "PID_TID". */
static GHashTable *index_threads(const Run *run) {
    GHashTable *threads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        g_hash_table_insert(threads, g_strjoin("_", thread->node, thread->process, thread->name, NULL),
                            GUINT_TO_POINTER(i + 1));
        char *ids = g_strjoin("_", thread->process, thread->name, NULL);
        g_hash_table_insert(threads, ids, GUINT_TO_POINTER(g_hash_table_contains(threads, ids) ? 0 : i + 1));
    }
    return threads;
}

/* Returns the index of the thread, which is added if the categorization lacks it. */
static guint find_thread(Run *run, GHashTable *threads, const char *key) {
    const char *ids = without_host(key);
    gpointer found = g_hash_table_lookup(threads, key);
    if (found || (found = g_hash_table_lookup(threads, ids)))
        return GPOINTER_TO_UINT(found) - 1;
    g_autofree char *node = g_strndup(key, (gsize)(ids - key) - 1);
    g_auto(GStrv) parts = g_strsplit(ids, "_", 2);
    run_add_thread(run, node, parts[0], parts[1]);
    g_hash_table_insert(threads, g_strdup(key), GUINT_TO_POINTER(run->thread_list->len));
    return run->thread_list->len - 1;
}

/* Old versions round times to 0.01 s, which loses small rows; their share of the thread is finer. */
static double thread_seconds(const ProfileTable *profile, guint row, const Thread *thread) {
    const double rounding = 0.0101;
    double given = experiment_number(table_cell(profile->table, row, profile->time));
    double from_share =
        experiment_number(table_cell(profile->table, row, profile->coverage)) / 100 * thread->time_s;
    return !profile->has_pairs && fabs(from_share - given) < rounding ? from_share : given;
}

static gboolean read_thread_file(RunReading *reading, BundleFile *file, RowKind kind, guint thread) {
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfileTable) profile = profile_table_read(reading->experiment, file, kind, &error);
    if (!profile) {
        warn_damaged(reading, "%s", error->message);
        return FALSE;
    }
    for (guint i = 1; i < profile->table->rows->len; i++) {
        g_autofree char *key = profile_row_key(profile, i);
        Row *row = g_hash_table_lookup(kind == ROW_LOOP ? reading->loops : reading->functions, key);
        double seconds = thread_seconds(profile, i, run_thread(reading->run, thread));
        if (row && seconds > 0)
            row_add_thread_time(row, thread, seconds);
    }
    return TRUE;
}

/* ONE View writes no file for a thread below its threshold, which is 1% unless the user changed it. */
static gboolean lacks_busy_thread(const Run *run, GHashTable *read) {
    const double idle_share = 0.02;
    for (guint i = 0; i < run->thread_list->len; i++)
        if (!g_hash_table_contains(read, GUINT_TO_POINTER(i)) &&
            run_thread(run, i)->time_s > idle_share * run->profiled_s)
            return TRUE;
    return FALSE;
}

/* With a thread missing, maxima and balance would be wrong, so the rest go too. */
static void drop_thread_times(Run *run, RowKind kind) {
    const GPtrArray *rows = run_rows(run, kind);
    for (guint i = 0; i < rows->len; i++)
        g_clear_pointer(&((Row *)g_ptr_array_index(rows, i))->thread_times, g_array_unref);
    run_warn(run, "Some threads' files are missing or damaged, so %s have no per-thread times.",
             kind == ROW_LOOP ? "loops" : "functions");
}

static void read_thread_files(RunReading *reading, RowKind kind, GHashTable *threads) {
    g_autofree char *prefix =
        g_strconcat(reading->profile_folder, kind == ROW_LOOP ? "lprof_loops_" : "lprof_functions_", NULL);
    g_autoptr(GPtrArray) files = bundle_list(reading->experiment->bundle, prefix);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    gboolean is_whole = TRUE;
    for (guint i = 0; i < files->len; i++) {
        BundleFile *file = g_ptr_array_index(files, i);
        const char *name = file->path + strlen(prefix);
        g_autofree char *key =
            g_str_has_suffix(name, ".csv") ? g_strndup(name, strlen(name) - strlen(".csv")) : NULL;
        if (!key || !without_host(key))
            continue;
        guint thread = find_thread(reading->run, threads, key);
        g_hash_table_add(read, GUINT_TO_POINTER(thread));
        is_whole &= read_thread_file(reading, file, kind, thread);
    }
    if (!is_whole || (g_hash_table_size(read) > 0 && lacks_busy_thread(reading->run, read)))
        drop_thread_times(reading->run, kind);
}

void read_threads(RunReading *reading) {
    read_categorization(reading);
    g_autoptr(GHashTable) threads = index_threads(reading->run);
    read_thread_files(reading, ROW_FUNCTION, threads);
    if (reading->run->loops->len > 0)
        read_thread_files(reading, ROW_LOOP, threads);
    read_ranks(reading);
}
