/* A run, function or loop as the API shows it. */
#pragma once

#include "http/list.h"

/* Adds every field of a function or loop to the writer's current row. */
void list_add_row_fields(ListWriter *writer, const Row *row);

/* Return the same fields as an object, which the caller frees. */
cJSON *row_to_json(const Row *row);
cJSON *run_summary_to_json(const Run *run);
