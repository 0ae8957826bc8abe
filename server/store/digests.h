/* Runs' digests, and the names behind their symbol ids. */
#pragma once

#include "model/digest.h"
#include "store/database.h"

/* Writes the digest of a run's functions, under the run's id and `revision`. */
void digest_save(Transaction *transaction, const Run *run, gint64 revision);

/* Carries the digest over a change that left the run's rows as they were. */
void digest_keep(Transaction *transaction, const Run *run, gint64 old_revision);

/* Returns the digest of the functions of a stored run, given its summary. It comes from a bounded cache, else
 * from its table, else from the run's rows. The caller unrefs it. */
Digest *store_load_digest(Store *store, const Run *summary, GError **error);

typedef void (*SymbolVisitor)(guint64 id, const char *module, const char *name, gpointer data);

/* Visits those of `ids` (guint64) that the store knows. */
gboolean store_visit_symbols(Store *store, const GArray *ids, SymbolVisitor visit, gpointer data,
                             GError **error);
