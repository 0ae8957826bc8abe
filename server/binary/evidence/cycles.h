/* The cycles that one iteration needs of each part of the core, with all data in the L1 cache. */
#pragma once

#include "binary/evidence/path.h"

typedef struct Cycles {
    double total; /* with the parts' effects on one another */
    double dependency, divider, arithmetic, load_store, front_end;
    char model[48];   /* empty for the figures of a typical processor */
    char busiest[32]; /* the model's name for that resource */
} Cycles;

/* Round figures that lie among those of x86-64 server cores since 2017. */
enum {
    LOAD_LATENCY = 5
};

/* Without that of its load. */
double typical_latency(const Operation *operation);

/* `dependency` is the chain's cycles, or MISSING. */
Cycles typical_cycles(const GArray *path, double dependency);

static inline gboolean is_float_arithmetic(const Operation *operation) {
    return operation->is_float && operation->work >= WORK_ADD && operation->work <= WORK_MAXIMUM;
}
