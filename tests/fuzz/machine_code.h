#pragma once

#include <glib.h>

/* Finds and measures the loops of a function whose x86-64 code is `data`. */
void fuzz_machine_code(const char *data, gsize size);
