/* The figures that follow from those that a source gave: run_finish lists them. */
#pragma once

#include "model/run.h"

/* What a share of a run that counts comes to, without the error that dividing left in the share. */
static inline double amount_of(const Run *run, double coverage) {
    double amount = coverage / 100 * run->amount;
    return fabs(amount - round(amount)) < 1e-12 * amount ? round(amount) : amount;
}

/* The run is valid. */
void run_derive_figures(Run *run);

/* Derives the longest thread's times again, for a finished run that has its rows' thread times. */
void run_choose_longest_thread(Run *run);
