/* The instructions of one function, with all that must be known of the rest of its file. binary/x86 decodes
 * them; this header names no instruction set. */
#pragma once

#include <glib.h>

typedef struct ElfFile ElfFile;
typedef struct ElfSymbol ElfSymbol;

/* No instruction, block, loop or scope. */
#define NONE G_MAXUINT

/* The lists of this folder hold indices: of instructions, blocks or loops. */
static inline GArray *index_list_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(guint));
}

static inline guint index_at(const GArray *list, guint position) {
    return g_array_index(list, guint, position);
}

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
    const char *callee; /* the linker's name for a target outside the function, or NULL */
} Instruction;

typedef struct {
    guint from;
    guint to;
} Edge;

typedef struct {
    guint64 address, size; /* of its symbol */
    GArray *instructions;  /* Instruction, by address, with those of the function's cold part */
    guint entry;
    /* Edge: one for each entry of a switch's table, and one to NONE for a jump that stays in the function but
     * whose table was not found, such as a computed goto. */
    GArray *indirect_jumps;
    GStringChunk *memory; /* of the bytes and names */
} Code;

/* Returns NULL if some of the function is not x86-64 code. `returning` is a table of direct keys in which
 * the calls of one file share what they learn about callees. */
Code *code_read(const ElfFile *file, const ElfSymbol *symbol, GHashTable *returning);

/* For code that was kept: add its stretches of bytes, then close it. Either step may find that it is no code.
 */
Code *code_new(guint64 address, guint64 size);
gboolean code_add_bytes(Code *code, guint64 address, const guint8 *bytes, guint64 size);
gboolean code_close(Code *code);

void code_free(Code *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Code, code_free)

static inline Instruction *code_instruction(const Code *code, guint index) {
    return &g_array_index(code->instructions, Instruction, index);
}

/* Return the index of the instruction that starts at `address`, or that holds that byte; or NONE. */
guint code_index(const Code *code, guint64 address);
guint code_index_around(const Code *code, guint64 address);

/* Returns the instruction in Intel syntax, with its callee's name. The caller frees it. */
char *code_text(const Code *code, guint index);
