/* Why members were put in one row. */
#pragma once

#include "model/source_name.h"

typedef enum {
    REASON_JOINED = 1 << 0,
    REASON_SPLIT = 1 << 1,
    REASON_RUNTIME = 1 << 2,
    REASON_OUTLINED = DECORATION_OUTLINED << 3,
    REASON_CLONE = DECORATION_CLONE << 3,
    REASON_PART = DECORATION_PART << 3,
    REASON_DISPATCH = DECORATION_DISPATCH << 3,
    REASON_FORTRAN = DECORATION_FORTRAN << 3,
    REASON_MANGLED = DECORATION_MANGLED << 3,
    REASON_HASH = DECORATION_HASH << 3,
    REASON_ALIAS = DECORATION_ALIAS << 3,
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
    REASON_LAMBDA = 1 << 21,
    REASON_TEXT = 1 << 22,
    REASON_BODY = 1 << 23,
    REASON_COUNT = 24,
} Reason;

static inline guint reasons_of_decorations(guint decorations) {
    return decorations << 3;
}

typedef struct {
    const char *label;
    const char *explanation;
} ReasonText;

/* By bit number. */
extern const ReasonText REASON_TEXTS[REASON_COUNT];

/* Returns the labels of `reasons` between commas, or NULL if there are none. The caller frees it. */
char *reason_labels(guint reasons);
