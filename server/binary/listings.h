/* A row's assembly and source, with the samples of each line. */
#pragma once

#include "binary/source_files.h"
#include "binary/source_map.h"
#include "model/run.h"

typedef struct {
    const Code *code;
    const SourceMap *map; /* or NULL */
    const guint *samples; /* of each instruction */
} SampledCode;

/* `instructions` (guint) are the row's, rising. Its regions are set already. A long row is cut down to the
 * lines around its samples. */
void add_listings(Row *row, const SampledCode *sampled, const GArray *instructions, SourceFiles *sources);
