/* The shape that every list shares: {"total", "rows"} or CSV, paged, sorted and searched. Rows are written
 * one by one as the reply is read, after the query has returned, so whatever they are made from must be kept
 * by the request. */
#pragma once

#include "query/request.h"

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

/* Writes the members of one row, which may be asked for more than once. Every row has the same keys, in one
 * order. */
typedef void (*WriteRow)(Writer *writer, gconstpointer state, guint index);

typedef struct {
    const char *name; /* CSV is saved as NAME.csv */
    guint count;
    WriteRow write_row;
    gconstpointer state;
    cJSON *extra;     /* NULL, or members to stand beside "total" in JSON; the reply takes it */
    gboolean is_flat; /* no member of a row is an object, which spares CSV a pass to find their columns */
    gboolean was_searched; /* the query has applied `q` itself */
    /* May be NULL. reply_list calls it with the indices (guint) of the page's rows once they are chosen,
     * while the store may still be read. */
    gboolean (*load_page)(gconstpointer state, const GArray *indices, GError **error);
} ListRows;

/* Replies with one page of rows that the query has filtered and ordered itself. Returns TRUE. */
gboolean reply_page(Request *request, const ListQuery *query, const ListRows *rows);

/* First searches the rows, filters on their "module" and sorts by any member. Without `sort` their order
 * stays. */
gboolean reply_list(Request *request, const ListRows *rows, GError **error);

/* The same for a short list that is an array of objects. Takes `rows` and `extra`. */
gboolean reply_json_list(Request *request, cJSON *rows, cJSON *extra, const char *name, GError **error);
