/* Instructions as LLVM's assembler reads them. */
#pragma once

#include "binary/code.h"

#define ASSEMBLER_PREAMBLE ".intel_syntax noprefix\ntop:\n"

/* Loads and stores that do nothing else. */
#define PLAIN_ACCESSES                                                                                       \
    "mov rax, [rdi]\nmov [rsi], rdx\nmovups xmm0, [rdi]\nmovups [rsi], xmm1\nmov [rsi+8*rdx], rdx\n"

/* Appends a line. Every jump goes to the preamble's label. `without_load`, for floating-point arithmetic,
 * reads the result's register in place of memory. */
void append_for_assembler(GString *text, const Code *code, guint instruction, gboolean without_load);
