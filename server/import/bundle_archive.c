/* Taking in archives. Pages are most of an experiment and are not needed where it has CSVs, so the first pass
 * only notes them, and a second pass fetches them if a reader asks for one. */
#include <limits.h>
#include <string.h>

#include "base/error.h"
#include "import/bundle_private.h"
#include "model/stated_limits.h"

typedef struct {
    Bundle *bundle;
    const char *path;
    Source *source;
    gboolean is_loose;
    gboolean is_inner; /* an archive inside an archive; those inside it are not opened */
    Unpacker *unpacker;
    guint entry_number;
} Pass;

static gboolean take_source(Pass *pass, GError **error);

static gboolean count_bytes(Bundle *bundle, guint64 size, GError **error) {
    if (size > LIMIT_UNPACKED_BYTES - bundle->unpacked_bytes)
        return fail(error, ERROR_LIMIT, "it is past the limit on bytes unpacked, %llu GiB.",
                    LIMIT_UNPACKED_BYTES >> 30);
    bundle->unpacked_bytes += size;
    return TRUE;
}

gboolean bundle_count_entry(Bundle *bundle, gint64 size, GError **error) {
    if (++bundle->entries > LIMIT_ENTRIES)
        return fail(error, ERROR_LIMIT, "it is past the limit on entries, %d files and folders.",
                    LIMIT_ENTRIES);
    return count_bytes(bundle, (guint64)size, error);
}

/* A compressed file does not state its size, and a zip entry need not. */
static gboolean hold_content(Bundle *bundle, Member *member, Unpacker *unpacker, GError **error) {
    g_autoptr(GBytes) content = unpacker_read(unpacker, error);
    if (!content)
        return FALSE;
    gsize stated = member->file.size;
    member->file.size = g_bytes_get_size(content);
    member->original = original_new(member->file.path, content);
    return member->file.size <= stated || count_bytes(bundle, member->file.size - stated, error);
}

// NOLINTNEXTLINE(misc-no-recursion): one level deep
static gboolean take_inner_archive(const Pass *outer, const char *path, GError **error) {
    Source *source = unpacker_spool(outer->unpacker, error);
    if (!source)
        return FALSE;
    g_ptr_array_add(outer->bundle->sources, source);
    Pass pass = {outer->bundle, path, source, .is_inner = TRUE};
    GError *failure = NULL;
    if (!take_source(&pass, &failure))
        bundle_add_failure(outer->bundle, path, failure);
    return TRUE;
}

// NOLINTNEXTLINE(misc-no-recursion): one level deep
static gboolean take_entry(const Pass *pass, struct archive_entry *entry, GError **error) {
    Bundle *bundle = pass->bundle;
    gint64 size = archive_entry_size(entry);
    if (!bundle_count_entry(bundle, size, error))
        return FALSE;
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) ||
        !archive_entry_pathname(entry))
        return TRUE;
    if (strlen(archive_entry_pathname(entry)) > PATH_MAX)
        return fail(error, ERROR_LIMIT, "it is past the limit on the length of a path, %d bytes.", PATH_MAX);
    g_autofree char *name = clean_path(archive_entry_pathname(entry));
    g_autofree char *path = g_strconcat(pass->path, "/", name, NULL);
    if (!g_regex_match(bundle->wanted, path, 0, NULL))
        return TRUE;
    gboolean is_archive = g_regex_match(bundle->archive_name, path, 0, NULL);
    if (is_archive && !pass->is_inner)
        return take_inner_archive(pass, path, error);
    Member *member = bundle_add_member(bundle, path, (gsize)size, FALSE);
    member->source = pass->source;
    member->entry_number = pass->entry_number;
    return is_archive || g_str_has_suffix(path, ".html") || member->file.size > LIMIT_FILE_BYTES ||
           hold_content(bundle, member, pass->unpacker, error);
}

// NOLINTNEXTLINE(misc-no-recursion): one level deep
static gboolean take_entries(Pass *pass, struct archive_entry *entry, GError **error) {
    GError *failure = NULL;
    for (; entry; entry = unpacker_next(pass->unpacker, &failure)) {
        pass->entry_number++;
        if (!take_entry(pass, entry, error))
            return FALSE;
        bundle_report_progress(pass->bundle, "unpacking", unpacker_position(pass->unpacker),
                               pass->source->size);
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

/* "run.json.gz" stands for "run.json". */
static gboolean take_compressed_file(const Pass *pass, GError **error) {
    Bundle *bundle = pass->bundle;
    g_autofree char *path = g_regex_replace_literal(bundle->archive_name, pass->path, -1, 0, "", 0, NULL);
    if (!pass->is_loose && !g_regex_match(bundle->wanted, path, 0, NULL))
        return TRUE;
    Member *member = bundle_add_member(bundle, path, 0, pass->is_loose);
    return hold_content(bundle, member, pass->unpacker, error);
}

// NOLINTNEXTLINE(misc-no-recursion): one level deep
static gboolean unpack(Pass *pass, GError **error) {
    g_autoptr(Unpacker) unpacker = pass->unpacker = unpacker_open(pass->source, error);
    if (!unpacker)
        return FALSE;
    GError *failure = NULL;
    struct archive_entry *first = unpacker_next(unpacker, &failure);
    if (failure) {
        g_propagate_error(error, failure);
        return FALSE;
    }
    if (unpacker_packing(unpacker) == PACKING_ARCHIVE) {
        if (pass->is_loose)
            g_ptr_array_add(pass->bundle->inputs, g_strdup(pass->path));
        return take_entries(pass, first, error);
    }
    if (first && unpacker_packing(unpacker) == PACKING_COMPRESSED)
        return take_compressed_file(pass, error);
    gsize size = first ? (gsize)pass->source->size : 0;
    bundle_add_member(pass->bundle, pass->path, size, pass->is_loose)->source = pass->source;
    return TRUE;
}

/* A cut-off archive gives many good entries before it fails; none of them may stay. */
// NOLINTNEXTLINE(misc-no-recursion): one level deep
static gboolean take_source(Pass *pass, GError **error) {
    guint before = pass->bundle->members->len;
    if (unpack(pass, error))
        return TRUE;
    g_ptr_array_set_size(pass->bundle->members, (int)before);
    return FALSE;
}

void bundle_add_source(Bundle *bundle, const char *path, Source *source, gboolean is_loose) {
    Pass pass = {bundle, path, source, is_loose};
    GError *error = NULL;
    if (!is_loose && !g_regex_match(bundle->archive_name, path, 0, NULL))
        bundle_add_member(bundle, path, (gsize)source->size, FALSE)->source = source;
    else if (!take_source(&pass, &error))
        bundle_add_failure(bundle, path, error);
}

/* Returns the files (Member) to fetch with `needed`, by entry number. */
static GHashTable *deferred_members(const Bundle *bundle, const Member *needed) {
    GHashTable *deferred = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bundle->members->len; i++) {
        Member *member = g_ptr_array_index(bundle->members, i);
        if (member->source == needed->source && !member->original && member->file.size <= LIMIT_FILE_BYTES &&
            (!member->file.is_claimed || needed->file.is_claimed))
            g_hash_table_insert(deferred, GUINT_TO_POINTER(member->entry_number), member);
    }
    return deferred;
}

gboolean bundle_fetch_deferred(Bundle *bundle, Member *needed, GError **error) {
    g_autoptr(GHashTable) deferred = deferred_members(bundle, needed);
    g_autoptr(Unpacker) unpacker = unpacker_open(needed->source, error);
    if (!unpacker)
        return FALSE;
    for (guint number = 1, left = g_hash_table_size(deferred); left > 0; number++) {
        if (!unpacker_next(unpacker, NULL))
            return fail(error, ERROR_MALFORMED, "the archive changed while it was being read.");
        Member *member = g_hash_table_lookup(deferred, GUINT_TO_POINTER(number));
        if (member && !hold_content(bundle, member, unpacker, error))
            return FALSE;
        left -= member != NULL;
        bundle_report_progress(bundle, "unpacking", unpacker_position(unpacker), needed->source->size);
    }
    return TRUE;
}
