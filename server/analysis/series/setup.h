/* What was different about two runs, besides their times. */
#pragma once

#include "model/run.h"

typedef enum {
    SETUP_BUILD = 1 << 0,   /* executable, compiler, flags */
    SETUP_MACHINE = 1 << 1, /* CPU */
    SETUP_LAUNCH = 1 << 2,  /* command, processes, nodes */
    SETUP_THREADS = 1 << 3,
    SETUP_COMMIT = 1 << 4,
} SetupPart;

/* Returns "compiler, threads" or the like, or NULL. Only what both runs state can differ. The caller frees
 * the result. */
char *setup_differences(const Run *a, const Run *b, guint parts);
