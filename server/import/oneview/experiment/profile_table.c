#include "import/oneview/experiment/profile_table.h"

#include <string.h>

#include "base/error.h"

static const char *const ID_TITLES[] = {[ROW_FUNCTION] = "function_id", [ROW_LOOP] = "loop_id"};

/* A table of loops has its functions' ids too. */
gboolean profile_table_starts(const char *head, RowKind kind) {
    g_autofree char *line = g_strndup(head, strcspn(head, "\r\n"));
    g_autoptr(Table) table = experiment_table("", line, NULL);
    return table && table_column(table, ID_TITLES[kind]) >= 0 && table_column(table, "module") >= 0 &&
           table_column(table, "function_name") >= 0 &&
           (table_column(table, "time_p") >= 0 || table_column(table, "inc_time_p") >= 0) &&
           (kind == ROW_LOOP || table_column(table, ID_TITLES[ROW_LOOP]) < 0);
}

void profile_table_free(ProfileTable *profile) {
    table_free(profile->table);
    g_free(profile);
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

char *profile_row_key(const ProfileTable *profile, guint row) {
    const Table *table = profile->table;
    return function_key(base_name(table_cell(table, row, profile->module)),
                        profile_id(table_cell(table, row, profile->id)),
                        profile->kind == ROW_FUNCTION ? table_cell(table, row, profile->name) : "");
}

/* Names are not quoted, so one with a semicolon, such as Rust's "[f64; 4]", arrives as several cells. */
static void rejoin_name(ProfileTable *profile, guint row, guint surplus) {
    Table *table = profile->table;
    char **parts = table_cells(table, row) + profile->name;
    g_autoptr(GString) name = g_string_new(parts[0]);
    for (guint i = 1; i <= surplus; i++)
        g_string_append_printf(name, "; %s", parts[i]);
    parts[0] = g_string_chunk_insert(table->texts, name->str);
    guint width = g_array_index(table->rows, TableRow, row).width -= surplus;
    memmove((void *)(parts + 1), (void *)(parts + 1 + surplus),
            (width - (guint)profile->name - 1) * sizeof *parts);
}

static gboolean check_row(ProfileTable *profile, guint row) {
    const Table *table = profile->table;
    guint titles = table_row(table, 0)->width, cells = table_row(table, row)->width;
    if (cells > titles && *table_cell(table, 0, (int)titles - 1) == '\0')
        rejoin_name(profile, row, cells - titles);
    return cells + 1 >= titles;
}

/* ONE View gives every row a numeric id, so a row without one and without a name is a spreadsheet's. */
static gboolean is_total(const ProfileTable *profile, guint row) {
    const char *name = table_cell(profile->table, row, profile->name);
    return table_row(profile->table, row)->width + 1 >= table_row(profile->table, 0)->width &&
           !is_known(cell_number(table_cell(profile->table, row, profile->id))) &&
           (!*name || g_ascii_strcasecmp(name, "total") == 0);
}

static gboolean check_rows(ProfileTable *profile, GError **error) {
    const Table *table = profile->table;
    guint kept = 1;
    for (guint i = 1; i < table->rows->len; i++) {
        guint line = table_row(table, i)->line;
        if (table_filled_width(table, i) == 0 || is_total(profile, i))
            continue;
        if (!check_row(profile, i))
            return fail(error, ERROR_MALFORMED, "%s, line %u: the row is cut off.", table->path, line);
        const char *coverage = table_cell(table, i, profile->coverage);
        if (!is_known(experiment_number(coverage)) && !strcasestr(coverage, "nan"))
            return fail(error, ERROR_MALFORMED, "%s, line %u: its coverage, \"%.40s\", is not a number.",
                        table->path, line, coverage);
        g_array_index(table->rows, TableRow, kept++) = *table_row(table, i);
    }
    g_array_set_size(table->rows, kept);
    return TRUE;
}

int profile_column(const ProfileTable *profile, const char *title) {
    g_autofree char *paired = g_strconcat(profile->kind == ROW_LOOP ? "exc_" : "inc_", title, NULL);
    return table_column(profile->table, profile->has_pairs ? paired : title);
}

ProfileTable *profile_table_read(const Experiment *experiment, BundleFile *file, RowKind kind,
                                 GError **error) {
    g_autofree char *text = bundle_read_text(experiment->bundle, file, experiment->report, error);
    Table *table = text ? experiment_table(file->path, text, error) : NULL;
    if (!table)
        return NULL;
    g_autoptr(ProfileTable) profile = g_new(ProfileTable, 1);
    *profile = (ProfileTable){table,
                              kind,
                              table_column(table, "inc_time_p") >= 0,
                              table_column(table, ID_TITLES[kind]),
                              table_column(table, "module"),
                              table_column(table, "function_name")};
    profile->coverage = profile_column(profile, "time_p");
    profile->time = profile_column(profile, "time_s");
    if (profile->id < 0 || profile->module < 0 || profile->name < 0 || profile->coverage < 0) {
        fail(error, ERROR_MALFORMED,
             "%s, line 1: the header lacks one of %s, module, function_name and time_p.", file->path,
             ID_TITLES[kind]);
        return NULL;
    }
    return check_rows(profile, error) ? g_steal_pointer(&profile) : NULL;
}
