/* The sampled registers of one function, held only until its loops are measured. A long log is thinned out in
 * bursts, so that successive samples stay together. */
#pragma once

#include "binary/evidence/measures.h"

/* How they begin in perf's text: "ABI:2 AX:0x1f BX:0x0 ...". */
#define REGISTERS_MARK " ABI:"

/* It starts as all zeros. */
typedef struct {
    GArray *samples; /* RegisterSample; NULL without any */
    guint halvings;
} RegisterLog;

/* Takes the registers from `text`. Those of another architecture are left out. */
void register_log_add(RegisterLog *log, RegisterSample sample, const char *text);

/* Orders the samples by thread and number. */
void register_log_close(RegisterLog *log);
