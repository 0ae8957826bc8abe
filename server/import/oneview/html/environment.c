#include "import/oneview/html/environment.h"

#include <string.h>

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

char *page_without_environment(const char *page) {
    char *kept = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(LISTINGS); i++) {
        g_autofree char *before = kept;
        kept = without_listing(before ? before : page, i);
    }
    return kept;
}
