/* Gives each of a run's loops the remarks on its lines. */
#pragma once

#include "import/remarks/log.h"

typedef struct {
    GHashTable *by_loop; /* from a Row to its DETAIL_REMARKS, as JSON text; never empty */
    guint attached;      /* how many of the log's remarks went to a loop */
    GPtrArray *warnings; /* texts */
} LoopRemarks;

/* Fails if no remark is about a loop of `run`, which it does not change. The caller frees the result. */
LoopRemarks *remarks_for_loops(const RemarkLog *log, const Run *run, GError **error);
void loop_remarks_free(LoopRemarks *remarks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoopRemarks, loop_remarks_free)
