/* One function of a binary: its code, loops and source, and what its samples make of them. It needs no file,
 * so the same analysis serves a fresh recording and one that was kept. */
#pragma once

#include "binary/loop_nest.h"
#include "binary/processor.h"
#include "binary/source_files.h"
#include "binary/source_map.h"
#include "model/run.h"

/* The samples of one thread at one instruction. */
typedef struct {
    guint64 offset; /* in the function's file */
    guint thread;   /* index into the run's threads */
    guint samples;
    double weight; /* the sum of the samples' periods */
} AddressTally;

typedef struct {
    Row *row;   /* NULL if neither it nor its callees were sampled */
    guint home; /* the scope that it is written in, once it has a row */
    /* What cannot be worked out again from kept samples; each may be NULL. */
    struct LoopMeasures *measures; /* from sampled registers */
    struct Cycles *modelled;       /* from llvm-mca */
} LoopRow;

/* The parts that an instruction can play in its loop's evidence: see model/detail.h. */
typedef enum {
    ROLE_CHAIN,
    ROLE_DIVIDE,
    ROLE_STREAM,
    ROLE_STRIDED,
    ROLE_INDIRECT,
    ROLE_SPILL,
    ROLE_CALL,
    ROLE_BRANCH,
    ROLE_COUNT,
} InstructionRole;

typedef struct CompiledFunction {
    Code *code;
    SourceMap *map;       /* or NULL */
    guint64 bias;         /* added to an offset in the file, gives the address */
    SourceFiles *sources; /* not owned; NULL for no listings */
    FlowGraph *graph;
    LoopNest *nest;
    guint *loop_of; /* the innermost loop of each instruction, or NONE */
    LoopRow *loops; /* one for each of the nest's */
    guint8 *roles;  /* for each instruction, a bit for each InstructionRole */
    guint *blamed;  /* for each instruction, the one that its samples waited for: itself, or the one before */
} CompiledFunction;

/* Finds the loops. It takes over `code` and `map`. */
CompiledFunction *function_new(Code *code, SourceMap *map, guint64 bias);
void function_free(CompiledFunction *function);

/* Returns the instruction that holds the byte at `offset` in the file, or NONE. */
static inline guint function_instruction(const CompiledFunction *function, guint64 offset) {
    return code_index_around(function->code, offset + function->bias);
}

/* What the functions of one run share. */
typedef struct {
    Run *run;
    double weight, samples;    /* of the whole run */
    double seconds_per_weight; /* or MISSING */
    Processor processor;
    gboolean has_callers;
    /* A sample lands after the instruction that it waited for, as all but precise events' do. */
    gboolean skids;
    GPtrArray *studies; /* of hot loops, for studies_finish of binary/evidence/study.h */
} Sampling;

/* `calls` (AddressTally) has the weight of the stacks that pass through each of the function's calls. */
gboolean function_calls_from_loop(const CompiledFunction *function, const Sampling *sampling,
                                  const GArray *calls);

/* Fills the function's `row`, and adds to the run its loops that have `hits` (AddressTally) or notable
 * `calls`. A loop's number is its place in the function, so that it is the same in each recording of a build.
 * `registers` (RegisterSample) may be NULL. */
void function_add_rows(CompiledFunction *function, const Sampling *sampling, Row *row, const GArray *hits,
                       const GArray *calls, const GArray *registers);
