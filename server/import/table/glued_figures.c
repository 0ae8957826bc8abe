#include "import/table/glued_figures.h"

#include <string.h>

enum {
    MOST_DIGITS = 200, /* of one row */
    LONGEST_CELL = 10,
    MOST_STEPS = 20000, /* a row that takes more is left unsplit */
    SAMPLED_ROWS = 40,
    MOST_CANDIDATES = 64,
};

static const double ROUNDING = 0.00501;
static const double SLACK = 1.002;

/* The search through one row. Coverages and times constrain one another, so the `linked` columns, up to the
 * last of those, are enumerated. Each later cell stands alone, so marking where cells can end is enough. */
typedef struct {
    const FigureRules *rules;
    const char *digits;
    guint length, linked, steps;
    guint8 can_finish[MOST_GLUED_FIGURES + 1][MOST_DIGITS + 1]; /* from this column at this position */
    guint8 reached[MOST_GLUED_FIGURES + 1][MOST_DIGITS + 1];
    Span path[MOST_GLUED_FIGURES];
    Span agreed[MOST_GLUED_FIGURES];
    guint8 has_vote[MOST_GLUED_FIGURES];
    GArray *totals; /* Range: the profiled time that each split implies. May be NULL */
} Search;

static double value_of(const char *text, guint length) {
    char cell[LONGEST_CELL + 1];
    g_strlcpy(cell, text, length + 1);
    return cell_number(cell);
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
    if (METRICS[metric].unit[0] == 'x')
        return value >= 1 || (metric == METRIC_SPEEDUP_BALANCED && value == 0);
    return METRICS[metric].unit[0] != '%' || value <= 100;
}

static gboolean is_step(const Search *search, guint column, guint start, guint length) {
    return start + length <= search->length && search->can_finish[column + 1][start + length] &&
           may_be_cell(search->rules, search->rules->metrics[column], search->digits + start, length);
}

static void mark_finishes(Search *search) {
    search->can_finish[search->rules->count][search->length] = TRUE;
    for (guint column = search->rules->count; column-- > 0;)
        for (guint start = 0; start < search->length; start++)
            for (guint length = 1; length <= LONGEST_CELL && !search->can_finish[column][start]; length++)
                search->can_finish[column][start] = (guint8)is_step(search, column, start, length);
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

static double path_value(const Search *search, MetricId metric) {
    for (guint column = 0; column < search->linked; column++)
        if (search->rules->metrics[column] == metric)
            return value_of(search->digits + search->path[column].start, search->path[column].length);
    return MISSING;
}

/* Narrows `total` to the profiled times of which this coverage can be this time, both being rounded. */
static Range narrow(Range total, double coverage, double time_s) {
    if (!is_known(coverage) || !is_known(time_s))
        return total;
    total.least = fmax(total.least, 100 * (time_s - ROUNDING) / (coverage + ROUNDING) / SLACK);
    if (coverage > ROUNDING)
        total.most = fmin(total.most, 100 * (time_s + ROUNDING) / (coverage - ROUNDING) * SLACK);
    return total;
}

static void judge_path(Search *search, guint end) {
    Range total = narrow(search->rules->profiled_s, path_value(search, METRIC_COVERAGE),
                         path_value(search, METRIC_TIME));
    total = narrow(total, path_value(search, METRIC_SELF_COVERAGE), path_value(search, METRIC_SELF_TIME));
    if (total.least > total.most)
        return;
    if (search->totals && search->totals->len <= MOST_CANDIDATES)
        g_array_append_val(search->totals, total);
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
    for (guint length = 1; length <= LONGEST_CELL && search->steps < MOST_STEPS; length++) {
        if (is_step(search, column, start, length)) {
            search->steps++;
            search->path[column] = (Span){(guint8)start, (guint8)length};
            try_linked(search, column + 1, start + length);
        }
    }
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

/* Returns whether the row has any valid split. */
static gboolean search_row(const FigureRules *rules, const char *digits, Span *spans, GArray *totals) {
    Search search = {
        .rules = rules, .digits = digits, .length = (guint)strnlen(digits, MOST_DIGITS), .totals = totals};
    for (guint column = 0; column < rules->count; column++)
        if (rules->metrics[column] <= METRIC_SELF_LONGEST_TIME)
            search.linked = column + 1;
    if (search.length < MOST_DIGITS) {
        mark_finishes(&search);
        try_linked(&search, 0, 0);
        try_rest(&search);
    }
    gboolean is_split = search.has_vote[0] && search.steps < MOST_STEPS;
    for (guint column = 0; spans && column < rules->count; column++)
        spans[column] = is_split ? search.agreed[column] : (Span){0, 0};
    return is_split;
}

void figures_split(const FigureRules *rules, const char *digits, Span *spans) {
    search_row(rules, digits, spans, NULL);
}

static guint rows_that_fit(const FigureRules *rules, const GPtrArray *rows) {
    guint count = 0;
    for (guint i = 0; i < MIN(rows->len, SAMPLED_ROWS); i++)
        count += search_row(rules, g_ptr_array_index(rows, i), NULL, NULL) ? 1 : 0;
    return count;
}

static Decimals learn_decimals(FigureRules rules, const GPtrArray *rows) {
    rules.share_decimals = DECIMALS_TWO;
    guint with_two = rows_that_fit(&rules, rows);
    rules.share_decimals = DECIMALS_TRIMMED;
    guint trimmed = rows_that_fit(&rules, rows);
    if (with_two == trimmed)
        return DECIMALS_EITHER;
    return with_two > trimmed ? DECIMALS_TWO : DECIMALS_TRIMMED;
}

/* Each split of the first row implies a profiled time. Those that suit the most rows are all kept. */
static Range learn_profiled_time(FigureRules rules, const GPtrArray *rows) {
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Range));
    Range best = rules.profiled_s, any = rules.profiled_s;
    if (rows->len == 0 || !search_row(&rules, g_ptr_array_index(rows, 0), NULL, candidates) ||
        candidates->len > MOST_CANDIDATES)
        return any;
    guint possible = rows_that_fit(&rules, rows), most = 0;
    for (guint i = 0; i < candidates->len; i++) {
        rules.profiled_s = g_array_index(candidates, Range, i);
        guint fitting = rows_that_fit(&rules, rows);
        if (fitting > most)
            best = rules.profiled_s;
        else if (fitting == most)
            best = (Range){fmin(best.least, rules.profiled_s.least), fmax(best.most, rules.profiled_s.most)};
        most = MAX(most, fitting);
    }
    return most == possible ? best : any;
}

/* A run named "4x13" has 4 processes of 13 threads. */
static double threads_in_name(const char *run_name) {
    g_autoptr(GRegex) layout = g_regex_new("^(?:run_)?([1-9]\\d*)x([1-9]\\d*)$", 0, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(layout, run_name ? run_name : "", 0);
    return g_strv_length(parts) > 2 ? cell_number(parts[1]) * cell_number(parts[2]) : INFINITY;
}

FigureRules figure_rules_learn(const Header *header, guint first_column, const GPtrArray *rows) {
    FigureRules rules = {.count = header->columns->len - first_column,
                         .most_threads = threads_in_name(g_ptr_array_index(header->run_names, 0)),
                         .profiled_s = {0, INFINITY}};
    for (guint i = 0; i < rules.count; i++)
        rules.metrics[i] = header_title(header, (int)(first_column + i))->metric;
    rules.share_decimals = learn_decimals(rules, rows);
    rules.profiled_s = learn_profiled_time(rules, rows);
    return rules;
}
