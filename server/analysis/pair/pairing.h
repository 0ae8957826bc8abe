/* Which functions, loops or modules of several runs are the same code. The outcome depends neither on the
 * order of the runs nor on any time: cost is never evidence. */
#pragma once

#include "analysis/pair/units.h"

typedef struct {
    guint64 key;
    const char *name; /* texts belong to the symbol table or the runs */
    const char *module;
    guint reasons;
    int number; /* loops: the profiler's, of the one that names the row */
} PairedRow;

typedef struct {
    guint run_count;
    guint row_count;
    PairedRow *rows;
    guint32 **row_of;         /* by run and entry of its digest */
    GHashTable *module_names; /* from each module's own name to that of its class */
    Region *places;           /* loops: by row */
    guint64 **function_of;    /* loops: by run and loop, the key of its function's row */
} Pairing;

typedef struct {
    GPtrArray *runs;    /* Run; loops need their rows */
    gboolean exact;     /* pair equal names and modules only */
    GPtrArray *joins;   /* Join, oldest first; may be NULL */
    gboolean by_source; /* the runs are source views: see model/source_view.h */
} PairingInput;

/* The units are resolved, and good for nothing but freeing afterwards. */
Pairing *pair_functions(Units *units, const PairingInput *input);
Pairing *pair_modules(Units *units, const PairingInput *input);

/* Sorts functions into categories by their modules, for runs whose reports give none. */
Pairing *pair_module_kinds(Units *units, const PairingInput *input);

/* The table has the runs' symbols. */
Pairing *pair_loops(SymbolTable *table, const PairingInput *input);

/* Returns a pairing with room for `most_rows`, none of them used, and no `row_of` arrays yet. */
Pairing *pairing_new(guint run_count, guint most_rows);
void pairing_free(Pairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairing, pairing_free)

/* Returns the one name that stands for `module` and all that it pairs with. A row's own module may be another
 * of them, where only some runs have the row. */
const char *pairing_module_class(const Pairing *pairing, const char *module);

/* Takes the units' entry arrays, and turns them into `row_of` through `row_of_unit`. */
void pairing_take_entries(Pairing *pairing, Units *units, const guint *row_of_unit);

#define PAIRED_KEY_SIZE 14 /* "c", twelve hex digits, NUL */

void paired_key_write(guint64 key, char text[PAIRED_KEY_SIZE]);

/* Whether `text` is what paired_key_write gives for `key`, as read by paired_key_read. */
static inline gboolean paired_key_is(guint64 key, guint64 read) {
    return key << 16 >> 16 == read;
}

/* Returns a value for paired_key_is; one that matches nothing if `text` is no key. */
guint64 paired_key_read(const char *text);

/* Returns the index of the row whose key is written `text`, or NO_INDEX. */
guint pairing_find(const Pairing *pairing, const char *text);
