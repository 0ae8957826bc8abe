#include "cli/compare_print.h"

#include <stdio.h>

#include "analysis/compare/answer.h"
#include "analysis/compare/notes.h"
#include "analysis/compare/setup.h"
#include "cli/text.h"

static const char *column_verdict(const Column *column) {
    Verdict verdict = column->change.verdict;
    if (column->noise == NOISE_SAMPLING && verdict >= VERDICT_FASTER)
        return verdict == VERDICT_FASTER ? "faster, by sampling error alone"
                                         : "slower, by sampling error alone";
    if (column->wall_change.verdict == VERDICT_SLOWER && verdict != VERDICT_SLOWER)
        return "slower by wall time";
    return column->change.real_but_small ? "real, but small" : VERDICT_NAMES[verdict];
}

/* Counts are whole, and are printed in full: a change of one in a million can be real. */
static void add_size(TextTable *table, const Comparison *comparison, double size, gboolean is_signed,
                     const char *suffix) {
    if (comparison->in_counts && is_known(size))
        add_cell(table, "%s%.0f%s", is_signed && size >= 0.5 ? "+" : "", round(size) + 0.0, suffix);
    else
        add_figure(table, size, is_signed, suffix);
}

static gboolean has_wall_times(const Comparison *comparison) {
    for (guint i = 0; i < comparison->columns->len; i++)
        if (is_known(comparison_column(comparison, i)->wall.mean))
            return TRUE;
    return FALSE;
}

static void add_total(TextTable *table, const Comparison *comparison, const Column *column,
                      gboolean with_wall) {
    const Column *baseline = comparison_column(comparison, comparison->options.baseline);
    double known = comparison_has_totals(comparison) ? 1 : MISSING;
    add_cell(table, "%s", column->name);
    add_cell(table, "%s", column == baseline ? "baseline" : column_verdict(column));
    add_size(table, comparison, column->total.mean * known, FALSE, "");
    add_size(table, comparison, column == baseline ? MISSING : column->change.delta * known, TRUE, "");
    add_size(table, comparison, column->change.high - column->change.delta, FALSE, "");
    add_figure(table, ratio_of(baseline->total.mean, column->total.mean) * known, FALSE, "x");
    add_cell(table, is_known(column->paired_percent) ? "%.1f%%" : "-", column->paired_percent);
    add_size(table, comparison, comparison_adds_up(comparison) ? column->remainder : MISSING, FALSE,
             comparison->in_seconds  ? " s"
             : comparison->in_counts ? ""
                                     : "%");
    if (!with_wall)
        return;
    add_figure(table, column->wall.mean, FALSE, "");
    add_figure(table, column == baseline ? MISSING : column->wall_change.delta, TRUE,
               column->wall_change.within_noise ? " ?" : "");
}

static void print_totals(const Comparison *comparison, gboolean as_markdown) {
    const char *const titles[] = {"Run",
                                  "Verdict",
                                  comparison->in_counts ? comparison->unit : "Time (s)",
                                  comparison->in_counts ? "Change" : "Change (s)",
                                  "95% ±",
                                  "Speedup",
                                  "Paired",
                                  "In no row",
                                  "Wall (s)",
                                  "Wall change"};
    gboolean with_wall = has_wall_times(comparison);
    TextTable table = text_table_new(as_markdown, 2);
    for (; table.width < G_N_ELEMENTS(titles) - (with_wall ? 0 : 2); table.width++)
        add_cell(&table, "%s", titles[table.width]);
    for (guint i = 0; i < comparison->columns->len; i++)
        add_total(&table, comparison, comparison_column(comparison, i), with_wall);
    text_table_print(&table);
}

static void add_row(TextTable *table, const Comparison *comparison, guint row, const char *label) {
    add_cell(table, comparison_lacks_maximum(comparison, row) ? "%s (share)" : "%s", label);
    if (table->text_columns > 1)
        add_cell(table, "%s", comparison->pairing->rows[row].module);
    for (guint i = 0; i < comparison->columns->len; i++) {
        add_size(table, comparison, comparison_value(comparison, row, i), FALSE, "");
        Change change = comparison_change(comparison, row, i);
        if (i != comparison->options.baseline)
            add_size(table, comparison, change.delta, TRUE, change.within_noise ? " ?" : "  ");
    }
}

static void print_rows(const Comparison *comparison, const GArray *rows, gboolean as_markdown) {
    static const char *const TITLES[] = {"Function", "Loop", "Module", "Category"};
    TextTable table = text_table_new(as_markdown, comparison->options.by <= COMPARE_LOOPS ? 2 : 1);
    add_cell(&table, "%s", TITLES[comparison->options.by]);
    if (table.text_columns > 1)
        add_cell(&table, "Module");
    for (guint i = 0; i < comparison->columns->len; i++) {
        add_cell(&table, "%s", comparison_column(comparison, i)->name);
        if (i != comparison->options.baseline)
            add_cell(&table, "Change  ");
    }
    table.width = table.cells->len;
    g_autoptr(GPtrArray) labels = comparison_labels(comparison, rows);
    for (guint i = 0; i < rows->len; i++)
        add_row(&table, comparison, g_array_index(rows, guint, i), labels->pdata[i]);
    text_table_print(&table);
}

static void append_words(GString *line, const char *before, const GPtrArray *words) {
    for (guint i = 0; i < words->len; i++)
        g_string_append_printf(line, "%s %s", i ? "" : before, (const char *)words->pdata[i]);
}

static void print_difference(const SetupDifference *difference, guint focus, gboolean as_markdown) {
    g_autoptr(GString) line = g_string_new(difference->label);
    gsize bare = g_string_append_c(line, ':')->len;
    if (difference->added) {
        append_words(line, " added", difference->added->pdata[focus]);
        append_words(line, line->len > bare ? "; removed" : " removed", difference->removed->pdata[focus]);
    }
    for (guint i = 0; !difference->added && i < difference->values->len; i++)
        g_string_append_printf(line, "%s %s", i ? " →" : "",
                               (const char *)difference->values->pdata[i] ?: "unknown");
    if (line->len > bare)
        print_line("- ", line->str, as_markdown);
}

static const char *basis_words(const Comparison *comparison) {
    if (!comparison->in_seconds)
        return comparison->in_counts ? comparison->unit : "percent of the run";
    if (comparison_shows_maxima(comparison))
        return "seconds at the maximum over threads";
    return comparison->options.basis == BASIS_LONGEST ? "seconds on the longest thread"
                                                      : "seconds, as shares of the run";
}

void print_comparison(const Comparison *comparison, const GArray *rows, guint total, gboolean as_markdown) {
    g_autoptr(Sentence) sentence = comparison_sentence(comparison);
    print_line("", sentence->text->str, as_markdown);
    print_totals(comparison, as_markdown);
    print_rows(comparison, rows, as_markdown);
    g_autofree char *basis = escaped(basis_words(comparison), as_markdown);
    printf("\n%u of %u rows, %sin %s. A \"?\" marks a change that is within noise or too small to matter.\n",
           rows->len, total, comparison->options.total ? "with callees, " : "", basis);
    g_autoptr(GPtrArray) notes = comparison_notes(comparison);
    for (guint i = 0; i < notes->len; i++)
        print_line("", notes->pdata[i], as_markdown);
    g_autoptr(GArray) differences = comparison_differences(comparison);
    if (differences->len)
        puts(as_markdown ? "\nWhat else differs:\n" : "\nWhat else differs:");
    for (guint i = 0; i < differences->len; i++)
        print_difference(&g_array_index(differences, SetupDifference, i), comparison->options.focus,
                         as_markdown);
}
