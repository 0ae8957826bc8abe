#include "import/report_size.h"

#include <string.h>

#include "base/error.h"
#include "model/stated_limits.h"

gboolean check_report_size(guint64 runs, guint64 rows, GError **error) {
    if (runs > LIMIT_RUNS_PER_REPORT)
        return fail(error, ERROR_LIMIT, "it is past the limit on runs per report, %d.",
                    LIMIT_RUNS_PER_REPORT);
    return runs * rows <= LIMIT_ROWS_PER_REPORT ||
           fail(error, ERROR_LIMIT, "it is past the limit on rows per report, %d.", LIMIT_ROWS_PER_REPORT);
}

gboolean check_item_count(const char *text, const char *marks, GError **error) {
    guint count = 0;
    for (const char *mark = marks; *mark; mark++)
        for (const char *at = text; count <= LIMIT_FILE_ITEMS && (at = strchr(at, *mark)); at++)
            count++;
    return count <= LIMIT_FILE_ITEMS ||
           fail(error, ERROR_LIMIT, "it is past the limit on items in one file, %d.", LIMIT_FILE_ITEMS);
}
