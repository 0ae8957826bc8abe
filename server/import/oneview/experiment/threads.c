/* A run's threads: their totals and categories from lprof_categorization.csv, and each row's time on each. */
#include <string.h>

#include "import/oneview/experiment/profile_table.h"

#define ALL "_ALL"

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
    const GPtrArray *rows = kind == ROW_LOOP ? run->loops : run->functions;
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
