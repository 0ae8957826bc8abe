/* Runs in the order of their dates, or of their import where they have none. */
#pragma once

#include "store/database.h"

typedef struct {
    const char *project; /* each of these three may be NULL */
    const char *branch;
    const char *search; /* in the name, commit, branch, host or compiler */
} HistoryFilter;

/* Appends to `runs` at most `limit` outlines (Run), latest first, after skipping `offset`. An outline has the
 * id, the count of functions, the dates and times, and the fields that say what was run and where. */
void read_history(Transaction *transaction, const HistoryFilter *filter, guint offset, guint limit,
                  GPtrArray *runs);

typedef struct {
    guint total;
    guint skipped;       /* later runs that are not in `runs` */
    GPtrArray *runs;     /* outlines, latest first */
    GPtrArray *branches; /* texts: all of the project's */
} HistoryPage;

typedef struct {
    guint offset;
    guint limit;
    gboolean from_oldest; /* where `offset` counts from */
    guint margin;         /* runs to add on each side */
} HistoryRange;

/* The filter names a project. */
HistoryPage *store_load_history(Store *store, const HistoryFilter *filter, const HistoryRange *range,
                                GError **error);
void history_page_free(HistoryPage *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HistoryPage, history_page_free)
