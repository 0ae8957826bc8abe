#pragma once

/* Returns the C++ name of a linker symbol, or a copy of any other symbol. The caller frees it. */
char *demangled_name(const char *symbol);
