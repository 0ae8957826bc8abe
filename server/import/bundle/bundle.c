#include "import/bundle/bundle.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/containers.h"
#include "base/error.h"
#include "base/sort.h"
#include "import/bundle/spool.h"
#include "model/stated_limits.h"

#define UTF8_MARK "\xEF\xBB\xBF"

enum {
    HEAD_BYTES = 64 * 1024,
    BYTES_PER_FILE = 256, /* to keep track of one, apart from its path */
};

typedef struct {
    BundleFile file;
    ByteSource *source; /* the file itself, or the archive that holds it; NULL if that cannot be read again */
    guint entry_number; /* in that archive, from 1; 0 for a file that stands by itself */
    ByteSource *frame;  /* in the spool, once it has been taken out of its archive */
    Original *original; /* NULL until a report keeps it */
    guint original_index; /* where it was last put among a report's originals */
} HeldFile;

struct Bundle {
    GRegex *wanted;
    GRegex *archive_name;
    ProgressFunc progress;
    gpointer progress_data;
    GPtrArray *sources; /* ByteSource */
    GPtrArray *members; /* HeldFile; sorted by bundle_seal */
    BundleYield yield;
    GHashTable *names; /* of the files handed over, each with how often it came */
    Spool *spool;
    guint64 given_bytes;
    guint64 unpacked_bytes;
    guint64 memory_bytes;
    GError *refusal; /* of the whole import */
    guint input_number;
    guint entries;
    guint files_read;
    const HeldFile *head_owner;
    char *head;
};

static void member_free(gpointer data) {
    HeldFile *member = data;
    g_free((char *)member->file.path);
    g_clear_pointer(&member->frame, source_free);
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
        .spool = spool_new(),
        .members = g_ptr_array_new_with_free_func(member_free),
        .yield.inputs = g_ptr_array_new_with_free_func(g_free),
        .yield.reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free),
        .yield.failures = g_ptr_array_new_with_free_func(failure_free),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return bundle;
}

void bundle_free(Bundle *bundle) {
    g_regex_unref(bundle->wanted);
    g_regex_unref(bundle->archive_name);
    g_ptr_array_unref(bundle->sources);
    g_ptr_array_unref(bundle->members);
    g_ptr_array_unref(bundle->yield.inputs);
    g_ptr_array_unref(bundle->yield.reports);
    g_ptr_array_unref(bundle->yield.failures);
    g_datalist_clear(&bundle->yield.notes);
    g_hash_table_unref(bundle->names);
    spool_free(bundle->spool);
    g_clear_error(&bundle->refusal);
    g_free(bundle->head);
    g_free(bundle);
}

static void report_progress(const Bundle *bundle, const char *phase, gint64 done, gint64 total) {
    if (bundle->progress)
        bundle->progress(phase, MIN(done, total), total, bundle->progress_data);
}

static guint64 allowance(const Bundle *bundle) {
    return LIMIT_IMPORT_BYTES + LIMIT_IMPORT_BYTES_PER_BYTE * bundle->given_bytes;
}

static void check_allowance(Bundle *bundle, guint64 bytes, guint64 allowed, const char *what) {
    if (bytes > allowed && !bundle->refusal)
        fail(&bundle->refusal, ERROR_LIMIT,
             "This import is past the limit on %s, which is %" G_GUINT64_FORMAT
             " MiB for one of its size. Import its reports a few at a time.",
             what, allowed >> 20);
}

void bundle_count_memory(Bundle *bundle, gsize bytes) {
    bundle->memory_bytes += bytes;
}

gboolean bundle_may_go_on(Bundle *bundle, GError **error) {
    if (!bundle->refusal)
        still_wanted(&bundle->refusal);
    if (bundle->refusal)
        g_propagate_error(error, g_error_copy(bundle->refusal));
    return !bundle->refusal;
}

gboolean bundle_has_room(Bundle *bundle, gsize further_bytes, GError **error) {
    check_allowance(bundle, bundle->memory_bytes + further_bytes,
                    MIN(allowance(bundle), LIMIT_IMPORT_MEMORY_BYTES), "memory");
    return bundle_may_go_on(bundle, error);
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
    bundle_count_memory(bundle, BYTES_PER_FILE + strlen(path) + strlen(valid));
    Failure failure = {g_strdup(path), error};
    g_ptr_array_add(bundle->yield.failures, g_memdup2(&failure, sizeof failure));
}

BundleYield *bundle_yield(Bundle *bundle) {
    return &bundle->yield;
}

void bundle_add_reports(Bundle *bundle, GPtrArray *reports) {
    g_ptr_array_extend_and_steal(bundle->yield.reports, reports);
}

static HeldFile *add_member(Bundle *bundle, const char *path, gsize size, gboolean is_loose) {
    HeldFile *member = g_new0(HeldFile, 1);
    member->file = (BundleFile){g_strdup(path), size, is_loose, .input_number = bundle->input_number};
    g_ptr_array_add(bundle->members, member);
    bundle_count_memory(bundle, BYTES_PER_FILE + strlen(path));
    return member;
}

/* Returns `name` with forward slashes and without empty, "." and ".." parts. The caller frees it. */
static char *clean_path(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_auto(GStrv) parts = g_strsplit_set(valid, "/\\", -1);
    GString *path = g_string_new(NULL);
    for (char **part = parts; *part; part++)
        if (**part && !g_str_equal(*part, ".") && !g_str_equal(*part, ".."))
            g_string_append(path->len ? g_string_append_c(path, '/') : path, *part);
    return g_string_free(path->len ? path : g_string_append(path, "unnamed"), FALSE);
}

/* Pages are most of an experiment and are not needed where it has CSVs, so the first pass through an archive
 * only notes them, and a second pass fetches them if a reader asks for one. An archive inside an archive is
 * read as it goes by, so all its files are taken at once. */
typedef struct {
    Bundle *bundle;
    const char *path;
    ByteSource *source;
    gboolean is_loose;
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

static gboolean count_entry(Bundle *bundle, gint64 size, GError **error) {
    if (++bundle->entries > LIMIT_ENTRIES)
        return fail(error, ERROR_LIMIT, "it is past the limit on entries, %d files and folders.",
                    LIMIT_ENTRIES);
    return bundle_has_room(bundle, 0, error) && count_bytes(bundle, (guint64)size, error);
}

/* A compressed file does not state its size, and a zip entry need not. */
static gboolean hold_content(Bundle *bundle, HeldFile *member, Unpacker *unpacker, GError **error) {
    gsize stated = member->file.size;
    if (!(member->frame = spool_add(bundle->spool, unpacker, &member->file.size, error))) {
        member->file.size = stated;
        return FALSE;
    }
    check_allowance(bundle, spool_bytes(bundle->spool), allowance(bundle), "temporary files");
    return bundle_may_go_on(bundle, error) &&
           (member->file.size <= stated || count_bytes(bundle, member->file.size - stated, error));
}

static void take_inner_archive(const Pass *outer, const char *path) {
    Pass pass = {outer->bundle, path, &(ByteSource){.outer = outer->unpacker}};
    GError *failure = NULL;
    if (!take_source(&pass, &failure))
        bundle_add_failure(outer->bundle, path, failure);
}

static gboolean take_entry(const Pass *pass, struct archive_entry *entry, GError **error) {
    Bundle *bundle = pass->bundle;
    gint64 size = archive_entry_size(entry);
    if (!count_entry(bundle, size, error))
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
    gboolean is_inner = pass->source->outer != NULL;
    if (is_archive && !is_inner) {
        take_inner_archive(pass, path);
        return TRUE;
    }
    HeldFile *member = add_member(bundle, path, (gsize)size, FALSE);
    member->source = is_inner ? NULL : pass->source;
    member->entry_number = pass->entry_number;
    return is_archive || (!is_inner && g_str_has_suffix(path, ".html")) ||
           member->file.size > LIMIT_FILE_BYTES || hold_content(bundle, member, pass->unpacker, error);
}

static gboolean take_entries(Pass *pass, struct archive_entry *entry, GError **error) {
    GError *failure = NULL;
    for (; entry; entry = unpacker_next(pass->unpacker, &failure)) {
        pass->entry_number++;
        if (!take_entry(pass, entry, error))
            return FALSE;
        if (!pass->source->outer)
            report_progress(pass->bundle, "unpacking", unpacker_position(pass->unpacker), pass->source->size);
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
    HeldFile *member = add_member(bundle, path, 0, pass->is_loose);
    return hold_content(bundle, member, pass->unpacker, error);
}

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
            g_ptr_array_add(pass->bundle->yield.inputs, g_strdup(pass->path));
        return take_entries(pass, first, error);
    }
    if (first && unpacker_packing(unpacker) == PACKING_COMPRESSED)
        return take_compressed_file(pass, error);
    gsize size = first ? (gsize)pass->source->size : 0;
    HeldFile *member = add_member(pass->bundle, pass->path, size, pass->is_loose);
    member->source = pass->source->outer ? NULL : pass->source;
    return TRUE;
}

/* A cut-off archive gives many good entries before it fails; none of them may stay. */
static gboolean take_source(Pass *pass, GError **error) {
    guint before = pass->bundle->members->len;
    if (unpack(pass, error))
        return TRUE;
    g_ptr_array_set_size(pass->bundle->members, (int)before);
    return FALSE;
}

/* Takes in a source that is named `path`, unpacking it if its content says so. */
static void take_in(Bundle *bundle, const char *path, ByteSource *source, gboolean is_loose) {
    Pass pass = {bundle, path, source, is_loose};
    GError *error = NULL;
    if (!is_loose && !g_regex_match(bundle->archive_name, path, 0, NULL))
        add_member(bundle, path, (gsize)source->size, FALSE)->source = source;
    else if (!take_source(&pass, &error))
        bundle_add_failure(bundle, path, error);
}

static void add_source(Bundle *bundle, const char *path, ByteSource source, gboolean is_loose) {
    ByteSource *kept = g_memdup2(&source, sizeof source);
    g_ptr_array_add(bundle->sources, kept);
    bundle->given_bytes += (guint64)source.size;
    if (!bundle->refusal)
        take_in(bundle, path, kept, is_loose);
}

/* The second upload of one name goes into a folder "~2", so that pairs of files stay together. */
static void add_named(Bundle *bundle, const char *name, ByteSource source) {
    g_autofree char *clean = clean_path(name);
    const char *slash = strchr(clean, '/');
    bundle->input_number += !slash;
    if (slash && count_up(bundle->names, g_strndup(clean, (gsize)(slash - clean) + 1)) == 1) {
        g_ptr_array_add(bundle->yield.inputs, g_strndup(clean, (gsize)(slash - clean)));
        bundle->input_number++;
    }
    guint count = count_up(bundle->names, g_strdup(clean));
    g_autofree char *path = count == 1 ? g_strdup(clean) : g_strdup_printf("~%u/%s", count, clean);
    if (!slash || g_regex_match(bundle->wanted, path, 0, NULL))
        add_source(bundle, path, source, !slash);
    else
        g_bytes_unref(source.bytes);
}

void bundle_add_descriptor(Bundle *bundle, const char *name, int descriptor, gint64 offset, gint64 size) {
    add_named(bundle, name, (ByteSource){.descriptor = descriptor, .offset = offset, .size = size});
}

void bundle_add_bytes(Bundle *bundle, const char *name, GBytes *content) {
    add_named(bundle, name,
              (ByteSource){.bytes = g_bytes_ref(content), .size = (gint64)g_bytes_get_size(content)});
}

void bundle_add_originals(Bundle *bundle, const GPtrArray *originals) {
    for (guint i = 0; i < originals->len; i++) {
        Original *original = g_ptr_array_index(originals, i);
        gboolean was_loose = originals->len == 1 || !strchr(original->path, '/') ||
                             !g_regex_match(bundle->wanted, original->path, 0, NULL);
        add_member(bundle, original->path, original->size, was_loose)->original = original_ref(original);
    }
}

static void add_unreadable(Bundle *bundle, const char *path, int number) {
    bundle_add_failure(bundle, path,
                       g_error_new(LOOPSCOPE_ERROR, ERROR_INVALID, "%s: %s.", path, g_strerror(number)));
}

/* Links inside a folder are not followed: a report may come from someone else. */
static void add_folder(Bundle *bundle, char *folder, gsize hidden) {
    g_autofree char *name = clean_path(folder + hidden);
    g_ptr_array_add(bundle->yield.inputs, g_strdup(name));
    guint before = bundle->members->len;
    GError *error = NULL;
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk)) && count_entry(bundle, 0, &error);) {
        g_autofree char *path = clean_path(entry->fts_path + hidden);
        if (entry->fts_info == FTS_DNR)
            add_unreadable(bundle, path, entry->fts_errno);
        else if (entry->fts_info == FTS_F && g_regex_match(bundle->wanted, path, 0, NULL))
            add_source(bundle, path,
                       (ByteSource){.path = g_strdup(entry->fts_path), .size = entry->fts_statp->st_size},
                       FALSE);
    }
    if (walk)
        fts_close(walk);
    if (error) {
        g_ptr_array_set_size(bundle->members, (int)before);
        bundle_add_failure(bundle, name, error);
    }
}

/* A pipe has no size and can be read only once. */
static void add_stream(Bundle *bundle, const char *path, const char *name) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        add_unreadable(bundle, path, errno);
        return;
    }
    GByteArray *content = g_byte_array_new();
    guint8 block[BUFSIZ];
    for (size_t count;
         content->len <= LIMIT_FILE_BYTES && (count = fread(block, 1, sizeof block, stream)) > 0;)
        g_byte_array_append(content, block, (guint)count);
    (void)fclose(stream);
    ByteSource source = {.size = content->len};
    source.bytes = g_byte_array_free_to_bytes(content);
    add_source(bundle, name, source, TRUE);
}

/* Returns the length, with its last slash, of the folder that holds all of `paths`. */
static gsize common_folder_length(const GPtrArray *paths) {
    const char *first = g_ptr_array_index(paths, 0);
    gsize length = strlen(first);
    for (guint i = 1; i < paths->len; i++)
        while (strncmp(first, g_ptr_array_index(paths, i), length) != 0)
            length--;
    while (first[length - 1] != '/')
        length--;
    return length;
}

void bundle_add_paths(Bundle *bundle, const char *const *paths) {
    g_autoptr(GPtrArray) absolute = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *path = paths; *path; path++)
        g_ptr_array_add(absolute,
                        g_canonicalize_filename(g_str_equal(*path, "-") ? "/dev/stdin" : *path, NULL));
    gsize hidden = absolute->len ? common_folder_length(absolute) : 0;
    for (guint i = 0; paths[i]; i++) {
        char *path = g_ptr_array_index(absolute, i);
        g_autofree char *name = clean_path(path + hidden);
        struct stat status;
        bundle->input_number++;
        if (stat(path, &status) != 0)
            add_unreadable(bundle, paths[i], errno);
        else if (S_ISDIR(status.st_mode))
            add_folder(bundle, path, hidden);
        else if (S_ISREG(status.st_mode))
            add_source(bundle, name, (ByteSource){.path = g_strdup(path), .size = status.st_size}, TRUE);
        else
            add_stream(bundle, path, name);
    }
}

static HeldFile *member_at(const Bundle *bundle, guint index) {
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
    const BundleFile *key = &(BundleFile){path};
    return count_before(&key, bundle->members->pdata, bundle->members->len, sizeof(gpointer), by_path);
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
        ((HeldFile *)g_ptr_array_index(files, i))->file.is_claimed = TRUE;
}

/* Returns the files (HeldFile) to fetch with `needed`, by entry number. */
static GHashTable *deferred_members(const Bundle *bundle, const HeldFile *needed) {
    GHashTable *deferred = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bundle->members->len; i++) {
        HeldFile *member = g_ptr_array_index(bundle->members, i);
        if (member->source == needed->source && !member->frame && member->file.size <= LIMIT_FILE_BYTES &&
            (!member->file.is_claimed || needed->file.is_claimed))
            g_hash_table_insert(deferred, GUINT_TO_POINTER(member->entry_number), member);
    }
    return deferred;
}

/* Goes through the archive of `needed` again, for it and every unclaimed file that the first pass left. */
static gboolean fetch_deferred(Bundle *bundle, HeldFile *needed, GError **error) {
    g_autoptr(GHashTable) deferred = deferred_members(bundle, needed);
    g_autoptr(Unpacker) unpacker = unpacker_open(needed->source, error);
    if (!unpacker)
        return FALSE;
    for (guint number = 1, left = g_hash_table_size(deferred); left > 0; number++) {
        if (!unpacker_next(unpacker, NULL))
            return fail(error, ERROR_MALFORMED, "the archive changed while it was being read.");
        HeldFile *member = g_hash_table_lookup(deferred, GUINT_TO_POINTER(number));
        if (member && !hold_content(bundle, member, unpacker, error))
            return FALSE;
        left -= member != NULL;
        report_progress(bundle, "unpacking", unpacker_position(unpacker), needed->source->size);
    }
    return TRUE;
}

/* Returns at least the first `size` bytes. */
static GBytes *member_content(Bundle *bundle, HeldFile *member, gsize size, GError **error) {
    gboolean stands_alone = member->source && member->entry_number == 0;
    if (!bundle_may_go_on(bundle, error))
        return NULL;
    if (stands_alone && size <= LIMIT_FILE_BYTES)
        return source_read(member->source, size, error);
    if (member->file.size > LIMIT_FILE_BYTES) {
        fail_file_size(error);
        return NULL;
    }
    if (!member->frame && member->original)
        return original_content(member->original, error);
    if (!member->frame && !member->source) {
        fail(error, ERROR_UNRECOGNISED, "archives are opened only two deep. Unpack the outer one first.");
        return NULL;
    }
    gboolean is_whole = size == member->file.size; /* which fetching it may correct */
    if (!member->frame && !fetch_deferred(bundle, member, error))
        return NULL;
    return frame_read(member->frame, is_whole ? member->file.size : MIN(size, member->file.size), error);
}

static char *decode_text(const char *data, gsize size) {
    if (g_str_has_prefix(data, "\xFF\xFE") || g_str_has_prefix(data, "\xFE\xFF")) {
        /* Not iconv, which loads a module that the portable build would have to find. */
        g_autofree gunichar2 *units = g_memdup2(data, size);
        if (units[0] != 0xFEFF)
            swab(data, units, (gssize)size);
        glong read;
        char *text = g_utf16_to_utf8(units + 1, (glong)size / 2 - 1, &read, NULL, NULL);
        return text ? text : g_strdup("");
    }
    gsize mark = g_str_has_prefix(data, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    return g_utf8_make_valid(data + mark, (gssize)(size - mark));
}

GBytes *bundle_head_bytes(Bundle *bundle, BundleFile *file) {
    return member_content(bundle, (HeldFile *)file, MIN(file->size, HEAD_BYTES), NULL);
}

const char *bundle_head(Bundle *bundle, BundleFile *file) {
    HeldFile *member = (HeldFile *)file;
    if (bundle->head_owner == member)
        return bundle->head;
    g_autoptr(GBytes) content = bundle_head_bytes(bundle, file);
    g_free(bundle->head);
    bundle->head_owner = member;
    bundle->head =
        content ? decode_text(g_bytes_get_data(content, NULL), MIN(g_bytes_get_size(content), HEAD_BYTES))
                : g_strdup("");
    return bundle->head;
}

static Original *make_original(const HeldFile *member, GBytes *content) {
    const ByteSource *frame = member->frame;
    if (!frame || !frame->bytes)
        return original_new(member->file.path, content);
    char hash[CONTENT_HASH_SIZE];
    content_hash(g_bytes_get_data(content, NULL), g_bytes_get_size(content), hash);
    return original_new_packed(member->file.path, g_bytes_get_size(content), frame->bytes, hash);
}

static void keep_original(Bundle *bundle, HeldFile *member, GBytes *content, Report *report) {
    if (!member->original) {
        member->original = make_original(member, content);
        bundle_count_memory(bundle, g_bytes_get_size(member->original->packed));
    }
    GPtrArray *kept = report->originals;
    if (member->original_index < kept->len &&
        g_ptr_array_index(kept, member->original_index) == member->original)
        return;
    member->original_index = kept->len;
    g_ptr_array_add(kept, original_ref(member->original));
}

GBytes *bundle_read(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    HeldFile *member = (HeldFile *)file;
    GBytes *content = member_content(bundle, member, file->size, error);
    member->file.is_claimed = TRUE;
    if (!content) {
        g_prefix_error(error, "%s: ", file->path);
        return NULL;
    }
    if (report)
        keep_original(bundle, member, content, report);
    report_progress(bundle, "reading", ++bundle->files_read, bundle->members->len);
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
