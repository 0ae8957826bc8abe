/* Where each process of a recording has its files in memory, as time goes by. */
#pragma once

#include "import/perf/script_line.h"

typedef struct Mappings Mappings;

Mappings *mappings_new(void);
void mappings_free(Mappings *mappings);

/* Takes note of an mmap or fork event; any other is ignored. */
void mappings_update(Mappings *mappings, const ScriptLine *line);

gboolean mappings_hold(const Mappings *mappings, int process, const char *path);

/* Returns the offset of the place in its module's file, or NO_OFFSET. */
guint64 mappings_offset(const Mappings *mappings, int process, const PrintedPlace *place);
