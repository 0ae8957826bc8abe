/* The lists of columns that follow from the model's tables, and the JSON that some columns hold. */
#pragma once

#include "model/run.h"

/* ", coverage, time_s, ...": the metrics of this kind of row, in the catalogue's order. */
const char *metric_columns(RowKind kind);

/* ", name, project, ...": RUN_FIELDS in order. */
const char *run_field_columns(void);

/* Returns "?, ?, ..." with one mark more than `columns` has commas. The caller frees it. */
char *marks_for(const char *columns);

/* Each returns a column's text, which the caller frees, or NULL where there is nothing to store. Numbers
 * keep every digit. */
char *texts_to_column(const GPtrArray *texts);
char *categories_to_column(const Categories *categories);
char *regions_to_column(const Row *row);
char *thread_times_to_column(const Row *row);

/* The reverse. `column` may be NULL. */
void texts_from_column(Run *run, GPtrArray *texts, const char *column);
Categories *categories_from_column(const char *column);
void regions_from_column(Run *run, Row *row, const char *column);
void thread_times_from_column(const Run *run, Row *row, const char *column);
