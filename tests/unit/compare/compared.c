#include "compare/compared.h"

#include <string.h>

#include "analysis/compare/answer.h"
#include "model/sample_run.h"

static void add_item(Run *run, char *item) {
    char *colon = strrchr(item, ':');
    *colon = '\0';
    char *place = strstr(item, " ~"), *module = strstr(item, " @");
    if (place)
        *place = '\0';
    if (module)
        *module = '\0';
    Row *function = run_add_function(run, module ? g_strstrip(module + 2) : "app", g_strstrip(item));
    row_set(function, METRIC_TIME, g_ascii_strtod(colon + 1, NULL));
    if (!place)
        return;
    g_auto(GStrv) parts = g_strsplit_set(place + 2, ":-", 3);
    row_add_region(function, (Region){run_text(run, parts[0]), (int)g_ascii_strtoll(parts[1], NULL, 10),
                                      (int)g_ascii_strtoll(parts[2], NULL, 10)});
}

Run *run_of(const char *items) {
    Run *run = run_new();
    run->name = "run";
    g_auto(GStrv) list = g_strsplit(items, ";", -1);
    for (char **item = list; *item; item++)
        add_item(run, *item);
    sample_finish(run);
    return run;
}

Comparison *compare_runs(CompareOptions options, GPtrArray *joins, ...) {
    Comparison *comparison = comparison_new(&options);
    comparison->joins = joins ? g_ptr_array_ref(joins) : NULL;
    va_list runs;
    va_start(runs, joins);
    for (Run *run; (run = va_arg(runs, Run *)); run_unref(run))
        comparison_add_run(comparison, run, NULL, FALSE);
    va_end(runs);
    g_assert_true(comparison_compute(comparison, NULL, NULL, NULL));
    return comparison;
}

static int as_text(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *figures_of(const Comparison *comparison) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (guint row = 0; row < comparison->pairing->row_count; row++) {
        GString *text = g_string_new(NULL);
        for (guint i = 0; i < comparison->columns->len; i++) {
            double value = comparison_value(comparison, row, i);
            g_string_append_printf(text, is_known(value) ? "%s%g" : "%s-", i ? "|" : "", value);
        }
        g_ptr_array_add(rows, g_string_free(text, FALSE));
    }
    g_ptr_array_sort(rows, as_text);
    g_ptr_array_add(rows, NULL);
    return g_strjoinv(", ", (char **)rows->pdata);
}

guint row_named(const Comparison *comparison, const char *name) {
    for (guint row = 0; row < comparison->pairing->row_count; row++)
        if (g_str_equal(comparison->pairing->rows[row].name, name))
            return row;
    g_error("no row is named %s", name);
}

char *sentence_of(const Comparison *comparison) {
    g_autoptr(Sentence) sentence = comparison_sentence(comparison);
    return g_strdup(sentence->text->str);
}
