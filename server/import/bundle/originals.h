#pragma once

#include "model/report.h"

/* Returns a report's kept files (Original) as a tar.gz. The caller frees it. */
GBytes *originals_archive(const GPtrArray *originals, GError **error);
