#include "import/oneview/experiment/log.h"

#include <string.h>

#include "import/oneview/experiment/profile_table.h"
#include "import/oneview/facts.h"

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

static void launch_free(gpointer data) {
    Launch *launch = data;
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
    Launch launch = {group_without_environment(match, 2), g_strdup(base_name(path)),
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
    const Launch *first = g_hash_table_lookup(log->launches, NULL);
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
    const Launch *launch = g_hash_table_lookup(log->launches, GUINT_TO_POINTER(number));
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
