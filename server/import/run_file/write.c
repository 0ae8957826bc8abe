#include "import/run_file/write.h"

#include <string.h>

#include "base/writer.h"
#include "import/run_file/stacks.h"
#include "model/detail.h"
#include "model/evidence.h"

/* A run file leaves out what is not known. */

static void put_number(Writer *writer, const char *key, double number) {
    if (isfinite(number))
        write_exact_number(writer, key, number);
}

static void put_text(Writer *writer, const char *key, const char *text) {
    if (text && *text)
        write_text(writer, key, text);
}

static void put_texts(Writer *writer, const char *key, const GPtrArray *texts) {
    if (texts->len > 0)
        write_texts(writer, key, (const char *const *)texts->pdata, NULL, texts->len);
}

static void put_categories(Writer *writer, const Categories *categories) {
    if (categories)
        categories_write(categories, writer, "categories", write_exact_number);
}

static void put_region(Writer *writer, const Region *region) {
    put_text(writer, "file", region->file);
    put_number(writer, "first_line", positive_or_missing(region->first_line));
    put_number(writer, "last_line", positive_or_missing(region->last_line));
}

static void put_regions(Writer *writer, const Row *row) {
    put_region(writer, &row->place);
    if (!row->regions)
        return;
    write_array(writer, "regions");
    for (guint i = 0; i < row_region_count(row); i++) {
        write_object(writer, NULL);
        put_region(writer, row_region(row, i));
        write_object_end(writer);
    }
    write_array_end(writer);
}

static void put_identity(Writer *writer, const Row *row) {
    put_number(writer, "id", row->id);
    put_number(writer, "number", number_or_missing(row->number));
    if (row->name && (!row->function || strcmp(row->name, row->function->name) != 0))
        write_text(writer, "name", row->name);
    if (!row->function || g_strcmp0(row->module, row->function->module) != 0)
        put_text(writer, "module", row->module);
    put_text(writer, "link_name", row->link_name);
    if (row->kind == ROW_FUNCTION)
        return;
    put_number(writer, "function", row->function ? row->function->id : MISSING);
    put_number(writer, "parent", row->parent ? row->parent->id : MISSING);
    put_text(writer, "nesting", NESTING_NAMES[row->nesting]);
    put_text(writer, "level", LEVEL_NAMES[row->level]);
}

static void put_row(Writer *writer, const Row *row) {
    put_identity(writer, row);
    put_regions(writer, row);
    for (MetricId metric = 0; metric < row_metric_count(row->kind); metric++)
        put_number(writer, METRICS[metric].key, row_get(row, metric));
    put_categories(writer, row->categories);
    put_text(writer, "compile_options", row->compile_options);
    put_text(writer, "bottlenecks", row->bottlenecks);
    if (row->evidence)
        write_evidence(writer, "evidence", row->evidence);
    if (row->thread_times)
        row_write_thread_times(row, writer, "thread_times");
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        if (row_detail(row, part))
            write_raw(writer, DETAIL_NAMES[part], row_detail(row, part));
}

static void put_thread(Writer *writer, const Run *run, guint index) {
    const Thread *thread = g_ptr_array_index(run->thread_list, index);
    put_text(writer, "node", thread->node);
    put_text(writer, "process", thread->process);
    put_text(writer, "name", thread->name);
    put_number(writer, "rank", number_or_missing(thread->rank));
    put_number(writer, "time_s", thread->time_s);
    put_categories(writer, thread->categories);
}

static void put_summary(Writer *writer, const Run *run) {
    for (const RunField *field = RUN_FIELDS; field->key; field++) {
        if (field->is_text)
            put_text(writer, field->key, RUN_TEXT(run, field));
        else
            put_number(writer, field->key, RUN_NUMBER(run, field));
    }
    if (run->profiled_inferred)
        write_flag(writer, "profiled_inferred", TRUE);
    put_texts(writer, "tags", run->tags);
    put_texts(writer, "warnings", run->warnings);
    put_categories(writer, run->categories);
}

static guint count_threads(const Run *run) {
    return run->thread_list->len;
}

static guint count_functions(const Run *run) {
    return run->functions->len;
}

static guint count_loops(const Run *run) {
    return run->loops->len;
}

static void put_function(Writer *writer, const Run *run, guint index) {
    put_row(writer, run_function(run, index));
}

static void put_loop(Writer *writer, const Run *run, guint index) {
    put_row(writer, run_loop(run, index));
}

/* A run's lists of objects. Each object gets a line, so that grep and diff work on the file. */
static const struct {
    const char *key;
    guint (*count)(const Run *run);
    void (*put_members)(Writer *writer, const Run *run, guint index);
} LISTS[] = {
    {"thread_list", count_threads, put_thread},
    {"functions", count_functions, put_function},
    {"loops", count_loops, put_loop},
};

struct RunFileWriter {
    const Run *run;
    GString *out;
    Writer *writer;
    guint list; /* in LISTS */
    guint item;
};

static RunFileWriter *begin_file(const Run *run, const char *rank, GString *out) {
    Writer *writer = writer_new_json(out);
    write_object(writer, NULL);
    put_text(writer, "format", RUN_FILE_FORMAT);
    put_number(writer, "version", RUN_FILE_VERSION);
    if (rank)
        write_raw(writer, "rank", rank);
    write_array(writer, "runs");
    write_line_break(writer);
    write_object(writer, NULL);
    put_summary(writer, run);
    return g_memdup2(&(RunFileWriter){run, out, writer}, sizeof(RunFileWriter));
}

RunFileWriter *run_file_begin(const Run *run, GString *out) {
    return begin_file(run, NULL, out);
}

static void end_list(Writer *writer) {
    write_line_break(writer);
    write_array_end(writer);
}

gboolean run_file_write_more(gpointer state, GError **error G_GNUC_UNUSED) {
    RunFileWriter *file = state;
    Writer *writer = file->writer;
    for (; file->list < G_N_ELEMENTS(LISTS) && file->item == LISTS[file->list].count(file->run);
         file->list++) {
        if (file->item > 0)
            end_list(writer);
        file->item = 0;
    }
    if (file->list == G_N_ELEMENTS(LISTS)) {
        if (file->run->call_stacks)
            write_call_stacks(writer, file->run->call_stacks);
        write_object_end(writer);
        end_list(writer);
        write_object_end(writer);
        g_string_append_c(file->out, '\n');
        return FALSE;
    }
    if (file->item == 0) {
        write_line_break(writer);
        write_array(writer, LISTS[file->list].key);
    }
    write_line_break(writer);
    write_object(writer, NULL);
    LISTS[file->list].put_members(writer, file->run, file->item++);
    write_object_end(writer);
    return TRUE;
}

void run_file_writer_free(RunFileWriter *file) {
    writer_free(file->writer);
    g_free(file);
}

GBytes *run_file_write_rank(const Run *run, const char *rank) {
    GString *out = g_string_new(NULL);
    RunFileWriter *file = begin_file(run, rank, out);
    while (run_file_write_more(file, NULL))
        continue;
    run_file_writer_free(file);
    return g_string_free_to_bytes(out);
}

GBytes *run_file_write(const Run *run) {
    return run_file_write_rank(run, NULL);
}
