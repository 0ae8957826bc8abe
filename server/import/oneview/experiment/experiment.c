/* A ONE View experiment folder with its CSVs, from 2.12 on, or just its tables of functions and loops. */
#include "import/oneview/experiment/experiment.h"

#include <string.h>

#include "base/error.h"
#include "import/importer.h"
#include "import/oneview/experiment/leftovers.h"
#include "import/oneview/experiment/log.h"
#include "import/oneview/experiment/profile_table.h"
#include "import/oneview/facts.h"
#include "import/report_size.h"

#define FUNCTIONS_FILE "lprof_functions.csv"
#define LOOPS_FILE "lprof_loops.csv"
#define PROFILE_PATTERN "^(.*/|)shared/lprof(?:_npsu)?(?:_run_(\\d{1,6}))?/lprof_functions\\.csv$"

enum {
    CALLER_BYTES = 32 << 20 /* for all runs together */
};

static const char *const WANTED[] = {
    "(?:^|/)lprof_(?:(?:functions|loops)[^/]*|categorization|ranks_labels|mpi_ranks)\\.csv$",
    "/callchains/cc_(?:fcts|loops)\\.cc$",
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
} Profile;

static char *folder_of(const BundleFile *file) {
    return g_strndup(file->path, (gsize)(base_name(file->path) - file->path));
}

static gboolean read_run(Experiment *experiment, const Profile *profile, Run *run, GError **error) {
    g_autofree char *folder = folder_of(profile->functions ? profile->functions : profile->loops);
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) loops = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    RunReading reading = {experiment, run, profile->number, folder, functions, loops};
    if (!read_profile(&reading, profile->functions, profile->loops, error))
        return FALSE;
    if (run->functions->len + run->loops->len == 0)
        return TRUE;
    if (profile->functions && g_str_equal(base_name(profile->functions->path), FUNCTIONS_FILE)) {
        read_call_chains(&reading);
        read_threads(&reading);
    }
    read_nests(&reading);
    if (experiment->root)
        read_static_data(&reading);
    read_run_facts(&reading);
    warn_of_more_damage(&reading);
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
    Profile profile = profile_table_starts(bundle_head(bundle, file), ROW_LOOP)
                          ? (Profile){0, other_table(bundle, file, ROW_FUNCTION), file}
                          : (Profile){0, file, other_table(bundle, file, ROW_LOOP)};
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

static int by_number(gconstpointer a, gconstpointer b) {
    return (int)((const Profile *)a)->number - (int)((const Profile *)b)->number;
}

static GArray *find_profiles(const Experiment *experiment, const GRegex *pattern) {
    GArray *profiles = g_array_new(FALSE, FALSE, sizeof(Profile));
    g_autofree char *prefix = g_strconcat(experiment->root, "shared/lprof", NULL);
    g_autoptr(GPtrArray) files = bundle_list(experiment->bundle, prefix);
    for (guint i = 0; i < files->len; i++) {
        BundleFile *file = g_ptr_array_index(files, i);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_str_has_suffix(file->path, FUNCTIONS_FILE) || !g_regex_match(pattern, file->path, 0, &match))
            continue;
        g_autofree char *digits = g_match_info_fetch(match, 2);
        Profile profile = {digits ? (guint)MAX(profile_id(digits), 0) : 0, file,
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
static void add_run(Experiment *experiment, const Profile *profile, const Log *log, GError **damage) {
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
        const Profile *profile = &g_array_index(profiles, Profile, i);
        add_run(experiment, profile, log, &damage);
        g_hash_table_remove(log->launches, GUINT_TO_POINTER(profile->number));
    }
    if (damage && (report->runs->len == 0 || damage->code == ERROR_LIMIT)) {
        g_propagate_error(error, g_steal_pointer(&damage));
        return FALSE;
    }
    for (guint i = 0; is_stability && i < report->runs->len; i++)
        ((Run *)g_ptr_array_index(report->runs, i))->repeat = i + 1;
    guint launched = profiles->len + g_hash_table_size(log->launches);
    if (launched > report->runs->len)
        report_warn(report, "%u of the experiment's %u runs failed or took no sample.%s%s",
                    launched - report->runs->len, launched, damage ? " " : "", damage ? damage->message : "");
    oneview_name_runs(report, experiment->root);
    return report->runs->len > 0 ||
           fail_without_samples(g_array_index(profiles, Profile, 0).functions, error);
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
