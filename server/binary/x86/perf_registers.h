/* The general registers as perf names them, in the order of their numbers. */
#pragma once

#include "binary/operation.h"

static const char *const PERF_REGISTER_NAMES[GENERAL_REGISTERS] = {
    "AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"};
