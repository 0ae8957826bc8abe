/* The shape that every list shares: {"total", "rows"} or CSV, paged, sorted and searched. */
#pragma once

#include "http/request.h"

typedef struct {
    guint offset;
    guint limit;      /* 200 unless given; all rows for CSV */
    const char *sort; /* without its minus; NULL if none was asked for */
    gboolean descending;
    const char *search; /* `q` */
    const char *module;
    const char *columns; /* CSV only: the keys to write, comma-separated; NULL for all */
    gboolean as_csv;
} ListQuery;

gboolean list_query_parse(const Request *request, ListQuery *query, GError **error);

/* Returns the index after the page's last row, in a list of `total`; the first is `query->offset`. */
guint list_page_end(const ListQuery *query, guint total);

/* Whether `text`, which may be NULL, holds `search` in any letter case. A NULL search matches all. */
gboolean list_matches(const char *text, const char *search);

/* Writes the rows of one page, straight to JSON or CSV. Every row has the same keys, in one order. */
typedef struct ListWriter ListWriter;
ListWriter *list_writer_new(const ListQuery *query);
void list_begin_row(ListWriter *writer);
void list_add_text(ListWriter *writer, const char *key, const char *text);
void list_add_number(ListWriter *writer, const char *key, double number);
void list_add_flag(ListWriter *writer, const char *key, gboolean flag);

/* An array of numbers. In CSV it is a column each, titled "key label". */
void list_add_numbers(ListWriter *writer, const char *key, const double *numbers, const char *const *labels,
                      guint count);

/* Takes `value`. In CSV, an array or object is written as JSON text. */
void list_add_json(ListWriter *writer, const char *key, cJSON *value);

/* Adds a whole row: the members of `object`. */
void list_add_object(ListWriter *writer, const cJSON *object);

gboolean list_writer_is_csv(const ListWriter *writer);

/* Returns the reply's body and frees the writer. The members of `extra`, which it takes and which may be
 * NULL, stand beside "total" in JSON. */
GBytes *list_writer_finish(ListWriter *writer, guint total, cJSON *extra);

/* Finishes the writer and replies. CSV is saved as `name`.csv. */
gboolean reply_list(Request *request, ListWriter *writer, guint total, cJSON *extra, const char *name);

/* For short lists: searches the "name" of `rows` (an array of objects), filters on their "module", sorts by
 * any member, pages and replies. Without `sort` their order stays. Takes `rows` and `extra`. */
gboolean reply_json_list(Request *request, cJSON *rows, cJSON *extra, const char *name, GError **error);
