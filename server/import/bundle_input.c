#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "import/bundle_private.h"
#include "model/stated_limits.h"

char *clean_path(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_auto(GStrv) parts = g_strsplit_set(valid, "/\\", -1);
    GString *path = g_string_new(NULL);
    for (char **part = parts; *part; part++)
        if (**part && !g_str_equal(*part, ".") && !g_str_equal(*part, ".."))
            g_string_append(path->len ? g_string_append_c(path, '/') : path, *part);
    return g_string_free(path->len ? path : g_string_append(path, "unnamed"), FALSE);
}

static void add_source(Bundle *bundle, const char *path, Source source, gboolean is_loose) {
    Source *kept = g_memdup2(&source, sizeof source);
    g_ptr_array_add(bundle->sources, kept);
    bundle_add_source(bundle, path, kept, is_loose);
}

/* Returns whether this is the first time that `name` comes, and in `count` how often it has. */
static gboolean count_name(Bundle *bundle, const char *name, guint *count) {
    *count = GPOINTER_TO_UINT(g_hash_table_lookup(bundle->names, name)) + 1;
    return g_hash_table_insert(bundle->names, g_strdup(name), GUINT_TO_POINTER(*count));
}

/* The second upload of one name goes into a folder "~2", so that pairs of files stay together. */
static void add_named(Bundle *bundle, const char *name, Source source) {
    g_autofree char *clean = clean_path(name);
    const char *slash = strchr(clean, '/');
    guint count;
    bundle->input_number += !slash;
    if (slash) {
        g_autofree char *folder = g_strndup(clean, (gsize)(slash - clean) + 1);
        if (count_name(bundle, folder, &count)) {
            g_ptr_array_add(bundle->inputs, g_strndup(clean, (gsize)(slash - clean)));
            bundle->input_number++;
        }
    }
    g_autofree char *path =
        count_name(bundle, clean, &count) ? g_strdup(clean) : g_strdup_printf("~%u/%s", count, clean);
    if (!slash || g_regex_match(bundle->wanted, path, 0, NULL))
        add_source(bundle, path, source, !slash);
    else
        g_bytes_unref(source.bytes);
}

void bundle_add_descriptor(Bundle *bundle, const char *name, int descriptor, gint64 offset, gint64 size) {
    add_named(bundle, name, (Source){.descriptor = descriptor, .offset = offset, .size = size});
}

void bundle_add_bytes(Bundle *bundle, const char *name, GBytes *content) {
    add_named(bundle, name,
              (Source){.bytes = g_bytes_ref(content), .size = (gint64)g_bytes_get_size(content)});
}

void bundle_add_originals(Bundle *bundle, const GPtrArray *originals) {
    for (guint i = 0; i < originals->len; i++) {
        Original *original = g_ptr_array_index(originals, i);
        gboolean was_loose = originals->len == 1 || !strchr(original->path, '/') ||
                             !g_regex_match(bundle->wanted, original->path, 0, NULL);
        bundle_add_member(bundle, original->path, original->size, was_loose)->original =
            original_ref(original);
    }
}

static void add_unreadable(Bundle *bundle, const char *path, int number) {
    bundle_add_failure(bundle, path,
                       g_error_new(LOOPSCOPE_ERROR, ERROR_INVALID, "%s: %s.", path, g_strerror(number)));
}

/* Links inside a folder are not followed: a report may come from someone else. */
static void add_folder(Bundle *bundle, char *folder, gsize hidden) {
    g_autofree char *name = clean_path(folder + hidden);
    g_ptr_array_add(bundle->inputs, g_strdup(name));
    guint before = bundle->members->len;
    GError *error = NULL;
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk)) && bundle_count_entry(bundle, 0, &error);) {
        g_autofree char *path = clean_path(entry->fts_path + hidden);
        if (entry->fts_info == FTS_DNR)
            add_unreadable(bundle, path, entry->fts_errno);
        else if (entry->fts_info == FTS_F && g_regex_match(bundle->wanted, path, 0, NULL))
            add_source(bundle, path, (Source){g_strdup(entry->fts_path), .size = entry->fts_statp->st_size},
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
    Source source = {.size = content->len};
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
    for (guint i = 0; i < absolute->len; i++) {
        char *path = g_ptr_array_index(absolute, i);
        g_autofree char *name = clean_path(path + hidden);
        struct stat status;
        bundle->input_number++;
        if (stat(path, &status) != 0)
            add_unreadable(bundle, paths[i], errno);
        else if (S_ISDIR(status.st_mode))
            add_folder(bundle, path, hidden);
        else if (S_ISREG(status.st_mode))
            add_source(bundle, name, (Source){g_strdup(path), .size = status.st_size}, TRUE);
        else
            add_stream(bundle, path, name);
    }
}
