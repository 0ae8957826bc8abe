#pragma once

#include "model/report.h"

/* Appends a report's kept files (Original) to `out` as a tar.gz, a block at a time. Both must outlive it. */
typedef struct OriginalsWriter OriginalsWriter;
OriginalsWriter *originals_begin(const GPtrArray *originals, GString *out);
void originals_writer_free(OriginalsWriter *writer);

/* Returns FALSE once it has written the end, or with `error` set. */
gboolean originals_write_more(gpointer state, GError **error);
