/* The processor that a recording ran on. It is known only where that is this machine's model. */
#pragma once

#include <glib.h>

/* Figures are MISSING where unknown. */
typedef struct {
    double l1_bytes, l2_bytes, l3_bytes; /* of the caches that one core sees */
    double hertz;
    guint register_bits; /* of its widest vector, or 0 */
} Processor;

/* `description` is a run's `cpu`, or NULL. */
gboolean processor_is_here(const char *description);

Processor processor_unknown(void);

/* It times the clock, which takes a few milliseconds. */
Processor processor_here(void);
