#include "model/digest.h"

#include <string.h>

#include "base/path.h"

enum {
    FORMAT = 0x4c530002, /* raise it when the layout or the meaning of a field changes */
    ENTRY_BYTES = sizeof(guint64) + 2 * sizeof(double) + sizeof(Place) + sizeof(guint8),
};

static gsize packed_size(guint count) {
    return sizeof(DigestHeader) + (gsize)count * ENTRY_BYTES;
}

Digest *digest_unpack(GBytes *packed) {
    gsize size;
    DigestHeader *header = (DigestHeader *)g_bytes_get_data(packed, &size);
    if (size < sizeof *header || header->format != FORMAT || size != packed_size(header->count))
        return NULL;
    Digest *digest = g_atomic_rc_box_new(Digest);
    digest->header = header;
    digest->count = header->count;
    digest->symbol_ids = (guint64 *)(header + 1);
    digest->amounts = (double *)(digest->symbol_ids + digest->count);
    digest->longest = digest->amounts + digest->count;
    digest->places = (Place *)(digest->longest + digest->count);
    digest->has_loops = (guint8 *)(digest->places + digest->count);
    digest->packed = g_bytes_ref(packed);
    return digest;
}

Digest *digest_new(guint count) {
    DigestHeader *header = g_malloc0(packed_size(count));
    *header =
        (DigestHeader){.format = FORMAT, .count = count, .samples = MISSING, .thread_sample_s = MISSING};
    g_autoptr(GBytes) packed = g_bytes_new_take(header, packed_size(count));
    return digest_unpack(packed);
}

Digest *digest_ref(Digest *digest) {
    return g_atomic_rc_box_acquire(digest);
}

static void clear_digest(gpointer digest) {
    g_bytes_unref(((Digest *)digest)->packed);
}

void digest_unref(Digest *digest) {
    g_atomic_rc_box_release_full(digest, clear_digest);
}

Place place_of_region(const Region *region) {
    if (!region->file || region->first_line <= 0)
        return (Place){0};
    return (Place){g_str_hash(base_name(region->file)) | 1U << 31, (guint32)region->first_line,
                   (guint32)MAX(region->first_line, region->last_line)};
}

static double count_samples(const Run *run) {
    if (run->samples > 0)
        return run->samples;
    double samples = 0, coverage = 0;
    for (guint i = 0; i < run->functions->len; i++) {
        samples += row_get(run_function(run, i), METRIC_SAMPLES);
        coverage += row_get(run_function(run, i), METRIC_COVERAGE);
    }
    return samples > 0 && coverage > 0 ? 100 * samples / coverage : MISSING;
}

static double seconds_of_all_threads(const Run *run) {
    double seconds = 0;
    for (guint i = 0; i < run->thread_list->len; i++)
        seconds += run_thread(run, i)->time_s;
    return seconds > 0 ? seconds : run->profiled_s * known_or(run->threads, 1);
}

/* A source that has no own figures for a loop has only the inclusive ones, and a flat list the reverse. */
static MetricId counted_metric(const Row *row, MetricId metric, gboolean inclusive) {
    gboolean has_own =
        is_known(row_get(row, METRIC_SELF_COVERAGE)) || is_known(row_get(row, METRIC_SELF_TIME));
    gboolean is_whole =
        row->kind == ROW_FUNCTION || !has_own || (inclusive && row->nesting != NESTING_UNKNOWN);
    return is_whole ? metric : metric_own(metric);
}

static gboolean any_row_has(const GPtrArray *rows, MetricId metric, gboolean inclusive) {
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        if (is_known(row_get(row, counted_metric(row, metric, inclusive))))
            return TRUE;
    }
    return FALSE;
}

static Digest *digest_rows(const Run *run, const GPtrArray *rows, gboolean inclusive) {
    Digest *digest = digest_new(rows->len);
    DigestHeader *header = digest->header;
    header->has_thread_times = any_row_has(rows, METRIC_LONGEST_TIME, inclusive);
    header->has_longest = header->has_thread_times || any_row_has(rows, METRIC_MAX_TIME, inclusive);
    header->samples = count_samples(run);
    header->thread_sample_s = seconds_of_all_threads(run) / header->samples;
    MetricId of_thread = header->has_thread_times ? METRIC_LONGEST_TIME : METRIC_MAX_TIME;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = g_ptr_array_index(rows, i);
        MetricId coverage = counted_metric(row, METRIC_COVERAGE, inclusive);
        double amount = known_or(
            is_known(run->profiled_s) ? run_row_seconds(run, row, coverage) : row_get(row, coverage), 0);
        double otherwise = !header->has_longest || run->threads == 1 ? amount
                           : header->has_thread_times || amount == 0 ? 0
                                                                     : MISSING;
        digest->symbol_ids[i] = row->symbol_id;
        digest->amounts[i] = amount;
        digest->longest[i] = known_or(row_get(row, counted_metric(row, of_thread, inclusive)), otherwise);
        digest->places[i] = place_of_region(&row->place);
    }
    return digest;
}

Digest *digest_of_rows(const Run *run, RowKind kind) {
    Digest *digest = digest_rows(run, run_rows(run, kind), FALSE);
    for (guint i = 0; kind == ROW_FUNCTION && i < run->loops->len; i++)
        if (run_loop(run, i)->function)
            digest->has_loops[run_loop(run, i)->function->id - 1] = TRUE;
    return digest;
}

Digest *digest_of_nests(const Run *run) {
    return digest_rows(run, run->loops, TRUE);
}
