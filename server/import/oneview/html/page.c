#include "import/oneview/html/page.h"

#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>
#include <string.h>

#include "base/error.h"
#include "import/report_size.h"
#include "model/stated_limits.h"

/* Of the labels that describe a run, only Dataset is one word. */
#define VARIABLE "(?!Dataset:)[\\w.%()-]++"
#define TAG(name) "(?:<" name ">|&lt;" name "&gt;)"

/* Giving up skips the text that was searched, which keeps the search linear. */
#define UP_TO(end) ".*?(?:" end "|\\z(*SKIP)(*FAIL))"
#define ON_THIS_LINE_UP_TO(end) "\\N*?(?:" end "|\\n(*SKIP)(*FAIL)|\\z(*SKIP)(*FAIL))"

typedef struct {
    const char *from; /* the variables lie between this and the end of the next table, or anywhere for NULL */
    const char *pattern;
} Listing;

static const Listing LISTINGS[] = {
    {"Runs Description", "<span[^<>]*+>" VARIABLE ": " UP_TO("</span>")},
    {"_OV_conf_summary",
     "<tr[^<>]*+>\\s*+<td[^<>]*+>(?:(?![A-Z][a-z]++<)" VARIABLE "|Environment[^<]*+)</td>" UP_TO("</tr>")},
    /* The value of each VARIABLE=value in a command. */
    {NULL,
     "(?:(?:Run|MPI) Command(?::</b>|</td>\\s*+<td[^<>]*+>|:)|\\G(?!\\A))[^<\\n]*?\\b[A-Z_][A-Z0-9_]*+=\\K"
     "(?:\"[^\"<]*+\"|&(quot|apos);[^<]*?&\\1;|[^\\s<]++)"},
    /* A run's tooltip. */
    {NULL, TAG("b") VARIABLE ":" TAG("/b") " " ON_THIS_LINE_UP_TO(TAG("br"))},
};

static GRegex *listing_regex(size_t index) {
    static GRegex *compiled[G_N_ELEMENTS(LISTINGS)];
    if (g_once_init_enter(&compiled[index]))
        g_once_init_leave(
            &compiled[index],
            g_regex_new(LISTINGS[index].pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_OPTIMIZE, 0, NULL));
    return compiled[index];
}

/* Text that cannot be searched is left out: it must not be kept unchecked. */
static void append_without(GString *out, const char *start, const char *end, const GRegex *regex) {
    g_autofree char *kept = g_regex_replace_literal(regex, start, end - start, 0, "", 0, NULL);
    g_string_append(out, kept ? kept : "");
}

static char *without_listing(const char *page, size_t index) {
    const char *from = LISTINGS[index].from, *page_end = page + strlen(page);
    GString *out = g_string_sized_new((gsize)(page_end - page));
    for (const char *at = page; at < page_end;) {
        const char *start = from ? strstr(at, from) : at;
        const char *end = from && start ? strstr(start, "</table>") : NULL;
        start = start ? start : page_end;
        end = end ? end : page_end;
        g_string_append_len(out, at, start - at);
        append_without(out, start, end, listing_regex(index));
        at = end;
    }
    return g_string_free(out, FALSE);
}

/* Multi-run pages describe each run with the environment variables that were set for it. */
static char *page_without_environment(const char *page) {
    char *kept = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(LISTINGS); i++) {
        g_autofree char *before = kept;
        kept = without_listing(before ? before : page, i);
    }
    return kept;
}

enum {
    DEEPEST_ELEMENT = 200,
    MOST_ATTRIBUTES = 2 * LIMIT_RUNS_PER_REPORT, /* names and values, of those that are kept */
    /* The parser's room for names and values doubles from 22, so this refuses 1408 attributes. */
    MOST_ATTRIBUTE_ROOM = 2816,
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

typedef struct {
    const htmlParserCtxt *parser;
    const char *rest;
} PageFeed;

/* The parser compares each attribute with all before it, and can be stopped inside a tag only from here. */
static int feed(void *data, char *buffer, int room) {
    PageFeed *source = data;
    size_t length = source->parser->maxatts > MOST_ATTRIBUTE_ROOM ? 0 : strnlen(source->rest, (size_t)room);
    memcpy(buffer, source->rest, length);
    source->rest += length;
    return (int)length;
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
    PageFeed source = {parser, page->text};
    page->document = htmlCtxtReadIO(parser, feed, NULL, &source, NULL, "UTF-8",
                                    HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                                        HTML_PARSE_COMPACT | HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE);
    gboolean too_wide = parser->maxatts > MOST_ATTRIBUTE_ROOM;
    htmlFreeParserCtxt(parser);
    page->root = xmlDocGetRootElement(page->document);
    if (too_wide)
        return fail(error, ERROR_LIMIT, "%s: a tag is past the limit on attributes, 1400", page->path);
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

/* Many cells may name one tooltip, and each gets a copy of it. */
static gboolean check_tooltips(const Page *page, GError **error) {
    const gsize most = 8 * strlen(page->text) + (1 << 20);
    gsize total = 0;
    DOM_EACH(node, page->root) {
        guint index = (guint)dom_attribute_number(node, "tooltip_id");
        total += index < page->tooltips->len ? strlen(page->tooltips->pdata[index]) : 0;
        if (total > most)
            return fail(error, ERROR_LIMIT,
                        "%s: its cells' tooltips are past their limit, 8 times the page's size", page->path);
    }
    return TRUE;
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
    return check_whole(page, error) && parse(page, error) && check_tooltips(page, error)
               ? g_steal_pointer(&page)
               : NULL;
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

/* Returns the text of `cell`, from its tooltip where the cell is cut short. The caller frees it. */
static char *whole_text(const Page *page, const xmlNode *cell) {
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

const xmlNode *page_find_table(const xmlNode *root, const char *first_title) {
    DOM_EACH(node, root) {
        if (!dom_is(node, "table") ||
            !(dom_has_class(node, "_tree_table") || dom_has_class(node, "_treed_table") ||
              dom_has_class(node, "_fixed_table")))
            continue;
        g_autofree char *title = dom_text(dom_find_tag(node, "th"));
        if (g_ascii_strcasecmp(title, first_title) == 0)
            return node;
    }
    return NULL;
}

GPtrArray *page_row_texts(const xmlNode *row) {
    g_autoptr(GPtrArray) cells = dom_cells(row);
    GPtrArray *texts = g_ptr_array_new_full(cells->len, g_free);
    for (guint i = 0; i < cells->len; i++)
        g_ptr_array_add(texts, dom_text(cells->pdata[i]));
    return texts;
}

static guint cells_needed(const Header *header) {
    guint count = header->columns->len;
    while (count > 0 && header_title(header, (int)count - 1)->role != COLUMN_METRIC)
        count--;
    return count;
}

PageTable *page_table_read(const Page *page, const xmlNode *table, Header *header, GError **error) {
    g_autoptr(GPtrArray) rows = dom_rows(table);
    g_autoptr(GPtrArray) titles = page_row_texts(dom_at(rows, 0));
    g_autoptr(PageTable) read = g_new(PageTable, 1);
    *read = (PageTable){header ? header : header_new(titles), table_new(page->path), g_ptr_array_new()};
    guint needed = cells_needed(read->header);
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(GPtrArray) cells = dom_cells(rows->pdata[i]);
        if (!dom_is(dom_at(cells, 0), "td"))
            continue;
        if (cells->len < needed) {
            page_fail(page, rows->pdata[i], error, "a row has fewer cells than its table has columns");
            return NULL;
        }
        g_ptr_array_add(read->nodes, rows->pdata[i]);
        table_add_row(read->cells, (guint)xmlGetLineNo(rows->pdata[i]));
        for (guint column = 0; column < cells->len; column++) {
            g_autofree char *text = whole_text(page, cells->pdata[column]);
            table_add_cell(read->cells, text, -1);
        }
    }
    return g_steal_pointer(&read);
}

void page_table_free(PageTable *table) {
    header_free(table->header);
    table_free(table->cells);
    g_ptr_array_unref(table->nodes);
    g_free(table);
}

char *page_table_tooltip(const PageTable *table, const Page *page, guint row, int column) {
    g_autoptr(GPtrArray) cells = dom_cells(table->nodes->pdata[row]);
    return page_tooltip(page, dom_at(cells, column));
}

guint tree_row_depth(const xmlNode *row) {
    const char *id = dom_attribute(row, "id");
    if (!g_str_has_prefix(id, "_tr_"))
        return 0;
    guint depth = 0;
    for (id += sizeof "_tr_" - 1; *id; id++)
        depth += *id == '_';
    return depth;
}
