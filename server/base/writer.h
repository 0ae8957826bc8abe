/* Writes values as JSON or CSV, straight onto the end of a string. The string's owner may send and empty it
 * between any two calls, so a document of any size needs no more memory than a row.
 *
 * `key` is a member's name, or NULL in an array and at the top. NULL text and NaN are null.
 *
 * In CSV each object at the top is a line, and all have the same members in the same order. No cell holds
 * JSON or starts as a formula would. An array is one cell, "a; b". An object is one cell, "MPI 60; IO 40",
 * and after the line's other cells comes a column for each of its members, "categories MPI". */
#pragma once

#include "base/json.h"

typedef struct Writer Writer;

/* `out` must outlive the writer. `columns` names the keys to write, comma-separated and in order; NULL is
 * all. */
Writer *writer_new_json(GString *out);
Writer *writer_new_csv(GString *out, const char *columns);
void writer_free(Writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)

gboolean writer_is_csv(const Writer *writer);

/* While a CSV writer surveys, it writes nothing, but notes the columns that the lines' objects will need. */
void writer_set_surveying(Writer *writer, gboolean is_surveying);

/* One member of an object, as a picker saw it. */
typedef struct {
    const char *key; /* NULL for none */
    gboolean is_found;
    const char *text; /* NULL and NaN unless it is of that type; a flag is 0 or 1 */
    double number;
} PickedField;

/* Returns a writer that only keeps these members of the last object at the top, with their texts in `texts`.
 * So the function that writes a row also serves to sort and search by any of its fields. */
Writer *writer_new_picker(PickedField *fields, guint count, GStringChunk *texts);

void write_object(Writer *writer, const char *key);
void write_object_end(Writer *writer);
void write_array(Writer *writer, const char *key);
void write_array_end(Writer *writer);

void write_text(Writer *writer, const char *key, const char *text);
void write_flag(Writer *writer, const char *key, gboolean flag);

/* To ten significant digits; or with every digit, for what is read back. */
void write_number(Writer *writer, const char *key, double number);
void write_exact_number(Writer *writer, const char *key, double number);
typedef void (*WriteNumber)(Writer *writer, const char *key, double number);

/* An array with an entry for each of `labels`. In CSV each is a column, titled "key label". */
void write_numbers(Writer *writer, const char *key, const double *numbers, const char *const *labels,
                   guint count);
void write_texts(Writer *writer, const char *key, const char *const *texts, const char *const *labels,
                 guint count);
void write_flags(Writer *writer, const char *key, const gboolean *flags, const char *const *labels,
                 guint count);

/* `value` may be NULL. write_members adds those of `object` to the object that is being written. */
void write_json(Writer *writer, const char *key, const cJSON *value);
void write_members(Writer *writer, const cJSON *object);

/* These two do nothing but in JSON. `json` is a valid JSON text. The break stands before what is written
 * next. */
void write_raw(Writer *writer, const char *key, const char *json);
void write_line_break(Writer *writer);
