/* Asks llvm-mca for a loop's cycles on this machine's processor. It runs a program, so it is for the command
 * line alone. */
#pragma once

#include "binary/evidence/chain.h"
#include "binary/evidence/cycles.h"

/* Names the program to use. If it is set but empty, none is. */
#define MCA_VARIABLE "LOOPSCOPE_LLVM_MCA"

typedef struct {
    const Code *code;
    const GArray *path;
    const Chain *chain;
    Cycles **cycles; /* freed and replaced if there is an answer */
} McaQuestion;

/* Asks the newest llvm-mca in PATH, if there is one. The most wanted come first, since the work is bounded.
 * There is no answer for a processor or an instruction that it does not know. */
void mca_answer(const McaQuestion *questions, guint count);
