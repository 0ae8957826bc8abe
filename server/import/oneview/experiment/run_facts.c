#include "import/oneview/experiment/run_facts.h"

#include <string.h>

#include "base/path.h"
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
        add_members(facts, json_get(json_get(tree, "_report"), "metrics"));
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

#define LAUNCH_PATTERN                                                                                       \
    "^CMD:.*? lprof .*?-xp=.*?lprof(?:_npsu)?(?:_run_(\\d+))?/?\"? +--mpi-command=\"(.*?)\"(?: .*?)? -- "    \
    "+(\\S+) *(.*)$"
#define STABILITY_PATTERN "^(?!CMD:).*? oneview (?:.* )?(?:-S1|--?create-report=(?:S1|stability))\\b"
#define PROGRAM_PREFIX "PROGRAM: "

enum {
    LONGEST_LINE = 16384,
    MOST_ERROR_LINES = 3,
    LONGEST_QUOTE = 200,
};

typedef struct {
    char *launcher; /* "mpirun -np 8", or "" */
    char *program;  /* its base name */
    char *arguments;
} LoggedLaunch;

static void launch_free(gpointer data) {
    LoggedLaunch *launch = data;
    g_free(launch->launcher);
    g_free(launch->program);
    g_free(launch->arguments);
    g_free(launch);
}

void log_free(Log *log) {
    g_free(log->program);
    g_hash_table_unref(log->launches);
    g_free(log);
}

static char *group_without_environment(const GMatchInfo *match, int group) {
    g_autofree char *text = g_match_info_fetch(match, group);
    return oneview_without_environment(text ? text : "");
}

static void add_launch(Log *log, const GMatchInfo *match, GString *summary) {
    g_autofree char *digits = g_match_info_fetch(match, 1);
    g_autofree char *path = g_match_info_fetch(match, 3);
    guint number = (guint)MAX(profile_id(digits), 0);
    LoggedLaunch launch = {group_without_environment(match, 2), g_strdup(base_name(path)),
                           group_without_environment(match, 4)};
    g_hash_table_insert(log->launches, GUINT_TO_POINTER(number), g_memdup2(&launch, sizeof launch));
    g_string_append_printf(summary, "CMD: maqao lprof --xp=lprof_run_%u --mpi-command=\"%s\" -- %s %s\n",
                           number, launch.launcher, launch.program, launch.arguments);
}

static void read_lines(Log *log, char *text, GString *summary) {
    g_autoptr(GRegex) launch = g_regex_new(LAUNCH_PATTERN, 0, 0, NULL);
    g_autoptr(GRegex) stability = g_regex_new(STABILITY_PATTERN, 0, 0, NULL);
    for (char *line; (line = strsep(&text, "\n"));) {
        g_autoptr(GMatchInfo) match = NULL;
        if (strlen(g_strchomp(line)) > LONGEST_LINE)
            continue;
        if (g_regex_match(launch, line, 0, &match))
            add_launch(log, match, summary);
        else if (g_str_has_prefix(line, PROGRAM_PREFIX) && !log->program)
            log->program = g_strdup(line + strlen(PROGRAM_PREFIX));
        else
            log->is_stability |= g_regex_match(stability, line, 0, NULL);
    }
}

/* Returns the PROGRAM of RESULTS/PROGRAM_one_html/, if there is just one. */
static char *program_of_results(const Experiment *experiment) {
    g_autofree char *folder = g_strconcat(experiment->root, "RESULTS/", NULL);
    g_autoptr(GPtrArray) files = bundle_list(experiment->bundle, folder);
    if (files->len == 0)
        return NULL;
    const char *first = ((BundleFile *)g_ptr_array_index(files, 0))->path + strlen(folder);
    const char *last = ((BundleFile *)g_ptr_array_index(files, files->len - 1))->path + strlen(folder);
    const char *end = strstr(first, "_one_html/");
    return end && strncmp(first, last, (size_t)(end - first) + strlen("_one_html/")) == 0
               ? g_strndup(first, (gsize)(end - first))
               : NULL;
}

Log *log_read(const Experiment *experiment) {
    Log *log = g_new0(Log, 1);
    log->launches = g_hash_table_new_full(NULL, NULL, NULL, launch_free);
    BundleFile *file = experiment_find(experiment, "logs/log.txt");
    g_autofree char *text = file ? bundle_read_text(experiment->bundle, file, NULL, NULL) : NULL;
    if (!text)
        return log;
    GString *summary = g_string_new("loopscope's summary of the log, without environment values\n");
    read_lines(log, text, summary);
    const LoggedLaunch *first = g_hash_table_lookup(log->launches, NULL);
    if (!log->program && first && g_str_equal(first->program, "binary"))
        log->program = program_of_results(experiment);
    if (log->program)
        g_string_append_printf(summary, PROGRAM_PREFIX "%s\n", log->program);
    if (log->is_stability)
        g_string_append(summary, "maqao oneview -S1\n");
    g_autoptr(GBytes) content = g_string_free_to_bytes(summary);
    g_ptr_array_add(experiment->report->originals, original_new(file->path, content));
    return log;
}

static void rename_module(const GPtrArray *rows, const char *name) {
    for (guint i = 0; i < rows->len; i++) {
        Row *row = g_ptr_array_index(rows, i);
        if (g_str_equal(row->module, "binary"))
            row->module = name;
    }
}

void log_describe_run(const Log *log, guint number, Run *run) {
    const LoggedLaunch *launch = g_hash_table_lookup(log->launches, GUINT_TO_POINTER(number));
    if (!launch)
        return;
    run->executable = run_text(run, log->program ? log->program : launch->program);
    if (log->program && run->executable) {
        rename_module(run->functions, run->executable);
        rename_module(run->loops, run->executable);
    }
    g_autofree char *command = g_strconcat("<executable> ", launch->arguments, NULL);
    oneview_set_command(run, command, launch->launcher);
}

char *log_errors(const char *text) {
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GString) quoted = g_string_new(NULL);
    guint count = 0;
    char *rest = copy;
    for (char *line; count < MOST_ERROR_LINES && (line = strsep(&rest, "\n"));) {
        if (g_str_has_prefix(line, "CMD:") || strstr(line, " oneview ") || !strcasestr(line, "error"))
            continue;
        g_autofree char *start = g_utf8_make_valid(line, (gssize)strnlen(line, LONGEST_QUOTE));
        g_autofree char *shown = oneview_without_environment(start);
        g_string_append_printf(quoted, "%s\"%s\"", count++ ? ", " : "", shown);
    }
    return count ? g_strdup(quoted->str) : NULL;
}
