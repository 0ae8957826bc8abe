/* A row's figures are split by trying every split that ONE View could have written. A cell is certain where
 * all of those agree. */
#include "import/oneview/text/glued.h"

#include <string.h>

#include "base/error.h"
#include "import/oneview/text/copied_page.h"

#define MOST_GLUED_FIGURES 32
#define MOST_IMPLIED_RATIOS 200

typedef struct {
    guint8 start;
    guint8 length; /* 0 for a cell that is not certain */
} GluedCell;

typedef enum {
    DECIMALS_TRIMMED = 1, /* up to two, with no zero at the end */
    DECIMALS_TWO = 2,
    DECIMALS_EITHER = DECIMALS_TRIMMED | DECIMALS_TWO,
} Decimals;

typedef struct {
    double least, most;
} Range;

/* Ratios between a row's figures that are the same in every row. */
typedef enum {
    RATIO_PROFILED_TIME, /* time over coverage */
    RATIO_BUSY_THREADS,  /* the time summed over the loop's threads, over its time */
    RATIO_COUNT,
} Ratio;

/* What holds for every row of one page. */
typedef struct {
    guint count;
    MetricId metrics[MOST_GLUED_FIGURES]; /* METRIC_NONE for a column that is not known */
    double most_threads;
    Decimals share_decimals;  /* of coverages and times, which versions write differently */
    gboolean has_true_maxima; /* pages with inclusive and exclusive columns may give a sum for a maximum */
    Ratio ratio_count;        /* how many of the ratios are in use */
    Range ratios[RATIO_COUNT];
} FigureRules;

enum {
    SAMPLED_ROWS = 40,
    MOST_DIGITS = 200, /* of one row */
    LONGEST_CELL = 10,
    MOST_STEPS = 20000, /* a row that takes more is left unsplit */
};

static const double ROUNDING = 0.00501;
static const double SLACK = 1.002;
static const double OVERRUN = 1.25;

/* The search through one row. The figures in a ratio constrain one another, so the `linked` columns, up to
 * the last of those, are enumerated. Each later cell stands alone, so marking where cells can end is enough.
 */
typedef struct {
    const FigureRules *rules;
    const char *digits;
    guint length, linked, steps;
    /* Bit n is set where the column can take n characters from this position, and the rest of the row fits.
     */
    guint16 lengths[MOST_GLUED_FIGURES + 1][MOST_DIGITS + 1];
    double values[METRIC_NONE + 1]; /* along `path` */
    guint8 reached[MOST_GLUED_FIGURES + 1][MOST_DIGITS + 1];
    GluedCell path[MOST_GLUED_FIGURES];
    GluedCell agreed[MOST_GLUED_FIGURES];
    guint8 has_vote[MOST_GLUED_FIGURES];
    GArray *implied;
} SplitSearch;

/* The text is digits with at most one point, or "NA". */
static double value_of(const char *text, guint length) {
    double digits = 0, scale = 0;
    for (guint i = 0; i < length; i++) {
        scale = text[i] == '.' ? 1 : scale * 10;
        digits = text[i] == '.' ? digits : digits * 10 + (text[i] - '0');
    }
    return text[0] == 'N' ? MISSING : digits / fmax(scale, 1);
}

static gboolean is_written_as(const char *text, guint length, Decimals style) {
    guint whole = MIN((guint)strspn(text, "0123456789"), length);
    if (whole == 0 || (whole > 1 && text[0] == '0'))
        return FALSE;
    if (whole == length)
        return (style & DECIMALS_TRIMMED) != 0;
    guint decimals = length - whole - 1;
    if (text[whole] != '.' || decimals < 1 || decimals > 2 ||
        strspn(text + whole + 1, "0123456789") < decimals)
        return FALSE;
    return ((style & DECIMALS_TWO) && decimals == 2) ||
           ((style & DECIMALS_TRIMMED) && text[length - 1] != '0');
}

static Decimals style_of(const FigureRules *rules, MetricId metric) {
    if (metric <= METRIC_SELF_LONGEST_TIME)
        return rules->share_decimals;
    if (metric == METRIC_GFLOPS || metric == METRIC_ARRAY_ACCESS_EFFICIENCY)
        return DECIMALS_TWO;
    return metric == METRIC_NONE || metric == METRIC_COVERAGE_DEVIATION || metric == METRIC_TIME_DEVIATION
               ? DECIMALS_EITHER
               : DECIMALS_TRIMMED;
}

static gboolean may_be_cell(const FigureRules *rules, MetricId metric, const char *text, guint length) {
    if (text[0] == 'N')
        return length == 2 && text[1] == 'A' && metric > METRIC_THREADS;
    if (!is_written_as(text, length, style_of(rules, metric)))
        return FALSE;
    if (metric == METRIC_NONE)
        return TRUE;
    double value = value_of(text, length);
    if (metric == METRIC_THREADS)
        return value == trunc(value) && value <= rules->most_threads;
    /* The balancing speedup of a loop that took no measurable time is given as 0. */
    if (metric == METRIC_SPEEDUP_BALANCED)
        return value == 0 || value >= 1;
    if (METRICS[metric].unit[0] == 'x')
        return value > 0;
    return METRICS[metric].unit[0] != '%' || value <= 100;
}

static gboolean is_step(const SplitSearch *search, guint column, guint start, guint length) {
    return (search->lengths[column][start] >> length & 1) != 0;
}

static void mark_lengths(SplitSearch *search) {
    const FigureRules *rules = search->rules;
    search->lengths[rules->count][search->length] = 1;
    for (guint column = rules->count; column-- > 0;)
        for (guint start = 0; start < search->length; start++)
            for (guint length = 1; length <= MIN(LONGEST_CELL, search->length - start); length++)
                if (search->lengths[column + 1][start + length] &&
                    may_be_cell(rules, rules->metrics[column], search->digits + start, length))
                    search->lengths[column][start] |= (guint16)(1 << length);
}

static void vote(SplitSearch *search, guint column, GluedCell span) {
    GluedCell *agreed = &search->agreed[column];
    if (!search->has_vote[column])
        *agreed = span;
    else if (agreed->length != span.length ||
             strncmp(search->digits + agreed->start, search->digits + span.start, span.length) != 0)
        agreed->length = 0;
    search->has_vote[column] = TRUE;
}

static Range rounded(double value) {
    return (Range){value - ROUNDING, value + ROUNDING};
}

/* Narrows `ratio` to what `factor` x `above` / `below` can be. A missing figure narrows nothing. */
static void narrow(Range *ratio, double factor, Range above, Range below) {
    ratio->least = fmax(ratio->least, factor * above.least / below.most / SLACK);
    if (below.least > 0)
        ratio->most = fmin(ratio->most, factor * above.most / below.least * SLACK);
}

static Range implied_profiled_time(const SplitSearch *search) {
    Range ratio = search->rules->ratios[RATIO_PROFILED_TIME];
    narrow(&ratio, 100, rounded(search->values[METRIC_TIME]), rounded(search->values[METRIC_COVERAGE]));
    narrow(&ratio, 100, rounded(search->values[METRIC_SELF_TIME]),
           rounded(search->values[METRIC_SELF_COVERAGE]));
    /* No thread outlasts the run. */
    if (search->rules->has_true_maxima)
        ratio.least = fmax(ratio.least, search->values[METRIC_MAX_TIME] / OVERRUN);
    return ratio;
}

/* The balancing speedup is the max time over the mean time, which is itself rounded. */
static Range implied_busy_threads(const SplitSearch *search) {
    Range ratio = search->rules->ratios[RATIO_BUSY_THREADS];
    Range max = rounded(search->values[METRIC_MAX_TIME]);
    Range speedup = rounded(search->values[METRIC_SPEEDUP_BALANCED]);
    Range mean = {max.least / speedup.most - ROUNDING, max.most / speedup.least + ROUNDING};
    narrow(&ratio, search->values[METRIC_THREADS], speedup.least < 0 ? rounded(0) : mean,
           rounded(search->values[METRIC_TIME]));
    return ratio;
}

static void note_implied(GArray *implied, Range ratio) {
    for (guint i = 0; i < implied->len; i++)
        if (g_array_index(implied, Range, i).least == ratio.least &&
            g_array_index(implied, Range, i).most == ratio.most)
            return;
    if (implied->len <= MOST_IMPLIED_RATIOS)
        g_array_append_val(implied, ratio);
}

static void judge_path(SplitSearch *search, guint end) {
    Range ratio = search->rules->ratio_count > RATIO_BUSY_THREADS ? implied_busy_threads(search)
                                                                  : implied_profiled_time(search);
    if (ratio.least > ratio.most)
        return;
    if (search->implied)
        note_implied(search->implied, ratio);
    for (guint column = 0; column < search->linked; column++)
        vote(search, column, search->path[column]);
    search->reached[search->linked][end] = TRUE;
}

static void try_linked(SplitSearch *search, guint column, guint start) {
    if (column == search->linked) {
        judge_path(search, start);
        return;
    }
    MetricId metric = search->rules->metrics[column];
    for (guint length = 1; length <= LONGEST_CELL && search->steps < MOST_STEPS; length++) {
        if (is_step(search, column, start, length)) {
            search->steps++;
            search->path[column] = (GluedCell){(guint8)start, (guint8)length};
            search->values[metric] = value_of(search->digits + start, length);
            Range total = implied_profiled_time(search);
            if (total.least <= total.most)
                try_linked(search, column + 1, start + length);
        }
    }
    search->values[metric] = MISSING;
}

static void try_rest(SplitSearch *search) {
    for (guint column = search->linked; column < search->rules->count; column++) {
        for (guint start = 0; start < search->length; start++) {
            for (guint length = 1; search->reached[column][start] && length <= LONGEST_CELL; length++) {
                if (is_step(search, column, start, length)) {
                    vote(search, column, (GluedCell){(guint8)start, (guint8)length});
                    search->reached[column + 1][start + length] = TRUE;
                }
            }
        }
    }
}

/* Returns whether the row has any valid split. `spans`, with an entry for each figure, receives the certain
 * cells. `implied` (Range) receives each value of the last ratio in use that some split implies. Either may
 * be NULL. */
static gboolean figures_split(const FigureRules *rules, const char *digits, GluedCell *spans,
                              GArray *implied) {
    SplitSearch search = {
        .rules = rules, .digits = digits, .length = (guint)strnlen(digits, MOST_DIGITS), .implied = implied};
    for (guint column = 0; column < rules->count; column++)
        if (rules->metrics[column] <= METRIC_SELF_LONGEST_TIME ||
            (rules->metrics[column] == METRIC_SPEEDUP_BALANCED && rules->ratio_count > RATIO_BUSY_THREADS))
            search.linked = column + 1;
    for (MetricId metric = 0; metric <= METRIC_NONE; metric++)
        search.values[metric] = MISSING;
    if (search.length < MOST_DIGITS) {
        mark_lengths(&search);
        try_linked(&search, 0, 0);
        try_rest(&search);
    }
    gboolean is_split = search.has_vote[0] && search.steps < MOST_STEPS;
    for (guint column = 0; spans && column < rules->count; column++)
        spans[column] = is_split ? search.agreed[column] : (GluedCell){0, 0};
    return is_split;
}

/* Counts the first rows that have a valid split, and gives up once more than `misses` have none. */
static guint rows_that_fit(const FigureRules *rules, const GPtrArray *rows, guint misses) {
    guint count = 0;
    for (guint i = 0; i < MIN(rows->len, SAMPLED_ROWS) && i - count <= misses; i++)
        count += figures_split(rules, g_ptr_array_index(rows, i), NULL, NULL) ? 1 : 0;
    return count;
}

static Decimals learn_decimals(FigureRules rules, const GPtrArray *rows) {
    rules.share_decimals = DECIMALS_TWO;
    guint with_two = rows_that_fit(&rules, rows, SAMPLED_ROWS);
    rules.share_decimals = DECIMALS_TRIMMED;
    guint trimmed = rows_that_fit(&rules, rows, SAMPLED_ROWS);
    if (with_two == trimmed)
        return DECIMALS_EITHER;
    return with_two > trimmed ? DECIMALS_TWO : DECIMALS_TRIMMED;
}

/* Each split of the first row implies a value of the ratio, and those that suit every row are all kept.
 * Without any such value the ratio is not used. */
static void learn_ratio(FigureRules *rules, Ratio ratio, const GPtrArray *rows) {
    guint possible = rows_that_fit(rules, rows, SAMPLED_ROWS);
    FigureRules trial = *rules;
    trial.ratio_count = ratio + 1;
    g_autoptr(GArray) implied = g_array_new(FALSE, FALSE, sizeof(Range));
    if (rows->len == 0 || !figures_split(&trial, g_ptr_array_index(rows, 0), NULL, implied) ||
        implied->len > MOST_IMPLIED_RATIOS)
        return;
    Range kept = {INFINITY, 0};
    for (guint i = 0; i < implied->len; i++) {
        Range value = trial.ratios[ratio] = g_array_index(implied, Range, i);
        if (rows_that_fit(&trial, rows, MIN(rows->len, SAMPLED_ROWS) - possible) == possible)
            kept = (Range){fmin(kept.least, value.least), fmax(kept.most, value.most)};
    }
    if (kept.least <= kept.most) {
        rules->ratios[ratio] = kept;
        rules->ratio_count = ratio + 1;
    }
}

/* A run named "4x13" has 4 processes of 13 threads. */
static double threads_in_name(const char *run_name) {
    g_autoptr(GRegex) layout = g_regex_new("^(?:run_)?([1-9]\\d*)x([1-9]\\d*)$", 0, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(layout, run_name ? run_name : "", 0);
    return g_strv_length(parts) > 2 ? cell_number(parts[1]) * cell_number(parts[2]) : INFINITY;
}

/* Works out what holds for the whole page. `rows` has the text of each row's figures, which are the header's
 * columns from `first_column` on. */
static FigureRules figure_rules_learn(const Header *header, guint first_column, const GPtrArray *rows) {
    FigureRules rules = {.count = header->columns->len - first_column,
                         .most_threads = threads_in_name(g_ptr_array_index(header->run_names, 0)),
                         .has_true_maxima = header_metric_column(header, 0, METRIC_SELF_COVERAGE) < 0 &&
                                            header_metric_column(header, 0, METRIC_SELF_MAX_TIME) < 0,
                         .ratios = {{0, INFINITY}, {0, INFINITY}}};
    for (guint i = 0; i < rules.count; i++)
        rules.metrics[i] = header_title(header, (int)(first_column + i))->metric;
    rules.share_decimals = learn_decimals(rules, rows);
    learn_ratio(&rules, RATIO_PROFILED_TIME, rows);
    if (rules.has_true_maxima)
        learn_ratio(&rules, RATIO_BUSY_THREADS, rows);
    return rules;
}

/* The words that ONE View's titles start with, where no space stands before them. */
static const char TITLE_START[] = "(?<=\\S)(?=Source |Level|Coverage(?!\\))|Exclusive |Inclusive |Max |Time |"
                                  "Nb Threads|GFLOP|Vector|Speedup If |Stride |Array Access|Deviation )";

/* Number; module and source lines; function. The level and the figures have been cut off. */
static const char ROW_START[] = "^(\\d++)(\\S.*? - ?(?:[^:]+:\\d+-\\d++)?(?: ?\\[\\.\\.\\.\\])?)(.*)$";

enum {
    TEXT_COLUMNS = 3, /* those of ROW_START */
};

SheetPlace glued_find(const char *text) {
    const char *at = text;
    for (guint line = 1; *at && at - text < SHEET_SEARCHED_BYTES; line++) {
        if (g_str_has_prefix(at + strspn(at, " "), "Loop idSource "))
            return (SheetPlace){SHEET_FOUND, (gsize)(at - text), line};
        g_free(text_take_line(&at));
    }
    return (SheetPlace){SHEET_NONE};
}

static gboolean read_titles(Sheet *sheet, const char *line, guint number, GError **error) {
    g_autoptr(GRegex) title_start = g_regex_new(TITLE_START, 0, 0, NULL);
    g_autofree char *parted = g_regex_replace_literal(title_start, line, -1, 0, "\t", 0, NULL);
    g_auto(GStrv) titles = g_strsplit(parted ? parted : line, "\t", -1);
    table_add_row(sheet->table, number);
    for (char **title = titles; *title; title++)
        table_add_cell(sheet->table, *title, -1);
    const Header *header = sheet->header = header_of_table(sheet->table);
    if (header->run_names->len == 1 && header->by_role[COLUMN_LOCATION] == 1 &&
        header->by_role[COLUMN_NAME] == 2 && header->by_role[COLUMN_LEVEL] == TEXT_COLUMNS &&
        header_share_column(header, 0) >= 0 && header->columns->len <= TEXT_COLUMNS + 1 + MOST_GLUED_FIGURES)
        return TRUE;
    return sheet_fail(
        sheet, 0, error,
        "the cells of this loops index have run together, and can be told apart only on a page of "
        "one run that shows its Level and Coverage columns. Import loops_index.html instead.");
}

/* Returns the level that ends at `end`, or NULL. */
static const char *level_before(const char *line, const char *end) {
    for (LoopLevel level = LEVEL_SINGLE; level <= LEVEL_OUTERMOST; level++) {
        size_t length = strlen(LEVEL_NAMES[level]);
        if ((size_t)(end - line) > length && strncmp(end - length, LEVEL_NAMES[level], length) == 0)
            return LEVEL_NAMES[level];
    }
    return NULL;
}

/* Adds a row whose figures are blank, and those, still glued, to `figures`. */
static gboolean read_row(Table *table, const GRegex *row_start, const char *line, guint number,
                         GPtrArray *figures) {
    const char *digits = line + strlen(line);
    while (digits > line && strchr("0123456789.NA", digits[-1]))
        digits--;
    const char *level = level_before(line, digits);
    g_autoptr(GMatchInfo) match = NULL;
    if (!level ||
        !g_regex_match_full(row_start, line, digits - line - (gssize)strlen(level), 0, 0, &match, NULL))
        return FALSE;
    table_add_row(table, number);
    for (int group = 1; group <= TEXT_COLUMNS; group++) {
        g_autofree char *cell = g_match_info_fetch(match, group);
        table_add_cell(table, g_strstrip(cell), -1);
    }
    table_add_cell(table, level, -1);
    while (table_row(table, table->rows->len - 1)->width < table_row(table, 0)->width)
        table_add_cell(table, "", 0);
    g_ptr_array_add(figures, g_strdup(digits));
    return TRUE;
}

static gboolean read_rows(Table *table, const char *text, guint number, GPtrArray *figures, GError **error) {
    g_autoptr(GRegex) row_start = g_regex_new(ROW_START, G_REGEX_OPTIMIZE, 0, NULL);
    for (; *text; number++) {
        g_autofree char *line = text_take_line(&text);
        if (g_ascii_isdigit(line[0]) && !read_row(table, row_start, line, number, figures) &&
            strstr(line, " - "))
            return fail(error, ERROR_MALFORMED,
                        "%s, line %u: this loop's row does not end with a level and figures. Is it cut off?",
                        table->path, number);
        if (!table_check_size(table, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean split_page(Sheet *sheet, const char *path, const char *text, SheetPlace place,
                           guint *uncertain, GError **error) {
    *sheet = (Sheet){table_new(path), NULL, 1, FALSE};
    text += place.offset;
    g_autofree char *titles = text_take_line(&text);
    g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func(g_free);
    if (!read_titles(sheet, titles, place.line, error) ||
        !read_rows(sheet->table, text, place.line + 1, figures, error))
        return FALSE;
    FigureRules rules = figure_rules_learn(sheet->header, TEXT_COLUMNS + 1, figures);
    for (guint i = 0; i < figures->len; i++) {
        const char *digits = g_ptr_array_index(figures, i);
        GluedCell spans[MOST_GLUED_FIGURES];
        figures_split(&rules, digits, spans, NULL);
        for (guint j = 0; j < rules.count; j++) {
            table_cells(sheet->table, i + 1)[TEXT_COLUMNS + 1 + j] =
                g_string_chunk_insert_len(sheet->table->texts, digits + spans[j].start, spans[j].length);
            *uncertain += spans[j].length == 0;
        }
    }
    return TRUE;
}

gboolean glued_read(const char *path, const char *text, SheetPlace place, Report *report, GError **error) {
    g_auto(Sheet) sheet = {NULL};
    guint uncertain = 0;
    if (!split_page(&sheet, path, text, place, &uncertain, error) ||
        !sheet_read_runs(&sheet, read_copied_run, report, error))
        return FALSE;
    if (uncertain > 0)
        report_warn(report,
                    "The cells of this page have run together. %u %s be read in more than one way and %s "
                    "left out; the others are certain. Import loops_index.html to get them all.",
                    uncertain, uncertain == 1 ? "figure can" : "figures can",
                    uncertain == 1 ? "was" : "were");
    return TRUE;
}
