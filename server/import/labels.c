#include "import/labels.h"

#include <string.h>

#include "base/containers.h"
#include "base/date.h"
#include "base/error.h"
#include "import/importer.h"
#include "model/stated_limits.h"

char *label_from_path(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GRegex) extensions = g_regex_new("(?<=.)(\\.(csv|tsv|txt|md|html?|json|loopscope|perf|cubex|"
                                               "pprof|prof|pb|callgrind|cachegrind|speedscope|"
                                               "folded|collapsed|tar|tgz|txz|tbz2|zip|gz|xz|zst|bz2))+$",
                                               G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_literal(extensions, name, -1, 0, "", 0, NULL);
}

/* A column title such as "1x52" or "run_0" says nothing in a list of runs. */
static gboolean needs_file_name(const Report *report, const char *label) {
    static const char *const NO_NAMES[] = {"pasted", "upload", "stdin", NULL};
    const Run *run = report_run(report, 0);
    return report->importer == TEXT_TABLE_IMPORTER.name && report->runs->len == 1 && run->name &&
           !g_strv_contains(NO_NAMES, label) && !strstr(label, run->name);
}

void labels_name_runs(Report *report, const char *path) {
    g_autofree char *label = label_from_path(path);
    if (needs_file_name(report, label)) {
        Run *run = report_run(report, 0);
        g_autofree char *name = g_strjoin(" ", label, run->name, NULL);
        run->name = run_text(run, name);
    }
    for (guint i = 0; i < report->runs->len; i++) {
        Run *run = report_run(report, i);
        g_autofree char *name =
            report->runs->len == 1 ? g_strdup(label) : g_strdup_printf("%s #%u", label, i + 1);
        if (!run->name)
            run->name = run_text(run, name);
    }
}

static gboolean check_length(const char *field, const char *text, GError **error) {
    return !text || strlen(text) <= LIMIT_LABEL_BYTES ||
           fail(error, ERROR_LIMIT, "The %s is past the limit on a label's length, %d bytes.", field,
                LIMIT_LABEL_BYTES);
}

gboolean labels_check(const ImportOptions *options, GError **error) {
    g_autofree char *date = NULL;
    return check_length("project", options->project, error) && check_length("name", options->name, error) &&
           check_length("commit", options->commit, error) && check_length("branch", options->branch, error) &&
           (!options->date || (date = date_parse(options->date, error)) != NULL);
}

/* A blank option leaves the field as it is. */
static void set_field(Run *run, const char **field, const char *option) {
    g_autofree char *text = g_strdup(option ? option : "");
    if (*g_strstrip(text))
        *field = run_text(run, text);
}

/* Returns the length of the whole words that all the names start with, such as their experiment's name. */
static gsize shared_start(const GPtrArray *runs) {
    const char *first = ((const Run *)g_ptr_array_index(runs, 0))->name;
    gsize length = strlen(first);
    for (guint i = 1; i < runs->len; i++)
        while (strncmp(first, ((const Run *)g_ptr_array_index(runs, i))->name, length) != 0)
            length--;
    while (length > 0 && first[length - 1] != ' ')
        length--;
    return length;
}

/* `ending` follows a given name; it is NULL for the import's only run. */
static void apply_to_run(const ImportOptions *options, const char *date, Run *run, const char *ending) {
    const char *given = NULL;
    set_field(run, &given, options->name);
    g_autofree char *name = given ? g_strjoin(" ", given, ending, NULL) : NULL;
    set_field(run, &run->name, name);
    set_field(run, &run->project, options->project);
    set_field(run, &run->commit_id, options->commit);
    set_field(run, &run->branch, options->branch);
    set_field(run, &run->date, date);
}

static void number_namesake(Run *run, GHashTable *counts) {
    guint count = count_up(counts, g_strconcat(run->name, "\n", run->project, NULL));
    if (count > 1) {
        g_autofree char *name = g_strdup_printf("%s (%u)", run->name, count);
        run->name = run_text(run, name);
    }
}

/* A run, and the folders and file that its report came from, without those that ONE View names. */
typedef struct {
    Run *run;
    GStrv parts;
} Namesake;

static void namesake_clear(gpointer namesake) {
    g_strfreev(((Namesake *)namesake)->parts);
}

static GStrv origin_of(const Report *report) {
    const Original *first = report->originals->len > 0 ? g_ptr_array_index(report->originals, 0) : NULL;
    g_auto(GStrv) parts = g_strsplit(first ? first->path : "", "/", -1);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    static const char *const INNER[] = {"RESULTS", "shared", "logs", "OTTER", NULL};
    guint count = g_strv_length(parts);
    gboolean is_oneview = first && g_str_has_prefix(report->importer, "oneview");
    for (guint i = 0; i < count; i++) {
        if (is_oneview && (i + 1 == count || (i + 3 >= count && g_strv_contains(INNER, parts[i]))))
            break;
        g_autofree char *label = label_from_path(parts[i]);
        if (g_str_has_suffix(label, "_one_html"))
            label[strlen(label) - strlen("_one_html")] = '\0';
        /* A job is read from its first rank's file. */
        char *rank =
            i + 1 == count && g_strcmp0(report->importer, "rank-files") == 0 ? strstr(label, "rank-") : NULL;
        if (rank)
            rank[rank > label ? -1 : 0] = '\0';
        if (*label && label[0] != '~')
            g_strv_builder_add(kept, label);
    }
    return g_strv_builder_end(kept);
}

/* Starts each name with the parts of its path that not all the others have: "amd/O3" and "intel/O3". */
static void tell_apart(G_GNUC_UNUSED gpointer name, gpointer group, G_GNUC_UNUSED gpointer data) {
    const GArray *namesakes = group;
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < namesakes->len; i++)
        for (char **part = g_array_index(namesakes, Namesake, i).parts; *part; part++)
            if (count_of(counts, *part) == i)
                g_hash_table_insert(counts, *part, GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < namesakes->len; i++) {
        const Namesake *namesake = &g_array_index(namesakes, Namesake, i);
        g_autoptr(GString) longer = g_string_new(NULL);
        for (char **part = namesake->parts; *part; part++)
            if (count_of(counts, *part) < namesakes->len)
                g_string_append_printf(longer, "%s/", *part);
        if (g_string_append(longer, namesake->run->name)->len <= LIMIT_LABEL_BYTES / 2)
            namesake->run->name = run_text(namesake->run, longer->str);
    }
}

static void tell_namesakes_apart(const GPtrArray *reports) {
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; reports->len > 1 && i < reports->len; i++) {
        const Report *report = g_ptr_array_index(reports, i);
        for (guint j = 0; j < report->runs->len; j++) {
            Namesake namesake = {report_run(report, j), origin_of(report)};
            g_autofree char *key = g_strconcat(namesake.run->name, "\n", namesake.run->project, NULL);
            GArray *group = g_hash_table_lookup(groups, key);
            if (!group) {
                group = array_new_with_clear(sizeof(Namesake), namesake_clear);
                g_hash_table_insert(groups, g_steal_pointer(&key), group);
            }
            g_array_append_val(group, namesake);
        }
    }
    g_hash_table_foreach(groups, tell_apart, NULL);
}

void labels_apply(const ImportOptions *options, GPtrArray *reports) {
    tell_namesakes_apart(reports);
    g_autofree char *date = options->date ? date_parse(options->date, NULL) : NULL;
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < reports->len; i++) {
        const GPtrArray *runs = ((Report *)g_ptr_array_index(reports, i))->runs;
        gsize shared = reports->len == 1 ? shared_start(runs) : 0;
        for (guint j = 0; j < runs->len; j++) {
            Run *run = g_ptr_array_index(runs, j);
            apply_to_run(options, date, run, reports->len == 1 && runs->len == 1 ? NULL : run->name + shared);
            number_namesake(run, counts);
        }
    }
}
