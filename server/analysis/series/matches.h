/* The functions that a search found, gathered by source function. */
#pragma once

#include "analysis/names/symbol.h"
#include "model/hit.h"

typedef struct {
    guint64 function;   /* the same for a source function throughout one project */
    const char *name;   /* the source function's */
    const Hit *hottest; /* of its symbols in the latest run */
    double coverage;    /* these two are sums over those symbols */
    double time_s;
    guint runs;
    const Run *oldest;
} Match;

typedef struct {
    GArray *list;         /* Match, by falling coverage */
    SymbolTable *symbols; /* holds the names */
} Matches;

/* Gives a match for each source function of each project or, with `per_run`, of each run; those keep the
 * runs' order. The hits must outlive the result. */
Matches *matches_new(const Hits *hits, gboolean per_run);
void matches_free(Matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matches, matches_free)
