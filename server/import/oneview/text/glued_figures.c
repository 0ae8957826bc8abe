#include "import/oneview/text/glued_figures.h"

#include <string.h>

enum {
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
    Span path[MOST_GLUED_FIGURES];
    Span agreed[MOST_GLUED_FIGURES];
    guint8 has_vote[MOST_GLUED_FIGURES];
    GArray *implied;
} Search;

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

static gboolean is_step(const Search *search, guint column, guint start, guint length) {
    return (search->lengths[column][start] >> length & 1) != 0;
}

static void mark_lengths(Search *search) {
    const FigureRules *rules = search->rules;
    search->lengths[rules->count][search->length] = 1;
    for (guint column = rules->count; column-- > 0;)
        for (guint start = 0; start < search->length; start++)
            for (guint length = 1; length <= MIN(LONGEST_CELL, search->length - start); length++)
                if (search->lengths[column + 1][start + length] &&
                    may_be_cell(rules, rules->metrics[column], search->digits + start, length))
                    search->lengths[column][start] |= (guint16)(1 << length);
}

static void vote(Search *search, guint column, Span span) {
    Span *agreed = &search->agreed[column];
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

static Range implied_profiled_time(const Search *search) {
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
static Range implied_busy_threads(const Search *search) {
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

static void judge_path(Search *search, guint end) {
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

/* NOLINTNEXTLINE(misc-no-recursion): a level for each column. */
static void try_linked(Search *search, guint column, guint start) {
    if (column == search->linked) {
        judge_path(search, start);
        return;
    }
    MetricId metric = search->rules->metrics[column];
    for (guint length = 1; length <= LONGEST_CELL && search->steps < MOST_STEPS; length++) {
        if (is_step(search, column, start, length)) {
            search->steps++;
            search->path[column] = (Span){(guint8)start, (guint8)length};
            search->values[metric] = value_of(search->digits + start, length);
            Range total = implied_profiled_time(search);
            if (total.least <= total.most)
                try_linked(search, column + 1, start + length);
        }
    }
    search->values[metric] = MISSING;
}

static void try_rest(Search *search) {
    for (guint column = search->linked; column < search->rules->count; column++) {
        for (guint start = 0; start < search->length; start++) {
            for (guint length = 1; search->reached[column][start] && length <= LONGEST_CELL; length++) {
                if (is_step(search, column, start, length)) {
                    vote(search, column, (Span){(guint8)start, (guint8)length});
                    search->reached[column + 1][start + length] = TRUE;
                }
            }
        }
    }
}

gboolean figures_split(const FigureRules *rules, const char *digits, Span *spans, GArray *implied) {
    Search search = {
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
        spans[column] = is_split ? search.agreed[column] : (Span){0, 0};
    return is_split;
}
