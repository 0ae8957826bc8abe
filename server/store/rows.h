/* A run's functions, loops and threads in their tables. */
#pragma once

#include "store/database.h"

/* The columns that `functions` and `loops` share, then each one's own. The metrics follow. */
#define ROW_COLUMNS                                                                                          \
    "run_id, symbol_id, id, key, number, file, first_line, last_line, regions, categories, options_id"
#define FUNCTION_COLUMNS ROW_COLUMNS ", link_name"
#define LOOP_COLUMNS ROW_COLUMNS ", function_id, parent_id, nesting, level, bottlenecks"

/* Positions in those lists, from 0. */
enum {
    COLUMN_RUN,
    COLUMN_SYMBOL,
    COLUMN_ID,
    COLUMN_KEY,
    COLUMN_NUMBER,
    COLUMN_FILE,
    COLUMN_FIRST_LINE,
    COLUMN_LAST_LINE,
    COLUMN_REGIONS,
    COLUMN_CATEGORIES,
    COLUMN_OPTIONS,
    COLUMN_LINK_NAME,
    COLUMN_FUNCTION_METRICS,
    COLUMN_FUNCTION = COLUMN_LINK_NAME,
    COLUMN_PARENT,
    COLUMN_NESTING,
    COLUMN_LEVEL,
    COLUMN_BOTTLENECKS,
    COLUMN_LOOP_METRICS,
};

void save_rows(Transaction *transaction, const Run *run);
void remove_rows(Transaction *transaction, gint64 run_id);

/* Adds the rows to `run`, which is a summary. */
void load_rows(Transaction *transaction, Run *run, LoadDepth depth);
