#include "import/oneview/run_names.h"

#include <string.h>

#include "import/bundle/bundle.h"
#include "import/labels.h"

static gboolean matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, 0, 0);
}

#define PAGES_SUFFIX "_one_html"

/* Returns the name that the user gave the experiment's folder or its archive, or NULL if ONE View chose it.
 * It calls the folder of pages PROGRAM_one_html, under RESULTS/. */
static char *chosen_folder_name(const char *folder, const char *program) {
    g_auto(GStrv) parts = g_strsplit(folder, "/", -1);
    for (guint i = g_strv_length(parts); i-- > 0;) {
        if (matches("^(|RESULTS|detailed|shared|~\\d+|lprof(_npsu)?(_run_\\d+)?|run_\\d+)$", parts[i]))
            continue;
        if (!matches(PAGES_SUFFIX "$|^maqao_\\d{4}-\\d\\d-\\d\\d", parts[i]))
            return label_from_path(parts[i]);
        gboolean is_in_results = i > 0 && g_str_equal(parts[i - 1], "RESULTS");
        if (!is_in_results && g_str_has_suffix(parts[i], PAGES_SUFFIX)) {
            g_autofree char *stem = g_strndup(parts[i], strlen(parts[i]) - strlen(PAGES_SUFFIX));
            g_autofree char *repeated = g_strconcat(program, "_stability", NULL);
            if (*stem && !g_str_equal(stem, program) && !g_str_equal(stem, repeated))
                return g_steal_pointer(&stem);
        }
        if (!is_in_results && (i == 0 || !matches(ARCHIVE_NAME_PATTERN, parts[i - 1])))
            return NULL;
    }
    return NULL;
}

static const char *likely_program(const Run *run) {
    static const char *const NO_PROGRAMS[] = {"", "kernel", "[vdso]", "Unknown module", "SYSTEM CALL", NULL};
    for (guint i = 0; i < run_row_count(run); i++) {
        const char *module = run_row(run, i)->module;
        if (!strstr(module, ".so") && !g_strv_contains(NO_PROGRAMS, module))
            return module;
    }
    return "ONE View";
}

static char *experiment_name(const Run *run, const char *folder) {
    g_autofree char *name = g_path_get_basename(run->executable ? run->executable : likely_program(run));
    char *chosen = chosen_folder_name(folder, name);
    if (chosen)
        return chosen;
    if (!run->date)
        return g_steal_pointer(&name);
    return g_strdup_printf("%s %.10s %.5s", name, run->date, run->date + strlen("2026-03-01T"));
}

static gboolean has_given_name(const Run *run) {
    return run->name && !matches("^(run_?|r)\\d+$", run->name);
}

static char *parallelism(const Run *run) {
    if (!is_known(run->threads))
        return NULL;
    if (run->processes > 1 && run->processes == run->threads)
        return g_strdup_printf("%g ranks", run->processes);
    if (run->processes > 1)
        return g_strdup_printf("%g ranks, %g threads", run->processes, run->threads);
    return g_strdup_printf("%g %s", run->threads, run->threads == 1 ? "thread" : "threads");
}

/* Compare reports call a run by its folder; of "a/out" and "b/out", one part is not enough. */
static char *path_ending(const Run *run, guint count) {
    if (!has_given_name(run))
        return NULL;
    g_autofree char *path = g_strdup(run->name);
    gsize start = strlen(path);
    while (start > 1 && path[start - 1] == '/')
        path[--start] = '\0';
    while (start > 0 && (path[start - 1] != '/' || --count > 0))
        start--;
    return g_strdup(path + start);
}

static char *given_name(const Run *run) {
    return path_ending(run, 1);
}

static char *given_name_with_parent(const Run *run) {
    return path_ending(run, 2);
}

static char *any_name(const Run *run) {
    return g_strdup(run->name);
}

static char *repeat_number(const Run *run) {
    return is_known(run->repeat) ? g_strdup_printf("#%g", run->repeat) : NULL;
}

typedef char *(*Trait)(const Run *run);

static gboolean tells_apart(Trait trait, const GPtrArray *runs) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        char *text = trait(g_ptr_array_index(runs, i));
        if (!text || !g_hash_table_add(seen, text))
            return FALSE;
    }
    return TRUE;
}

static Trait telling_trait(const GPtrArray *runs) {
    static const Trait TRAITS[] = {repeat_number, given_name, given_name_with_parent, parallelism, any_name};
    for (gsize i = 0; runs->len > 1 && i < G_N_ELEMENTS(TRAITS); i++)
        if (tells_apart(TRAITS[i], runs))
            return TRAITS[i];
    return given_name;
}

void oneview_name_runs(Report *report, const char *folder) {
    if (report->runs->len == 0)
        return;
    g_autofree char *experiment = experiment_name(report_run(report, 0), folder);
    Trait trait = telling_trait(report->runs);
    for (guint i = 0; i < report->runs->len; i++) {
        Run *run = report_run(report, i);
        g_autofree char *own = trait(run);
        if (!own && report->runs->len > 1)
            own = g_strdup_printf("run %u", i);
        /* "2T" says nothing in a list of many experiments; "baseline" does. */
        gboolean stands_alone = own && !matches("^(#|\\d|r(un)?[_ ]?\\d)", own);
        g_autofree char *name = stands_alone ? g_strdup(own) : g_strjoin(" ", experiment, own, NULL);
        run->name = run_text(run, name);
    }
}
