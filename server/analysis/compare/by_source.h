/* Comparing runs as their authors wrote them, so that inlining makes no row new or gone. */
#pragma once

#include "analysis/compare/comparison.h"
#include "model/source_view.h"

/* Returns the source view of a stored run, which the caller unrefs. */
typedef Run *(*ViewSource)(const Run *run, SourceFigures figures, gpointer data, GError **error);

/* Whether every run has call stacks that see through inlining; that tell who called whom. */
gboolean comparison_has_inlining(const Comparison *comparison);
gboolean comparison_has_callers(const Comparison *comparison);

/* Whether there are two columns, and every run has whole call paths. */
gboolean comparison_has_call_paths(const Comparison *comparison);

/* Decides `options.functions`. If that is FUNCTIONS_SOURCE, puts each run's source view in its place. Call it
 * before comparison_compute. `source` may be NULL if no run is stored. Fails with ERROR_INVALID if a run
 * lacks what the options ask for. */
gboolean comparison_choose_functions(Comparison *comparison, ViewSource source, gpointer data,
                                     GError **error);
