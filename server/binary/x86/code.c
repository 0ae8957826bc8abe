#include "binary/code.h"

#include <string.h>

#include "binary/elf_file.h"
#include "binary/sorted.h"
#include "binary/x86/decoded.h"
#include "model/source_name.h"

SORTED_BY_ADDRESS(Instruction);

/* Library functions after whose call comes unrelated code. */
static const char *const NEVER_RETURN[] = {
    "abort",
    "exit",
    "_exit",
    "_Exit",
    "quick_exit",
    "pthread_exit",
    "err",
    "errx",
    "*longjmp",
    "__longjmp_chk",
    "__assert_fail",
    "__stack_chk_fail",
    "__cxa_throw*",
    "__cxa_rethrow",
    "__cxa_bad_*",
    "_Unwind_Resume",
    "_ZSt9terminatev",
    "_ZSt*__throw_*",
    "_gfortran_*stop_*",
    "_gfortran_runtime_error*",
    "_gfortran_os_error*",
};

static gboolean decode(const guint8 *bytes, guint64 size, Decoded *decoded) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return bytes &&
           ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, size, &decoded->info, decoded->operands));
}

static Flow flow_of(const Decoded *decoded, guint64 target) {
    switch (decoded->info.mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_INT3:
        return FLOW_PADDING;
    case ZYDIS_MNEMONIC_CALL:
        return FLOW_CALL;
    case ZYDIS_MNEMONIC_JMP:
        return target ? FLOW_JUMP : FLOW_INDIRECT;
    case ZYDIS_MNEMONIC_RET:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
        return FLOW_STOP;
    default:
        return decoded->info.meta.category == ZYDIS_CATEGORY_COND_BR && target ? FLOW_BRANCH : FLOW_NEXT;
    }
}

static gboolean parse_instruction(const guint8 *bytes, guint64 size, guint64 address,
                                  Instruction *instruction) {
    Decoded decoded;
    if (!decode(bytes, size, &decoded))
        return FALSE;
    ZyanU64 target = 0;
    if (decoded.info.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE &&
        !ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded.info, &decoded.operands[0], address, &target)))
        target = 0;
    *instruction = (Instruction){address, target, bytes, decoded.info.length, flow_of(&decoded, target)};
    return TRUE;
}

/* Reads the instruction at `address`, which must end by `end`. */
static gboolean read_instruction(const ElfFile *file, guint64 address, guint64 end,
                                 Instruction *instruction) {
    return parse_instruction(elf_file_bytes(file, address, end - address), end - address, address,
                             instruction);
}

/* `target` is the slot of an imported function, or a stub that jumps through it, perhaps after endbr64. */
static const char *imported_name(const ElfFile *file, guint64 target) {
    enum {
        STUB_INSTRUCTIONS = 2,
        STUB_JUMP_BYTES = 7
    };
    const char *name = elf_file_import_at(file, target);
    Instruction step;
    for (int i = 0; !name && i < STUB_INSTRUCTIONS; i++, target += step.length) {
        if (!read_instruction(file, target, target + STUB_JUMP_BYTES, &step))
            break;
        if (step.flow == FLOW_JUMP)
            return elf_file_import_at(file, step.target);
    }
    return name;
}

static const char *callee_name(const ElfFile *file, guint64 target) {
    const ElfSymbol *symbol = elf_file_function_at(file, target);
    return symbol ? symbol->name : imported_name(file, target);
}

static gboolean has_way_out(const ElfFile *file, const ElfSymbol *symbol) {
    guint64 end = symbol->address + symbol->size;
    Instruction step;
    for (guint64 address = symbol->address; address < end; address += step.length) {
        if (!read_instruction(file, address, end, &step) || step.flow == FLOW_STOP ||
            step.flow == FLOW_INDIRECT)
            return TRUE;
        if ((step.flow == FLOW_JUMP || step.flow == FLOW_BRANCH) &&
            step.target - symbol->address >= symbol->size)
            return TRUE;
    }
    return FALSE;
}

static gboolean can_return(const ElfFile *file, guint64 target) {
    const char *name = callee_name(file, target);
    for (size_t i = 0; name && i < G_N_ELEMENTS(NEVER_RETURN); i++)
        if (g_pattern_match_simple(NEVER_RETURN[i], name))
            return FALSE;
    const ElfSymbol *symbol = elf_file_function_at(file, target);
    return !symbol || has_way_out(file, symbol);
}

static gboolean call_returns(const ElfFile *file, guint64 target, GHashTable *returning) {
    gpointer known;
    if (!g_hash_table_lookup_extended(returning, GSIZE_TO_POINTER(target), NULL, &known)) {
        known = GINT_TO_POINTER(can_return(file, target));
        g_hash_table_insert(returning, GSIZE_TO_POINTER(target), known);
    }
    return known != NULL;
}

Code *code_new(guint64 address, guint64 size) {
    Code *code = g_new(Code, 1);
    *code = (Code){address,
                   size,
                   g_array_new(FALSE, FALSE, sizeof(Instruction)),
                   NONE,
                   g_array_new(FALSE, FALSE, sizeof(Edge)),
                   g_string_chunk_new(256)};
    return code;
}

gboolean code_add_bytes(Code *code, guint64 address, const guint8 *bytes, guint64 size) {
    if (!bytes)
        return FALSE;
    const guint8 *copy = (guint8 *)g_string_chunk_insert_len(code->memory, (const char *)bytes, (gssize)size);
    Instruction next;
    for (guint64 at = 0; at < size; at += next.length) {
        if (!parse_instruction(copy + at, size - at, address + at, &next))
            return FALSE;
        g_array_append_val(code->instructions, next);
    }
    return TRUE;
}

gboolean code_close(Code *code) {
    sort_by_address(code->instructions);
    code->entry = code_index(code, code->address);
    return code->entry != NONE;
}

static gboolean read_part(Code *code, const ElfFile *file, const ElfSymbol *part) {
    return code_add_bytes(code, part->address, elf_file_bytes(file, part->address, part->size), part->size);
}

/* GCC moves unlikely blocks to "NAME.cold", and a loop may pass through them. */
static const ElfSymbol *find_cold_part(const Code *code, const ElfFile *file) {
    for (guint i = 0; i < code->instructions->len; i++) {
        const Instruction *jump = code_instruction(code, i);
        if (jump->flow != FLOW_JUMP && jump->flow != FLOW_BRANCH)
            continue;
        const ElfSymbol *part = elf_file_function_at(file, jump->target);
        if (part && part->address != code->address && strstr(part->name, ".cold"))
            return part;
    }
    return NULL;
}

static void read_callees(Code *code, const ElfFile *file, GHashTable *returning) {
    for (guint i = 0; i < code->instructions->len; i++) {
        Instruction *step = code_instruction(code, i);
        if (step->flow == FLOW_CALL && step->target && !call_returns(file, step->target, returning))
            step->flow = FLOW_STOP;
        gboolean leaves = step->target && step->target - code->address >= code->size;
        const char *callee = leaves ? callee_name(file, step->target) : NULL;
        step->callee = callee ? g_string_chunk_insert_const(code->memory, callee) : NULL;
    }
}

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

/* Fills the closed code's `indirect_jumps` from the tables in its file. */
static void find_indirect_jumps(Code *code, const ElfFile *file) {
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

Code *code_read(const ElfFile *file, const ElfSymbol *symbol, GHashTable *returning) {
    g_autoptr(Code) code = code_new(symbol->address, symbol->size);
    if (!read_part(code, file, symbol))
        return NULL;
    const ElfSymbol *cold = find_cold_part(code, file);
    if ((cold && !read_part(code, file, cold)) || !code_close(code))
        return NULL;
    read_callees(code, file, returning);
    find_indirect_jumps(code, file);
    return g_steal_pointer(&code);
}

void code_free(Code *code) {
    g_array_unref(code->instructions);
    g_array_unref(code->indirect_jumps);
    g_string_chunk_free(code->memory);
    g_free(code);
}

guint code_index_around(const Code *code, guint64 address) {
    const Instruction *last = last_at_or_before(code->instructions, address);
    return last && address - last->address < last->length ? (guint)(last - code_instruction(code, 0)) : NONE;
}

guint code_index(const Code *code, guint64 address) {
    guint index = code_index_around(code, address);
    return index != NONE && code_instruction(code, index)->address == address ? index : NONE;
}

void code_decode(const Code *code, guint index, Decoded *decoded) {
    const Instruction *instruction = code_instruction(code, index);
    if (!decode(instruction->bytes, instruction->length, decoded))
        *decoded = (Decoded){0};
}

char *code_text(const Code *code, guint index) {
    const Instruction *instruction = code_instruction(code, index);
    Decoded decoded;
    code_decode(code, index, &decoded);
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              (ZyanUPointer)ZYDIS_PADDING_DISABLED);
    char text[256] = "";
    ZydisFormatterFormatInstruction(&formatter, &decoded.info, decoded.operands,
                                    decoded.info.operand_count_visible, text, sizeof text,
                                    instruction->address, NULL);
    if (!instruction->callee)
        return g_strdup(text);
    g_autofree char *name = demangled_name(instruction->callee);
    return g_strdup_printf("%s <%s>", text, name);
}

guint general_register(ZydisRegister reg) {
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    return whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15 ? whole - ZYDIS_REGISTER_RAX : NONE;
}
