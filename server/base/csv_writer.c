#include "base/csv_writer.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "base/json.h"

/* The cells of one key, or of all keys when none were chosen. Each starts with a comma. */
typedef struct {
    GString *titles;
    GString *cells;
} Slot;

struct CsvWriter {
    GString *out;
    char **keys;
    Slot *slots;
    guint slot_count;
    guint rows;
};

CsvWriter *csv_writer_new(const char *columns) {
    enum {
        MOST_COLUMNS = 256
    };
    CsvWriter *writer = g_new0(CsvWriter, 1);
    writer->out = g_string_new("");
    writer->keys = columns ? g_strsplit(columns, ",", MOST_COLUMNS) : NULL;
    writer->slot_count = columns ? g_strv_length(writer->keys) : 1;
    writer->slots = g_new(Slot, writer->slot_count);
    for (guint i = 0; i < writer->slot_count; i++)
        writer->slots[i] = (Slot){g_string_new(""), g_string_new("")};
    return writer;
}

static void append_text(GString *line, const char *text) {
    /* A spreadsheet would run such a cell, even after spaces. An apostrophe makes it text. */
    char first = text[strspn(text, " ")];
    g_autofree char *guarded = first && strchr("=+-@\t\r\n", first) ? g_strconcat("'", text, NULL) : NULL;
    const char *safe = guarded ? guarded : text;
    if (!strpbrk(safe, ",;\"\t\r\n")) {
        g_string_append(line, safe);
        return;
    }
    gsize start = line->len, length = strlen(safe), room = 2 * length + 2;
    g_string_set_size(line, start + room);
    g_string_truncate(line, start + csv_write(line->str + start, room, safe, length));
}

static void write_line(CsvWriter *writer, gboolean titles) {
    gsize skip = 1; /* the first comma */
    for (guint i = 0; i < writer->slot_count; i++) {
        GString *part = titles ? writer->slots[i].titles : writer->slots[i].cells;
        if (part->len > 0) {
            g_string_append_len(writer->out, part->str + skip, (gssize)(part->len - skip));
            skip = 0;
        }
        g_string_truncate(part, 0);
    }
    g_string_append(writer->out, "\r\n");
}

static void end_row(CsvWriter *writer) {
    if (writer->rows == 1)
        write_line(writer, TRUE);
    if (writer->rows > 0)
        write_line(writer, FALSE);
}

void csv_begin_row(CsvWriter *writer) {
    end_row(writer);
    writer->rows++;
}

/* Returns where the cell's content goes, or NULL if its key was not chosen. */
static GString *begin_cell(CsvWriter *writer, const char *key, const char *label) {
    guint index = 0;
    while (writer->keys && writer->keys[index] && strcmp(writer->keys[index], key) != 0)
        index++;
    if (index == writer->slot_count)
        return NULL;
    Slot *slot = &writer->slots[index];
    if (writer->rows == 1) {
        g_autofree char *title = g_strjoin(" ", key, label, NULL);
        append_text(g_string_append_c(slot->titles, ','), title);
    }
    return g_string_append_c(slot->cells, ',');
}

void csv_add_text(CsvWriter *writer, const char *key, const char *label, const char *text) {
    GString *cell = begin_cell(writer, key, label);
    if (cell && text)
        append_text(cell, text);
}

void csv_add_number(CsvWriter *writer, const char *key, const char *label, double number) {
    GString *cell = begin_cell(writer, key, label);
    if (cell && isfinite(number))
        json_append_number(cell, number);
}

GBytes *csv_writer_finish(CsvWriter *writer) {
    end_row(writer);
    GBytes *file = g_string_free_to_bytes(writer->out);
    for (guint i = 0; i < writer->slot_count; i++) {
        g_string_free(writer->slots[i].titles, TRUE);
        g_string_free(writer->slots[i].cells, TRUE);
    }
    g_free(writer->slots);
    g_strfreev(writer->keys);
    g_free(writer);
    return file;
}
