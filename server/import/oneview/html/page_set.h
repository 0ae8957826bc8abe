/* Which files are pages of one report. Content decides: a page tells its part by its title or its menu, and
 * only failing that by its name. */
#pragma once

#include "import/bundle/bundle.h"

/* In the order of reading. The first that a report has gives its runs. */
typedef enum {
    PAGE_FUNCTIONS, /* the tree, or a compare or stability report's functions */
    PAGE_LOOPS,
    PAGE_INDEX,
    PAGE_EXPERT,
    PAGE_APPLICATION,
    PAGE_ROLE_COUNT,
} PageRole;

typedef struct {
    char *folder;      /* "" or ends with a slash */
    const char *label; /* the path to name runs after: the folder, or a page that its user renamed */
    char *subject;     /* the executable or experiment that the titles name, or NULL */
    BundleFile *pages[PAGE_ROLE_COUNT]; /* NULL for those that are absent */
} PageSet;

/* Whether `file` is a report's page that no page before it in the order of reading would take along. */
gboolean page_leads_report(Bundle *bundle, BundleFile *file);

/* Returns `leader` and the unclaimed pages beside it that can only be of its report. The caller frees it. */
PageSet *page_set_new(Bundle *bundle, BundleFile *leader);
void page_set_free(PageSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageSet, page_set_free)

/* Claims what is left of the report: its other pages, which hold nothing that is read. */
void page_set_claim_rest(const PageSet *set, Bundle *bundle);

/* Returns the tree page of the whole report that a compare report in `folder` includes for its run `number`
 * (from 1), or NULL. */
BundleFile *page_of_detailed_run(Bundle *bundle, const char *folder, guint number);
