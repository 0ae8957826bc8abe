/* The x86-64 instructions of one function. */
#pragma once

#include <Zydis/Zydis.h>

#include "binary/elf_file.h"

/* No instruction, block, loop or scope. */
#define NONE G_MAXUINT

typedef enum {
    FLOW_NEXT,
    FLOW_PADDING,
    FLOW_CALL,     /* a call that returns */
    FLOW_BRANCH,   /* to the target or the next instruction */
    FLOW_JUMP,     /* to the target */
    FLOW_INDIRECT, /* to an address in a register or table */
    FLOW_STOP,     /* a return, a trap, or a call that never returns */
} Flow;

typedef struct {
    guint64 address;
    guint64 target; /* of a direct jump or call, or the slot that a call reads; else 0 */
    const guint8 *bytes;
    guint8 length;
    Flow flow;
} Instruction;

typedef struct {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

typedef struct {
    const ElfFile *file;
    const ElfSymbol *symbol;
    GArray *instructions; /* Instruction, by address, with those of the function's cold part */
    guint entry;
} Code;

/* Returns NULL if some of the function is not x86-64 code. `returning` is a table of direct keys in which
 * the calls of one file share what they learn about callees. */
Code *code_read(const ElfFile *file, const ElfSymbol *symbol, GHashTable *returning);
void code_free(Code *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Code, code_free)

static inline Instruction *code_instruction(const Code *code, guint index) {
    return &g_array_index(code->instructions, Instruction, index);
}

/* Returns the index of the instruction that starts at `address`, or NONE. */
guint code_index(const Code *code, guint64 address);

void code_decode(const Code *code, guint index, Decoded *decoded);

/* Returns the instruction in Intel syntax, with its callee's name. The caller frees it. */
char *code_text(const Code *code, guint index);

enum {
    GENERAL_REGISTERS = 16
};

/* Returns the number of the 64-bit general register that `reg` is part of, or NONE. */
guint general_register(ZydisRegister reg);
