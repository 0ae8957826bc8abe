/* What ONE View's CSVs and pages say in the same words. */
#pragma once

#include "model/report.h"

#define ONEVIEW_TOOL "MAQAO ONE View"

/* Sets the date from Unix seconds or, if that is NULL, from "2026-03-06 04:59:52". Either may be NULL. */
void oneview_set_date(Run *run, const char *written, const char *unix_seconds);

/* Sets the compiler and flags from compile options such as "GNU C17 11.2.0 -O2 -g". */
void oneview_set_compiler(Run *run, const char *options);

/* Returns `words` on one line, without those of the form VARIABLE=value. The caller frees it. */
char *oneview_without_environment(const char *words);

/* Sets the command from "<executable> args" and the MPI launcher, which may be NULL. Set the executable and
 * the number of processes first. VARIABLE=value words are left out. */
void oneview_set_command(Run *run, const char *run_command, const char *mpi_command);

/* Sets a loop's bottlenecks from "P4, P5, ". */
void oneview_set_bottlenecks(Run *run, Row *loop, const char *list);

/* Sets a row's source from a listing: "path: a - b", dashes, then "NNN: text" lines and "[...]". */
void oneview_set_source(Row *row, const char *listing);
