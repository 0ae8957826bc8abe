/* Asks llvm-mca for a loop's cycles on this machine's processor. It runs a program, so it is for the command
 * line alone. */
#pragma once

#include "binary/evidence/chain.h"
#include "binary/evidence/cycles.h"

/* Names the program to use. If it is set but empty, none is. */
#define MCA_VARIABLE "LOOPSCOPE_LLVM_MCA"

typedef struct Mca Mca;

/* Returns the newest in PATH, or NULL. */
Mca *mca_find(void);
void mca_free(Mca *mca);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mca, mca_free)

/* Returns NULL if it does not know the processor or some instruction, or has been asked often enough for one
 * run. The caller frees the result. */
Cycles *mca_model(Mca *mca, const Code *code, const GArray *path, const Chain *chain);
