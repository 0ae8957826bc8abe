#include "import/oneview/text/glued_rules.h"

enum {
    SAMPLED_ROWS = 40
};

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

FigureRules figure_rules_learn(const Header *header, guint first_column, const GPtrArray *rows) {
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
