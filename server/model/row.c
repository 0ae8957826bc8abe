#include "model/row.h"

#include <stdlib.h>

#include "base/sort.h"
#include "model/detail.h"
#include "model/evidence.h"

const char *const LEVEL_NAMES[] = {NULL, "Single", "Innermost", "InBetween", "Outermost"};
const char *const NESTING_NAMES[] = {"unknown", "inferred", "known"};

static guint position_of(const char *name, const char *const *names, guint count) {
    for (guint i = 1; name && i < count; i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return i;
    return 0;
}

LoopLevel level_by_name(const char *name) {
    return (LoopLevel)position_of(name, LEVEL_NAMES, G_N_ELEMENTS(LEVEL_NAMES));
}

Nesting nesting_by_name(const char *name) {
    return (Nesting)position_of(name, NESTING_NAMES, G_N_ELEMENTS(NESTING_NAMES));
}

Row *row_new(RowKind kind, guint id) {
    MetricId count = row_metric_count(kind);
    Row *row = g_malloc0(sizeof(Row) + count * sizeof(double));
    row->kind = kind;
    row->id = id;
    row->number = NO_NUMBER;
    row->total_coverage = row->total_time_s = row->total_amount = MISSING;
    for (MetricId metric = 0; metric < count; metric++)
        row->metrics[metric] = MISSING;
    return row;
}

void row_free(Row *row) {
    g_clear_pointer(&row->regions, g_array_unref);
    g_clear_pointer(&row->categories, g_array_unref);
    g_clear_pointer(&row->thread_times, g_array_unref);
    g_clear_pointer(&row->evidence, evidence_unref);
    row_clear_details(row);
    g_free(row);
}

void row_add_region(Row *row, Region region) {
    if (!region.file)
        return;
    if (!row->place.file) {
        row->place = region;
        return;
    }
    if (!row->regions) {
        row->regions = g_array_new(FALSE, FALSE, sizeof(Region));
        g_array_append_val(row->regions, row->place);
    }
    g_array_append_val(row->regions, region);
}

guint row_region_count(const Row *row) {
    if (row->regions)
        return row->regions->len;
    return row->place.file ? 1 : 0;
}

const Region *row_region(const Row *row, guint index) {
    return row->regions ? &g_array_index(row->regions, Region, index) : &row->place;
}

void row_add_thread_time(Row *row, guint thread, double time_s) {
    if (!isfinite(time_s) || time_s <= 0)
        return;
    if (!row->thread_times)
        row->thread_times = g_array_new(FALSE, FALSE, sizeof(ThreadTime));
    ThreadTime entry = {thread, time_s};
    g_array_append_val(row->thread_times, entry);
}

static int compare_with_thread(const void *thread, const void *entry) {
    guint wanted = *(const guint *)thread, found = ((const ThreadTime *)entry)->thread;
    return COMPARE(wanted, found);
}

double row_thread_time(const Row *row, guint thread) {
    if (!row->thread_times)
        return 0;
    const ThreadTime *entry = bsearch(&thread, row->thread_times->data, row->thread_times->len,
                                      sizeof(ThreadTime), compare_with_thread);
    return entry ? entry->time_s : 0;
}

double row_threads_at_once(const Row *row) {
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double all = 0, most = 0;
    for (guint i = 0; row->thread_times && i < row->thread_times->len; i++) {
        const ThreadTime *part = &g_array_index(row->thread_times, ThreadTime, i);
        double *sum = g_hash_table_lookup(sums, GUINT_TO_POINTER(part->thread));
        if (!sum)
            g_hash_table_insert(sums, GUINT_TO_POINTER(part->thread), sum = g_new0(double, 1));
        all += part->time_s;
        most = fmax(most, *sum += part->time_s);
    }
    return most > 0 ? all / most : 1;
}

void row_write_thread_times(const Row *row, Writer *writer, const char *key) {
    write_array(writer, key);
    for (guint i = 0; i < row->thread_times->len; i++) {
        const ThreadTime *entry = &g_array_index(row->thread_times, ThreadTime, i);
        write_array(writer, NULL);
        write_number(writer, NULL, entry->thread);
        write_exact_number(writer, NULL, entry->time_s);
        write_array_end(writer);
    }
    write_array_end(writer);
}
