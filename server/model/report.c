#include "model/report.h"

#include <string.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/error.h"

enum {
    QUICK_COMPRESSION = 1
};

void content_hash(const void *content, gsize size, char hash[CONTENT_HASH_SIZE]) {
    XXH128_hash_t halves = XXH3_128bits(content, size);
    g_snprintf(hash, CONTENT_HASH_SIZE, "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", halves.high64,
               halves.low64);
}

Original *original_new_packed(const char *path, gsize size, GBytes *packed, const char *hash) {
    Original *original = g_atomic_rc_box_new0(Original);
    original->path = g_utf8_make_valid(path, -1);
    original->size = size;
    original->packed = g_bytes_ref(packed);
    g_strlcpy(original->hash, hash, sizeof original->hash);
    return original;
}

Original *original_new(const char *path, GBytes *content) {
    gsize size;
    const void *data = g_bytes_get_data(content, &size);
    gsize room = ZSTD_compressBound(size);
    void *buffer = g_malloc(room);
    gsize used = ZSTD_compress(buffer, room, data, size, QUICK_COMPRESSION);
    g_autoptr(GBytes) packed = g_bytes_new_take(g_realloc(buffer, used), used);
    char hash[CONTENT_HASH_SIZE];
    content_hash(data, size, hash);
    return original_new_packed(path, size, packed, hash);
}

Original *original_ref(Original *original) {
    return g_atomic_rc_box_acquire(original);
}

static void original_clear(gpointer data) {
    Original *original = data;
    g_free(original->path);
    g_bytes_unref(original->packed);
}

void original_unref(Original *original) {
    g_atomic_rc_box_release_full(original, original_clear);
}

GBytes *original_content(const Original *original, GError **error) {
    gsize packed_size;
    const void *packed = g_bytes_get_data(original->packed, &packed_size);
    g_autofree char *content = g_malloc(original->size + 1);
    if (ZSTD_decompress(content, original->size, packed, packed_size) != original->size) {
        fail(error, ERROR_INTERNAL, "The kept copy of %s is damaged.", original->path);
        return NULL;
    }
    content[original->size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&content), original->size);
}

Report *report_new(void) {
    Report *report = g_new0(Report, 1);
    report->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    report->originals = g_ptr_array_new_with_free_func((GDestroyNotify)original_unref);
    return report;
}

void report_free(Report *report) {
    g_ptr_array_unref(report->runs);
    g_ptr_array_unref(report->originals);
    g_free(report->outcomes);
    g_free(report);
}

Run *report_add_run(Report *report, const char *name) {
    Run *run = run_new();
    run->name = run_text(run, name);
    g_ptr_array_add(report->runs, run);
    return run;
}

void report_warn(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (guint i = 0; i < report->runs->len; i++)
        run_warn(report_run(report, i), "%s", message);
}

static int by_text(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *report_fingerprint(const Report *report) {
    g_autoptr(GPtrArray) hashes = g_ptr_array_new();
    for (guint i = 0; i < report->originals->len; i++) {
        Original *original = g_ptr_array_index(report->originals, i);
        /* Reports stored by the first release lack this file, and must still be recognised. */
        if (!g_str_has_suffix(original->path, "/callchains/dictionary.txt"))
            g_ptr_array_add(hashes, original->hash);
    }
    g_ptr_array_sort(hashes, by_text);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < hashes->len; i++)
        g_checksum_update(checksum, g_ptr_array_index(hashes, i), -1);
    if (report->measure)
        g_checksum_update(checksum, (const guchar *)report->measure, -1);
    return g_strdup(g_checksum_get_string(checksum));
}
