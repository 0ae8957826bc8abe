/* The slowest chain of operations that carries a value from one iteration to the next, or else one within an
 * iteration that is too long to overlap. */
#pragma once

#include "binary/evidence/streams.h"

typedef struct {
    GArray *positions;    /* guint: in the path, rising. Empty if there is no chain */
    double cycles;        /* per iteration, by typical latencies */
    guint iterations;     /* that one round of it takes; 0 for an expression */
    const char *kind;     /* one of the CHAIN_ words of model/evidence.h */
    const char *combines; /* a reduction's "+", "*", "min" or "max"; or NULL */
    gboolean is_float, is_vector;
    gboolean through_memory; /* a load reads what a store wrote */
    guint slowest;           /* the position of its operation with the longest latency */
} Chain;

/* Counters are no chain. The caller frees `positions`. */
Chain chain_find(const LoopTrace *trace, const GArray *walks);

/* Whether an iteration reads what an earlier one made, or a place that the next overwrites before its own
 * read. Such iterations need not form a chain, and still may not simply run side by side. */
gboolean iterations_share_values(const LoopTrace *trace, const GArray *walks);
