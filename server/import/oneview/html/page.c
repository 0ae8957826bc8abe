#include "import/oneview/html/page.h"

#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>
#include <string.h>

#include "base/error.h"
#include "import/oneview/html/environment.h"
#include "import/report_size.h"
#include "model/stated_limits.h"

enum {
    DEEPEST_ELEMENT = 200,
    MOST_ATTRIBUTES = 2 * LIMIT_RUNS_PER_REPORT,
};

/* Cells are most of a page, and their ids, classes and styles most of a cell: leaving those out makes the
 * tree five times smaller. */
static gboolean is_used(const char *tag, const char *attribute) {
    static const char *const OF_ANY[] = {"title",       "tooltip_id", "colspan", "data-run",
                                         "data-metric", "ondblclick", NULL};
    static const char *const OF_OTHERS[] = {"id", "class", NULL};
    if (g_strv_contains(OF_ANY, attribute))
        return TRUE;
    return strcmp(tag, "td") != 0 &&
           (g_strv_contains(OF_OTHERS, attribute) || g_str_has_prefix(attribute, "data-"));
}

static void start_element(void *context, const xmlChar *tag, const xmlChar **attributes) {
    htmlParserCtxt *parser = context;
    if (parser->nodeNr > DEEPEST_ELEMENT) {
        *(gboolean *)parser->_private = TRUE;
        xmlStopParser(parser);
        return;
    }
    const xmlChar *used[MOST_ATTRIBUTES + 2];
    size_t count = 0;
    for (; attributes && *attributes && count < MOST_ATTRIBUTES; attributes += 2) {
        if (attributes[1] && *attributes[1] && is_used((const char *)tag, (const char *)*attributes)) {
            used[count++] = attributes[0];
            used[count++] = attributes[1];
        }
    }
    used[count] = used[count + 1] = NULL;
    xmlSAX2StartElement(context, tag, used);
}

static void skip_script(void *context G_GNUC_UNUSED, const xmlChar *text G_GNUC_UNUSED,
                        int length G_GNUC_UNUSED) {
}

static gboolean parse(Page *page, GError **error) {
    static gsize started;
    if (g_once_init_enter(&started)) {
        xmlInitParser();
        g_once_init_leave(&started, 1);
    }
    gboolean too_deep = FALSE;
    htmlParserCtxt *parser = htmlNewParserCtxt();
    parser->_private = &too_deep;
    parser->sax->startElement = start_element;
    parser->sax->cdataBlock = skip_script;
    page->document = htmlCtxtReadMemory(parser, page->text, (int)strlen(page->text), NULL, "UTF-8",
                                        HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                            HTML_PARSE_COMPACT | HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE);
    htmlFreeParserCtxt(parser);
    page->root = xmlDocGetRootElement(page->document);
    if (too_deep)
        return fail(error, ERROR_LIMIT, "%s: elements are nested more than %d deep", page->path,
                    DEEPEST_ELEMENT);
    return page->root || page_fail(page, NULL, error, "the page is not HTML");
}

/* Some versions leave the quotes inside a text unescaped, so a text ends only where its line does. */
static gboolean ends_tooltip(const char *at) {
    if (at[0] != '\'' || (at[1] != ',' && at[1] != ']'))
        return FALSE;
    at += at[1] == ']' && at[2] == ';' ? 3 : 2;
    return *at == '\n' || *at == '\r';
}

static GPtrArray *read_tooltips(const char *text) {
    static const char OPENING[] = "var tooltips_texts = [";
    GPtrArray *tooltips = g_ptr_array_new_with_free_func(g_free);
    const char *at = strstr(text, OPENING);
    at = at ? at + strlen(OPENING) : "";
    while (*at == '\'') {
        GString *tooltip = g_string_new(NULL);
        for (at++; *at && !ends_tooltip(at); at++) {
            if (at[0] == '\\' && (at[1] == '\'' || at[1] == '"' || at[1] == '\\'))
                at++;
            g_string_append_c(tooltip, *at);
        }
        g_ptr_array_add(tooltips, g_string_free(tooltip, FALSE));
        if (!g_str_has_prefix(at, "',"))
            break;
        at += 2 + strspn(at + 2, " \r\n");
    }
    return tooltips;
}

static gboolean check_whole(const Page *page, GError **error) {
    if (g_strrstr(page->text, "</html>"))
        return TRUE;
    guint line = 1;
    for (const char *at = strchr(page->text, '\n'); at && at[1]; at = strchr(at + 1, '\n'))
        line++;
    return fail(error, ERROR_MALFORMED,
                "%s, line %u: the page is cut off before its end. ONE View stopped while writing it, or the "
                "copy is incomplete",
                page->path, line);
}

/* Most pages lose nothing, and then share the bundle's compressed copy. */
static void keep(const Page *page, gsize size_before, Bundle *bundle, BundleFile *file, Report *report) {
    g_autoptr(GBytes) kept = g_bytes_new_static(page->text, strlen(page->text));
    gboolean is_unchanged = g_bytes_get_size(kept) == size_before;
    g_autoptr(GBytes) shared = is_unchanged ? bundle_read(bundle, file, report, NULL) : NULL;
    if (!shared)
        g_ptr_array_add(report->originals, original_new(file->path, kept));
}

Page *page_open(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autofree char *text = bundle_read_text(bundle, file, NULL, error);
    if (!text)
        return NULL;
    if (!check_item_count(text, "<>=", error)) {
        g_prefix_error(error, "%s: ", file->path);
        return NULL;
    }
    g_autoptr(Page) page = g_new0(Page, 1);
    page->path = file->path;
    page->text = page_without_environment(text);
    gsize size_before = strlen(text);
    g_clear_pointer(&text, g_free);
    keep(page, size_before, bundle, file, report);
    page->tooltips = read_tooltips(page->text);
    return check_whole(page, error) && parse(page, error) ? g_steal_pointer(&page) : NULL;
}

void page_free(Page *page) {
    g_clear_pointer(&page->document, xmlFreeDoc);
    g_ptr_array_unref(page->tooltips);
    g_free(page->text);
    g_free(page);
}

/* A tooltip's only markup is <br>: any other angle bracket is part of a name. */
static char *plain_tooltip(const char *html) {
    static const char *const MARKUP[][2] = {{"<br>", "\n"},  {"<br/>", "\n"}, {"&lt;", "<"},
                                            {"&gt;", ">"},   {"&amp;", "&"},  {"&quot;", "\""},
                                            {"&apos;", "'"}, {"&#39;", "'"}};
    GString *text = g_string_new(NULL);
    while (*html) {
        size_t i = *html == '<' || *html == '&' ? 0 : G_N_ELEMENTS(MARKUP);
        while (i < G_N_ELEMENTS(MARKUP) && strncmp(html, MARKUP[i][0], strlen(MARKUP[i][0])) != 0)
            i++;
        if (i < G_N_ELEMENTS(MARKUP)) {
            g_string_append(text, MARKUP[i][1]);
            html += strlen(MARKUP[i][0]);
        } else {
            g_string_append_c(text, *html++);
        }
    }
    return g_strstrip(g_string_free(text, FALSE));
}

char *page_tooltip(const Page *page, const xmlNode *node) {
    for (const xmlNode *at = node; at; at = dom_next(at, node)) {
        int index = dom_attribute_number(at, "tooltip_id");
        if (index >= 0 && (guint)index < page->tooltips->len)
            return plain_tooltip(page->tooltips->pdata[index]);
        if (*dom_attribute(at, "title"))
            return plain_tooltip(dom_attribute(at, "title"));
    }
    return NULL;
}

char *page_whole_text(const Page *page, const xmlNode *cell) {
    g_autofree char *shown = dom_text(cell);
    g_autofree char *whole = g_str_has_suffix(shown, "...") ? page_tooltip(page, cell) : NULL;
    /* A cell may be cut inside an entity, so only its first half has to match. */
    if (whole && strncmp(whole, shown, (strlen(shown) - strlen("...")) / 2) == 0)
        return g_steal_pointer(&whole);
    return g_steal_pointer(&shown);
}

gboolean page_fail(const Page *page, const xmlNode *node, GError **error, const char *cause) {
    return fail(error, ERROR_MALFORMED, "%s, line %ld: %s", page->path, node ? xmlGetLineNo(node) : 1, cause);
}
