#include "import/outcome.h"

#include <string.h>

#include "base/error.h"
#include "import/bundle_private.h"
#include "model/stated_limits.h"

#define KNOWN_INPUTS                                                                                         \
    "loopscope reads ONE View experiments and pages, perf script output, its own run files, and tables "     \
    "with a "                                                                                                \
    "name column and a time or coverage column."

enum {
    MOST_LISTED = 5
};

static GError *unrecognised_file_error(Bundle *bundle, BundleFile *file) {
    GError *error = NULL;
    const char *head = bundle_head(bundle, file);
    if (file->size > LIMIT_FILE_BYTES)
        fail_file_size(&error);
    else if (file->size == 0 || head[strspn(head, " \t\r\n")] == '\0')
        fail(&error, ERROR_UNRECOGNISED, "%s: the file is empty.", file->path);
    else
        fail(&error, ERROR_UNRECOGNISED, "%s: not a profile that we know. " KNOWN_INPUTS, file->path);
    return error;
}

static gboolean is_accounted_for(const Bundle *bundle, const char *input) {
    g_autofree char *folder = g_strconcat(input, "/", NULL);
    g_autoptr(GPtrArray) files = bundle_list(bundle, folder);
    for (guint i = 0; i < files->len; i++)
        if (((Member *)g_ptr_array_index(files, i))->file.is_claimed)
            return TRUE;
    for (guint i = 0; i < bundle->failures->len; i++) {
        const Failure *failure = g_ptr_array_index(bundle->failures, i);
        if (g_str_equal(failure->path, input) || g_str_has_prefix(failure->path, folder))
            return TRUE;
    }
    return FALSE;
}

static void fail_inputs_without_report(Bundle *bundle) {
    for (guint i = 0; i < bundle->inputs->len; i++) {
        const char *input = g_ptr_array_index(bundle->inputs, i);
        if (is_accounted_for(bundle, input))
            continue;
        g_autofree char *folder = g_strconcat(input, "/", NULL);
        bundle_claim_folder(bundle, folder);
        bundle_add_failure(
            bundle, input,
            g_error_new(LOOPSCOPE_ERROR, ERROR_UNRECOGNISED, "%s: it holds no report. " KNOWN_INPUTS, input));
    }
}

/* A loose file was meant to be read; one in a folder only might have been. */
static void account_for_unclaimed(Import *import, Bundle *bundle) {
    g_autoptr(GString) listed = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < bundle->members->len; i++) {
        Member *member = g_ptr_array_index(bundle->members, i);
        if (member->file.is_claimed)
            continue;
        if (member->file.is_loose)
            bundle_add_failure(bundle, member->file.path, unrecognised_file_error(bundle, &member->file));
        else if (++count <= MOST_LISTED)
            g_string_append_printf(listed, "%s%s", count > 1 ? ", " : "", member->file.path);
    }
    if (count > MOST_LISTED)
        g_string_append_printf(listed, " and %u more", count - MOST_LISTED);
    if (count > 0)
        g_ptr_array_add(import->warnings,
                        g_strdup_printf("Not part of any report, and passed over: %s.", listed->str));
}

/* A warning that several runs of a report share is given once, under the first of them. */
static void gather_warnings(Import *import, const Report *report) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < report->runs->len; i++) {
        const GPtrArray *warnings = ((Run *)g_ptr_array_index(report->runs, i))->warnings;
        for (guint j = 0; j < warnings->len; j++) {
            gpointer text = g_ptr_array_index(warnings, j);
            g_hash_table_insert(counts, text,
                                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, text)) + 1));
        }
    }
    for (guint i = 0; i < report->runs->len; i++) {
        const Run *run = g_ptr_array_index(report->runs, i);
        for (guint j = 0; j < run->warnings->len; j++) {
            const char *text = g_ptr_array_index(run->warnings, j);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, text));
            if (!g_hash_table_remove(counts, text))
                continue;
            if (count == report->runs->len && import->reports->len == 1)
                g_ptr_array_add(import->warnings, g_strdup(text));
            else if (count == 1)
                g_ptr_array_add(import->warnings, g_strdup_printf("%s: %s", run->name, text));
            else
                g_ptr_array_add(import->warnings,
                                g_strdup_printf("%s and %u more: %s", run->name, count - 1, text));
        }
    }
}

static gboolean fail_with_failures(const GPtrArray *failures, GError **error) {
    if (failures->len == 0)
        return fail(error, ERROR_INVALID, "There is no file to import.");
    g_autoptr(GString) message = g_string_new(NULL);
    for (guint i = 0; i < MIN(failures->len, MOST_LISTED); i++)
        g_string_append_printf(message, "%s%s", i ? "\n" : "",
                               ((Failure *)g_ptr_array_index(failures, i))->error->message);
    if (failures->len > MOST_LISTED)
        g_string_append_printf(message, "\n%u more failed.", failures->len - MOST_LISTED);
    const GError *first = ((Failure *)g_ptr_array_index(failures, 0))->error;
    return fail(error, first->domain == LOOPSCOPE_ERROR ? (ErrorCode)first->code : ERROR_INTERNAL, "%s",
                message->str);
}

gboolean outcome_settle(Import *import, Bundle *bundle, GError **error) {
    for (guint i = 0; i < import->reports->len; i++)
        gather_warnings(import, g_ptr_array_index(import->reports, i));
    fail_inputs_without_report(bundle);
    account_for_unclaimed(import, bundle);
    return import->reports->len > 0 || fail_with_failures(import->failures, error);
}
