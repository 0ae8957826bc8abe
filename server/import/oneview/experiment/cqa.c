/* The static analyser's figures for a loop. Its file has a row for each path, and last their average. */
#include <string.h>

#include "import/oneview/experiment/profile_table.h"
#include "import/oneview/experiment/static_files.h"
#include "import/oneview/facts.h"

typedef struct {
    MetricId metric;
    const char *title;
    const char *expert_title; /* in expert_loops.csv */
} Column;

static const Column FIGURES[] = {
    {METRIC_VECTORIZATION_RATIO, "packed ratio all", "Vectorization Ratio (%)"},
    {METRIC_VECTOR_LENGTH_USE, "vec eff ratio all", "Vectorization Efficiency (%)"},
    {METRIC_CYCLES, "cycles L1", "CQA cycles"},
    {METRIC_PATHS, "nb paths", "Number of paths"},
    {METRIC_NONE},
};

/* The CQA file gives these as the cycles that would be left. */
static const Column SPEEDUPS[] = {
    {METRIC_SPEEDUP_NO_SCALAR_INTEGER, "cycles L1 if clean", "Speedup if no scalar integer"},
    {METRIC_SPEEDUP_FP_VECTORIZED, "cycles L1 if FP arith vectorized", "Speedup if FP arith vectorized"},
    {METRIC_SPEEDUP_FULLY_VECTORIZED, "cycles L1 if fully vectorized", "Speedup if fully vectorized"},
    {METRIC_SPEEDUP_FP_ONLY, "cycles L1 if only FP arith", "Speedup if FP only"},
    {METRIC_NONE},
};

/* The columns are named as our metrics are. */
static const struct {
    MetricId metric;
    double efficiency;
} STRIDES[] = {
    {METRIC_STRIDE_0, 100},      {METRIC_STRIDE_1, 100},      {METRIC_STRIDE_N, 75},
    {METRIC_STRIDE_UNKNOWN, 50}, {METRIC_STRIDE_INDIRECT, 0},
};

/* The mean over the paths that access memory. */
static double array_access_efficiency(const Table *table) {
    int columns[G_N_ELEMENTS(STRIDES)];
    for (gsize i = 0; i < G_N_ELEMENTS(STRIDES); i++)
        columns[i] = table_column(table, METRICS[STRIDES[i].metric].key);
    double sum = 0;
    double paths = 0;
    for (guint row = 1; row < MAX(table->rows->len - 1, 2); row++) {
        double streams = 0;
        double weighted = 0;
        for (gsize i = 0; i < G_N_ELEMENTS(STRIDES); i++) {
            double count = experiment_number(table_cell(table, row, columns[i]));
            streams += count;
            weighted += count * STRIDES[i].efficiency;
        }
        if (streams > 0) {
            sum += weighted / streams;
            paths++;
        }
    }
    return paths > 0 ? sum / paths : MISSING;
}

/* Whole rows may lack the last two fields. Without the average, the last row is just one of the paths. */
static gboolean is_cut_off(const Table *table) {
    guint last = table->rows->len - 1;
    return table_row(table, last)->width + 3 < table_row(table, 0)->width ||
           (table_number(table, last, "nb paths") > 1 && is_known(table_number(table, last, "path ID")));
}

void read_cqa(RunReading *reading, Row *loop) {
    BundleFile *file = static_file(reading->experiment, loop, "cqa", (const char *[]){"_cqa.csv", NULL});
    g_autoptr(Table) table = optional_table(reading, file, "cycles L1");
    if (!table || table->rows->len < 2)
        return;
    guint last = table->rows->len - 1;
    if (is_cut_off(table)) {
        warn_damaged(reading, "%s, line %u: the file is cut off.", file->path, table_row(table, last)->line);
        return;
    }
    for (const Column *column = FIGURES; column->title; column++)
        row_set(loop, column->metric, table_number(table, last, column->title));
    for (const Column *column = SPEEDUPS; column->title; column++)
        if (row_get(loop, METRIC_CYCLES) > 0)
            row_set(loop, column->metric,
                    row_get(loop, METRIC_CYCLES) / table_number(table, last, column->title));
    for (gsize i = 0; i < G_N_ELEMENTS(STRIDES); i++)
        row_set(loop, STRIDES[i].metric, table_number(table, last, METRICS[STRIDES[i].metric].key));
    row_set(loop, METRIC_ARRAY_ACCESS_EFFICIENCY, array_access_efficiency(table));
    oneview_set_bottlenecks(reading->run, loop, table_cell(table, last, table_column(table, "bottlenecks")));
    const char *options = table_cell(table, last, table_column(table, "comp_str"));
    if (!g_str_equal(options, "NA"))
        loop->compile_options = run_text(reading->run, options);
}

static void fill_from_expert_row(Row *loop, const Table *table, guint row, const Column *columns) {
    for (; columns->title; columns++)
        row_set(loop, columns->metric, table_number(table, row, columns->expert_title));
}

void read_expert_loops(RunReading *reading) {
    g_autoptr(Table) table = optional_table(
        reading, experiment_find(reading->experiment, "shared/run_%u/expert_loops.csv", reading->number),
        "ID");
    if (!table)
        return;
    int id = table_column(table, "ID");
    int module = table_column(table, "Module");
    for (guint i = 1; i < table->rows->len; i++) {
        const char *number = strrchr(table_cell(table, i, id), ' ');
        g_autofree char *key =
            loop_key(table_cell(table, i, module), number ? profile_id(number + 1) : NO_NUMBER);
        Row *loop = g_hash_table_lookup(reading->loops, key);
        if (loop && !is_known(row_get(loop, METRIC_PATHS)) &&
            table_row(table, i)->width == table_row(table, 0)->width) {
            fill_from_expert_row(loop, table, i, FIGURES);
            fill_from_expert_row(loop, table, i, SPEEDUPS);
        }
    }
}
