#include "import/table/title.h"

#include <string.h>

enum {
    LONGEST_STEM = 64,
    LONGEST_TITLE = 4096,
};

/* Titles besides those of the metric catalogue. Other tools say "self" or "exclusive" for time without
 * callees, which is a function's plain time here. A time whose unit is % is a coverage. */
static const struct {
    const char *titles;
    ColumnRole role;
    MetricId metric;
    TitleRank rank;
} SPELLINGS[] = {
    {"function|functions|function name|functionname|source function|func|func name|symbol|symbol name|"
     "function / call stack|function stack|filename:lineno(function)",
     COLUMN_NAME, METRIC_NONE, RANK_EXACT},
    {"name|routine|routine name|subroutine|procedure|method|method name|kernel name|function (full)",
     COLUMN_NAME, METRIC_NONE, RANK_USUAL},
    {"kernel|region|timer|section|label|fn|operation|task|event", COLUMN_NAME, METRIC_NONE, RANK_VAGUE},
    {"module|module name|modulename|shared object|dso|load module", COLUMN_MODULE, METRIC_NONE, RANK_EXACT},
    {"library|lib|binary|object|image|executable", COLUMN_MODULE, METRIC_NONE, RANK_USUAL},
    {"categories", COLUMN_CATEGORIES, METRIC_NONE, RANK_USUAL},
    {"compilation options|compile options", COLUMN_COMPILE_OPTIONS, METRIC_NONE, RANK_USUAL},
    {"loop id|loop number", COLUMN_LOOP_NUMBER, METRIC_NONE, RANK_USUAL},
    {"source location", COLUMN_LOCATION, METRIC_NONE, RANK_USUAL},
    {"source file|file", COLUMN_FILE, METRIC_NONE, RANK_USUAL},
    {"source lines|source line|lines|line|first line", COLUMN_LINES, METRIC_NONE, RANK_USUAL},
    {"kind", COLUMN_KIND, METRIC_NONE, RANK_USUAL},
    {"level", COLUMN_LEVEL, METRIC_NONE, RANK_USUAL},
    {"self|self time|selftime|time self|time (self)|time (exclusive)|self cpu|self cpu time|cpu "
     "time:self|exclusive|excl|"
     "exclusive time|excl time|excl. time|tottime|flat",
     COLUMN_METRIC, METRIC_TIME, RANK_EXACT},
    {"inc time w.r.t. wall time|cpu time|cputime|run time|runtime|exec time|execution time|time spent|of "
     "time",
     COLUMN_METRIC, METRIC_TIME, RANK_USUAL},
    {"cpu|elapsed|elapsed time|wall|wall time|walltime|wall clock|of total|of total time", COLUMN_METRIC,
     METRIC_TIME, RANK_VAGUE},
    {"total|total time|totaltime|time total|time (total)|time (inclusive)|cpu "
     "time:total|inclusive|incl|inclusive time|"
     "incl time|incl. time|cumtime|cum|children",
     COLUMN_METRIC, METRIC_TIME, RANK_WITH_CALLEES},
    {"deviation (cov)", COLUMN_METRIC, METRIC_COVERAGE_DEVIATION, RANK_USUAL},
    {"deviation (tps)", COLUMN_METRIC, METRIC_TIME_DEVIATION, RANK_USUAL},
};

static gboolean find_spelling(const char *stem, Title *title) {
    for (gsize i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        if (is_one_of(SPELLINGS[i].titles, stem, strlen(stem))) {
            title->role = SPELLINGS[i].role;
            title->metric = SPELLINGS[i].metric;
            title->rank = SPELLINGS[i].rank;
            title->says_inclusive = FALSE;
            return TRUE;
        }
    }
    title->metric = metric_by_title(stem);
    title->role = title->metric == METRIC_NONE ? COLUMN_UNKNOWN : COLUMN_METRIC;
    if (title->role == COLUMN_METRIC && !title->unit && g_str_has_suffix(stem, "_s"))
        title->unit = unit_by_name("s", 1);
    title->rank = RANK_USUAL;
    title->says_inclusive = strcasestr(stem, "inc") != NULL;
    return title->role != COLUMN_UNKNOWN;
}

/* Looks up the first `length` bytes of `text`, as they are and then with spaces for "_" and "-". */
static gboolean find_stem(const char *text, gsize length, Title *title) {
    char stem[LONGEST_STEM + 1];
    if (length > LONGEST_STEM)
        return FALSE;
    g_strlcpy(stem, text, length + 1);
    return find_spelling(g_strstrip(stem), title) ||
           find_spelling(g_strstrip(g_strdelimit(stem, "_-", ' ')), title);
}

/* Cuts "(ms)" or "[ms]" from the end of `text`, or "%" from either end, and returns that unit. */
static const Unit *cut_marked_unit(char *text) {
    gsize length = strlen(text);
    if (length == 0)
        return NULL;
    if (text[0] == '%' || text[length - 1] == '%') {
        text[text[0] == '%' ? 0 : length - 1] = ' ';
        g_strstrip(text);
        return unit_by_name("%", 1);
    }
    char *open = strchr(")]", text[length - 1]) ? strrchr(text, text[length - 1] == ')' ? '(' : '[') : NULL;
    if (!open)
        return NULL;
    const char *name = open + 1 + (g_ascii_strncasecmp(open + 1, "in ", 3) == 0 ? 3 : 0);
    gsize name_length = (gsize)(text + length - 1 - name);
    const Unit *unit = unit_by_name(name, name_length);
    if (unit || is_one_of("x|gflop/s", name, name_length))
        *open = '\0';
    g_strchomp(text);
    return unit;
}

/* "time_ms", "Time in ms", "Time/ms", "self seconds". "Time min" is a minimum, not minutes. */
static gboolean find_stem_before_unit(const char *text, Title *title) {
    gsize start = strlen(text);
    while (start > 0 && !strchr(" _-/.,", text[start - 1]))
        start--;
    const Unit *unit = unit_by_name(text + start, strlen(text + start));
    if (!unit || start == 0 || g_ascii_strcasecmp(text + start, "min") == 0)
        return FALSE;
    gsize end = start - 1;
    if (end > 3 && is_one_of(" in|_in", text + end - 3, 3))
        end -= 3;
    while (end > 0 && strchr(" ,/", text[end - 1]))
        end--;
    if (!find_stem(text, end, title) || title->role != COLUMN_METRIC)
        return FALSE;
    /* In "time_s (ms)" the stem is a metric's key. */
    title->unit = title->unit ? title->unit : unit;
    return TRUE;
}

/* The longest known stem decides: "Coverage Excluding Loops run_0" is not Coverage. */
static gboolean find_stem_before_run_name(const char *text, Title *title) {
    for (gsize end = MIN(strlen(text), LONGEST_STEM); end > 0; end--) {
        if (text[end] != ' ' || !find_stem(text, end, title))
            continue;
        gboolean is_per_run = title->role == COLUMN_METRIC || title->role == COLUMN_CATEGORIES;
        if (!is_per_run || title->rank != RANK_USUAL)
            return FALSE;
        title->run_name = g_strdup(text + end + 1);
        return TRUE;
    }
    return FALSE;
}

/* A unit alone, as in "%" or "ms", titles a time or a coverage. */
static gboolean find_bare_unit(const char *text, Title *title) {
    const Unit *unit = *text ? unit_by_name(text, strlen(text)) : title->unit;
    if (!unit || is_one_of("min|h|hr|hour|minute", text, strlen(text)))
        return FALSE;
    *title = (Title){COLUMN_METRIC, METRIC_TIME, unit, RANK_VAGUE, FALSE, NULL};
    return TRUE;
}

/* Returns `text` with single spaces, and without the arrows and stars that pages and Markdown add. */
static char *tidy(const char *title) {
    g_autofree char *normal = g_utf8_normalize(title, -1, G_NORMALIZE_NFKC);
    GString *out = g_string_new(NULL);
    for (const char *text = normal ? normal : ""; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (g_unichar_isspace(c)) {
            if (out->len && out->str[out->len - 1] != ' ')
                g_string_append_c(out, ' ');
        } else if (c != '*' && c != '`' && (c != '#' || out->len) &&
                   g_unichar_type(c) != G_UNICODE_OTHER_SYMBOL) {
            g_string_append_unichar(out, c);
        }
    }
    return g_strchomp(g_string_free(out, FALSE));
}

static gboolean fit_unit(Title *title) {
    if (title->role != COLUMN_METRIC || !title->unit)
        return !title->unit;
    gboolean is_percent = title->unit->kind == UNIT_PERCENT;
    if (is_percent && (title->metric == METRIC_TIME || title->metric == METRIC_SELF_TIME))
        title->metric = title->metric == METRIC_TIME ? METRIC_COVERAGE : METRIC_SELF_COVERAGE;
    return strcmp(METRICS[title->metric].unit, is_percent ? "%" : "s") == 0;
}

Title title_parse(const char *text) {
    g_autofree char *words = tidy(strnlen(text, LONGEST_TITLE) < LONGEST_TITLE ? text : "");
    Title title = {.unit = cut_marked_unit(words)};
    gboolean found = find_bare_unit(words, &title) || find_stem_before_unit(words, &title) ||
                     find_stem(words, strlen(words), &title) || find_stem_before_run_name(words, &title);
    if (found && fit_unit(&title))
        return title;
    g_free(title.run_name);
    return (Title){.role = COLUMN_UNKNOWN, .metric = METRIC_NONE};
}
