/* One source function's callers, callees and lines. A recursive stack counts once: towards the caller of its
 * outermost call, and towards the line and callee of its innermost. So the callers add up to the function's
 * total, and so do the lines. Values are those of the stacks. */
#pragma once

#include "model/stacks.h"

typedef struct {
    guint routine;        /* the caller or callee */
    const CallSite *site; /* of the call, in the caller */
    double value;
    double count; /* of calls, or MISSING */
    gboolean is_inlined;
} Neighbour;

typedef struct {
    const char *file;
    int line;
    char *text; /* NULL where the source was not available */
    double own, total;
} LineCost;

typedef struct {
    guint function; /* Row.id */
    double total, own;
} HostSymbol;

typedef struct {
    GArray *callers, *callees; /* Neighbour, the largest first */
    GArray *lines;             /* LineCost, in order, those of the function's own file first */
    GArray *symbols;           /* HostSymbol: the symbols that hold its code, by falling own value */
    gboolean is_recursive;
} Neighbours;

Neighbours *neighbours_of(const Stacks *stacks, guint routine, guint thread);
void neighbours_free(Neighbours *neighbours);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Neighbours, neighbours_free)

/* Return the routine with this key, or the one that a symbol was compiled from or that holds a loop; or
 * NO_INDEX. */
guint routine_by_key(const Stacks *stacks, const char *key);
guint routine_of_row(const Stacks *stacks, const Row *row);
