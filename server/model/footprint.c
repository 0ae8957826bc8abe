#include "model/footprint.h"

#include <string.h>

#include "model/detail.h"
#include "model/evidence.h"
#include "model/stacks.h"

enum {
    BYTES_PER_RUN = 4096,
    BYTES_PER_BLOCK = 32, /* what the allocator and a list add */
    SHORT_TEXT_BYTES = 64,
};

/* Rows share their texts. Short ones are not worth looking up, and are left out. */
static gsize text_bytes(GHashTable *counted, const char *text) {
    gboolean is_long = text && strnlen(text, SHORT_TEXT_BYTES) == SHORT_TEXT_BYTES;
    return is_long && g_hash_table_add(counted, (gpointer)text) ? strlen(text) + BYTES_PER_BLOCK : 0;
}

static gsize categories_bytes(const Categories *categories) {
    gsize bytes = categories ? 2 * BYTES_PER_BLOCK : 0;
    for (guint i = 0; categories && i < categories->len; i++)
        bytes += sizeof(CategoryShare) + BYTES_PER_BLOCK + strlen(category_at(categories, i)->name);
    return bytes;
}

static gsize row_bytes(GHashTable *counted, const Row *row) {
    gsize bytes = sizeof(Row) + row_metric_count(row->kind) * sizeof(double) + BYTES_PER_BLOCK;
    bytes +=
        row->kind == ROW_FUNCTION ? strlen(row->name) : text_bytes(counted, row->function ? NULL : row->name);
    bytes += text_bytes(counted, row->module) + text_bytes(counted, row->link_name) +
             text_bytes(counted, row->compile_options) + text_bytes(counted, row->bottlenecks);
    for (guint i = 0; i < row_region_count(row); i++)
        bytes += sizeof(Region) + text_bytes(counted, row_region(row, i)->file);
    for (DetailPart part = 0; row->details && part < DETAIL_PART_COUNT; part++)
        bytes += sizeof(char *) + text_bytes(counted, row_detail(row, part));
    if (row->evidence)
        bytes += 2 * sizeof(LoopEvidence) + row->evidence->streams->len * sizeof(Stream);
    bytes += row->thread_times ? 2 * BYTES_PER_BLOCK + row->thread_times->len * sizeof(ThreadTime) : 0;
    return bytes + categories_bytes(row->categories);
}

gsize run_footprint(const Run *run) {
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    gsize bytes = BYTES_PER_RUN + (run->call_stacks ? stacks_bytes(run->call_stacks) : 0);
    for (const RunField *field = RUN_FIELDS; field->key; field++)
        bytes += field->is_text ? text_bytes(counted, RUN_TEXT(run, field)) : 0;
    for (guint i = 0; i < run->tags->len; i++)
        bytes += text_bytes(counted, g_ptr_array_index(run->tags, i));
    for (guint i = 0; i < run->warnings->len; i++)
        bytes += text_bytes(counted, g_ptr_array_index(run->warnings, i));
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        bytes += sizeof(Thread) + 2 * BYTES_PER_BLOCK + categories_bytes(thread->categories) +
                 text_bytes(counted, thread->node) + text_bytes(counted, thread->process) +
                 text_bytes(counted, thread->name);
    }
    for (guint i = 0; i < run_row_count(run); i++)
        bytes += row_bytes(counted, run_row(run, i));
    return bytes + categories_bytes(run->categories);
}
