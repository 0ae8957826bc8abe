/* The numbered files of sql/. A database's user_version is how many of them it has had. */
#pragma once

#include "store/store.h"

/* Refuses, without writing, a database that is newer than this program or is another program's. */
gboolean store_check_version(Store *store, GError **error);

/* Applies the missing migrations in one transaction. */
gboolean store_migrate(Store *store, GError **error);
