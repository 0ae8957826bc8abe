/* A run's functions, loops and threads in their tables. */
#pragma once

#include "store/packed_rows.h"

void save_rows(Transaction *transaction, const Run *run);
void remove_rows(Transaction *transaction, gint64 run_id);

/* Gives the loops of `run` the remarks that are stored under their keys, in place of their own. */
void take_stored_remarks(Transaction *transaction, Run *run);

/* Adds the rows to `run`, which is a summary. If they lack a packed copy that they should have, and `unsaved`
 * is given, it is set to one for the caller to save and free. */
void load_rows(Transaction *transaction, Run *run, LoadDepth depth, PackedRows **unsaved);

/* The same for the functions of these symbols (guint64) alone, as store_load_some_functions describes. */
void load_functions_of_symbols(Transaction *transaction, Run *run, const GArray *symbol_ids);
