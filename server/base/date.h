/* Dates as people and their tools write them. */
#pragma once

#include <glib.h>

/* Returns `text` in the form of Run.date, in UTC if it names a zone. It takes ISO 8601, year-first and
 * unambiguous day- or month-first numbers, English month names, the output of `date` and `git log`, and Unix
 * seconds. Anything else is ERROR_INVALID. The caller frees the result. */
char *date_parse(const char *text, GError **error);
