/* The parts of a demangled C++ name, found by its brackets. */
#pragma once

#include <glib.h>

/* Offsets into the text: "void ns::f<int>(int) const" has its name at "ns" and its parameters at "(". */
typedef struct {
    gsize name;
    gsize parameters; /* the text's length if it has none */
} Signature;

Signature signature_parse(const char *text);

/* Returns the qualified name without return type, template arguments and parameters: "ns::f". The caller
 * frees it. */
char *signature_stem(const char *text);

/* Returns the text with one word for every lambda, whose numbers and spellings differ between compilers; or
 * NULL if it has none. The caller frees it. */
char *signature_without_lambda_numbers(const char *text);
