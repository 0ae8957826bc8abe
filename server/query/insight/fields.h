/* Findings, what-if figures and a row's page as the API shows them. The caller frees what is returned. */
#pragma once

#include "analysis/insight/icicle.h"
#include "analysis/insight/potential.h"

/* Enough of a row to name it and link to it; null for NULL. Without `label` it is named as if it stood alone.
 */
cJSON *row_link_to_json(const Row *row, const char *label);

/* The same, with a loop named after its source function. `labels` may be NULL. */
cJSON *source_link_to_json(const Costs *costs, const Row *row, GHashTable *labels);

/* Takes `notes` (Note). */
cJSON *notes_to_json(GArray *notes, const char *topic_key);

cJSON *limits_to_json(const Costs *costs);
cJSON *icicle_to_json(const Icicle *icicle);

cJSON *findings_to_json(const Costs *costs, GArray *findings);

typedef struct {
    PotentialKind listed; /* whose loops to list */
    guint limit;          /* of listed loops, and of each curve's points */
    GHashTable *chosen;   /* the set of keys to project; NULL for the totals alone */
} PotentialQuery;

cJSON *potential_to_json(const Costs *costs, const PotentialQuery *query);

/* `run` is the one that has `row`: that of `costs`, or its source view. `details` holds a JSON text or NULL
 * for each DetailPart. */
cJSON *row_page_to_json(const Costs *costs, const Run *run, const Row *row,
                        char *const details[DETAIL_PART_COUNT]);
