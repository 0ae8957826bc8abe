#include <string.h>

#include "base/error.h"
#include "import/bundle_private.h"
#include "model/stated_limits.h"

#define UTF8_MARK "\xEF\xBB\xBF"

enum {
    HEAD_BYTES = 64 * 1024
};

static void member_free(gpointer data) {
    Member *member = data;
    g_free((char *)member->file.path);
    g_clear_pointer(&member->original, original_unref);
    g_free(member);
}

static void failure_free(gpointer data) {
    Failure *failure = data;
    g_free(failure->path);
    g_error_free(failure->error);
    g_free(failure);
}

Bundle *bundle_new(GRegex *wanted, ProgressFunc progress, gpointer progress_data) {
    Bundle *bundle = g_new(Bundle, 1);
    *bundle = (Bundle){
        .wanted = g_regex_ref(wanted),
        .archive_name = g_regex_new(ARCHIVE_NAME_PATTERN, G_REGEX_CASELESS, 0, NULL),
        .progress = progress,
        .progress_data = progress_data,
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
        .members = g_ptr_array_new_with_free_func(member_free),
        .inputs = g_ptr_array_new_with_free_func(g_free),
        .reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free),
        .failures = g_ptr_array_new_with_free_func(failure_free),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return bundle;
}

void bundle_free(Bundle *bundle) {
    g_regex_unref(bundle->wanted);
    g_regex_unref(bundle->archive_name);
    g_ptr_array_unref(bundle->sources);
    g_ptr_array_unref(bundle->members);
    g_ptr_array_unref(bundle->inputs);
    g_ptr_array_unref(bundle->reports);
    g_ptr_array_unref(bundle->failures);
    g_hash_table_unref(bundle->names);
    g_free(bundle->head);
    g_free(bundle);
}

void bundle_report_progress(const Bundle *bundle, const char *phase, gint64 done, gint64 total) {
    if (bundle->progress)
        bundle->progress(phase, MIN(done, total), total, bundle->progress_data);
}

/* A reader's message starts with a path, which may be that of another of the report's files. */
static gboolean starts_with_path(const char *message, const char *path) {
    const char *found = strstr(message, path);
    return (found && strchr(":,/", found[strlen(path)])) || strstr(message, ", line ");
}

void bundle_add_failure(Bundle *bundle, const char *path, GError *error) {
    if (!starts_with_path(error->message, path))
        g_prefix_error(&error, "%s: ", path);
    /* A quoted cell may have been cut inside a character. */
    char *valid = g_utf8_make_valid(error->message, -1);
    g_free(error->message);
    error->message = valid;
    Failure failure = {g_strdup(path), error};
    g_ptr_array_add(bundle->failures, g_memdup2(&failure, sizeof failure));
}

void bundle_add_reports(Bundle *bundle, GPtrArray *reports) {
    g_ptr_array_extend_and_steal(bundle->reports, reports);
}

Member *bundle_add_member(Bundle *bundle, const char *path, gsize size, gboolean is_loose) {
    Member *member = g_new0(Member, 1);
    member->file = (BundleFile){g_strdup(path), size, is_loose};
    member->input_number = bundle->input_number;
    g_ptr_array_add(bundle->members, member);
    return member;
}

static Member *member_at(const Bundle *bundle, guint index) {
    return g_ptr_array_index(bundle->members, index);
}

static int by_path(gconstpointer a, gconstpointer b) {
    return strcmp((*(BundleFile *const *)a)->path, (*(BundleFile *const *)b)->path);
}

void bundle_seal(Bundle *bundle) {
    g_ptr_array_sort(bundle->members, by_path);
    gsize count;
    g_autofree gpointer *sorted = g_ptr_array_steal(bundle->members, &count);
    for (gsize i = 0; i < count; i++)
        if (i + 1 < count && by_path(&sorted[i], &sorted[i + 1]) == 0)
            member_free(sorted[i]);
        else
            g_ptr_array_add(bundle->members, sorted[i]);
}

const GPtrArray *bundle_files(const Bundle *bundle) {
    return bundle->members;
}

/* Returns the index of the first file whose path is not before `path`. */
static guint first_from(const Bundle *bundle, const char *path) {
    guint low = 0;
    guint high = bundle->members->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (strcmp(member_at(bundle, middle)->file.path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

BundleFile *bundle_find(const Bundle *bundle, const char *path) {
    guint index = first_from(bundle, path);
    gboolean found = index < bundle->members->len && g_str_equal(member_at(bundle, index)->file.path, path);
    return found ? &member_at(bundle, index)->file : NULL;
}

GPtrArray *bundle_list(const Bundle *bundle, const char *folder) {
    GPtrArray *files = g_ptr_array_new();
    for (guint i = first_from(bundle, folder);
         i < bundle->members->len && g_str_has_prefix(member_at(bundle, i)->file.path, folder); i++)
        g_ptr_array_add(files, member_at(bundle, i));
    return files;
}

void bundle_claim_folder(Bundle *bundle, const char *folder) {
    g_autoptr(GPtrArray) files = bundle_list(bundle, folder);
    for (guint i = 0; i < files->len; i++)
        ((Member *)g_ptr_array_index(files, i))->file.is_claimed = TRUE;
}

/* Returns at least the first `size` bytes. */
static GBytes *member_content(Bundle *bundle, Member *member, gsize size, GError **error) {
    if (!member->original && member->entry_number == 0 && size <= LIMIT_FILE_BYTES)
        return source_read(member->source, size, error);
    if (member->file.size > LIMIT_FILE_BYTES) {
        fail_file_size(error);
        return NULL;
    }
    if (!member->original && !bundle_fetch_deferred(bundle, member, error))
        return NULL;
    return original_content(member->original, error);
}

static char *decode_text(const char *data, gsize size) {
    if (g_str_has_prefix(data, "\xFF\xFE") || g_str_has_prefix(data, "\xFE\xFF")) {
        gsize read;
        char *text = g_convert(data, (gssize)size, "UTF-8", "UTF-16", &read, NULL, NULL);
        return text ? text : g_strdup("");
    }
    gsize mark = g_str_has_prefix(data, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    return g_utf8_make_valid(data + mark, (gssize)(size - mark));
}

const char *bundle_head(Bundle *bundle, BundleFile *file) {
    Member *member = (Member *)file;
    if (bundle->head_owner == member)
        return bundle->head;
    g_autoptr(GBytes) content = member_content(bundle, member, MIN(file->size, HEAD_BYTES), NULL);
    g_free(bundle->head);
    bundle->head_owner = member;
    bundle->head =
        content ? decode_text(g_bytes_get_data(content, NULL), MIN(g_bytes_get_size(content), HEAD_BYTES))
                : g_strdup("");
    return bundle->head;
}

static void keep_original(Member *member, GBytes *content, Report *report) {
    if (!member->original)
        member->original = original_new(member->file.path, content);
    GPtrArray *kept = report->originals;
    if (member->original_index < kept->len &&
        g_ptr_array_index(kept, member->original_index) == member->original)
        return;
    member->original_index = kept->len;
    g_ptr_array_add(kept, original_ref(member->original));
}

GBytes *bundle_read(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    Member *member = (Member *)file;
    GBytes *content = member_content(bundle, member, file->size, error);
    member->file.is_claimed = TRUE;
    if (!content) {
        g_prefix_error(error, "%s: ", file->path);
        return NULL;
    }
    if (report)
        keep_original(member, content, report);
    bundle_report_progress(bundle, "reading", ++bundle->files_read, bundle->members->len);
    return content;
}

char *bundle_read_text(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autoptr(GBytes) content = bundle_read(bundle, file, report, error);
    if (!content)
        return NULL;
    gsize size;
    const char *data = g_bytes_get_data(content, &size), *end;
    /* Nearly every file is such text already, ends with a NUL and has no other owner. */
    if (size > 0 && !g_str_has_prefix(data, UTF8_MARK) && g_utf8_validate(data, -1, &end) &&
        end == data + size)
        return g_bytes_unref_to_data(g_steal_pointer(&content), &size);
    return decode_text(data, size);
}
