#include "base/search.h"

#include <string.h>

#include "base/pattern.h"

#define DIGITS "0123456789"
#define MOST_WORDS 64 /* the bits of SearchWords; further words could only narrow a very narrow search */

typedef struct {
    char *text;
    char **scopes; /* "a" and "b" of "a::b"; NULL for a word without "::" */
    char *file;    /* of "file:lines"; "" for lines alone, NULL for any other word */
    char *lines;   /* "512" or "512-518" */
    gint64 line;   /* 0 for a range */
    gboolean is_loop_number;
    char *count; /* "2" of "2 threads", whose text is "threads"; NULL for any other word */
} SearchWord;

struct Search {
    guint count;
    SearchWord words[MOST_WORDS];
};

static char *fold(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *caseless = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(caseless, -1, G_NORMALIZE_NFKC);
}

/* Labels put a comma after a name and brackets around a place, and compilers put a column after a line. */
static SearchWord read_word(const char *typed) {
    SearchWord word = {g_strdup(typed)};
    gsize length = strlen(typed);
    if (length > 1 && typed[length - 1] == ',')
        word.text[length - 1] = '\0';
    if (strstr(word.text, "::"))
        word.scopes = g_strsplit(word.text, "::", -1);
    g_autoptr(GRegex) place =
        g_regex_new("^\\(?(?:([^:]*):|(?=\\d))(\\d*+(?:-\\d*+)?)(?::\\d*+)*+\\)?$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!word.scopes && g_regex_match(place, word.text, 0, &match)) {
        word.file = g_match_info_fetch(match, 1);
        word.lines = g_match_info_fetch(match, 2);
        word.line = strchr(word.lines, '-') ? 0 : g_ascii_strtoll(word.lines, NULL, 10);
    }
    return word;
}

static void clear_word(SearchWord *word) {
    g_free(word->text);
    g_strfreev(word->scopes);
    g_free(word->file);
    g_free(word->lines);
    g_free(word->count);
}

static gboolean last_word_is(const Search *search, const char *text) {
    return search->count && g_str_equal(search->words[search->count - 1].text, text);
}

static void drop_last_word(Search *search, const char *text) {
    if (last_word_is(search, text))
        clear_word(&search->words[--search->count]);
}

/* "2 threads" is one word: taken apart, it would find "4 threads, GCC 12". */
static void take_count(Search *search, SearchWord *word) {
    SearchWord *last = search->count ? &search->words[search->count - 1] : NULL;
    if (!last || last->is_loop_number || last->text[strspn(last->text, DIGITS)] ||
        !is_one_of("thread|threads|rank|ranks|core|cores|node|nodes|process|processes", word->text,
                   strlen(word->text)))
        return;
    word->count = g_steal_pointer(&last->text);
    clear_word(last);
    search->count--;
}

/* "flux, region at hydro.f90:208" and "mg.cpp:880-905 +2" have words that only the label adds. */
static void add_word(Search *search, SearchWord word) {
    if (*word.text == '+' && search->count && search->words[search->count - 1].file) {
        clear_word(&word);
        return;
    }
    take_count(search, &word);
    word.is_loop_number = last_word_is(search, "loop") && !word.text[strspn(word.text, DIGITS)];
    if (last_word_is(search, "at") && (word.file || strchr(word.text, '.'))) {
        drop_last_word(search, "at");
        drop_last_word(search, "region");
        drop_last_word(search, "parallel");
    }
    search->words[search->count++] = word;
}

Search *search_new(const char *typed) {
    if (!typed)
        return NULL;
    /* An ellipsis stands for what a shortened name leaves out. */
    g_autoptr(GString) text = g_string_new(typed);
    g_string_replace(text, "…", " ", 0);
    g_string_replace(text, "–", "-", 0);
    g_autofree char *folded = fold(text->str);
    g_auto(GStrv) words = g_strsplit_set(folded, " \t\r\n", -1);
    g_autoptr(Search) search = g_new0(Search, 1);
    for (char **word = words; *word && search->count < MOST_WORDS; word++)
        if (**word)
            add_word(search, read_word(*word));
    if (search->count > 2 && last_word_is(search, "region")) {
        drop_last_word(search, "region");
        drop_last_word(search, "parallel");
    }
    return search->count ? g_steal_pointer(&search) : NULL;
}

void search_free(Search *search) {
    for (guint i = 0; i < search->count; i++)
        clear_word(&search->words[i]);
    g_free(search);
}

/* Returns NULL for ASCII, whose case strcasestr ignores by itself. */
static char *fold_if_needed(const char *text) {
    return g_str_is_ascii(text) ? NULL : fold(text);
}

/* Finds "2 threads", "2-threads" and "2threads", but not "32 threads". */
static gboolean holds_count(const char *text, const SearchWord *word) {
    for (const char *at = text; (at = strstr(at, word->count)); at++) {
        const char *after = at + strlen(word->count);
        if ((at == text || !g_ascii_isdigit(at[-1])) &&
            g_ascii_strncasecmp(after + strspn(after, " -_"), word->text, strlen(word->text)) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Labels leave out what stands between scopes: "grid::halo" is "grid<3>::halo" and "__grid_MOD_halo". */
static gboolean holds_word(const char *text, const SearchWord *word) {
    if (word->count)
        return holds_count(text, word);
    if (!word->scopes)
        return strcasestr(text, word->text) != NULL;
    for (char **scope = word->scopes; text && *scope; scope++)
        if ((text = strcasestr(text, **scope ? *scope : "::")))
            text += strlen(*scope);
    return text != NULL;
}

SearchWords search_in_text(const Search *search, const char *text) {
    if (!search || !text)
        return 0;
    g_autofree char *folded = fold_if_needed(text);
    SearchWords found = 0;
    for (guint i = 0; i < search->count; i++)
        found |= (SearchWords)holds_word(folded ? folded : text, &search->words[i]) << i;
    return found;
}

/* A typed path may be longer than the one that the report gives. */
static gboolean names_file(const char *typed, const char *file) {
    g_autofree char *folded = fold_if_needed(file);
    const char *plain = folded ? folded : file;
    gsize length = strlen(plain), typed_length = strlen(typed);
    return strcasestr(plain, typed) || (typed_length > length && typed[typed_length - length - 1] == '/' &&
                                        g_ascii_strcasecmp(typed + typed_length - length, plain) == 0);
}

static gboolean names_lines(const SearchWord *word, int first_line, int last_line) {
    if (first_line <= 0)
        return !*word->lines;
    last_line = MAX(first_line, last_line);
    if (word->line >= first_line && word->line <= last_line)
        return TRUE;
    char lines[sizeof "2147483647-2147483647"];
    g_snprintf(lines, sizeof lines, "%d-%d", first_line, last_line);
    return g_str_has_prefix(lines, word->lines);
}

static SearchWords find_place(const Search *search, const char *file, int first_line, int last_line,
                              gboolean by_line_alone) {
    SearchWords found = search_in_text(search, file);
    for (guint i = 0; search && file && i < search->count; i++) {
        const SearchWord *word = &search->words[i];
        if (word->is_loop_number && by_line_alone)
            found &= ~((SearchWords)1 << i);
        else if (word->file && (*word->file || by_line_alone) && names_file(word->file, file) &&
                 names_lines(word, first_line, last_line))
            found |= (SearchWords)1 << i;
    }
    return found;
}

SearchWords search_in_place(const Search *search, const char *file, int first_line, int last_line) {
    return find_place(search, file, first_line, last_line, FALSE);
}

SearchWords search_in_loop_place(const Search *search, const char *file, int first_line, int last_line) {
    return find_place(search, file, first_line, last_line, TRUE);
}

SearchWords search_in_loop_number(const Search *search, gint64 number) {
    char digits[sizeof "9223372036854775807"] = "";
    SearchWords found = search_in_text(search, "loop");
    for (guint i = 0; search && number >= 0 && i < search->count; i++) {
        const SearchWord *word = &search->words[i];
        if (!*digits && g_ascii_isdigit(*word->text))
            g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, number);
        const char *at = strstr(digits, word->text);
        gboolean fits = word->is_loop_number ? at == digits : at != NULL;
        found |= (SearchWords)(number == ANY_LOOP_NUMBER ? word->is_loop_number : fits) << i;
    }
    return found;
}

gboolean search_is_met(const Search *search, SearchWords found) {
    return !search || (~found << (MOST_WORDS - search->count)) == 0;
}

gboolean search_names_place(const Search *search) {
    for (guint i = 0; search && i < search->count; i++)
        if ((search->words[i].file && *search->words[i].file) || strchr(search->words[i].text, '.'))
            return TRUE;
    return FALSE;
}
