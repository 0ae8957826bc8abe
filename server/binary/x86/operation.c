#include "binary/operation.h"

#include <string.h>

#include "binary/x86/decoded.h"

enum {
    FIRST_VECTOR = GENERAL_REGISTERS,
    FIRST_MASK = FIRST_VECTOR + 32,
    FLAGS = FIRST_MASK + 8,
    STACK_POINTER = ZYDIS_REGISTER_RSP - ZYDIS_REGISTER_RAX,
};

/* The System V ABI has a callee keep rbx, rsp, rbp and r12 to r15. */
static const Registers CHANGED_BY_CALL = ((1ULL << (FLAGS + 1)) - 1) & ~0xf038ULL;
static const Registers RETURNED = 0x5ULL | 0x3ULL << FIRST_VECTOR | 1ULL << FLAGS; /* rax, rdx, xmm0, xmm1 */

static const Sum NO_SUM = {{{NO_REGISTER}, {NO_REGISTER}}};

/* How mnemonics begin, without the "v" of AVX. The first match counts. */
static const struct {
    Work work;
    const char *starts[20];
} WORK_BY_NAME[] = {
    {WORK_NONE, {"nop", "prefetch", "endbr", "zeroupper", "int3"}},
    {WORK_MULTIPLY_ADD, {"fmadd", "fmsub", "fnmadd", "fnmsub"}},
    {WORK_SHUFFLE,
     {"shuf", "pshuf", "unpck", "punpck", "perm", "align", "palignr", "insert", "extract", "pinsr", "pextr",
      "pack", "movhlps", "movlhps", "pslldq", "psrldq", "compress", "expand"}},
    {WORK_CONVERT, {"cvt", "fild", "fist"}},
    {WORK_MOVE,
     {"mov", "kmov", "pmov", "maskmov", "pmaskmov", "broadcast", "pbroadcast", "gather", "pgather", "scatter",
      "pscatter", "push", "cdqe", "fld", "fst", "fxch"}},
    {WORK_ADD, {"add", "sub", "padd", "psub", "inc", "dec", "lea", "fadd", "fsub"}},
    {WORK_MULTIPLY, {"mul", "imul", "pmul", "fmul"}},
    {WORK_DIVIDE, {"div", "idiv", "fdiv", "fprem"}},
    {WORK_ROOT, {"sqrt", "fsqrt"}},
    {WORK_MINIMUM, {"min", "pmin"}},
    {WORK_MAXIMUM, {"max", "pmax"}},
    {WORK_COMPARE, {"cmp", "pcmp", "comi", "ucomi", "test", "ptest", "fcom", "fucom"}},
    {WORK_SELECT, {"cmov", "blend", "pblend"}},
    {WORK_JUMP, {"j"}},
    {WORK_CALL, {"call"}},
};

static const char *plain_name(const Decoded *decoded) {
    const char *name = ZydisMnemonicGetString(decoded->info.mnemonic);
    return name + (*name == 'v');
}

static Work work_of(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(WORK_BY_NAME); i++)
        for (const char *const *start = WORK_BY_NAME[i].starts; *start; start++)
            if (**start == *name && g_str_has_prefix(name, *start))
                return WORK_BY_NAME[i].work;
    return strcmp(name, "pop") == 0 ? WORK_MOVE : WORK_OTHER;
}

/* The x87 stack has no fixed registers, so no value is followed through it. */
static guint8 register_number(ZydisRegister reg) {
    switch (ZydisRegisterGetClass(reg)) {
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
        return (guint8)(FIRST_VECTOR + ZydisRegisterGetId(reg));
    case ZYDIS_REGCLASS_MASK:
        return (guint8)(FIRST_MASK + ZydisRegisterGetId(reg));
    case ZYDIS_REGCLASS_FLAGS:
        return FLAGS;
    default:
        return general_register(reg) == NONE ? NO_REGISTER : (guint8)general_register(reg);
    }
}

static gboolean is_vector_register(guint number) {
    return number >= FIRST_VECTOR && number < FIRST_MASK;
}

static guint8 source_of(const ZydisDecodedOperand *operand) {
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return FROM_MEMORY;
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? register_number(operand->reg.value) : NO_REGISTER;
}

static Sum address_of(const Instruction *instruction, const ZydisDecodedOperand *operand) {
    Sum address = {
        {{register_number(operand->mem.base), 1}, {register_number(operand->mem.index), operand->mem.scale}},
        (guint64)operand->mem.disp.value};
    if (operand->mem.base == ZYDIS_REGISTER_RIP) {
        address.addends[0].source = REGISTER_IMAGE;
        address.constant += instruction->address + instruction->length;
    }
    return address;
}

static gboolean has_frame_pointer(const Code *code) {
    enum {
        PROLOGUE_INSTRUCTIONS = 32
    };
    static const guint8 MOV_RBP_RSP[] = {0x48, 0x89, 0xe5};
    for (guint i = code->entry; i < MIN(code->entry + PROLOGUE_INSTRUCTIONS, code->instructions->len); i++)
        if (code_instruction(code, i)->length == sizeof MOV_RBP_RSP &&
            memcmp(code_instruction(code, i)->bytes, MOV_RBP_RSP, sizeof MOV_RBP_RSP) == 0)
            return TRUE;
    return FALSE;
}

static void note_access(Operation *operation, const Code *code, const ZydisDecodedOperand *operand) {
    ZydisRegister base = operand->mem.base;
    operation->loads = (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    operation->stores = (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
    operation->reads |= operation->loads ? register_bit(FROM_MEMORY) : 0;
    operation->address = address_of(code_instruction(code, operation->instruction), operand);
    operation->bytes = operand->size / 8U;
    operation->is_gather = operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB;
    operation->is_spill =
        operand->mem.index == ZYDIS_REGISTER_NONE &&
        (base == ZYDIS_REGISTER_RSP || (base == ZYDIS_REGISTER_RBP && has_frame_pointer(code)));
    if (operation->bytes <= sizeof(guint64))
        operation->element_bytes = operation->bytes;
    else if (operation->work != WORK_MOVE && operation->work != WORK_SHUFFLE)
        operation->element_bytes = operand->element_size / 8U;
}

/* Operands that the instruction names, without AVX-512's mask. */
typedef struct {
    const ZydisDecodedOperand *at[ZYDIS_MAX_OPERAND_COUNT];
    guint count;
} Named;

static Named named_operands(const Decoded *decoded) {
    Named named = {0};
    for (guint i = 0; i < decoded->info.operand_count_visible; i++)
        if (decoded->operands[i].encoding != ZYDIS_OPERAND_ENCODING_MASK)
            named.at[named.count++] = &decoded->operands[i];
    return named;
}

static void note_operands(Operation *operation, const Code *code, const Decoded *decoded) {
    for (guint i = 0; i < decoded->info.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        guint source = source_of(operand);
        if (source == FROM_MEMORY && operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN) {
            Sum address = address_of(code_instruction(code, operation->instruction), operand);
            operation->reads |= registers_of_sum(&address);
        } else if (source == FROM_MEMORY) {
            if (i < decoded->info.operand_count_visible)
                note_access(operation, code, operand);
        } else if (source == FLAGS) {
            const ZydisAccessedFlags *flags = decoded->info.cpu_flags;
            operation->reads |= flags && flags->tested ? register_bit(FLAGS) : 0;
            operation->writes |= operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? register_bit(FLAGS) : 0;
        } else if (operand->encoding != ZYDIS_OPERAND_ENCODING_MASK ||
                   operand->reg.value != ZYDIS_REGISTER_K0) {
            if (operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE))
                operation->reads |= register_bit(source);
            if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
                operation->writes |= register_bit(source);
        }
    }
    /* Pushes for a call are undone after it. */
    operation->writes &= ~register_bit(STACK_POINTER);
}

static void note_elements(Operation *operation, const Decoded *decoded, const Named *named) {
    operation->lanes = 1;
    operation->is_float = decoded->info.meta.category == ZYDIS_CATEGORY_X87_ALU;
    guint fewest = G_MAXUINT;
    for (guint i = 0; i < named->count; i++) {
        const ZydisDecodedOperand *operand = named->at[i];
        if (!is_vector_register(source_of(operand)))
            continue;
        fewest = MIN(fewest, MAX(operand->element_count, 1U));
        operation->is_float |= operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT64 ||
                               operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT32 ||
                               operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT16;
    }
    /* A scalar's registers count all their elements, since it keeps the others. */
    const char *name = plain_name(decoded);
    gboolean is_scalar =
        operation->is_float &&
        (g_str_has_suffix(name, "sd") || g_str_has_suffix(name, "ss") || g_str_has_suffix(name, "sh"));
    if (fewest != G_MAXUINT && !is_scalar)
        operation->lanes = fewest;
    if (operation->is_gather)
        operation->bytes *= operation->lanes;
}

/* Drops what is read in name only: a register that is cleared, or of which the result keeps unused lanes. */
static void drop_idle_reads(Operation *operation, const char *name, const Named *named) {
    if (named->count < 2)
        return;
    guint last = source_of(named->at[named->count - 1]), before = source_of(named->at[named->count - 2]);
    gboolean cancels = strstr(name, "xor") || strstr(name, "xnor") || g_str_has_prefix(name, "pcmpeq") ||
                       (!operation->is_float && strstr(name, "sub"));
    if (cancels && last == before && last < REGISTER_COUNT) {
        operation->work = WORK_MOVE;
        operation->reads = 0;
    } else if (operation->work == WORK_CONVERT || operation->work == WORK_ROOT) {
        operation->reads = register_bit(last);
    } else if (operation->is_gather && operation->loads) {
        operation->reads = register_bit(FROM_MEMORY);
    }
}

static void note_roles_of_operands(Operation *operation, const char *name, const Named *named) {
    if (named->count == 0)
        return;
    Registers last = register_bit(source_of(named->at[named->count - 1]));
    Registers before = named->count > 1 ? register_bit(source_of(named->at[named->count - 2])) : 0;
    if (operation->work == WORK_DIVIDE)
        operation->divisor = last;
    if (operation->work == WORK_MULTIPLY_ADD && named->count == 3 && !strstr(name, "sub")) {
        /* The last digit of the name is the operand that is added. */
        const char *digits = strpbrk(name, "123");
        guint added = digits ? (guint)(digits[2] - '1') : 0;
        operation->accumulates = register_bit(source_of(named->at[added])) &
                                 ~register_bit(source_of(named->at[(added + 1) % 3])) &
                                 ~register_bit(source_of(named->at[(added + 2) % 3]));
    } else if (operation->work == WORK_ADD && strstr(name, "sub")) {
        operation->accumulates = before;
    } else if (operation->work != WORK_MULTIPLY_ADD && last != before) {
        operation->accumulates = operation->reads;
    }
}

static Sum scaled(const ZydisDecodedOperand *operand, guint64 factor) {
    Sum sum = NO_SUM;
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        sum.constant = operand->imm.value.u * factor;
    else
        sum.addends[0] = (Addend){source_of(operand), factor};
    return sum;
}

static Sum plus(const ZydisDecodedOperand *first, Sum second) {
    return (Sum){{{source_of(first), 1}, second.addends[0]}, second.constant};
}

/* Counters and addresses are taken not to overflow 32 bits, so widening changes nothing. */
static gboolean find_sum(const Instruction *instruction, const Decoded *decoded, const Named *named,
                         Sum *sum) {
    if (decoded->info.mnemonic == ZYDIS_MNEMONIC_CDQE) {
        *sum = (Sum){{{0, 1}, {NO_REGISTER}}};
        return TRUE;
    }
    if (named->count == 0 || named->at[0]->size < 32)
        return FALSE;
    const ZydisDecodedOperand *first = named->at[0], *last = named->at[named->count - 1];
    gboolean by_constant = last->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    switch (decoded->info.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_MOVQ: /* GCC spills to vector registers too */
    case ZYDIS_MNEMONIC_VMOVQ:
    case ZYDIS_MNEMONIC_TEST:
        *sum = scaled(last, 1);
        return decoded->info.mnemonic != ZYDIS_MNEMONIC_TEST || source_of(first) == source_of(last);
    case ZYDIS_MNEMONIC_LEA:
        *sum = address_of(instruction, last);
        return TRUE;
    case ZYDIS_MNEMONIC_ADD:
        *sum = plus(first, scaled(last, 1));
        return TRUE;
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_CMP:
        *sum = plus(first, scaled(last, G_MAXUINT64));
        return TRUE;
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
        *sum = scaled(first, 1);
        sum->constant = decoded->info.mnemonic == ZYDIS_MNEMONIC_INC ? 1 : G_MAXUINT64;
        return TRUE;
    case ZYDIS_MNEMONIC_OR: /* Clang adds so to a number whose low bits are clear */
        *sum = plus(first, scaled(last, 1));
        return by_constant && last->imm.value.u <= G_MAXUINT16;
    case ZYDIS_MNEMONIC_XOR:
        return source_of(first) == source_of(last);
    case ZYDIS_MNEMONIC_NEG:
        *sum = scaled(first, G_MAXUINT64);
        return TRUE;
    case ZYDIS_MNEMONIC_SHL:
        *sum = scaled(first, by_constant ? 1ULL << (last->imm.value.u % 64) : 0);
        return by_constant;
    case ZYDIS_MNEMONIC_IMUL:
        *sum = by_constant ? scaled(named->at[1], last->imm.value.u) : NO_SUM;
        return by_constant;
    default:
        return FALSE;
    }
}

Operation operation_of(const Code *code, guint instruction) {
    Decoded decoded;
    code_decode(code, instruction, &decoded);
    const char *name = plain_name(&decoded);
    Operation operation = {instruction, work_of(name), .result = NO_SUM, .lanes = 1, .address = NO_SUM};
    if (operation.work == WORK_NONE)
        return operation;
    Named named = named_operands(&decoded);
    note_operands(&operation, code, &decoded);
    note_elements(&operation, &decoded, &named);
    drop_idle_reads(&operation, name, &named);
    note_roles_of_operands(&operation, name, &named);
    operation.is_linear = find_sum(code_instruction(code, instruction), &decoded, &named, &operation.result);
    if (operation.work == WORK_CALL) {
        operation.writes = RETURNED;
        operation.spoils = CHANGED_BY_CALL;
        operation.is_linear = FALSE;
    }
    return operation;
}
