/* The subcommands. Each is a file, and main.c lists them. */
#pragma once

#include "base/error.h"
#include "store/store.h"

typedef enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_SLOWER = 3, /* compare --fail-if-slower */
    EXIT_UNSURE = 4, /* compare --fail-if-unsure */
} ExitStatus;

typedef struct {
    const char *name;
    const char *arguments; /* for the usage line: "PATH..." */
    const char *summary;
    const char *examples; /* indented lines, shown under --help */
    /* `argv[0]` is the command's name. If `error` is set, main prints it. */
    ExitStatus (*run)(int argc, char **argv, GError **error);
} Command;

extern const Command SERVE_COMMAND, IMPORT_COMMAND, REIMPORT_COMMAND, RECORD_COMMAND, REPORT_COMMAND,
    REMARKS_COMMAND, COMPARE_COMMAND, LIST_COMMAND, EXPORT_COMMAND, DELETE_COMMAND, BACKUP_COMMAND,
    TOKENS_COMMAND;

#define DEFAULT_HOST "127.0.0.1"
#define DEFAULT_PORT 8420

/* The error with which command_parse stops a command after --help. It is no failure. */
#define COMMAND_HELP_SHOWN (g_quark_from_static_string("loopscope-help-shown"))

/* Parses `entries`, --data and --help, and leaves the name and the other arguments in `argv`. On failure
 * the command returns EXIT_USAGE. */
gboolean command_parse(const Command *command, const GOptionEntry *entries, int *argc, char ***argv,
                       GError **error);

/* Sets `*value` to the index of `text` among `choices`, which end with NULL. NULL leaves it as it was. */
gboolean parse_choice(const char *option, const char *text, const char *const *choices, guint *value,
                      GError **error);

/* Opens the data folder: --data, else $LOOPSCOPE_DATA, else the XDG data folder. */
Store *command_open_store(GError **error);

/* Returns the address of a run's page on the server that last served this data folder, or else on the
 * default address. The caller frees it. */
char *command_run_url(Store *store, gint64 run_id);

/* Note and recall the address, which ends with a slash, at which this data folder is served. The caller frees
 * the result. */
gboolean command_save_server_url(Store *store, const char *url, GError **error);
char *command_server_url(Store *store);

/* Loads the run whose id was typed as `argument`. The caller unrefs it. */
Run *load_run_argument(Store *store, const char *argument, LoadDepth depth, GError **error);

/* Prints each text on standard error. */
void print_warnings(const GPtrArray *warnings);
