/* What a search for a function across runs finds. */
#pragma once

#include "model/run.h"

/* One function of one run. */
typedef struct {
    const Run *run;
    guint64 symbol_id;
    const char *module;
    const char *name;
    char key[ROW_KEY_SIZE];
    double coverage;
    double time_s;
} Hit;

typedef struct {
    GArray *list;    /* Hit, run after run, the latest first */
    GPtrArray *runs; /* Run: all that were to be searched, without their rows */
    guint searched;  /* how many of them were, before the limit on hits was reached */
    GStringChunk *texts;
} Hits;

Hits *hits_new(void);
void hits_free(Hits *hits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hits, hits_free)
