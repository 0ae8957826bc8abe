#include "binary/evidence/cycles.h"

#include <math.h>

enum {
    DECODED_PER_CYCLE = 5,
    INTEGER_PER_CYCLE = 4,
    VECTOR_PER_CYCLE = 3, /* of which two may be floating-point arithmetic */
    ARITHMETIC_PER_CYCLE = 2,
    LOADS_PER_CYCLE = 2,
    INTEGER_DIVIDE_CYCLES = 8,
};

double typical_latency(const Operation *operation) {
    static const double FLOAT[WORK_COUNT] = {
        [WORK_ADD] = 3,     [WORK_MULTIPLY] = 4, [WORK_MULTIPLY_ADD] = 4, [WORK_MINIMUM] = 3,
        [WORK_MAXIMUM] = 3, [WORK_DIVIDE] = 13,  [WORK_ROOT] = 18,        [WORK_COMPARE] = 3,
        [WORK_SELECT] = 1,  [WORK_SHUFFLE] = 2,  [WORK_CONVERT] = 5,      [WORK_OTHER] = 1};
    static const double INTEGER[WORK_COUNT] = {[WORK_MULTIPLY] = 3, [WORK_DIVIDE] = 15, [WORK_CONVERT] = 5};
    if (operation->work == WORK_MOVE)
        return 0;
    return operation->is_float ? FLOAT[operation->work] : fmax(INTEGER[operation->work], 1);
}

/* A divider takes two to four doubles at a time. */
static double divider_cycles(const Operation *operation) {
    if (!operation->is_float)
        return INTEGER_DIVIDE_CYCLES;
    return (operation->work == WORK_ROOT ? 7 : 4.5) * (operation->lanes >= 8 ? 2 : 1);
}

Cycles typical_cycles(const GArray *path, double dependency) {
    double decoded = 0, integer = 0, vector = 0, arithmetic = 0, loads = 0, stores = 0, divider = 0;
    for (guint i = 0; i < path->len; i++) {
        const Operation *operation = path_operation(path, i);
        double accesses = operation->is_gather ? operation->lanes : 1;
        gboolean computes = operation->work > WORK_MOVE && operation->work < WORK_JUMP;
        decoded += operation->work == WORK_JUMP || operation->work == WORK_INNER_LOOP ? 0 : accesses;
        loads += operation->loads ? accesses : 0;
        stores += operation->stores ? accesses : 0;
        divider += uses_divider(operation) ? divider_cycles(operation) : 0;
        arithmetic += is_float_arithmetic(operation);
        if (computes && (operation->is_float || operation->lanes > 1))
            vector++;
        else if (computes)
            integer++;
    }
    Cycles cycles = {.dependency = dependency,
                     .divider = divider,
                     .arithmetic = fmax(arithmetic / ARITHMETIC_PER_CYCLE,
                                        fmax(vector / VECTOR_PER_CYCLE, integer / INTEGER_PER_CYCLE)),
                     .load_store = fmax(loads / LOADS_PER_CYCLE, stores),
                     .front_end = fmax(decoded / DECODED_PER_CYCLE, 1)};
    cycles.total =
        fmax(fmax(fmax(dependency, divider), cycles.arithmetic), fmax(cycles.load_store, cycles.front_end));
    return cycles;
}
