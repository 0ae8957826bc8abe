/* Choosing and ordering a comparison's rows. Lists are arrays of row indexes (guint), which the caller frees.
 */
#pragma once

#include "analysis/compare/comparison.h"
#include "model/hit.h"

typedef enum {
    ONLY_SLOWER, /* in the focus column */
    ONLY_FASTER,
    ONLY_UNPAIRED,
    ONLY_ALL,
} Only;

/* The API's words, ending with NULL. */
extern const char *const ONLY_NAMES[];

typedef struct {
    Only only;
    const char *search;   /* these three may be NULL */
    const char *module;   /* a row's, or that of one of its members */
    const char *function; /* loops: the key of their function's row */
    const Hits *by_place; /* functions: those that the search found in places that digests lack, or NULL */
} CompareFilter;

GArray *comparison_filter(const Comparison *comparison, const CompareFilter *filter);

/* Ties go by key, so that pages are stable; missing figures come last. */
typedef struct {
    const Comparison *comparison;
    double *figures;       /* by row; NULL to order by name */
    gboolean module_first; /* without figures: by module, then by name */
    gboolean descending;
} Ranking;

static inline void ranking_clear(Ranking *ranking) {
    g_free(ranking->figures);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ranking, ranking_clear)

/* Sorts as much as it takes to have the first `count` rows in order. */
void ranking_sort(const Ranking *ranking, GArray *rows, guint count);

/* Returns where `row` would be if `rows` were sorted, or NO_INDEX if it is not among them. */
guint ranking_locate(const Ranking *ranking, const GArray *rows, guint row);
