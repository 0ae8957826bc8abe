#include "import/oneview/experiment/profile_table.h"

#include <string.h>

#include "model/error.h"
#include "model/stated_limits.h"

static const char *const ID_TITLES[] = {[ROW_FUNCTION] = "function_id", [ROW_LOOP] = "loop_id"};

/* ONE View writes semicolons; a spreadsheet may have saved the table with another separator. */
static char separator_of(const char *text) {
    char separator = text[strcspn(text, ";,\t\n")];
    return (char)(separator == ',' || separator == '\t' ? separator : ';');
}

gboolean profile_table_starts(const char *head, RowKind kind) {
    char separator = separator_of(head);
    g_autofree char *start =
        g_strdup_printf("%s%cmodule%cfunction_name%c", ID_TITLES[kind], separator, separator, separator);
    return g_str_has_prefix(head, start);
}

void profile_table_free(ProfileTable *profile) {
    table_free(profile->table);
    g_free(profile);
}

double profile_number(const char *cell) {
    g_autofree char *with_point = strchr(cell, ',') ? g_strdelimit(g_strdup(cell), ",", '.') : NULL;
    return cell_number(with_point ? with_point : cell);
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
static void rejoin_name(ProfileTable *profile, GPtrArray *cells, guint surplus) {
    guint at = (guint)profile->name;
    g_autoptr(GString) name = g_string_new(g_ptr_array_index(cells, at));
    for (guint i = 1; i <= surplus; i++)
        g_string_append_printf(name, "; %s", (const char *)g_ptr_array_index(cells, at + i));
    g_ptr_array_remove_range(cells, at + 1, surplus);
    cells->pdata[at] = g_string_chunk_insert(profile->table->texts, name->str);
}

static gboolean is_blank(const GPtrArray *cells) {
    for (guint i = 0; i < cells->len; i++)
        if (*(const char *)g_ptr_array_index(cells, i))
            return FALSE;
    return TRUE;
}

static gboolean check_row(ProfileTable *profile, guint index) {
    const Table *table = profile->table;
    GPtrArray *cells = table_row(table, index)->cells;
    guint titles = table_row(table, 0)->cells->len;
    if (cells->len > titles && *table_cell(table, 0, (int)titles - 1) == '\0')
        rejoin_name(profile, cells, cells->len - titles);
    return cells->len + 1 >= titles;
}

static gboolean check_rows(ProfileTable *profile, GError **error) {
    const Table *table = profile->table;
    if (table->rows->len > LIMIT_ROWS_PER_RUN + 1)
        return fail(error, ERROR_LIMIT, "%s: it is past the limit on rows per run, %d.", table->path,
                    LIMIT_ROWS_PER_RUN);
    guint kept = 1;
    for (guint i = 1; i < table->rows->len; i++) {
        TableRow row = *table_row(table, i);
        if (is_blank(row.cells))
            continue;
        if (!check_row(profile, i))
            return fail(error, ERROR_MALFORMED, "%s, line %u: the row is cut off.", table->path, row.line);
        const char *coverage = table_cell(table, i, profile->coverage);
        if (!is_known(profile_number(coverage)) && !strstr(coverage, "nan"))
            return fail(error, ERROR_MALFORMED, "%s, line %u: its coverage, \"%.40s\", is not a number.",
                        table->path, row.line, coverage);
        g_array_index(table->rows, TableRow, i) = *table_row(table, kept);
        g_array_index(table->rows, TableRow, kept++) = row;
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
    if (!text)
        return NULL;
    g_autoptr(ProfileTable) profile = g_new(ProfileTable, 1);
    Table *table = table_read_csv(file->path, text, separator_of(text));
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
