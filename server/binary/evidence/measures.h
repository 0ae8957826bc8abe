/* What sampled registers say of a loop: strides, ranges and its pace. No address is left in the result. */
#pragma once

#include "binary/evidence/streams.h"

typedef struct {
    guint64 offset; /* of the instruction, in the function's file */
    guint thread;
    guint number;    /* among the thread's samples outside the kernel */
    double period_s; /* the CPU time since the one before; MISSING if the event is no clock */
    guint64 registers[GENERAL_REGISTERS];
} RegisterSample;

/* A sample on a loop's path. */
typedef struct {
    const RegisterSample *sample;
    guint position;
} PlacedSample;

/* A counter that goes forward between fewer of its samples tells no pace. */
#define LEAST_FORWARD 0.75

/* Figures are MISSING where the samples do not tell. */
typedef struct LoopMeasures {
    double working_set_bytes;
    double trip_count;
    double iteration_s; /* how far the counter moves between samples, if it mostly moves forward */
    /* The most that one would take if a whole pass had slipped between samples; 0 if none did. */
    double lap_s;
    double forward;  /* the share of such steps that went forward */
    GArray *streams; /* StreamMeasure */
} LoopMeasures;

/* `samples` (PlacedSample) are one thread's, in order. `exit_test` is the position of the operation whose
 * result ends the loop as it reaches zero, or NONE. `seen` is the share of the loop's time, with its callees,
 * that is on the path. */
LoopMeasures *measures_take(const LoopTrace *trace, const GArray *walks, guint exit_test,
                            const GArray *samples, double seen);
void measures_free(LoopMeasures *measures);
