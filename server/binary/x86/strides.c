/* Runs one iteration symbolically. Each register holds a linear form in the registers' values at the start
 * of the iteration; comparing end with start gives each register's step, and so each address's. */
#include "binary/x86/strides.h"

#include <string.h>

#include "binary/x86/decoded.h"

/* A mix of two is the later one. */
typedef enum {
    LINEAR,
    COMPUTED,   /* by arithmetic that is not linear, or with a step that only the run knows */
    LOADED,     /* read from an address that moves */
    UNTRACEABLE /* read from a fixed address: a spilled pointer or a spilled counter, which look alike */
} Origin;

/* Arithmetic wraps, as the machine's does. */
typedef struct {
    guint64 factors[GENERAL_REGISTERS];
    guint64 constant;
    Origin origin;
} Value;

typedef struct {
    Value address;
    guint bytes;
} Access;

typedef struct {
    Value registers[GENERAL_REGISTERS];
    gboolean is_written[GENERAL_REGISTERS]; /* anywhere in the loop */
    GArray *accesses;
} Machine;

static Value add_scaled(Value sum, Value term, guint64 scale) {
    for (guint i = 0; i < GENERAL_REGISTERS; i++)
        sum.factors[i] += term.factors[i] * scale;
    sum.constant += term.constant * scale;
    sum.origin = MAX(sum.origin, term.origin);
    return sum;
}

static Value register_value(const Machine *machine, ZydisRegister reg) {
    guint number = general_register(reg);
    if (number != NONE)
        return machine->registers[number];
    return (Value){.origin = reg == ZYDIS_REGISTER_NONE || reg == ZYDIS_REGISTER_RIP ? LINEAR : COMPUTED};
}

static Value address_of(const Machine *machine, const ZydisDecodedOperand *operand) {
    Value address = add_scaled(register_value(machine, operand->mem.base),
                               register_value(machine, operand->mem.index), operand->mem.scale);
    address.constant += (guint64)operand->mem.disp.value;
    if (operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB)
        address.origin = LOADED;
    return address;
}

static gboolean moves(const Machine *machine, const Value *value) {
    for (guint i = 0; i < GENERAL_REGISTERS; i++)
        if (value->factors[i] && machine->is_written[i])
            return TRUE;
    return value->origin != LINEAR;
}

static Value operand_value(const Machine *machine, const ZydisDecodedOperand *operand) {
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return (Value){.constant = operand->imm.value.u};
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return register_value(machine, operand->reg.value);
    Value address = address_of(machine, operand);
    if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
        return address;
    return (Value){.origin = moves(machine, &address) ? MAX(LOADED, address.origin) : UNTRACEABLE};
}

static Value computed_result(const Machine *machine, const Decoded *decoded) {
    Value result = {.origin = COMPUTED};
    for (guint i = 0; i < decoded->info.operand_count; i++)
        if (decoded->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_READ)
            result.origin = MAX(result.origin, operand_value(machine, &decoded->operands[i]).origin);
    return result;
}

static Value result_of(const Machine *machine, const Decoded *decoded) {
    const ZydisDecodedOperand *operands = decoded->operands;
    guint count = decoded->info.operand_count_visible;
    if (count == 0 || operands[0].size < 32)
        return computed_result(machine, decoded);
    const ZydisDecodedOperand *last = &operands[count - 1];
    gboolean by_constant = last->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    Value first = operand_value(machine, &operands[0]), zero = {0}, one = {.constant = 1};
    switch (decoded->info.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_LEA:
        return operand_value(machine, last);
    case ZYDIS_MNEMONIC_ADD:
        return add_scaled(first, operand_value(machine, last), 1);
    case ZYDIS_MNEMONIC_SUB:
        return add_scaled(first, operand_value(machine, last), G_MAXUINT64);
    case ZYDIS_MNEMONIC_INC:
        return add_scaled(first, one, 1);
    case ZYDIS_MNEMONIC_DEC:
        return add_scaled(first, one, G_MAXUINT64);
    case ZYDIS_MNEMONIC_SHL:
        return by_constant ? add_scaled(zero, first, 1ULL << (last->imm.value.u % 64))
                           : computed_result(machine, decoded);
    case ZYDIS_MNEMONIC_IMUL:
        return by_constant ? add_scaled(zero, operand_value(machine, &operands[1]), last->imm.value.u)
                           : computed_result(machine, decoded);
    default:
        return computed_result(machine, decoded);
    }
}

static guint written_register(const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
                   (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
               ? general_register(operand->reg.value)
               : NONE;
}

static void execute(Machine *machine, const Decoded *decoded) {
    ZydisInstructionCategory category = decoded->info.meta.category;
    if (decoded->info.mnemonic == ZYDIS_MNEMONIC_NOP || decoded->info.mnemonic == ZYDIS_MNEMONIC_CDQE ||
        category == ZYDIS_CATEGORY_PREFETCH)
        return;
    for (guint i = 0; i < decoded->info.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN) {
            Access access = {address_of(machine, operand), operand->size / 8U};
            g_array_append_val(machine->accesses, access);
        }
    }
    Value result = result_of(machine, decoded);
    for (guint i = 0; i < decoded->info.operand_count; i++) {
        guint written = written_register(&decoded->operands[i]);
        if (written != NONE) {
            machine->registers[written] = result;
            machine->is_written[written] = TRUE;
        }
    }
}

static void run_iteration(Machine *machine, const Code *code, const GArray *path) {
    g_array_set_size(machine->accesses, 0);
    for (guint i = 0; i < GENERAL_REGISTERS; i++) {
        machine->registers[i] = (Value){0};
        machine->registers[i].factors[i] = 1;
    }
    for (guint i = 0; i < path->len; i++) {
        Decoded decoded;
        code_decode(code, index_at(path, i), &decoded);
        execute(machine, &decoded);
    }
}

/* Returns what `value` is one iteration later. */
static Value advance(const Machine *machine, const Value *value) {
    Value later = {.constant = value->constant, .origin = value->origin};
    for (guint i = 0; i < GENERAL_REGISTERS; i++)
        if (value->factors[i])
            later = add_scaled(later, machine->registers[i], value->factors[i]);
    return later;
}

/* The step is taken between later iterations, by when a copy of a counter has caught up with it. */
static Value step_of(const Machine *machine, const Value *address) {
    Value second = advance(machine, address);
    Value step = add_scaled(advance(machine, &second), second, G_MAXUINT64);
    for (guint i = 0; i < GENERAL_REGISTERS; i++)
        if (step.factors[i])
            step.origin = MAX(step.origin, COMPUTED);
    return step;
}

static int compare_streams(const Value *left, const Value *right) {
    return left->origin != right->origin ? (int)left->origin - (int)right->origin
                                         : memcmp(left->factors, right->factors, sizeof left->factors);
}

static int compare_accesses(gconstpointer a, gconstpointer b) {
    const Value *left = &((const Access *)a)->address, *right = &((const Access *)b)->address;
    int order = compare_streams(left, right);
    return order ? order : (left->constant > right->constant) - (left->constant < right->constant);
}

static MetricId stream_kind(Value step, guint64 bytes) {
    if (step.origin != LINEAR)
        return step.origin == LOADED ? METRIC_STRIDE_INDIRECT : METRIC_STRIDE_UNKNOWN;
    guint64 distance = MIN(step.constant, -step.constant);
    if (distance == 0)
        return METRIC_STRIDE_0;
    return distance <= bytes ? METRIC_STRIDE_1 : METRIC_STRIDE_N;
}

/* Accesses whose addresses differ by a constant are one stream. */
static gboolean count_streams(const Machine *machine, double streams[METRIC_COUNT]) {
    g_array_sort(machine->accesses, compare_accesses);
    const Access *accesses = (const Access *)machine->accesses->data;
    for (guint first = 0, end; first < machine->accesses->len; first = end) {
        guint64 bytes = accesses[first].bytes;
        for (end = first + 1; end < machine->accesses->len &&
                              compare_streams(&accesses[first].address, &accesses[end].address) == 0;
             end++)
            if (accesses[end].address.constant != accesses[end - 1].address.constant)
                bytes += accesses[end].bytes;
        Value step = step_of(machine, &accesses[first].address);
        if (step.origin == UNTRACEABLE)
            return FALSE;
        streams[stream_kind(step, bytes)]++;
    }
    return TRUE;
}

void measure_strides(Row *loop, const Code *code, const GArray *path) {
    g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(Access));
    Machine machine = {.accesses = accesses};
    run_iteration(&machine, code, path); /* only to learn which registers the loop writes */
    run_iteration(&machine, code, path);
    double streams[METRIC_COUNT] = {0};
    if (!count_streams(&machine, streams))
        return;
    for (MetricId stride = METRIC_STRIDE_0; stride <= METRIC_STRIDE_INDIRECT; stride++)
        row_set(loop, stride, streams[stride]);
    row_set(loop, METRIC_ARRAY_ACCESS_EFFICIENCY, stride_efficiency(streams, METRIC_STRIDE_0));
}
