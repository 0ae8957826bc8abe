/* The one fix that fits a loop's fault, its language and its flags. Code stands between backticks. */
#pragma once

#include "model/run.h"

typedef enum {
    FAULT_MEMORY,
    FAULT_DEPENDENCY,
    FAULT_DIVIDER,
    FAULT_CALL,
    FAULT_MATH_CALL,
    FAULT_BRANCH,
    FAULT_STRIDES,
    FAULT_SCALAR,
    FAULT_NARROW,
} LoopFault;

typedef struct FixCase FixCase;

typedef struct {
    gboolean (*fits)(const FixCase *at); /* NULL fits all */
    const char *statement;               /* completes "The loop …"; NULL leaves that to the rule */
    const char *advice;
    const char *in_c, *in_fortran; /* how it is done, to follow the advice; may be NULL */
    const char *risk;              /* NULL where the results stay as they are */
    gboolean opens_vectors;        /* the loop may be vectorized once it is applied */
} Fix;

const Fix *fix_for(LoopFault fault, const Run *run, const Row *loop);

/* The caller frees it. */
char *fix_advice(const Fix *fix, const Run *run, const Row *loop);
