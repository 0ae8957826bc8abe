/* A run, function or loop as the API shows it. */
#pragma once

#include "base/writer.h"
#include "model/run.h"

/* Adds every field of a function or loop to the object that is being written. */
void write_row_fields(Writer *writer, const Row *row);

/* The same under another `kind`. A function with the `shape` of a loop has the loop's fields as null, as
 * the columns of a mixed CSV need. */
void write_row_fields_as(Writer *writer, const Row *row, const char *kind, RowKind shape);

/* Adds the fields of a run's summary. */
void write_run_fields(Writer *writer, const Run *run);

/* Adds the member "categories". */
void write_categories(Writer *writer, const Categories *categories);
