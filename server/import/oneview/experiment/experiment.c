/* A ONE View experiment folder with its CSVs, from 2.12 on, or just its tables of functions and loops. */
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "base/sort.h"
#include "import/importer.h"
#include "import/oneview/experiment/call_chains.h"
#include "import/oneview/experiment/profile.h"
#include "import/oneview/experiment/run_facts.h"
#include "import/oneview/experiment/static_data.h"
#include "import/oneview/maxima.h"
#include "import/oneview/run_names.h"
#include "import/report_size.h"

#define FUNCTIONS_FILE "lprof_functions.csv"
#define LOOPS_FILE "lprof_loops.csv"
#define PROFILE_PATTERN "^(.*/|)shared/lprof(?:_npsu)?(?:_run_(\\d{1,6}))?/lprof_functions\\.csv$"

enum {
    CALLER_BYTES = 32 << 20 /* for all runs together */
};

static const char *const WANTED[] = {
    "(?:^|/)lprof_(?:(?:functions|loops)[^/]*|categorization|ranks_labels|mpi_ranks)\\.csv$",
    "/callchains/(?:cc_(?:fcts|loops)\\.cc|dictionary\\.txt)$",
    "(?:^|/)(?:global_metrics|local_vars)\\.(?:csv|lua|txt)$",
    "/(?:expert_run|expert_loops|material_config|input_manifest)\\.csv$",
    "/run_\\d+/time\\.lua$",
    "/cqa/[^/]+_(?:cqa\\.csv|text\\.(?:json|lua))$",
    "/hierarchy/[^/]+\\.(?:json|lua)$",
    "/(?:asm/[^/]+\\.(?:csv|asm)|sources/[^/]+\\.(?:txt|csv))$",
    "(?:^|/)logs/log\\.txt$",
    NULL,
};

typedef struct {
    guint number;
    BundleFile *functions;
    BundleFile *loops;
} ProfileFiles;

/* Claims what ONE View writes under `root`. Other reports that lie there are left alone. */
static void claim_experiment_files(Bundle *bundle, const char *root) {
    static const char *const PARTS[] = {
        "RESULTS/",  "OTTER/",      "shared/",        "static_data/", "logs/",       "tools/",
        "binaries/", "libs/",       "dataset/",       "cqa/",         "asm/",        "sources/",
        "groups/",   "lprof_npsu/", "local_vars.txt", "content.json", "content.lua", "last_command.txt",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_autofree char *prefix = g_strconcat(root, PARTS[i], NULL);
        bundle_claim_folder(bundle, prefix);
    }
}

static char *folder_of(const BundleFile *file) {
    return g_strndup(file->path, (gsize)(base_name(file->path) - file->path));
}

static gboolean read_run(Experiment *experiment, const ProfileFiles *profile, Run *run, GError **error) {
    g_autofree char *folder = folder_of(profile->functions ? profile->functions : profile->loops);
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) loops = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    RunReading reading = {experiment, run, profile->number, folder, functions, loops};
    if (!read_profile(&reading, profile->functions, profile->loops, error))
        return FALSE;
    if (run->functions->len + run->loops->len == 0)
        return TRUE;
    g_autoptr(Chains) chains = chains_new(run);
    if (profile->functions && g_str_equal(base_name(profile->functions->path), FUNCTIONS_FILE)) {
        read_call_chains(&reading, chains);
        read_threads(&reading);
    }
    read_nests(&reading);
    chains_finish(chains);
    if (experiment->root)
        read_static_data(&reading);
    read_run_facts(&reading);
    warn_of_more_damage(&reading);
    oneview_drop_impossible_maxima(run);
    return TRUE;
}

static BundleFile *sibling(const Bundle *bundle, const BundleFile *file, const char *from, const char *to) {
    g_autofree char *folder = folder_of(file);
    g_autoptr(GString) name = g_string_new(base_name(file->path));
    return g_string_replace(name, from, to, 1) ? bundle_find(bundle, g_string_prepend(name, folder)->str)
                                               : NULL;
}

/* Returns the other table of a pair: the one named like `file` or, of just two files, the other. */
static BundleFile *other_table(Bundle *bundle, BundleFile *file, RowKind other_kind) {
    BundleFile *other = other_kind == ROW_LOOP ? sibling(bundle, file, "functions", "loops")
                                               : sibling(bundle, file, "loops", "functions");
    const GPtrArray *files = bundle_files(bundle);
    if (other)
        return other->is_claimed ? NULL : other;
    other = files->len == 2 ? g_ptr_array_index(files, g_ptr_array_index(files, 0) == file) : NULL;
    return other && !other->is_claimed && profile_table_starts(bundle_head(bundle, other), other_kind) ? other
                                                                                                       : NULL;
}

static gboolean fail_without_samples(const BundleFile *file, GError **error) {
    return fail(error, ERROR_MALFORMED,
                "%s, line 1: the table has no rows. The run ended before a sample was taken, or it failed.",
                file->path);
}

static gboolean read_tables_alone(Experiment *experiment, BundleFile *file, GError **error) {
    Bundle *bundle = experiment->bundle;
    ProfileFiles profile = profile_table_starts(bundle_head(bundle, file), ROW_LOOP)
                               ? (ProfileFiles){0, other_table(bundle, file, ROW_FUNCTION), file}
                               : (ProfileFiles){0, file, other_table(bundle, file, ROW_LOOP)};
    g_autofree char *folder = folder_of(file);
    g_autofree char *tables = g_strconcat(folder, "lprof_", NULL);
    Run *run = report_add_run(experiment->report, NULL);
    gboolean is_read = read_run(experiment, &profile, run, error);
    if (!file->is_loose || sibling(bundle, file, FUNCTIONS_FILE, "lprof_categorization.csv"))
        bundle_claim_folder(bundle, tables);
    if (!is_read)
        return FALSE;
    if (run->functions->len + run->loops->len == 0)
        return fail_without_samples(file, error);
    if (g_str_equal(base_name(file->path), FUNCTIONS_FILE))
        oneview_name_runs(experiment->report, folder);
    return TRUE;
}

DEFINE_RISING_ORDER(by_number, ProfileFiles, number)

static GArray *find_profiles(const Experiment *experiment, const GRegex *pattern) {
    GArray *profiles = g_array_new(FALSE, FALSE, sizeof(ProfileFiles));
    g_autofree char *prefix = g_strconcat(experiment->root, "shared/lprof", NULL);
    g_autoptr(GPtrArray) files = bundle_list(experiment->bundle, prefix);
    for (guint i = 0; i < files->len; i++) {
        BundleFile *file = g_ptr_array_index(files, i);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_str_has_suffix(file->path, FUNCTIONS_FILE) || !g_regex_match(pattern, file->path, 0, &match))
            continue;
        g_autofree char *digits = g_match_info_fetch(match, 2);
        ProfileFiles profile = {digits ? (guint)MAX(profile_id(digits), 0) : 0, file,
                                sibling(experiment->bundle, file, FUNCTIONS_FILE, LOOPS_FILE)};
        g_array_append_val(profiles, profile);
    }
    g_array_sort(profiles, by_number);
    return profiles;
}

static gboolean manifest_says_stability(const Experiment *experiment) {
    BundleFile *file = experiment_find(experiment, "OTTER/input_manifest.csv");
    g_autofree char *text =
        file ? bundle_read_text(experiment->bundle, file, experiment->report, NULL) : NULL;
    return text && strstr(text, ";report_type;stability");
}

/* A run whose table is damaged or empty is left out. `damage` keeps the first cause. */
static void add_run(Experiment *experiment, const ProfileFiles *profile, const Log *log, GError **damage) {
    Report *report = experiment->report;
    Run *run = report_add_run(report, NULL);
    if (read_run(experiment, profile, run, *damage ? NULL : damage) && run_row_count(run) > 0)
        log_describe_run(log, profile->number, run);
    else
        g_ptr_array_remove_index(report->runs, report->runs->len - 1);
}

static gboolean read_runs(Experiment *experiment, const GArray *profiles, GError **error) {
    Report *report = experiment->report;
    g_autoptr(Log) log = log_read(experiment);
    gboolean is_stability = manifest_says_stability(experiment) || log->is_stability;
    g_autoptr(GError) damage = NULL;
    for (guint i = 0; i < profiles->len; i++) {
        const ProfileFiles *profile = &g_array_index(profiles, ProfileFiles, i);
        add_run(experiment, profile, log, &damage);
        g_hash_table_remove(log->launches, GUINT_TO_POINTER(profile->number));
    }
    if (damage && (report->runs->len == 0 || damage->code == ERROR_LIMIT)) {
        g_propagate_error(error, g_steal_pointer(&damage));
        return FALSE;
    }
    for (guint i = 0; is_stability && i < report->runs->len; i++)
        report_run(report, i)->repeat = i + 1;
    guint launched = profiles->len + g_hash_table_size(log->launches);
    if (launched > report->runs->len)
        report_warn(report, "%u of the experiment's %u runs failed or took no sample.%s%s",
                    launched - report->runs->len, launched, damage ? " " : "", damage ? damage->message : "");
    oneview_name_runs(report, experiment->root);
    return report->runs->len > 0 ||
           fail_without_samples(g_array_index(profiles, ProfileFiles, 0).functions, error);
}

static gboolean read_experiment(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autoptr(GRegex) pattern = g_regex_new(PROFILE_PATTERN, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *root =
        g_regex_match(pattern, file->path, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    g_autoptr(GHashTable) statics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Experiment experiment = {bundle, report, root, statics, CALLER_BYTES};
    if (!root)
        return read_tables_alone(&experiment, file, error);
    claim_experiment_files(bundle, root);
    g_autoptr(GArray) profiles = find_profiles(&experiment, pattern);
    if (!check_report_size(profiles->len, 0, error))
        return FALSE;
    experiment.caller_bytes /= profiles->len;
    return read_runs(&experiment, profiles, error);
}

/* A lone table whose header was edited is left to the reader of plain tables. */
static gboolean recognise(Bundle *bundle, BundleFile *file) {
    if (g_str_equal(base_name(file->path), FUNCTIONS_FILE) &&
        g_regex_match_simple(PROFILE_PATTERN, file->path, 0, 0))
        return TRUE;
    if (!file->is_loose && !g_str_equal(base_name(file->path), FUNCTIONS_FILE))
        return FALSE;
    const char *head = bundle_head(bundle, file);
    return profile_table_starts(head, ROW_FUNCTION) || profile_table_starts(head, ROW_LOOP);
}

const Importer ONEVIEW_EXPERIMENT_IMPORTER = {"oneview-experiment", WANTED, recognise, read_experiment};

/* Experiments without CSVs that we read. If their pages were read, the rest is claimed; otherwise they
 * failed. */

#define LOG_FILE "logs/log.txt"

static const char *const LEFTOVERS[] = {
    "(?:^|/)(?:logs/log\\.txt|OTTER/input_manifest\\.csv|local_vars\\.txt)$", NULL};

/* Returns the root of the experiment that `file` marks, or NULL. */
static char *root_of(Bundle *bundle, BundleFile *file) {
    static const char *const MARKS[] = {LOG_FILE, "OTTER/input_manifest.csv", "local_vars.txt"};
    for (gsize i = 0; i < G_N_ELEMENTS(MARKS); i++) {
        if (!g_str_has_suffix(file->path, MARKS[i]))
            continue;
        g_autofree char *root = g_strndup(file->path, strlen(file->path) - strlen(MARKS[i]));
        gboolean is_inner = g_str_has_suffix(root, "static_data/") || strstr(root, "shared/run_");
        gboolean is_other_log = i == 0 && !strcasestr(bundle_head(bundle, file), "maqao");
        return is_inner || is_other_log ? NULL : g_steal_pointer(&root);
    }
    return NULL;
}

static gboolean recognise_leftovers(Bundle *bundle, BundleFile *file) {
    g_autofree char *root = root_of(bundle, file);
    return root != NULL;
}

static gboolean were_pages_read(const Bundle *bundle, const char *root) {
    g_autofree char *folder = g_strconcat(root, "RESULTS/", NULL);
    g_autoptr(GPtrArray) files = bundle_list(bundle, folder);
    for (guint i = 0; i < files->len; i++)
        if (((BundleFile *)g_ptr_array_index(files, i))->is_claimed)
            return TRUE;
    return FALSE;
}

static gboolean read_leftovers(Bundle *bundle, BundleFile *file, G_GNUC_UNUSED Report *report,
                               GError **error) {
    g_autofree char *root = root_of(bundle, file);
    gboolean is_imported = were_pages_read(bundle, root);
    claim_experiment_files(bundle, root);
    if (is_imported)
        return TRUE;
    g_autofree char *log_path = g_strconcat(root, LOG_FILE, NULL);
    BundleFile *log = bundle_find(bundle, log_path);
    g_autofree char *text = log ? bundle_read_text(bundle, log, NULL, NULL) : NULL;
    g_autofree char *errors = text ? log_errors(text) : NULL;
    if (errors)
        return fail(error, ERROR_MALFORMED, "%s: ONE View's run failed and left no results. Its log says %s.",
                    log_path, errors);
    return fail(error, ERROR_MALFORMED,
                "%s: this experiment has no results: neither shared/lprof*/lprof_functions.csv nor pages "
                "under RESULTS/. It was interrupted, or those folders were left out.",
                file->path);
}

const Importer ONEVIEW_LEFTOVERS_IMPORTER = {"oneview-leftovers", LEFTOVERS, recognise_leftovers,
                                             read_leftovers, .may_add_no_run = TRUE};
