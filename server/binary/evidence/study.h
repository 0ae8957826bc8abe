/* Gathers what a loop's code, samples and registers say, and gives its row the result. */
#pragma once

#include "binary/evidence/mca.h"
#include "binary/evidence/measures.h"
#include "binary/function.h"
#include "model/evidence.h"

/* What fell on one function. Each array has an entry for each instruction, in samples of mean weight. */
typedef struct {
    const double *own;       /* those that landed on it */
    const double *called;    /* those in what it calls */
    const double *heat;      /* both */
    const GArray *registers; /* RegisterSample, by thread and number; or NULL */
} FunctionSamples;

/* Sets the strides and the working set of a loop that has a row. A hot one also gets its evidence, and the
 * function the parts that its instructions play; its study then waits in `sampling->studies`. */
void study_loop(CompiledFunction *function, guint loop, const Sampling *sampling,
                const FunctionSamples *samples);

/* Gives the waiting studies their cycles, from llvm-mca if `may_model`, and frees `sampling->studies`. */
void studies_finish(Sampling *sampling, gboolean may_model);

/* The rest is for this folder. */
enum {
    LEAST_SAMPLES = 20
};

typedef struct {
    CompiledFunction *function;
    const Sampling *sampling;
    const FunctionSamples *samples; /* only until the study waits */
    LoopBody body;
    Row *row;
    GArray *own;  /* guint: the loop's own instructions */
    double total; /* their samples */
    double heat;  /* with those of their callees */
    GArray *path;
    LoopTrace *trace;
    GArray *walks;
    const LoopMeasures *measures; /* or NULL */
    Chain chain;
    double *waited; /* for each operation of the path, the percentage of `total` that waited for it */
    LoopEvidence *evidence;
} Study;

/* Returns the percentage of the loop's own samples that waited for the walk's accesses. */
double study_walk_percent(const Study *study, const MemoryWalk *walk);

/* Sets the evidence's cycles of each kind, and the metrics that follow from them. */
void study_add_costs(const Study *study);
