/* Experiments without CSVs that we read. If their pages were read, the rest is claimed; otherwise they
 * failed. */
#include "import/oneview/experiment/leftovers.h"

#include <string.h>

#include "base/error.h"
#include "import/importer.h"
#include "import/oneview/experiment/log.h"

#define LOG_FILE "logs/log.txt"

static const char *const WANTED[] = {"(?:^|/)(?:logs/log\\.txt|OTTER/input_manifest\\.csv|local_vars\\.txt)$",
                                     NULL};

void claim_experiment_files(Bundle *bundle, const char *root) {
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

static gboolean recognise(Bundle *bundle, BundleFile *file) {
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
                "under RESULTS/. "
                "It was interrupted, or those folders were left out.",
                file->path);
}

const Importer ONEVIEW_LEFTOVERS_IMPORTER = {"oneview-leftovers", WANTED, recognise, read_leftovers,
                                             .may_add_no_run = TRUE};
