/* What an experiment says of each run as a whole. */
#pragma once

#include "import/oneview/experiment/files.h"

/* Sets the run's totals, machine, date and compiler. Versions spread these over several files, under the same
 * keys. */
void read_run_facts(RunReading *reading);

/* logs/log.txt. It is the only account of what was run besides the configuration files, but like them it
 * repeats environment values, so what is kept is a summary: lines that read the same, with those values left
 * out. */
typedef struct {
    gboolean is_stability;
    char *program;        /* for 2.12, which calls every program "binary"; else NULL */
    GHashTable *launches; /* LoggedLaunch, by run number */
} Log;

/* Returns an empty log if there is none. The caller frees it. */
Log *log_read(const Experiment *experiment);
void log_free(Log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Log, log_free)

/* Sets the run's executable and command, and gives the module "binary" its real name. */
void log_describe_run(const Log *log, guint number, Run *run);

/* Returns the lines in which a log tells of an error, on one line, or NULL. The caller frees them. */
char *log_errors(const char *text);
