/* What every importer's tests use. Fixtures are named by their path under tests/fixtures. */
#pragma once

#include "base/error.h"
#include "import/import.h"
#include "unit.h"

/* These import a file, folder or archive, or a text under a file name, and assert that it gives exactly one
 * report and no failure. The caller frees the report. */
Report *import_fixture(const char *fixture);
Report *import_text(const char *name, const char *text);

/* `files` alternates names and texts and ends with NULL. A name with a slash lies in a folder. */
Report *import_texts(const char *const *files);

/* The same without the assertion. */
Import *try_import_texts(const char *const *files, GError **error);

/* Assert a refusal with this code and with `part` in its message. */
void assert_text_refused(const char *name, const char *text, ErrorCode code, const char *part);
void assert_fixture_refused(const char *fixture, ErrorCode code, const char *part);

/* Checks a fixture in every way: its dump equals the file FIXTURE.golden; a single file reads the same
 * without its name; its kept files read the same again; and each run survives the run file. Setting
 * UPDATE_GOLDEN=1 rewrites the golden file. */
void check_fixture(const char *fixture);

/* Returns every field of the report's runs as text, a row to a line. The caller frees it. */
char *dump_report(const Report *report, gboolean with_run_names);

/* These assert that the row or warning exists. */
Row *function_named(const Run *run, const char *name);
Row *loop_numbered(const Run *run, gint64 number);
void assert_warned(const Run *run, const char *part);
