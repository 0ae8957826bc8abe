#include "cli/report_print.h"

#include <stdio.h>
#include <string.h>

#include "analysis/browse/order.h"
#include "analysis/insight/answer.h"
#include "analysis/insight/notes.h"
#include "analysis/insight/wording.h"
#include "analysis/names/label.h"
#include "cli/text.h"
#include "model/limit.h"
#include "model/source_view.h"

enum {
    SCREEN_ROWS = 5,
    SCREEN_FINDINGS = 3,
    NAMED_PLACES = 4,
    LINE_WIDTH = 100,
    NAME_WIDTH = 52,
    MODULE_WIDTH = 20,
};

typedef struct {
    Costs costs;
    Run *source;
    GArray *findings;
    gboolean as_markdown;
    FILE *file;
} Printing;

static Printing printing_new(const Run *run, gboolean as_markdown, FILE *file) {
    Printing printing = {costs_of_run(run), .as_markdown = as_markdown, .file = file};
    costs_follow_threads(&printing.costs);
    if (run->call_stacks)
        printing.costs.source = printing.source = source_view_new(run, run->call_stacks, SOURCE_OWN);
    printing.findings = findings_of_run(&printing.costs, NULL);
    return printing;
}

static void printing_clear(Printing *printing) {
    g_array_unref(printing->findings);
    g_clear_pointer(&printing->source, run_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printing, printing_clear)

/* What stands between backticks is code, in which Markdown reads no marks. The caller frees the result. */
static char *escaped_around_code(const char *raw, gboolean as_markdown) {
    g_auto(GStrv) parts = g_strsplit(raw, "`", -1);
    if (g_strv_length(parts) % 2 == 0 || strstr(raw, "``"))
        return escaped(raw, as_markdown);
    for (guint i = 0; parts[i]; i++) {
        g_autofree char *part = parts[i];
        parts[i] = escaped(part, as_markdown && i % 2 == 0);
    }
    return g_strjoinv("`", parts);
}

/* Prints a paragraph after `prefix`. In a terminal it is wrapped, and hangs from the prefix. */
G_GNUC_PRINTF(3, 4)
static void say(const Printing *printing, const char *prefix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = escaped_around_code(raw, printing->as_markdown);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    const glong indent = (glong)strlen(prefix);
    glong column = indent;
    (void)fputs(prefix, printing->file);
    for (char **word = words; *word; word++) {
        glong length = text_width(*word);
        gboolean has_unit = word[1] && word[1][0] == 's' && !g_ascii_isalpha(word[1][1]);
        glong needed = length + (has_unit ? 1 + text_width(word[1]) : 0);
        gboolean wraps = !printing->as_markdown && word > words && column + 1 + needed > LINE_WIDTH;
        int gap = wraps ? (int)indent : word > words;
        (void)fprintf(printing->file, "%s%*s%s", wraps ? "\n" : "", gap, "", *word);
        column = (wraps ? 0 : column) + gap + length;
    }
    (void)fputc('\n', printing->file);
}

static void print_title(const Printing *printing) {
    const Run *run = printing->costs.run;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *profiled = g_strdup_printf("%s%s profiled", run->profiled_inferred ? "about " : "",
                                                seconds_phrase(known_or(run->profiled_s, 0)).text);
    g_autofree char *wall = g_strdup_printf("%s wall", seconds_phrase(known_or(run->wall_s, 0)).text);
    if (is_known(run->profiled_s))
        g_strv_builder_add(builder, profiled);
    g_autofree char *counted = g_strdup_printf("%.0f %s", run->amount, run->unit ? run->unit : "");
    if (run->unit && is_known(run->amount))
        g_strv_builder_add(builder, counted);
    if (is_known(run->wall_s))
        g_strv_builder_add(builder, wall);
    g_autofree char *system = g_strdup_printf("%s unsampled in the kernel",
                                              seconds_phrase(known_or(run->unsampled_system_s, 0)).text);
    if (run->unsampled_system_s > 0)
        g_strv_builder_add(builder, system);
    if (run->threads > 0)
        g_strv_builder_add(builder, count_phrase(run->threads, "thread").text);
    if (run->nodes > 1)
        g_strv_builder_add(builder, count_phrase(run->nodes, "node").text);
    g_auto(GStrv) facts = g_strv_builder_end(builder);
    g_autofree char *listed = g_strjoinv(", ", facts);
    say(printing, printing->as_markdown ? "### " : "", "%s%s%s", run->name, *listed ? ": " : "", listed);
}

static void print_answer(const Printing *printing) {
    g_autoptr(Sentence) answer = run_answer(&printing->costs, printing->findings);
    say(printing, "", "%s", answer->text->str);
}

static void print_cautions(const Printing *printing) {
    const Run *run = printing->costs.run;
    const char *prefix = printing->as_markdown ? "- Warning: " : "warning: ";
    g_autoptr(GArray) cautions = cautions_of_run(run, NULL);
    if (cautions->len + run->warnings->len)
        putchar('\n');
    for (guint i = 0; i < run->warnings->len; i++)
        say(printing, prefix, "%s", (const char *)run->warnings->pdata[i]);
    for (guint i = 0; i < cautions->len; i++)
        say(printing, prefix, "%s", g_array_index(cautions, Note, i).text);
}

/* The middle goes, since a label ends with its place. */
static void add_name(TextTable *table, const char *name, glong room) {
    glong length = g_utf8_strlen(name, -1), head = room / 2;
    if (table->as_markdown || length <= room)
        add_cell(table, "%s", name);
    else
        add_cell(table, "%.*s…%s", (int)(g_utf8_offset_to_pointer(name, head) - name), name,
                 g_utf8_offset_to_pointer(name, length - (room - head - 1)));
}

/* Returns the first `limit` of the rows that have time, hottest first. The caller frees the array. */
static GPtrArray *hottest_rows(const GPtrArray *rows, RowKind kind, guint limit) {
    GPtrArray *hot = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++)
        if (row_coverage(rows->pdata[i]) > 0)
            g_ptr_array_add(hot, rows->pdata[i]);
    gboolean by_own = kind == ROW_LOOP && rows_have(rows, METRIC_SELF_COVERAGE);
    sort_rows((Row **)hot->pdata, hot->len, limit,
              (RowOrder){by_own ? BY_METRIC : BY_HEAT, METRIC_SELF_COVERAGE, TRUE});
    g_ptr_array_set_size(hot, (int)MIN(hot->len, limit));
    return hot;
}

static gboolean any_has_limit(const GPtrArray *rows) {
    for (guint i = 0; i < rows->len; i++)
        if (((const Row *)rows->pdata[i])->limit != LIMIT_UNKNOWN)
            return TRUE;
    return FALSE;
}

static void add_limit(TextTable *table, const Row *loop) {
    g_autofree char *name = g_strdup(loop->limit == LIMIT_UNKNOWN ? "-" : LIMIT_NAMES[loop->limit]);
    add_cell(table, limit_is_modelled(loop) ? "%s (if in L1)" : "%s", g_strdelimit(name, "_", ' '));
}

static void print_rows(const Printing *printing, RowKind kind, guint limit) {
    const Costs *costs = &printing->costs;
    const Run *run = costs->run;
    const gboolean are_loops = kind == ROW_LOOP;
    g_autoptr(GPtrArray) rows =
        hottest_rows(are_loops ? run->loops : run_as_written(costs)->functions, kind, limit);
    if (!rows->len)
        return;
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++)
        g_ptr_array_add(written, (gpointer)row_in_source(costs, rows->pdata[i]));
    g_autoptr(GHashTable) labels = row_labels_of(written);
    const gboolean are_own = are_loops && rows_have(rows, METRIC_SELF_COVERAGE);
    const gboolean has_time = run->profiled_s > 0,
                   has_total = !are_loops && run_has_callers(run) &&
                               is_known(((Row *)rows->pdata[0])->total_coverage);
    const gboolean has_amount = run->unit && is_known(run->amount);
    const gboolean has_limits = any_has_limit(rows);
    const gboolean has_vectors = rows_have(rows, METRIC_VECTORIZATION_RATIO);

    TextTable table = text_table_new(printing->as_markdown, are_loops && !has_limits ? 1 : 2);
    add_cell(&table, are_loops ? "Loop" : "Function");
    if (table.text_columns > 1)
        add_cell(&table, are_loops ? "Limit" : "Module");
    add_cell(&table, are_own ? "Own coverage" : "Coverage");
    if (has_time)
        add_cell(&table, "Time (s)");
    if (has_amount)
        add_cell(&table, "%c%s", g_ascii_toupper(*run->unit), run->unit + 1);
    if (has_total || has_vectors)
        add_cell(&table, has_total ? "Total" : "Vectorized");
    table.width = table.cells->len;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        double vectorized = row_get(row, METRIC_VECTORIZATION_RATIO);
        add_name(&table, g_hash_table_lookup(labels, written->pdata[i]), NAME_WIDTH);
        if (!are_loops)
            add_name(&table, row->module, MODULE_WIDTH);
        if (has_limits)
            add_limit(&table, row);
        add_figure(&table, row_coverage(row), FALSE, "%");
        if (has_time)
            add_figure(&table, row_coverage(row) / 100 * run->profiled_s, FALSE, "");
        if (has_amount)
            add_cell(&table, "%.0f", row_coverage(row) / 100 * run->amount);
        if (has_total)
            add_figure(&table, row->total_coverage, FALSE, "%");
        if (has_vectors)
            add_cell(&table, is_known(vectorized) ? "%.0f%%" : "-", vectorized);
    }
    text_table_print(&table);
}

static void print_other_places(const Printing *printing, const GArray *places, const char *indent) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 1; i < MIN(places->len, NAMED_PLACES); i++) {
        g_autofree char *label =
            row_label(row_in_source(&printing->costs, g_array_index(places, FindingPlace, i).row));
        g_string_append_printf(list, "%s%s", i > 1 ? "; " : "", label);
    }
    if (places->len > NAMED_PLACES)
        g_string_append_printf(list, "; and %u more", places->len - NAMED_PLACES);
    say(printing, indent, "Also: %s.", list->str);
}

static void print_finding(const Printing *printing, const Finding *finding, guint number) {
    const Costs *costs = &printing->costs;
    g_autofree char *label = finding->subject ? NULL : row_label(row_in_source(costs, finding->row));
    g_autofree char *saving =
        is_known(finding->saving_percent) && !finding->whole_time
            ? g_strdup_printf(" (saves up to %s)", share_phrase(costs->run, finding->saving_percent).text)
            : g_strdup("");
    g_autofree char *bullet = g_strdup_printf("%u. ", number);
    g_autofree char *indent =
        g_strdup_printf("%*s%s", (int)strlen(bullet), "", printing->as_markdown ? "- " : "");
    say(printing, bullet, "%s %s%s.", label ? label : finding->subject, finding->statement, saving);
    say(printing, indent, "%s", finding->evidence);
    if (finding->places)
        print_other_places(printing, finding->places, indent);
    say(printing, indent, "Try: %s", finding->advice);
    if (finding->risk)
        say(printing, indent, "Risk: %s", finding->risk);
}

static void print_findings(const Printing *printing, guint limit) {
    guint count = 0;
    for (guint i = 0; i < printing->findings->len; i++) {
        const Finding *finding = &g_array_index(printing->findings, Finding, i);
        if (finding->is_alternative || ++count > limit)
            continue;
        if (count == 1)
            printf("\nWhat to fix first. Savings are upper bounds, and overlap: do not add them.\n%s",
                   printing->as_markdown ? "\n" : "");
        print_finding(printing, finding, count);
    }
    if (!count && !printing->costs.run->unit)
        puts("\nNo check found anything worth 1% of the run.");
    if (count > limit)
        printf("\n%s: --limit 0 prints all.\n", count_phrase(count - limit, "smaller finding").text);
}

void print_report(const Run *run, int limit, gboolean as_markdown) {
    g_auto(Printing) printing = printing_new(run, as_markdown, stdout);
    guint asked = limit > 0 ? (guint)limit : G_MAXINT;
    print_title(&printing);
    putchar('\n');
    print_answer(&printing);
    print_cautions(&printing);
    print_rows(&printing, ROW_FUNCTION, limit == ONE_SCREEN ? SCREEN_ROWS : asked);
    print_rows(&printing, ROW_LOOP, limit == ONE_SCREEN ? SCREEN_ROWS : asked);
    print_findings(&printing, limit == ONE_SCREEN ? SCREEN_FINDINGS : asked);
}

void print_short_report(const Run *run) {
    g_auto(Printing) printing = printing_new(run, FALSE, stderr);
    g_autoptr(GArray) cautions = cautions_of_run(run, NULL);
    for (guint i = 0; i < cautions->len; i++)
        if (g_str_equal(g_array_index(cautions, Note, i).topic, "unprofiled_time"))
            say(&printing, "warning: ", "%s", g_array_index(cautions, Note, i).text);
    print_answer(&printing);
    if (!findings_have_lead(printing.findings))
        return;
    const Finding *first = &g_array_index(printing.findings, Finding, 0);
    say(&printing, "Try: ", "%s", first->advice);
    if (first->risk)
        say(&printing, "Risk: ", "%s", first->risk);
}
