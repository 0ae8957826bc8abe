#include "import/oneview/html/page_set.h"

#include <string.h>

#include "base/containers.h"
#include "base/path.h"

/* Pairing pages costs the square of their number. A report has about twenty; a larger heap is read page by
 * page. */
enum {
    MOST_NEIGHBOURS = 64
};

#define NOT_READ PAGE_ROLE_COUNT

typedef struct {
    BundleFile *file;
    PageRole role;
    char *subject; /* NULL where the title could be any report's */
} Identity;

static const struct {
    const char *title;
    const char *file_name;
    PageRole role;
} ROLES[] = {
    {"Functions and Loops", "fcts_and_loops.html", PAGE_FUNCTIONS},
    {"Functions", "functions.html", PAGE_FUNCTIONS},
    {"Loops", "loops_index.html", PAGE_LOOPS},
    {"Loops", "loops.html", PAGE_LOOPS},
    {"Global", "index.html", PAGE_INDEX},
    {"Index", "index.html", PAGE_INDEX},
    {"Expert Summary", "expert_summary.html", PAGE_EXPERT},
    {"Application", "application.html", PAGE_APPLICATION},
};

static const char *const FAMILIES[] = {"Compare", "Stability", NULL};

static PageRole role_by_file_name(const char *name) {
    for (size_t i = 0; name && i < G_N_ELEMENTS(ROLES); i++)
        if (strcmp(name, ROLES[i].file_name) == 0)
            return ROLES[i].role;
    return NOT_READ;
}

static char *text_between(const char *text, const char *before, const char *after) {
    const char *start = text ? strstr(text, before) : NULL;
    const char *end = start ? strstr(start + strlen(before), after) : NULL;
    return end ? g_strndup(start + strlen(before), (gsize)(end - start) - strlen(before)) : NULL;
}

static char *folder_of(const BundleFile *file) {
    return g_strndup(file->path, (gsize)(base_name(file->path) - file->path));
}

/* Reads "exe - Loops", "Compare Loops" and "Expert Summary". */
static void identify_by_title(Identity *page, const char *title) {
    const char *dash = g_strrstr(title, " - ");
    const char *part = dash ? dash + strlen(" - ") : title;
    page->subject = dash ? g_strndup(title, (gsize)(dash - title)) : NULL;
    for (const char *const *family = FAMILIES; !dash && *family; family++) {
        if (g_str_has_prefix(part, *family) && part[strlen(*family)] == ' ') {
            part += strlen(*family) + 1;
            page->subject = g_strdup(*family);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ROLES); i++)
        if (strcmp(part, ROLES[i].title) == 0)
            page->role = ROLES[i].role;
    /* A multi-run report's index is titled as a comparison's. */
    if (strcmp(title, "Compare Index") == 0)
        g_clear_pointer(&page->subject, g_free);
}

/* In 2019 every page has one title. */
static void identify_by_menu(Identity *page, const char *head) {
    g_autofree char *current = text_between(strstr(head, "class=\"_current_page"), "href=\"", "\"");
    /* A browser that saves the page makes its links absolute. */
    const char *name = base_name(current);
    page->role = role_by_file_name(name);
}

/* Returns whether the file is a page of ONE View's at all. */
static gboolean identify(Bundle *bundle, BundleFile *file, Identity *page) {
    *page = (Identity){file, NOT_READ, NULL};
    const char *head = bundle_head(bundle, file);
    g_autofree char *title =
        head[strspn(head, " \t\r\n")] == '<' ? text_between(head, "<title>", "</title>") : NULL;
    if (title && (g_str_has_prefix(title, "OV - ") || g_str_has_prefix(title, "ONEVIEW - ")))
        identify_by_title(page, strstr(title, " - ") + strlen(" - "));
    else if (title && g_str_has_prefix(title, "ONEVIEW"))
        identify_by_menu(page, head);
    else
        return FALSE;
    g_autofree char *name = g_path_get_basename(file->path);
    if (page->role == NOT_READ)
        page->role = role_by_file_name(name);
    return TRUE;
}

static void identity_clear(gpointer page) {
    g_free(((Identity *)page)->subject);
}

/* Returns the pages (Identity) that lie directly in `folder`. */
static GArray *pages_in(Bundle *bundle, const char *folder) {
    GArray *pages = array_new_with_clear(sizeof(Identity), identity_clear);
    g_autoptr(GPtrArray) files = bundle_list(bundle, folder);
    g_autoptr(GPtrArray) neighbours = g_ptr_array_new();
    for (guint i = 0; i < files->len && neighbours->len <= MOST_NEIGHBOURS; i++)
        if (!strchr(((BundleFile *)files->pdata[i])->path + strlen(folder), '/'))
            g_ptr_array_add(neighbours, files->pdata[i]);
    for (guint i = 0; i < neighbours->len && neighbours->len <= MOST_NEIGHBOURS; i++) {
        BundleFile *file = neighbours->pdata[i];
        Identity page;
        if (identify(bundle, file, &page))
            g_array_append_val(pages, page);
    }
    return pages;
}

static gboolean may_be_together(const Identity *a, const Identity *b) {
    return !a->subject || !b->subject || strcmp(a->subject, b->subject) == 0;
}

/* Whether `page` goes with `leader`, and no other page could stand in for either. */
static gboolean follows(const GArray *pages, const Identity *page, const Identity *leader) {
    if (page->role <= leader->role || page->file->is_claimed || !may_be_together(page, leader))
        return FALSE;
    for (guint i = 0; i < pages->len; i++) {
        const Identity *other = &g_array_index(pages, Identity, i);
        if (other->file != page->file && other->file != leader->file &&
            ((other->role == page->role && may_be_together(other, leader)) ||
             (other->role == leader->role && may_be_together(other, page))))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_in_unread_comparison(Bundle *bundle, const BundleFile *file) {
    const char *detailed = g_strrstr(file->path, "detailed/run_");
    if (!detailed)
        return FALSE;
    g_autofree char *path = g_strdup_printf("%.*sfunctions.html", (int)(detailed - file->path), file->path);
    const BundleFile *comparison = bundle_find(bundle, path);
    return comparison && !comparison->is_claimed;
}

static gboolean is_taken_along(Bundle *bundle, const Identity *page) {
    g_autofree char *folder = folder_of(page->file);
    g_autoptr(GArray) pages = pages_in(bundle, folder);
    for (guint i = 0; i < pages->len; i++) {
        const Identity *other = &g_array_index(pages, Identity, i);
        if (page->role == NOT_READ ? other->role != NOT_READ : follows(pages, page, other))
            return TRUE;
    }
    return FALSE;
}

gboolean page_leads_report(Bundle *bundle, BundleFile *file) {
    Identity page;
    /* A page that is of no use leads only when it came by itself, so that the refusal can say what to send.
     */
    gboolean leads = identify(bundle, file, &page) && (page.role != NOT_READ || !strchr(file->path, '/')) &&
                     !is_in_unread_comparison(bundle, file) &&
                     (page.role == PAGE_FUNCTIONS || !is_taken_along(bundle, &page));
    identity_clear(&page);
    return leads;
}

PageSet *page_set_new(Bundle *bundle, BundleFile *leader) {
    PageSet *set = g_new0(PageSet, 1);
    set->folder = folder_of(leader);
    const char *name = leader->path + strlen(set->folder);
    gboolean is_renamed = (g_str_has_suffix(name, ".html") || g_str_has_suffix(name, ".htm")) &&
                          role_by_file_name(name) == NOT_READ;
    set->label = is_renamed ? leader->path : set->folder;
    Identity first;
    identify(bundle, leader, &first);
    if (first.role != NOT_READ)
        set->pages[first.role] = leader;
    g_autoptr(GArray) pages = pages_in(bundle, set->folder);
    for (guint i = 0; i < pages->len; i++) {
        const Identity *page = &g_array_index(pages, Identity, i);
        if (page->role != NOT_READ && follows(pages, page, &first))
            set->pages[page->role] = page->file;
    }
    if (first.subject && !g_strv_contains(FAMILIES, first.subject))
        set->subject = g_steal_pointer(&first.subject);
    identity_clear(&first);
    return set;
}

void page_set_free(PageSet *set) {
    g_free(set->folder);
    g_free(set->subject);
    g_free(set);
}

/* A folder of such a name may hold reports of its own, which are left for their turn. */
static void claim_detail_pages(Bundle *bundle, const char *folder, const char *name) {
    g_autofree char *path = g_strconcat(folder, name, NULL);
    g_autoptr(GPtrArray) files = bundle_list(bundle, path);
    for (guint i = 0; i < files->len; i++) {
        BundleFile *file = files->pdata[i];
        const char *rest = file->path + strlen(path);
        if (!strchr(rest, '/') && g_str_has_suffix(rest, ".html") && role_by_file_name(rest) == NOT_READ)
            file->is_claimed = TRUE;
    }
}

void page_set_claim_rest(const PageSet *set, Bundle *bundle) {
    g_autoptr(GArray) pages = pages_in(bundle, set->folder);
    for (guint i = 0; i < pages->len; i++) {
        const Identity *page = &g_array_index(pages, Identity, i);
        if (page->role == NOT_READ || set->pages[page->role] == page->file)
            page->file->is_claimed = TRUE;
    }
    claim_detail_pages(bundle, set->folder, "loops/");
    claim_detail_pages(bundle, set->folder, "functions/");
}

BundleFile *page_of_detailed_run(Bundle *bundle, const char *folder, guint number) {
    g_autofree char *path = g_strdup_printf("%sdetailed/run_%u/", folder, number);
    g_autoptr(GPtrArray) files = bundle_list(bundle, path);
    for (guint i = 0; i < files->len; i++)
        if (g_str_has_suffix(((BundleFile *)files->pdata[i])->path, "/fcts_and_loops.html"))
            return files->pdata[i];
    return NULL;
}
