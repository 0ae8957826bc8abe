/* An instruction in Zydis's terms, for the sources of this folder alone. */
#pragma once

#include <Zydis/Zydis.h>

#include "binary/operation.h"

typedef struct {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

void code_decode(const Code *code, guint index, Decoded *decoded);

/* Returns the number of the 64-bit general register that `reg` is part of, or NONE. */
guint general_register(ZydisRegister reg);
