#include "analysis/threads/heat.h"

#include "analysis/insight/costs.h"
#include "base/sort.h"

static void add_times(const ThreadGroups *groups, const Row *row, double *times) {
    for (guint i = 0; i < row->thread_times->len; i++) {
        const ThreadTime *entry = &g_array_index(row->thread_times, ThreadTime, i);
        times[groups->group_of[entry->thread]] += groups->weight_of[entry->thread] * entry->time_s;
    }
}

double *heat_times(const ThreadGroups *groups, const Row *row) {
    double *times = g_new0(double, groups->groups->len);
    add_times(groups, row, times);
    return times;
}

/* `times` is all zeros, and is left so. Only the groups that ran the row are visited. */
static HeatRow measure(const ThreadGroups *groups, const Row *row, double *times) {
    add_times(groups, row, times);
    HeatRow heat = {.row = row, .excess_s = times[groups->busiest]};
    for (guint i = 0; i < row->thread_times->len; i++) {
        guint group = groups->group_of[g_array_index(row->thread_times, ThreadTime, i).thread];
        heat.most_s = fmax(heat.most_s, times[group]);
        heat.mean_s += thread_group(groups, group)->workers ? times[group] / groups->working_groups : 0;
        times[group] = 0;
    }
    heat.excess_s -= heat.mean_s;
    return heat;
}

DEFINE_FALLING_ORDER(hottest_first, HeatRow, most_s)

GArray *heat_rows(const ThreadGroups *groups, RowKind kind) {
    const GPtrArray *rows = run_rows(groups->run, kind);
    GArray *heat = g_array_new(FALSE, FALSE, sizeof(HeatRow));
    g_autofree double *times = g_new0(double, groups->groups->len);
    for (guint i = 0; groups->busiest != NO_INDEX && i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        HeatRow measured = row->thread_times ? measure(groups, row, times) : (HeatRow){0};
        if (measured.most_s > 0)
            g_array_append_val(heat, measured);
    }
    g_array_sort(heat, hottest_first);
    return heat;
}

const HeatRow *heat_cause(const GArray *rows) {
    const HeatRow *cause = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const HeatRow *heat = &g_array_index(rows, HeatRow, i);
        if (heat->excess_s > (cause ? cause->excess_s : 0) && !row_runtime(heat->row))
            cause = heat;
    }
    return cause;
}
