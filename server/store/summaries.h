/* A run's own fields, in the table `runs`. */
#pragma once

#include "store/database.h"

/* Returns the run without its rows, or NULL after aborting the transaction. The caller unrefs it. */
Run *load_summary(Transaction *transaction, gint64 id);

/* Inserts the run and sets its id, or, if it has an id, overwrites that run's fields. */
void save_summary(Transaction *transaction, Run *run, guint position);

/* As store_list_runs. It may return NULL after aborting the transaction. */
GPtrArray *list_summaries(Transaction *transaction, const RunFilter *filter, guint *total);

/* Aborts the transaction with ERROR_NOT_FOUND. */
void abort_without_run(Transaction *transaction, gint64 id);
