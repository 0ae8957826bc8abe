#include "analysis/series/losses.h"

#include "analysis/compare/selection.h"
#include "analysis/insight/costs.h"

Comparison *scaling_comparison(const Scaling *scaling, const CompareOptions *options) {
    Comparison *comparison = comparison_new(options);
    for (guint i = 0; i < scaling->points->len; i++) {
        const GPtrArray *runs = scaling_point(scaling, i)->runs;
        for (guint repeat = 0; repeat < runs->len; repeat++)
            comparison_add_run(comparison, g_ptr_array_index(runs, repeat), NULL, repeat > 0);
    }
    return comparison;
}

static Loss *loss_of_entry(const Comparison *comparison, guint position, guint entry, GArray *losses) {
    return &g_array_index(losses, Loss, comparison->pairing->row_of[position][entry]);
}

/* Rows that an earlier call gave a run keep it. */
static void find_hottest(const Comparison *comparison, guint position, GArray *losses) {
    const Run *run = comparison_run(comparison, position);
    for (guint entry = 0; entry < comparison_digest(comparison, position)->count; entry++) {
        Loss *loss = loss_of_entry(comparison, position, entry, losses);
        const Row *row = comparison_entry_row(comparison, run, entry);
        if (!loss->run || (loss->run == run && row_coverage(row) > row_coverage(loss->hottest))) {
            loss->run = run;
            loss->hottest = row;
        }
    }
}

static void add_known(double *sum, double part) {
    if (is_known(part))
        *sum = known_or(*sum, 0) + part;
}

/* The longest thread may be one that waits while another does the serial work, so this looks at them all. */
static void add_uneven_times(const Comparison *comparison, const Column *column, GArray *losses) {
    for (guint position = column->first; position < column->first + column->count; position++) {
        const Run *run = comparison_run(comparison, position);
        Costs costs = costs_of_run(run);
        for (guint entry = 0; entry < comparison_digest(comparison, position)->count; entry++) {
            const Row *row = comparison_entry_row(comparison, run, entry);
            double threads = row_get(row, METRIC_THREADS);
            double serial = threads == 1 ? cost_on_busiest_thread(&costs, row) : threads > 1 ? 0 : MISSING;
            if (row_runtime(row))
                continue;
            Loss *loss = loss_of_entry(comparison, position, entry, losses);
            add_known(&loss->serial_s, serial / column->count);
            add_known(&loss->imbalance_s, saving_if_shared(&costs, row) / column->count);
        }
    }
}

static int largest_first(gconstpointer a, gconstpointer b) {
    const Loss *left = a, *right = b;
    return (left->lost_s < right->lost_s) - (left->lost_s > right->lost_s);
}

GArray *scaling_losses(const Scaling *scaling, const Comparison *comparison, guint focus) {
    double ideal_ratio = scaling_point(scaling, focus)->ideal_s / scaling_point(scaling, 0)->time_s;
    GArray *losses = g_array_new(FALSE, FALSE, sizeof(Loss));
    for (guint row = 0; row < comparison->pairing->row_count; row++) {
        double ideal = comparison_value(comparison, row, 0) * ideal_ratio;
        double time = comparison_value(comparison, row, focus);
        Loss loss = {row,
                     known_or(ideal, 0),
                     known_or(time, 0) - known_or(ideal, 0),
                     ideal > 0 ? ratio_of(100 * ideal, time) : MISSING,
                     MISSING,
                     MISSING};
        g_array_append_val(losses, loss);
    }
    const Column *column = comparison_column(comparison, focus);
    find_hottest(comparison, column->first, losses);
    for (guint position = 0; position < comparison->runs->len; position++)
        find_hottest(comparison, position, losses);
    add_uneven_times(comparison, column, losses);
    g_array_sort(losses, largest_first);
    return losses;
}
