/* SQLite's write-ahead log needs shared memory, which network and cluster file systems do not give. */
#pragma once

#include <glib.h>

/* Returns "WAL" or "DELETE" for a statfs(2) file system type. */
const char *journal_mode_for(guint32 file_system_type);
