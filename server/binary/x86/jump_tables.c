/* Where a function's indirect jumps lead. */
#include <string.h>

#include "binary/elf_file.h"
#include "binary/x86/decoded.h"

/* How far before a jump the instructions that compute its target may be. */
enum {
    LOOK_BACK = 12
};

typedef struct {
    guint64 address;  /* 0 for no table */
    guint entry_size; /* 4: offsets from the table, in position-independent code. 8: addresses */
} JumpTable;

typedef struct {
    const Code *code;
    const ElfFile *file;
    GHashTable *starts;                /* of every table that the function names: each ends the one before */
    guint64 loaded[GENERAL_REGISTERS]; /* the table of offsets that each register was last given */
} TableSearch;

static guint table_entry(const TableSearch *search, JumpTable table, guint64 at) {
    const Code *code = search->code;
    const guint8 *bytes = elf_file_bytes(search->file, at, table.entry_size);
    gint32 offset;
    guint64 target;
    if (!bytes)
        return NONE;
    if (table.entry_size == sizeof target) {
        memcpy(&target, bytes, sizeof target);
        return code_index(code, GUINT64_FROM_LE(target));
    }
    memcpy(&offset, bytes, sizeof offset);
    return code_index(code, table.address + (guint64)GINT32_FROM_LE(offset));
}

static guint register_of(const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? general_register(operand->reg.value) : NONE;
}

/* Recognises `lea TABLE(%rip), %reg` and any use of `TABLE(,%index,8)`. */
static JumpTable named_table(const TableSearch *search, guint index, const Decoded *decoded) {
    for (guint i = 0; i < decoded->info.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
            continue;
        JumpTable table = {(guint64)operand->mem.disp.value, sizeof(guint64)};
        if (decoded->info.mnemonic == ZYDIS_MNEMONIC_LEA && operand->mem.base == ZYDIS_REGISTER_RIP)
            table = (JumpTable){table.address + code_instruction(search->code, index)->address +
                                    decoded->info.length,
                                sizeof(gint32)};
        else if (operand->mem.base != ZYDIS_REGISTER_NONE || operand->mem.scale != sizeof(guint64))
            continue;
        if (table_entry(search, table, table.address) != NONE)
            return table;
    }
    return (JumpTable){0};
}

static void note_table(TableSearch *search, guint index) {
    Decoded decoded;
    code_decode(search->code, index, &decoded);
    JumpTable table = named_table(search, index, &decoded);
    if (table.address)
        g_hash_table_add(search->starts, GSIZE_TO_POINTER(table.address));
    guint reg = register_of(&decoded.operands[0]);
    if (table.entry_size == sizeof(gint32) && reg != NONE)
        search->loaded[reg] = table.address;
}

/* The target is read from a table of addresses, or is the sum of a table's address and one of its entries. */
static JumpTable table_of_jump(const TableSearch *search, guint jump) {
    Decoded decoded;
    code_decode(search->code, jump, &decoded);
    guint target = register_of(&decoded.operands[0]);
    if (target == NONE)
        return named_table(search, jump, &decoded);
    for (guint back = 1; back <= MIN(jump, LOOK_BACK); back++) {
        code_decode(search->code, jump - back, &decoded);
        if (register_of(&decoded.operands[0]) != target ||
            !(decoded.operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        guint base = register_of(&decoded.operands[1]);
        if (decoded.info.mnemonic != ZYDIS_MNEMONIC_ADD || base == NONE)
            return named_table(search, jump - back, &decoded);
        return (JumpTable){search->loaded[base] ? search->loaded[base] : search->loaded[target],
                           sizeof(gint32)};
    }
    return (JumpTable){0};
}

/* A jump that follows the release of the stack frame is a call through a pointer. */
static gboolean is_tail_call(const Code *code, guint jump) {
    for (guint back = 1; back <= MIN(jump, LOOK_BACK); back++) {
        if (code_instruction(code, jump - back)->flow != FLOW_NEXT)
            break;
        Decoded decoded;
        code_decode(code, jump - back, &decoded);
        ZydisMnemonic mnemonic = decoded.info.mnemonic;
        if (mnemonic == ZYDIS_MNEMONIC_POP || mnemonic == ZYDIS_MNEMONIC_LEAVE ||
            (mnemonic == ZYDIS_MNEMONIC_ADD &&
             register_of(&decoded.operands[0]) == general_register(ZYDIS_REGISTER_RSP)))
            return TRUE;
    }
    return FALSE;
}

static void add_edges(const TableSearch *search, guint jump, GArray *edges) {
    JumpTable table = table_of_jump(search, jump);
    Edge edge = {jump, NONE};
    if (!table.address) {
        if (!is_tail_call(search->code, jump))
            g_array_append_val(edges, edge);
        return;
    }
    guint64 at = table.address;
    while ((edge.to = table_entry(search, table, at)) != NONE) {
        g_array_append_val(edges, edge);
        at += table.entry_size;
        if (g_hash_table_contains(search->starts, GSIZE_TO_POINTER(at)))
            break;
    }
}

static gboolean has_indirect_jump(const Code *code) {
    for (guint i = 0; i < code->instructions->len; i++)
        if (code_instruction(code, i)->flow == FLOW_INDIRECT)
            return TRUE;
    return FALSE;
}

void find_indirect_jumps(Code *code, const ElfFile *file) {
    if (!has_indirect_jump(code))
        return;
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    TableSearch search = {code, file, starts};
    /* The first pass also serves a jump whose table is loaded further down. */
    for (guint i = 0; i < code->instructions->len; i++)
        note_table(&search, i);
    for (guint i = 0; i < code->instructions->len; i++) {
        note_table(&search, i);
        if (code_instruction(code, i)->flow == FLOW_INDIRECT)
            add_edges(&search, i, code->indirect_jumps);
    }
}
