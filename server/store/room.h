/* Room on the disk. Deleting needs some, for the journal, so a file beside the database holds a reserve that
 * imports must leave and that deleting may use. */
#pragma once

#include "store/database.h"

/* Commits a transaction that makes the database grow, or fails with ERROR_DISK_FULL if that would eat into
 * the reserve. */
gboolean commit_leaving_room(Store *store, Transaction *transaction, GError **error);

/* One transaction's worth of deleting: at most `most` rows or pages. Returns how many it did. */
typedef gint64 (*DeletingStep)(Transaction *transaction, gint64 most, gpointer data);

/* Repeats `step` until it does fewer than it may. On a full disk it uses the reserve, and smaller steps. */
gboolean delete_in_steps(Store *store, DeletingStep step, gpointer data, GError **error);

/* Shrinks the database's file to what it holds, as far as the disk allows. */
void room_give_back(Store *store);
