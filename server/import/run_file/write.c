#include "import/run_file/write.h"

#include <string.h>

#include "model/detail.h"

/* Starts a member or an element, with a comma unless it is the first. */
static void separate(GString *out) {
    char last = out->str[out->len - 1];
    if (last != '{' && last != '[' && last != '\n')
        g_string_append_c(out, ',');
}

static void start_member(GString *out, const char *key) {
    separate(out);
    g_string_append_c(out, '"');
    g_string_append(out, key);
    g_string_append(out, "\":");
}

static void start_line(GString *out, const char *text) {
    separate(out);
    g_string_append_c(out, '\n');
    g_string_append(out, text);
}

static void put_number(GString *out, const char *key, double number) {
    if (!isfinite(number))
        return;
    start_member(out, key);
    json_append_exact_number(out, number);
}

static void put_text(GString *out, const char *key, const char *text) {
    if (!text || !*text)
        return;
    start_member(out, key);
    json_append_text(out, text);
}

static void put_texts(GString *out, const char *key, const GPtrArray *texts) {
    if (texts->len == 0)
        return;
    start_member(out, key);
    for (guint i = 0; i < texts->len; i++) {
        g_string_append_c(out, i ? ',' : '[');
        json_append_text(out, g_ptr_array_index(texts, i));
    }
    g_string_append_c(out, ']');
}

static void put_categories(GString *out, const Categories *categories) {
    if (!categories)
        return;
    start_member(out, "categories");
    g_string_append_c(out, '{');
    for (guint i = 0; i < categories->len; i++) {
        const CategoryShare *share = &g_array_index(categories, CategoryShare, i);
        separate(out);
        json_append_text(out, share->name);
        g_string_append_c(out, ':');
        json_append_exact_number(out, share->percent);
    }
    g_string_append_c(out, '}');
}

static void put_region(GString *out, const Region *region) {
    put_text(out, "file", region->file);
    put_number(out, "first_line", region->first_line > 0 ? region->first_line : MISSING);
    put_number(out, "last_line", region->last_line > 0 ? region->last_line : MISSING);
}

static void put_regions(GString *out, const Row *row) {
    put_region(out, &row->place);
    if (!row->regions)
        return;
    start_member(out, "regions");
    g_string_append_c(out, '[');
    for (guint i = 0; i < row_region_count(row); i++) {
        g_string_append(out, i ? ",{" : "{");
        put_region(out, row_region(row, i));
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static void put_thread_times(GString *out, const GArray *times) {
    if (!times)
        return;
    start_member(out, "thread_times");
    g_string_append_c(out, '[');
    for (guint i = 0; i < times->len; i++) {
        const ThreadTime *entry = &g_array_index(times, ThreadTime, i);
        g_string_append_printf(out, "%s[%u,", i ? "," : "", entry->thread);
        json_append_exact_number(out, entry->time_s);
        g_string_append_c(out, ']');
    }
    g_string_append_c(out, ']');
}

static void put_identity(GString *out, const Row *row) {
    put_number(out, "id", row->id);
    put_number(out, "number", row->number == NO_NUMBER ? MISSING : (double)row->number);
    if (row->name && (!row->function || strcmp(row->name, row->function->name) != 0)) {
        start_member(out, "name");
        json_append_text(out, row->name);
    }
    if (!row->function || g_strcmp0(row->module, row->function->module) != 0)
        put_text(out, "module", row->module);
    put_text(out, "link_name", row->link_name);
    if (row->kind == ROW_FUNCTION)
        return;
    put_number(out, "function", row->function ? row->function->id : MISSING);
    put_number(out, "parent", row->parent ? row->parent->id : MISSING);
    put_text(out, "nesting", NESTING_NAMES[row->nesting]);
    put_text(out, "level", LEVEL_NAMES[row->level]);
}

static void put_row(GString *out, gconstpointer item) {
    const Row *row = item;
    put_identity(out, row);
    put_regions(out, row);
    for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++)
        put_number(out, METRICS[metric].key, row_get(row, metric));
    put_categories(out, row->categories);
    put_text(out, "compile_options", row->compile_options);
    put_text(out, "bottlenecks", row->bottlenecks);
    put_thread_times(out, row->thread_times);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++) {
        if (row_detail(row, part)) {
            start_member(out, DETAIL_NAMES[part]);
            g_string_append(out, row_detail(row, part));
        }
    }
}

static void put_thread(GString *out, gconstpointer item) {
    const Thread *thread = item;
    put_text(out, "node", thread->node);
    put_text(out, "process", thread->process);
    put_text(out, "name", thread->name);
    put_number(out, "rank", thread->rank == NO_NUMBER ? MISSING : thread->rank);
    put_number(out, "time_s", thread->time_s);
    put_categories(out, thread->categories);
}

/* An item to a line, so that grep and diff work on the file. */
static void put_list(GString *out, const char *key, const GPtrArray *items,
                     void (*put_item)(GString *, gconstpointer)) {
    if (items->len == 0)
        return;
    start_line(out, "");
    start_member(out, key);
    g_string_append_c(out, '[');
    for (guint i = 0; i < items->len; i++) {
        start_line(out, "{");
        put_item(out, g_ptr_array_index(items, i));
        g_string_append_c(out, '}');
    }
    g_string_append(out, "\n]");
}

GBytes *run_file_write(const Run *run) {
    GString *out = g_string_new("{");
    put_text(out, "format", RUN_FILE_FORMAT);
    put_number(out, "version", RUN_FILE_VERSION);
    start_member(out, "runs");
    g_string_append(out, "[\n{");
    for (const RunField *field = RUN_FIELDS; field->key; field++) {
        if (field->is_text)
            put_text(out, field->key, RUN_TEXT(run, field));
        else
            put_number(out, field->key, RUN_NUMBER(run, field));
    }
    if (run->profiled_inferred) {
        start_member(out, "profiled_inferred");
        g_string_append(out, "true");
    }
    put_texts(out, "tags", run->tags);
    put_texts(out, "warnings", run->warnings);
    put_categories(out, run->categories);
    put_list(out, "thread_list", run->thread_list, put_thread);
    put_list(out, "functions", run->functions, put_row);
    put_list(out, "loops", run->loops, put_row);
    g_string_append(out, "}\n]}\n");
    return g_string_free_to_bytes(out);
}
