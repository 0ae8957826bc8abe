/* A run, function or loop as the API shows it. */
#pragma once

#include "query/list.h"

/* Adds every field of a function or loop to the writer's current row. */
void list_add_row_fields(ListWriter *writer, const Row *row);

/* The same under another `kind`. A function with the `shape` of a loop has the loop's fields as null, as
 * the columns of a mixed CSV need. */
void list_add_row_fields_as(ListWriter *writer, const Row *row, const char *kind, RowKind shape);

/* "function" or "loop". */
const char *row_kind_name(const Row *row);

/* Return the same fields as an object, which the caller frees. */
cJSON *row_to_json(const Row *row);
cJSON *run_summary_to_json(const Run *run);
