#include "import/oneview/experiment/files.h"

#include <string.h>

#include "import/oneview/experiment/literal.h"

enum {
    MOST_NAMED = 5,
    MOST_COLUMNS = 1000, /* columns are looked up row by row; the widest real file has under 400 */
};

BundleFile *experiment_find(const Experiment *experiment, const char *format, ...) {
    if (!experiment->root)
        return NULL;
    g_autoptr(GString) path = g_string_new(experiment->root);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(path, format, arguments);
    va_end(arguments);
    return bundle_find(experiment->bundle, path->str);
}

BundleFile *profile_find(const RunReading *reading, const char *name) {
    g_autofree char *path = g_strconcat(reading->profile_folder, name, NULL);
    return bundle_find(reading->experiment->bundle, path);
}

void warn_damaged(RunReading *reading, const char *format, ...) {
    if (++reading->damaged_files > MOST_NAMED)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    run_warn(reading->run, "A damaged file was left out: %s", cause);
}

void warn_of_more_damage(const RunReading *reading) {
    if (reading->damaged_files > MOST_NAMED)
        run_warn(reading->run, "More damaged files were left out: %u.", reading->damaged_files - MOST_NAMED);
}

char *optional_text(RunReading *reading, BundleFile *file) {
    if (!file)
        return NULL;
    g_autoptr(GError) error = NULL;
    char *text = bundle_read_text(reading->experiment->bundle, file, reading->experiment->report, &error);
    if (!text)
        warn_damaged(reading, "%s", error->message);
    return text;
}

/* The header's first separator is the table's. */
Table *experiment_table(const char *path, const char *text, GError **error) {
    char separator = text[strcspn(text, ";,\t\n")];
    return table_read_csv(path, text, (char)(separator == ',' || separator == '\t' ? separator : ';'), error);
}

double experiment_number(const char *cell) {
    g_autofree char *with_point = strchr(cell, ',') ? g_strdelimit(g_strdup(cell), ",", '.') : NULL;
    return cell_number(with_point ? with_point : cell);
}

Table *optional_table(RunReading *reading, BundleFile *file, const char *title) {
    g_autofree char *text = optional_text(reading, file);
    if (!text || !*text)
        return NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(Table) table = experiment_table(file->path, text, &error);
    if (!table)
        warn_damaged(reading, "%s", error->message);
    else if (table_column(table, title) < 0)
        warn_damaged(reading, "%s, line 1: there is no column \"%s\".", file->path, title);
    else if (table_row(table, 0)->width > MOST_COLUMNS)
        warn_damaged(reading, "%s, line 1: there are over %d columns.", file->path, MOST_COLUMNS);
    else
        return g_steal_pointer(&table);
    return NULL;
}

cJSON *optional_literal(RunReading *reading, BundleFile *file) {
    g_autofree char *text = optional_text(reading, file);
    if (!text)
        return NULL;
    g_autoptr(GError) error = NULL;
    cJSON *value = literal_parse(text, &error);
    if (!value)
        warn_damaged(reading, "%s, %s", file->path, error->message);
    return value;
}

double table_number(const Table *table, guint row, const char *title) {
    return experiment_number(table_cell(table, row, table_column(table, title)));
}

gint64 profile_id(const char *cell) {
    gint64 id;
    return g_ascii_string_to_signed(cell, 10, 0, G_MAXINT32, &id, NULL) ? id : NO_NUMBER;
}

char *function_key(const char *module, gint64 id, const char *name) {
    return g_strdup_printf("%s\n%" G_GINT64_FORMAT "\n%s", module, id, name);
}

char *loop_key(const char *module, gint64 id) {
    return function_key(module, id, "");
}
