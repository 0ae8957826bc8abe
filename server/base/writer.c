#include "base/writer.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "base/containers.h"

enum {
    MOST_CHOSEN_COLUMNS = 256,
    MOST_SPREAD_COLUMNS = 256, /* further members are only in their object's own cell */
};

/* The CSV cells of one chosen key, of all keys when none were chosen, or of one spread column. Each starts
 * with a comma. */
typedef struct {
    GString *titles;
    GString *cells;
} CsvSlot;

typedef struct {
    char **keys;   /* NULL for all */
    GArray *slots; /* CsvSlot: the keys', then the spread columns' */
    guint key_slots;
    GHashTable *spread; /* a spread column's title to its slot */
    gboolean is_surveying;
    gboolean has_titles;
    char *nest_key; /* of the array or object that is being written into one cell */
    GString *nest;
} CsvLine;

struct Writer {
    GString *out;
    guint depth;
    gboolean follows_value; /* in the same array or object */
    gboolean breaks_line;
    CsvLine *csv;
    PickedField *fields;
    guint field_count;
    GStringChunk *texts;
};

/* A value that holds no others. */
typedef struct {
    enum {
        SCALAR_TEXT,
        SCALAR_NUMBER,
        SCALAR_EXACT,
        SCALAR_FLAG
    } type;
    const char *text;
    double number;
} Scalar;

static gboolean is_null(Scalar value) {
    return value.type == SCALAR_TEXT ? !value.text : !isfinite(value.number);
}

static void append_bare(GString *out, Scalar value) {
    if (value.type == SCALAR_NUMBER)
        json_append_number(out, value.number);
    else if (value.type == SCALAR_EXACT)
        json_append_exact_number(out, value.number);
    else
        g_string_append(out, value.type == SCALAR_TEXT ? value.text : value.number != 0 ? "true" : "false");
}

/* JSON */

static gboolean is_json(const Writer *writer) {
    return !writer->csv && !writer->fields;
}

static GString *begin_json_value(Writer *writer, const char *key) {
    GString *out = writer->out;
    if (writer->follows_value)
        g_string_append_c(out, ',');
    if (writer->breaks_line)
        g_string_append_c(out, '\n');
    writer->follows_value = TRUE;
    writer->breaks_line = FALSE;
    if (key) {
        json_append_text(out, key);
        g_string_append_c(out, ':');
    }
    return out;
}

static void add_json(Writer *writer, const char *key, Scalar value) {
    GString *out = begin_json_value(writer, key);
    if (is_null(value))
        g_string_append_len(out, "null", 4);
    else if (value.type == SCALAR_TEXT)
        json_append_text(out, value.text);
    else
        append_bare(out, value);
}

/* CSV */

static void append_csv_text(GString *line, const char *text) {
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

static void append_cell(GString *cells, Scalar value) {
    g_string_append_c(cells, ',');
    if (value.type == SCALAR_TEXT && value.text)
        append_csv_text(cells, value.text);
    else if (!is_null(value))
        append_bare(cells, value);
}

static CsvSlot *add_slot(CsvLine *csv) {
    CsvSlot slot = {g_string_new(""), g_string_new("")};
    return &g_array_index(g_array_append_val(csv->slots, slot), CsvSlot, csv->slots->len - 1);
}

static void clear_slot(gpointer slot) {
    g_string_free(((CsvSlot *)slot)->titles, TRUE);
    g_string_free(((CsvSlot *)slot)->cells, TRUE);
}

/* Returns NULL for a key that was not chosen. */
static CsvSlot *slot_of_key(const CsvLine *csv, const char *key) {
    guint index = 0;
    while (csv->keys && csv->keys[index] && strcmp(csv->keys[index], key) != 0)
        index++;
    return index < csv->key_slots ? &g_array_index(csv->slots, CsvSlot, index) : NULL;
}

static void add_cell(CsvLine *csv, const char *key, const char *label, Scalar value) {
    CsvSlot *slot = csv->is_surveying ? NULL : slot_of_key(csv, key);
    if (!slot)
        return;
    if (!csv->has_titles) {
        g_autofree char *title = g_strjoin(" ", key, label, NULL);
        append_cell(slot->titles, (Scalar){SCALAR_TEXT, title, 0});
    }
    append_cell(slot->cells, value);
}

static void add_spread_cell(CsvLine *csv, const char *member, Scalar value) {
    g_autofree char *title = g_strjoin(" ", csv->nest_key, member, NULL);
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(csv->spread, title));
    if (index && !csv->is_surveying) {
        append_cell(g_string_truncate(g_array_index(csv->slots, CsvSlot, index).cells, 0), value);
    } else if (!index && csv->is_surveying && g_hash_table_size(csv->spread) < MOST_SPREAD_COLUMNS) {
        append_cell(add_slot(csv)->titles, (Scalar){SCALAR_TEXT, title, 0});
        g_hash_table_insert(csv->spread, g_steal_pointer(&title), GUINT_TO_POINTER(csv->slots->len - 1));
    }
}

static void add_to_nest(Writer *writer, const char *key, Scalar value) {
    CsvLine *csv = writer->csv;
    if (!slot_of_key(csv, csv->nest_key))
        return;
    if (key && writer->depth == 2)
        add_spread_cell(csv, key, value);
    if (is_null(value) || csv->is_surveying)
        return;
    if (csv->nest->len)
        g_string_append(csv->nest, writer->depth > 2 && writer->follows_value ? ", " : "; ");
    if (key)
        g_string_append_c(g_string_append(csv->nest, key), ' ');
    append_bare(csv->nest, value);
    writer->follows_value = TRUE;
}

static void write_csv_line(Writer *writer, gboolean titles) {
    const CsvLine *csv = writer->csv;
    gsize skip = 1; /* the first comma */
    for (guint i = 0; i < csv->slots->len; i++) {
        const CsvSlot *slot = &g_array_index(csv->slots, CsvSlot, i);
        GString *part = titles ? slot->titles : slot->cells;
        if (i >= csv->key_slots && !part->len)
            g_string_append_c(part, ',');
        if (part->len > 0) {
            g_string_append_len(writer->out, part->str + skip, (gssize)(part->len - skip));
            skip = 0;
        }
        g_string_truncate(part, 0);
    }
    g_string_append(writer->out, "\r\n");
}

static void end_in_csv(Writer *writer) {
    CsvLine *csv = writer->csv;
    if (writer->depth == 1) {
        add_cell(csv, csv->nest_key, NULL, (Scalar){SCALAR_TEXT, csv->nest->str, 0});
        g_string_truncate(csv->nest, 0);
    } else if (writer->depth == 0 && !csv->is_surveying) {
        if (!csv->has_titles)
            write_csv_line(writer, TRUE);
        csv->has_titles = TRUE;
        write_csv_line(writer, FALSE);
    }
}

/* The picker */

static void pick(Writer *writer, const char *key, Scalar value) {
    for (guint i = 0; writer->depth == 1 && i < writer->field_count; i++) {
        PickedField *field = &writer->fields[i];
        if (g_strcmp0(field->key, key) == 0)
            *field = (PickedField){field->key, TRUE,
                                   value.text ? g_string_chunk_insert_const(writer->texts, value.text) : NULL,
                                   value.type == SCALAR_TEXT || is_null(value) ? NAN : value.number};
    }
}

/* All three */

Writer *writer_new_json(GString *out) {
    Writer *writer = g_new0(Writer, 1);
    writer->out = out;
    return writer;
}

Writer *writer_new_csv(GString *out, const char *columns) {
    Writer *writer = writer_new_json(out);
    CsvLine *csv = writer->csv = g_new0(CsvLine, 1);
    csv->keys = columns ? g_strsplit(columns, ",", MOST_CHOSEN_COLUMNS) : NULL;
    csv->key_slots = columns ? g_strv_length(csv->keys) : 1;
    csv->slots = array_new_with_clear(sizeof(CsvSlot), clear_slot);
    while (csv->slots->len < csv->key_slots)
        add_slot(csv);
    csv->spread = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    csv->nest = g_string_new("");
    return writer;
}

Writer *writer_new_picker(PickedField *fields, guint count, GStringChunk *texts) {
    return g_memdup2(&(Writer){.fields = fields, .field_count = count, .texts = texts}, sizeof(Writer));
}

void writer_free(Writer *writer) {
    if (writer->csv) {
        g_strfreev(writer->csv->keys);
        g_array_unref(writer->csv->slots);
        g_hash_table_unref(writer->csv->spread);
        g_free(writer->csv->nest_key);
        g_string_free(writer->csv->nest, TRUE);
        g_free(writer->csv);
    }
    g_free(writer);
}

gboolean writer_is_csv(const Writer *writer) {
    return writer->csv != NULL;
}

void writer_set_surveying(Writer *writer, gboolean is_surveying) {
    writer->csv->is_surveying = is_surveying;
}

static void begin(Writer *writer, const char *key, char bracket) {
    if (is_json(writer))
        g_string_append_c(begin_json_value(writer, key), bracket);
    if (writer->csv && writer->depth == 1) {
        g_free(writer->csv->nest_key);
        writer->csv->nest_key = g_strdup(key);
    }
    for (guint i = 0; writer->depth == 0 && i < writer->field_count; i++)
        writer->fields[i] = (PickedField){writer->fields[i].key, FALSE, NULL, NAN};
    pick(writer, key, (Scalar){SCALAR_TEXT, NULL, 0});
    writer->depth++;
    writer->follows_value = FALSE;
}

static void end(Writer *writer, char bracket) {
    writer->depth--;
    if (writer->csv) {
        end_in_csv(writer);
    } else if (is_json(writer)) {
        writer->follows_value = FALSE;
        g_string_append_c(begin_json_value(writer, NULL), bracket);
    }
}

static void add(Writer *writer, const char *key, Scalar value) {
    if (writer->fields)
        pick(writer, key, value);
    else if (!writer->csv)
        add_json(writer, key, value);
    else if (writer->depth > 1)
        add_to_nest(writer, key, value);
    else
        add_cell(writer->csv, key, NULL, value);
}

void write_object(Writer *writer, const char *key) {
    begin(writer, key, '{');
}

void write_object_end(Writer *writer) {
    end(writer, '}');
}

void write_array(Writer *writer, const char *key) {
    begin(writer, key, '[');
}

void write_array_end(Writer *writer) {
    end(writer, ']');
}

void write_text(Writer *writer, const char *key, const char *text) {
    add(writer, key, (Scalar){SCALAR_TEXT, text, 0});
}

void write_flag(Writer *writer, const char *key, gboolean flag) {
    add(writer, key, (Scalar){SCALAR_FLAG, NULL, flag != 0});
}

void write_number(Writer *writer, const char *key, double number) {
    add(writer, key, (Scalar){SCALAR_NUMBER, NULL, number});
}

void write_exact_number(Writer *writer, const char *key, double number) {
    add(writer, key, (Scalar){SCALAR_EXACT, NULL, number});
}

/* One of the three arrays is given. */
static void add_labelled(Writer *writer, const char *key, const double *numbers, const char *const *texts,
                         const gboolean *flags, const char *const *labels, guint count) {
    gboolean as_columns = writer->csv && writer->depth == 1;
    if (!as_columns)
        write_array(writer, key);
    for (guint i = 0; i < count; i++) {
        Scalar value = numbers ? (Scalar){SCALAR_NUMBER, NULL, numbers[i]}
                       : flags ? (Scalar){SCALAR_FLAG, NULL, flags[i] != 0}
                               : (Scalar){SCALAR_TEXT, texts ? texts[i] : NULL, 0};
        if (as_columns)
            add_cell(writer->csv, key, labels[i], value);
        else
            add(writer, NULL, value);
    }
    if (!as_columns)
        write_array_end(writer);
}

void write_numbers(Writer *writer, const char *key, const double *numbers, const char *const *labels,
                   guint count) {
    add_labelled(writer, key, numbers, NULL, NULL, labels, count);
}

void write_texts(Writer *writer, const char *key, const char *const *texts, const char *const *labels,
                 guint count) {
    add_labelled(writer, key, NULL, texts, NULL, labels, count);
}

void write_flags(Writer *writer, const char *key, const gboolean *flags, const char *const *labels,
                 guint count) {
    add_labelled(writer, key, NULL, NULL, flags, labels, count);
}

/* Recursion is as deep as the program's own replies. */
void write_json(Writer *writer, const char *key, const cJSON *value) {
    if (cJSON_IsObject(value) || cJSON_IsArray(value)) {
        gboolean is_object = cJSON_IsObject(value);
        begin(writer, key, is_object ? '{' : '[');
        for (const cJSON *item = value->child; item; item = item->next)
            write_json(writer, is_object ? item->string : NULL, item);
        end(writer, is_object ? '}' : ']');
    } else if (cJSON_IsRaw(value) && is_json(writer)) {
        write_raw(writer, key, value->valuestring);
    } else if (cJSON_IsNumber(value) || (cJSON_IsRaw(value) && !strchr("[{\"", value->valuestring[0]))) {
        write_number(writer, key, value->valuedouble); /* json_number makes raw numbers */
    } else if (cJSON_IsBool(value)) {
        write_flag(writer, key, cJSON_IsTrue(value));
    } else {
        write_text(writer, key, cJSON_GetStringValue(value));
    }
}

void write_members(Writer *writer, const cJSON *object) {
    for (const cJSON *member = object ? object->child : NULL; member; member = member->next)
        write_json(writer, member->string, member);
}

void write_raw(Writer *writer, const char *key, const char *json) {
    if (is_json(writer))
        g_string_append(begin_json_value(writer, key), json);
}

void write_line_break(Writer *writer) {
    writer->breaks_line = TRUE;
}
