/* The text of `perf report --stdio`, read by its titles, whatever its columns and their order. It has no
 * colours. */
#pragma once

#include "model/report.h"

/* Whether `text` has the titles of such a report near its start. */
gboolean is_perf_report(const char *text);

/* Adds one run, with a row for each function: its share, without callees, of the event that stands for time.
 */
gboolean perf_report_read(const char *path, const char *text, Report *report, GError **error);
