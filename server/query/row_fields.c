#include "query/row_fields.h"

#include "model/limit.h"

static void write_regions(Writer *writer, const Row *row) {
    if (!row->regions) {
        write_text(writer, "regions", NULL);
        return;
    }
    write_array(writer, "regions");
    for (guint i = 0; i < row_region_count(row); i++) {
        const Region *region = row_region(row, i);
        if (writer_is_csv(writer)) {
            g_autofree char *place = g_strdup_printf("%s:%d-%d", region->file ? region->file : "",
                                                     region->first_line, region->last_line);
            write_text(writer, NULL, place);
            continue;
        }
        write_object(writer, NULL);
        write_text(writer, "file", region->file);
        write_number(writer, "first_line", positive_or_missing(region->first_line));
        write_number(writer, "last_line", positive_or_missing(region->last_line));
        write_object_end(writer);
    }
    write_array_end(writer);
}

void write_categories(Writer *writer, const Categories *categories) {
    if (categories)
        categories_write(categories, writer, "categories", write_number);
    else
        write_text(writer, "categories", NULL);
}

static void add_place_in_nest(Writer *writer, const Row *row) {
    write_number(writer, "function", row->function ? row->function->id : MISSING);
    write_text(writer, "function_key", row->function ? row->function->key : NULL);
    write_number(writer, "parent", row->parent ? row->parent->id : MISSING);
    write_text(writer, "parent_key", row->parent ? row->parent->key : NULL);
    write_text(writer, "level", LEVEL_NAMES[row->level]);
    write_text(writer, "nesting", row->kind == ROW_LOOP ? NESTING_NAMES[row->nesting] : NULL);
    write_text(writer, "bottlenecks", row->bottlenecks);
}

void write_row_fields_as(Writer *writer, const Row *row, const char *kind, RowKind shape) {
    write_text(writer, "kind", kind);
    write_number(writer, "id", positive_or_missing(row->id));
    write_text(writer, "key", row->key);
    write_number(writer, "number", number_or_missing(row->number));
    write_text(writer, "name", row->name);
    write_text(writer, "module", row->module);
    write_text(writer, "file", row->place.file);
    write_number(writer, "first_line", positive_or_missing(row->place.first_line));
    write_number(writer, "last_line", positive_or_missing(row->place.last_line));
    for (MetricId metric = 0; metric < row_metric_count(shape); metric++)
        write_number(writer, METRICS[metric].key, row_get(row, metric));
    if (row->is_by_source) {
        write_number(writer, "total_coverage", row->total_coverage);
        write_number(writer, "total_time_s", row->total_time_s);
        write_number(writer, "total_amount", row->total_amount);
    }
    if (shape == ROW_LOOP)
        add_place_in_nest(writer, row);
    write_regions(writer, row);
    write_categories(writer, row->categories);
    write_text(writer, "compile_options", row->compile_options);
    if (shape == ROW_LOOP) {
        write_text(writer, "limit", LIMIT_NAMES[row->limit]);
        write_text(writer, "limit_basis", limit_basis(row));
    }
}

void write_row_fields(Writer *writer, const Row *row) {
    write_row_fields_as(writer, row, row_kind_name(row->kind), row->kind);
}

static void write_list_of_texts(Writer *writer, const char *key, const GPtrArray *texts) {
    write_array(writer, key);
    for (guint i = 0; i < texts->len; i++)
        write_text(writer, NULL, g_ptr_array_index(texts, i));
    write_array_end(writer);
}

void write_run_fields(Writer *writer, const Run *run) {
    write_number(writer, "id", (double)run->id);
    for (const RunField *field = RUN_FIELDS; field->key; field++) {
        if (field->is_text)
            write_text(writer, field->key, RUN_TEXT(run, field));
        else
            write_number(writer, field->key, RUN_NUMBER(run, field));
    }
    write_number(writer, "report", positive_or_missing(run->report_id));
    write_number(writer, "report_runs", run->report_runs);
    write_text(writer, "imported_at", run->imported_at);
    write_text(writer, "deleted_at", run->deleted_at);
    write_flag(writer, "profiled_inferred", run->profiled_inferred);
    write_number(writer, "function_count", run->function_count);
    write_number(writer, "loop_count", run->loop_count);
    write_list_of_texts(writer, "tags", run->tags);
    write_list_of_texts(writer, "warnings", run->warnings);
    write_categories(writer, run->categories);
    write_number(writer, "repeat_group", run_repeat_group(run));
}
