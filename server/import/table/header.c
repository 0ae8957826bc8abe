#include "import/table/header.h"

#include <string.h>

#include "base/containers.h"
#include "base/pattern.h"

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
static const MeasureUnit *cut_marked_unit(char *text) {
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
    const MeasureUnit *unit = unit_by_name(name, name_length);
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
    const MeasureUnit *unit = unit_by_name(text + start, strlen(text + start));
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
    const MeasureUnit *unit = *text ? unit_by_name(text, strlen(text)) : title->unit;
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

const MetricId SHARE_METRICS[] = {METRIC_COVERAGE, METRIC_TIME, METRIC_SELF_COVERAGE, METRIC_SELF_TIME};

gboolean title_is_share(const Title *title) {
    for (gsize i = 0; i < SHARE_METRIC_COUNT; i++)
        if (title->metric == SHARE_METRICS[i])
            return TRUE;
    return FALSE;
}

static void clear_column(gpointer column) {
    g_free(((HeaderColumn *)column)->title.run_name);
}

static Header *header_new_empty(void) {
    Header *header = g_new0(Header, 1);
    header->columns = array_new_with_clear(sizeof(HeaderColumn), clear_column);
    header->run_names = g_ptr_array_new_with_free_func(g_free);
    header->run_columns = g_array_new(FALSE, FALSE, sizeof(RunColumns));
    header->decimal_mark = '.';
    return header;
}

void header_free(Header *header) {
    g_array_unref(header->columns);
    g_ptr_array_unref(header->run_names);
    g_array_unref(header->run_columns);
    g_free(header);
}

static void add_column(Header *header, const char *text, int run) {
    HeaderColumn column = {title_parse(text), run};
    g_array_append_val(header->columns, column);
}

static void prefer(const Header *header, int *chosen, int column) {
    if (*chosen < 0 || header_title(header, column)->rank > header_title(header, *chosen)->rank)
        *chosen = column;
}

static void offer(const Header *header, RunColumns *run, int column) {
    const Title *title = header_title(header, column);
    if (title->role == COLUMN_METRIC)
        prefer(header, &run->metrics[title->metric], column);
    else if (title->role == COLUMN_CATEGORIES)
        prefer(header, &run->categories, column);
}

/* A time without callees and a share with them, or the reverse, would contradict each other. */
static void drop_figures_with_callees(const Header *header, RunColumns *run) {
    int *time = &run->metrics[METRIC_TIME], *coverage = &run->metrics[METRIC_COVERAGE];
    if (*time < 0 || *coverage < 0)
        return;
    TitleRank time_rank = header_title(header, *time)->rank;
    TitleRank coverage_rank = header_title(header, *coverage)->rank;
    if (time_rank == RANK_WITH_CALLEES && coverage_rank == RANK_EXACT)
        *time = -1;
    if (coverage_rank == RANK_WITH_CALLEES && time_rank == RANK_EXACT)
        *coverage = -1;
}

static Header *choose_columns(Header *header) {
    RunColumns shared;
    memset(&shared, -1, sizeof shared);
    memset(header->by_role, -1, sizeof header->by_role);
    for (int i = 0; i < (int)header->columns->len; i++) {
        prefer(header, &header->by_role[header_title(header, i)->role], i);
        if (g_array_index(header->columns, HeaderColumn, i).run == EVERY_RUN)
            offer(header, &shared, i);
    }
    drop_figures_with_callees(header, &shared);
    if (header->run_names->len == 0)
        g_ptr_array_add(header->run_names, NULL);
    for (guint i = 0; i < header->run_names->len; i++)
        g_array_append_val(header->run_columns, shared);
    for (int i = 0; i < (int)header->columns->len; i++) {
        int run = g_array_index(header->columns, HeaderColumn, i).run;
        if (run != EVERY_RUN)
            offer(header, &g_array_index(header->run_columns, RunColumns, run), i);
    }
    return header;
}

/* What follows the first word in "Time per call", "Time max" and "Time (cycles)" names no run. */
static gboolean is_qualifier(const char *name) {
    return strchr("([", name[0]) ||
           is_one_of(
               "per|/|of|in|min|max|avg|average|mean|median|sd|std|stdev|stddev|deviation|diff|difference|"
               "delta|change|ratio|stamp|unit|units|step|error|rank",
               name, strcspn(name, " "));
}

/* A name stands for a run if a coverage or time carries it, and none goes without a name. A qualifier must
 * also have a thread count of its own. */
static GHashTable *find_run_names(const Header *header) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < (int)header->columns->len; i++) {
        const Title *title = header_title(header, i);
        if (title_is_share(title) && !title->run_name && title->rank >= RANK_USUAL) {
            g_hash_table_remove_all(names);
            break;
        }
        if (title->run_name &&
            (is_qualifier(title->run_name) ? title->metric == METRIC_THREADS : title_is_share(title)))
            g_hash_table_add(names, title->run_name);
    }
    return names;
}

/* Where runs share a name, the second "Coverage opt" belongs to the second of them. */
static int run_of(Header *header, const Title *title, GHashTable *repeats, GHashTable *positions) {
    char *meaning = g_strdup_printf("%d %s", title->metric, title->run_name);
    int repeat = GPOINTER_TO_INT(g_hash_table_lookup(repeats, meaning));
    g_hash_table_insert(repeats, meaning, GINT_TO_POINTER(repeat + 1));
    g_autofree char *run = g_strdup_printf("%d %s", repeat, title->run_name);
    if (!g_hash_table_contains(positions, run)) {
        g_hash_table_insert(positions, g_strdup(run), GUINT_TO_POINTER(header->run_names->len));
        g_ptr_array_add(header->run_names, g_strdup(title->run_name));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(positions, run));
}

static Header *assign_runs(Header *header) {
    g_autoptr(GHashTable) names = find_run_names(header);
    g_autoptr(GHashTable) repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < header->columns->len; i++) {
        HeaderColumn *column = &g_array_index(header->columns, HeaderColumn, i);
        Title *title = &column->title;
        if (title->run_name && g_hash_table_contains(names, title->run_name)) {
            column->run = run_of(header, title, repeats, positions);
        } else if (title->run_name || (title_is_share(title) && g_hash_table_size(names) > 0)) {
            title->role = COLUMN_UNKNOWN;
            title->metric = METRIC_NONE;
        }
    }
    return choose_columns(header);
}

static gboolean has_title(const GPtrArray *titles, const char *title) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)titles, title, g_str_equal, NULL);
}

/* Two titles of our own CSV lists mean something else in other tools' tables: "self" is without inner loops,
 * and "function" is an id or a count. */
static void retitle_own_list(Header *header, const GPtrArray *titles) {
    if (!has_title(titles, "name") || !(has_title(titles, "key") || has_title(titles, "coverage")))
        return;
    for (guint i = 0; i < titles->len; i++) {
        const char *text = g_ptr_array_index(titles, i);
        Title *title = &g_array_index(header->columns, HeaderColumn, i).title;
        if (g_str_equal(text, METRICS[METRIC_SELF_TIME].key))
            title->metric = METRIC_SELF_TIME;
        else if (g_str_equal(text, "function") || g_str_equal(text, "functions"))
            title->rank = RANK_VAGUE;
    }
}

Header *header_new_stacked(const GPtrArray *titles, const GPtrArray *run_names) {
    Header *header = header_new_empty();
    for (guint i = 0; i < titles->len; i++) {
        add_column(header, g_ptr_array_index(titles, i), EVERY_RUN);
        Title *title = &g_array_index(header->columns, HeaderColumn, i).title;
        const char *name = run_names ? g_ptr_array_index(run_names, i) : "";
        if (*name && title->role == COLUMN_METRIC && !title->run_name)
            title->run_name = g_strdup(name);
    }
    retitle_own_list(header, titles);
    return assign_runs(header);
}

Header *header_new(const GPtrArray *titles) {
    return header_new_stacked(titles, NULL);
}

Header *header_of_table(const Table *table) {
    g_autoptr(GPtrArray) titles = table_titles(table);
    return header_new(titles);
}

Header *header_new_grid(const GPtrArray *titles, const GPtrArray *run_names) {
    Header *header = header_new_empty();
    for (guint run = 0; run < run_names->len; run++)
        g_ptr_array_add(header->run_names, g_strdup(g_ptr_array_index(run_names, run)));
    for (guint i = 0; i < titles->len; i++) {
        add_column(header, g_ptr_array_index(titles, i), EVERY_RUN);
        HeaderColumn *first = &g_array_index(header->columns, HeaderColumn, header->columns->len - 1);
        if (first->title.role == COLUMN_NAME || first->title.role == COLUMN_MODULE ||
            !*(const char *)g_ptr_array_index(titles, i))
            continue;
        first->run = run_names->len ? 0 : EVERY_RUN;
        for (int run = 1; run < (int)run_names->len; run++)
            add_column(header, g_ptr_array_index(titles, i), run);
    }
    return choose_columns(header);
}

int header_share_column(const Header *header, guint run_index) {
    guint first = G_MAXUINT;
    for (gsize i = 0; i < SHARE_METRIC_COUNT; i++)
        first = MIN(first, (guint)header_metric_column(header, run_index, SHARE_METRICS[i]));
    return (int)first;
}
