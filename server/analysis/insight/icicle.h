/* A run's time as a tree of modules, functions and loops, cut down to what a picture can show. */
#pragma once

#include "model/run.h"

typedef struct IcicleNode IcicleNode;
struct IcicleNode {
    const char *kind; /* run, module, function, group, loop, or rest: children too small to see, pooled */
    const char *id;
    const char *name;
    const char *category; /* the one with most of its time; NULL for the run, loops and the rest */
    const Row *row;
    double coverage;
    guint pooled;
    IcicleNode *parent, *first_child, *next; /* from the focus down, the widest child is first */
};

typedef struct {
    const IcicleNode *focus;
    const Run *run;
    IcicleNode root;
    IcicleNode *functions, *loops; /* by position */
    GHashTable *headings;          /* by id: modules, and functions that only their loops name */
    GPtrArray *owned;
} Icicle;

/* Returns NULL if no node has the id `focus`. NULL is the whole run, which must outlive the result. */
Icicle *icicle_new(const Run *run, const char *focus);
void icicle_free(Icicle *icicle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Icicle, icicle_free)
