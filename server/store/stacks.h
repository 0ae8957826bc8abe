/* A run's call stacks in their tables. */
#pragma once

#include "model/stacks.h"
#include "store/database.h"

/* `run` may have none. */
void save_stacks(Transaction *transaction, const Run *run);
void remove_stacks(Transaction *transaction, gint64 run_id);

/* Returns NULL if the run has none. The caller unrefs them. */
Stacks *load_stacks(Transaction *transaction, gint64 run_id);
