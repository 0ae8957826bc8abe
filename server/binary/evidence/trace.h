/* Runs one iteration symbolically. A symbol is what a register holds as the iteration starts, or a value that
 * it loads or computes; every address is a linear form in symbols. Comparing the end with the start tells how
 * each symbol moves from one iteration to the next, whether it lives in a register or was spilled. */
#pragma once

#include "binary/evidence/path.h"

enum {
    MOST_TERMS = 5
};

typedef struct {
    guint64 symbol, factor;
} Term;

/* Terms rise by symbol, and the unused ones are zero, so equal forms have equal bytes. */
typedef struct {
    Term terms[MOST_TERMS];
    guint64 constant;
} Form;

/* A mix of two is the later one. */
typedef enum {
    MOTION_NONE,
    MOTION_STEADY,    /* by the same step in each iteration */
    MOTION_IRREGULAR, /* by arithmetic that is not linear */
    MOTION_LOADED,    /* it depends on what is read from an address that moves */
} Motion;

typedef struct {
    Motion motion;
    Form step; /* if steady: a form in symbols that do not move */
} Movement;

typedef struct {
    Form address; /* if it accesses memory */
    Form result;
    Motion divisor;
    /* The operation whose result each register holds before this, or NONE. */
    guint writers[GENERAL_REGISTERS];
} Traced;

typedef struct TracedSymbol TracedSymbol;

typedef struct {
    const GArray *path; /* not owned */
    Traced *operations; /* one for each of the path's */
    TracedSymbol *symbols;
    guint symbol_count;
} LoopTrace;

/* `before` has the operations that lead to the loop. */
LoopTrace *trace_new(const GArray *path, const GArray *before);
void trace_free(LoopTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoopTrace, trace_free)

Movement trace_movement(const LoopTrace *trace, const Form *form);

/* Returns the terms of `form` that move, or else those that do not, without its constant. */
Form trace_part(const LoopTrace *trace, const Form *form, gboolean moving);

static inline gboolean form_is_constant(const Form *form) {
    return form->terms[0].factor == 0;
}

int form_compare_terms(const Form *left, const Form *right);

/* What one sample's registers say of the symbols. */
typedef struct Valuation Valuation;

Valuation *valuation_new(const LoopTrace *trace);
void valuation_free(Valuation *valuation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Valuation, valuation_free)

/* Forgets the last sample. This one was taken just before the operation at `position`. */
void valuation_set(Valuation *valuation, guint position, const guint64 registers[GENERAL_REGISTERS]);

/* Returns whether the sample tells the form's value. */
gboolean valuation_get(const Valuation *valuation, const Form *form, guint64 *value);
