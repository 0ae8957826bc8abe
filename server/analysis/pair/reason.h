/* Why members were put in one row. */
#pragma once

#include <glib.h>

typedef enum {
    REASON_JOINED = 1 << 0,
    REASON_SPLIT = 1 << 1,
    REASON_RUNTIME = 1 << 2,
    REASON_OUTLINED = 1 << 3,
    REASON_CLONE = 1 << 4,
    REASON_PART = 1 << 5,
    REASON_DISPATCH = 1 << 6,
    REASON_FORTRAN = 1 << 7,
    REASON_MANGLED = 1 << 8,
    REASON_HASH = 1 << 9,
    REASON_ALIAS = 1 << 10,
    REASON_BARE = 1 << 11,
    REASON_STARS = 1 << 12,
    REASON_CUT = 1 << 13,
    REASON_PLACE = 1 << 14,
    REASON_VERSIONS = 1 << 15,
    REASON_INLINED = 1 << 16,
    REASON_MOVED = 1 << 17,
    REASON_ORDER = 1 << 18,
    REASON_NEST = 1 << 19,
    REASON_MODULE = 1 << 20,
    REASON_COUNT = 21,
} Reason;

typedef struct {
    const char *label;
    const char *explanation;
} ReasonText;

/* By bit number. */
extern const ReasonText REASON_TEXTS[REASON_COUNT];

/* Returns the labels of `reasons` between commas, or NULL if there are none. The caller frees it. */
char *reason_labels(guint reasons);
