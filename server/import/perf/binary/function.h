/* Finds the loops of one sampled function and shares its samples among them. */
#pragma once

#include "binary/flow_graph.h"
#include "binary/listings.h"
#include "import/perf/profile.h"

/* What the functions of one module share. */
typedef struct {
    Run *run;
    const Profile *profile;
    guint register_bits; /* of the machine's widest vector, or 0 */
    const ElfFile *file;
    DebugInfo *debug_info;
    GHashTable *returning; /* for code_read */
    SourceFiles *sources;  /* NULL for no listings */
    gboolean is_program;   /* its heaviest function names the run's compiler and flags */
} Analysis;

typedef enum {
    FUNCTION_ANALYSED,
    FUNCTION_WITHOUT_SOURCE,
    FUNCTION_NAMELESS,
    FUNCTION_UNREADABLE,
    FUNCTION_OUTCOME_COUNT,
} FunctionOutcome;

/* Fills `row`, which was made from `function`, and adds its sampled loops to the run. */
FunctionOutcome analyse_function(const Analysis *analysis, Row *row, const ProfileFunction *function);
