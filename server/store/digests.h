/* Runs' digests, and the names behind their symbol ids. */
#pragma once

#include "model/digest.h"
#include "store/database.h"

/* Writes the digest of a run's functions, under the run's id and `revision`. */
void digest_save(Transaction *transaction, const Run *run, gint64 revision);

/* Writes it only if the run is still at `revision`. */
void digest_write(Transaction *transaction, gint64 run_id, gint64 revision, const Digest *digest);

/* Returns NULL after any failure: the rebuilding that follows reports what is wrong with the database. */
Digest *digest_read(Store *store, const Run *summary);

/* Carries the digest over a change that left the run's rows as they were. */
void digest_keep(Transaction *transaction, const Run *run, gint64 old_revision);

typedef void (*SymbolVisitor)(guint64 id, const char *module, const char *name, gpointer data);

/* Visits those of `ids` (guint64) that the store knows. */
gboolean store_visit_symbols(Store *store, const GArray *ids, SymbolVisitor visit, gpointer data,
                             GError **error);
