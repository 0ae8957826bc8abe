/* Analyses binaries that the tests build, with a made-up sample on every instruction, so that perf is not
 * needed and every loop is seen. */
#pragma once

#include "import/importing.h"

typedef struct {
    char *folder;
    char *binary;
    char **source; /* its lines */
} Compiled;

/* Builds a fixture with `command`, a compiler and its flags. Returns NULL, and skips the test, if that
 * compiler is not installed or this machine is not x86-64. */
Compiled *compile_fixture(const char *command, const char *fixture);
void compiled_free(Compiled *compiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compiled, compiled_free)

/* Returns the finished run of one function. `build_id` is the recording's, or NULL for the binary's own. */
Run *analyse_compiled(const Compiled *compiled, const char *symbol, const char *build_id);

/* Returns the number of the line whose comment is `mark`. */
int marked_line(const Compiled *compiled, const char *mark);
