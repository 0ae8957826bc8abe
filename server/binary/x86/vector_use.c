#include "binary/x86/vector_use.h"

#include <string.h>

#include "binary/x86/decoded.h"

enum {
    SCALAR_BITS = 64
};

/* What the operands of one instruction are. */
typedef struct {
    guint widest;         /* of its vector registers and memory operands, in bits */
    guint scalar_bits;    /* of an operand that is one element, or 0 */
    guint general_bits;   /* of a general register operand, or 0 */
    gboolean uses_vector; /* an XMM, YMM or ZMM register */
    gboolean uses_data;   /* memory other than the stack and constants */
} Operands;

/* Zydis gives the registers of such an instruction their whole width. */
static gboolean is_scalar_of_avx512(const Decoded *decoded) {
    return g_str_has_suffix(ZydisISASetGetString(decoded->info.meta.isa_set), "_SCALAR");
}

static void note_register(Operands *found, const Decoded *decoded, const ZydisDecodedOperand *operand) {
    ZydisRegisterClass class = ZydisRegisterGetClass(operand->reg.value);
    if (class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM || class == ZYDIS_REGCLASS_ZMM) {
        found->uses_vector = TRUE;
        found->widest = MAX(found->widest, operand->size);
        if (operand->size <= SCALAR_BITS && operand->element_count == 1)
            found->scalar_bits = operand->size;
        else if (is_scalar_of_avx512(decoded) && !found->scalar_bits)
            found->scalar_bits = MIN(operand->element_size, SCALAR_BITS);
    } else if (general_register(operand->reg.value) != NONE) {
        found->general_bits = operand->size;
    }
}

static void note_memory(Operands *found, const Decoded *decoded, const ZydisDecodedOperand *operand) {
    if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
        return;
    gboolean is_fixed = operand->mem.index == ZYDIS_REGISTER_NONE &&
                        (operand->mem.base == ZYDIS_REGISTER_RSP || operand->mem.base == ZYDIS_REGISTER_RIP);
    gboolean feeds_all_lanes = operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB ||
                               decoded->info.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID;
    found->uses_data |= !is_fixed;
    found->widest = MAX(found->widest, operand->size);
    if (operand->size <= SCALAR_BITS && operand->element_count == 1 && !feeds_all_lanes)
        found->scalar_bits = operand->size;
}

static Operands read_operands(const Decoded *decoded) {
    Operands found = {0};
    for (guint i = 0; i < decoded->info.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            note_register(&found, decoded, operand);
        else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            note_memory(&found, decoded, operand);
    }
    return found;
}

/* Scalar code also copies, clears and masks whole registers, so those say nothing either way. */
static gboolean is_neutral(const Decoded *decoded, const Operands *operands) {
    switch (decoded->info.meta.category) {
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_UNCOND_BR:
        return TRUE;
    case ZYDIS_CATEGORY_DATAXFER:
    case ZYDIS_CATEGORY_LOGICAL:
    case ZYDIS_CATEGORY_LOGICAL_FP:
        return !operands->uses_data;
    default:
        return !operands->uses_data && strstr(ZydisMnemonicGetString(decoded->info.mnemonic), "blend");
    }
}

/* Returns how many bits the instruction works on, or 0 if it is not counted. */
static guint counted_bits(const Decoded *decoded, gboolean *is_vector) {
    Operands operands = read_operands(decoded);
    *is_vector = FALSE;
    if (is_neutral(decoded, &operands))
        return 0;
    if (decoded->info.meta.category == ZYDIS_CATEGORY_X87_ALU)
        return SCALAR_BITS;
    if (!operands.uses_vector)
        return operands.uses_data ? MIN(operands.widest, SCALAR_BITS) : 0;
    if (operands.scalar_bits || operands.general_bits)
        return operands.scalar_bits ? operands.scalar_bits : operands.general_bits;
    /* Loading half of a register moves one double. */
    *is_vector = operands.widest > SCALAR_BITS;
    return operands.widest;
}

void measure_vector_use(Row *loop, const Code *code, const GArray *instructions, guint register_bits) {
    double counted = 0, vector = 0, filled = 0;
    for (guint i = 0; i < instructions->len; i++) {
        Decoded decoded;
        gboolean is_vector;
        code_decode(code, index_at(instructions, i), &decoded);
        guint bits = counted_bits(&decoded, &is_vector);
        counted += bits > 0;
        vector += is_vector;
        filled += MIN(bits, register_bits);
    }
    row_set(loop, METRIC_VECTORIZATION_RATIO, 100 * vector / MAX(counted, 1));
    if (register_bits && counted > 0)
        row_set(loop, METRIC_VECTOR_LENGTH_USE, 100 * filled / counted / register_bits);
}
