/* What an instruction reads, does and writes, in terms that name no instruction set. */
#pragma once

#include "binary/code.h"

/* A sample holds the general registers, which come first. */
enum {
    GENERAL_REGISTERS = 16,
    REGISTER_IMAGE = 60, /* holds where the binary was loaded */
    REGISTER_COUNT,
    NO_REGISTER = REGISTER_COUNT,
    FROM_MEMORY, /* in place of a register: the value that the operation loads */
};

/* A bit for each register, and one for FROM_MEMORY. */
typedef guint64 Registers;

static inline Registers register_bit(guint number) {
    return number == NO_REGISTER ? 0 : 1ULL << number;
}

/* Removes the lowest register from a set that is not empty, and returns it. */
static inline guint take_register(Registers *set) {
    guint number = (guint)__builtin_ctzll(*set);
    *set &= *set - 1;
    return number;
}

typedef enum {
    WORK_NONE, /* padding and hints */
    WORK_MOVE,
    WORK_ADD,
    WORK_MULTIPLY,
    WORK_MULTIPLY_ADD,
    WORK_MINIMUM,
    WORK_MAXIMUM,
    WORK_DIVIDE,
    WORK_ROOT,
    WORK_COMPARE,
    WORK_SELECT,
    WORK_SHUFFLE,
    WORK_CONVERT,
    WORK_OTHER,
    WORK_JUMP,
    WORK_CALL,
    WORK_INNER_LOOP, /* stands for all of an inner loop's instructions */
    WORK_COUNT,
} Work;

typedef struct {
    guint8 source; /* a register, FROM_MEMORY or NO_REGISTER */
    guint64 factor;
} Addend;

/* Arithmetic wraps, as the machine's does. */
typedef struct {
    Addend addends[2];
    guint64 constant;
} Sum;

typedef struct {
    guint instruction;
    Work work;
    Registers reads;       /* its data, without the registers of its address */
    Registers writes;      /* they, and the memory that it stores to, all get one value */
    Registers accumulates; /* those of `reads` through which a series of such operations may be reordered */
    Registers divisor;
    Registers
        spoils; /* a call may change them. A compiler that reads one afterwards knows that it does not */
    gboolean is_linear; /* that value is `result` */
    Sum result;
    gboolean is_float;
    guint lanes; /* the elements that it works on at once */

    gboolean loads, stores;
    gboolean is_gather; /* or a scatter: the address's second addend is a vector */
    gboolean is_spill;
    Sum address;
    guint bytes;
    guint element_bytes; /* 0 for a vector that is only moved */
} Operation;

Operation operation_of(const Code *code, guint instruction);

static inline Registers registers_of_sum(const Sum *sum) {
    return register_bit(sum->addends[0].source) | register_bit(sum->addends[1].source);
}

static inline gboolean accesses_memory(const Operation *operation) {
    return operation->loads || operation->stores;
}

static inline gboolean uses_divider(const Operation *operation) {
    return operation->work == WORK_DIVIDE || operation->work == WORK_ROOT;
}
