/* A run's totals, machine, date and compiler. Versions spread these over several files, under the same keys.
 */
#include <string.h>

#include "import/oneview/experiment/experiment.h"
#include "import/oneview/experiment/literal.h"
#include "import/oneview/facts.h"

/* Facts are texts by key. The first file to give one wins. */
static void add_fact(GHashTable *facts, const char *key, const char *value) {
    if (key && value && *value && !g_hash_table_contains(facts, key))
        g_hash_table_insert(facts, g_strdup(key), g_strdup(value));
}

/* Either a `metric` and a `value` column, or keys in the header and one row of values. */
static void add_csv_facts(GHashTable *facts, const char *text) {
    g_autoptr(Table) table = experiment_table("", text, NULL);
    if (!table)
        return;
    int key = table_column(table, "metric");
    int value = table_column(table, "value");
    for (guint i = 1; key >= 0 && i < table->rows->len; i++)
        add_fact(facts, table_cell(table, i, key), table_cell(table, i, value));
    for (int i = 0; key < 0 && table->rows->len > 1 && i < (int)table_row(table, 0)->width; i++)
        add_fact(facts, table_cell(table, 0, i), table_cell(table, 1, i));
}

static void add_members(GHashTable *facts, const cJSON *object) {
    const cJSON *member;
    cJSON_ArrayForEach(member, object) {
        const char *dot = member->string ? strrchr(member->string, '.') : NULL;
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        add_fact(facts, dot ? dot + 1 : member->string,
                 cJSON_IsNumber(member) ? g_ascii_dtostr(number, sizeof number, member->valuedouble)
                                        : cJSON_GetStringValue(member));
    }
}

/* Lines such as `oneview.local_vars.hostname = "n1"`, among others that set tables' entries. */
static void add_statement_facts(GHashTable *facts, char *text) {
    for (char *line; (line = strsep(&text, "\n"));) {
        g_autoptr(cJSON) statement = literal_parse(line, NULL);
        add_members(facts, statement);
    }
}

static void add_file_facts(RunReading *reading, GHashTable *facts, BundleFile *file) {
    if (!file)
        return;
    if (g_str_has_suffix(file->path, "global_metrics.lua")) {
        g_autoptr(cJSON) tree = optional_literal(reading, file);
        add_members(facts, cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(tree, "_report"),
                                                            "metrics"));
        return;
    }
    g_autofree char *text = optional_text(reading, file);
    /* A last line without its end may hold half a number. */
    char *end = text ? strrchr(text, '\n') : NULL;
    if (text && g_str_has_suffix(file->path, ".csv")) {
        if (end && end[1] && !g_str_has_suffix(end, ";")) {
            warn_damaged(reading, "%s: its last line is cut off.", file->path);
            end[1] = '\0';
        }
        add_csv_facts(facts, text);
    } else {
        add_statement_facts(facts, text);
    }
}

static GHashTable *gather_facts(RunReading *reading) {
    static const char *const RUN_FILES[] = {"global_metrics.csv", "global_metrics.lua", "expert_run.csv",
                                            "time.lua",           "local_vars.csv",     "local_vars.txt",
                                            "material_config.csv"};
    static const char *const SHARED_FILES[] = {"shared/global_metrics.lua", "static_data/local_vars.csv",
                                               "static_data/local_vars.txt", "local_vars.txt"};
    GHashTable *facts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(RUN_FILES); i++)
        add_file_facts(
            reading, facts,
            experiment_find(reading->experiment, "shared/run_%u/%s", reading->number, RUN_FILES[i]));
    for (gsize i = 0; i < G_N_ELEMENTS(SHARED_FILES); i++)
        add_file_facts(reading, facts, experiment_find(reading->experiment, "%s", SHARED_FILES[i]));
    return facts;
}

/* `other_key` may be NULL. */
static const char *fact(GHashTable *facts, const char *key, const char *other_key) {
    const char *value = g_hash_table_lookup(facts, key);
    return value || !other_key ? value : g_hash_table_lookup(facts, other_key);
}

static double positive_fact(GHashTable *facts, const char *key, const char *other_key) {
    const char *value = fact(facts, key, other_key);
    return value && experiment_number(value) > 0 ? experiment_number(value) : MISSING;
}

/* The configured number of processes is 1 unless the user restated what the launcher does, so threads win. */
static void set_counts(Run *run, GHashTable *facts) {
    g_autoptr(GHashTable) processes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->thread_list->len; i++)
        g_hash_table_add(processes,
                         g_strjoin("\n", run_thread(run, i)->node, run_thread(run, i)->process, NULL));
    gboolean has_threads = run->thread_list->len > 0;
    run->processes =
        has_threads ? g_hash_table_size(processes) : positive_fact(facts, "number_processes", "nb_processes");
    run->threads = has_threads ? run->thread_list->len : positive_fact(facts, "nb_threads", NULL);
}

/* The fact has a line "+ module: options" for each module, the executable first. */
static void set_compiler(Run *run, const char *flags) {
    const char *start = flags ? strstr(flags, ": ") : NULL;
    if (!start)
        return;
    g_autofree char *options = g_strndup(start + 2, strcspn(start + 2, "\n"));
    char *escaped_end = strstr(options, "\\n");
    if (escaped_end)
        *escaped_end = '\0';
    oneview_set_compiler(run, options);
}

void read_run_facts(RunReading *reading) {
    Run *run = reading->run;
    g_autoptr(GHashTable) facts = gather_facts(reading);
    run->tool = run_text(run, ONEVIEW_TOOL);
    run->name = run_text(run, fact(facts, "__name", NULL));
    run->tool_version = run_text(run, fact(facts, "maqao_version", NULL));
    run->host = run_text(run, fact(facts, "hostname", "node"));
    run->cpu = run_text(run, fact(facts, "cpui_model_name", "proc_name"));
    run->architecture = run_text(run, fact(facts, "architecture", "cqa_arch"));
    run->microarchitecture = run_text(run, fact(facts, "uarchitecture", "cqa_uarch"));
    run->os = run_text(run, fact(facts, "os_version", NULL));
    run->wall_s = positive_fact(facts, "application_time", "time");
    run->profiled_s = known_or(positive_fact(facts, "profiled_time", NULL),
                               run->profiled_s > 0 ? run->profiled_s : MISSING);
    run->discarded_loops = positive_fact(facts, "nb_filtered_loops", NULL);
    set_counts(run, facts);
    set_compiler(run, fact(facts, "compilation_flags", NULL));
    oneview_set_date(run, fact(facts, "timestamp", "one_lprof_timestamp"),
                     fact(facts, "universal_timestamp", NULL));
}
