#include "analysis/pair/reason.h"

const ReasonText REASON_TEXTS[REASON_COUNT] = {
    {"joined by a user", "A user joined these rows."},
    {"split by a user", "A user split this row from another."},
    {"runtime library",
     "A parallel runtime is one row, whoever made it: its inner functions do not correspond."},
    {"OpenMP regions", "The compiler outlined parallel regions and named them after their function."},
    {"clones", "The compiler made specialised copies of the function."},
    {"hot and cold parts", "The compiler split the function into parts."},
    {"CPU variants", "These are versions of one function for different processors."},
    {"Fortran names", "Fortran compilers decorate module and routine names differently."},
    {"mangled name", "A mangled name was decoded."},
    {"build hash", "The names differ by a hash or version that changes from build to build."},
    {"C library alias", "The C library has several names for this function."},
    {"name alone", "One name lacks its signature or module, and only one function fits."},
    {"lost asterisks", "A signature lost its asterisks when it was copied, and only one function fits."},
    {"cut name", "A name was cut short, and only one function starts that way."},
    {"source position", "The code is at the same place in the same source file."},
    {"loop versions", "The compiler made several versions of one source loop, such as vector and remainder."},
    {"inlined", "The same source lines were compiled into different functions."},
    {"moved", "The function's loops are in the same order, some lines further up or down."},
    {"same order",
     "The function has as many such loops in each run, and this one has the same rank and length."},
    {"same inner loops", "These outer loops hold the same inner loop."},
    {"module renamed", "The module has another name, version or flavour in another run."},
    {"only lambda", "Compilers number lambdas differently, and only one fits."},
    {"same source text", "The loop is the same statement of the same source function."},
    {"same loop body", "The loops hold the same statements: an edit merged, split or extended them."},
};

char *reason_labels(guint reasons) {
    if (!reasons)
        return NULL;
    GString *labels = g_string_new(NULL);
    for (guint bit = 0; bit < REASON_COUNT; bit++)
        if (reasons >> bit & 1)
            g_string_append(g_string_append(labels, labels->len ? ", " : ""), REASON_TEXTS[bit].label);
    return g_string_free(labels, FALSE);
}
