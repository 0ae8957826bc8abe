/* `record --repeat`: the recordings of one command, on their way into the store or a folder. */
#pragma once

#include "store/store.h"

typedef struct {
    guint wanted;
    const char *folder; /* or NULL, to store them */
    GPtrArray *reports; /* Report, of one run each */
    gboolean was_interrupted;
} Repeats;

/* Takes the report. In a folder it gets the first free number at once, so that more can be added later. */
gboolean repeats_add(Repeats *repeats, Report *report, GError **error);

/* Stores those that were made, as one report, and prints where they are. `store` is NULL with a folder. */
gboolean repeats_deliver(const Repeats *repeats, Store *store, GError **error);
