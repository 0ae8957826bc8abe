/* What a compiler's recorded command line says about a build. */
#pragma once

#include <glib.h>

typedef enum {
    OPTIMISATION_UNKNOWN,
    OPTIMISATION_LOW, /* -O0, -Og, -O1, or no -O with a compiler whose default is -O0 */
    OPTIMISATION_MODEST,
    OPTIMISATION_FULL,
} Optimisation;

typedef struct {
    Optimisation optimisation;
    gboolean generic_target;    /* known to be built for the architecture's baseline */
    gboolean vectorizer_off;    /* by -Os or -Oz, or by -O2 with GCC before 12 */
    gboolean vectorizes_little; /* GCC at -O2 leaves a loop scalar unless its trip count is known */
} BuildFlags;

/* `options` may be NULL, or a compiler's name with no flags: then nothing is known. */
BuildFlags build_flags_read(const char *options);
