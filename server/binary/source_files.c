#include "binary/source_files.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    LARGEST_SOURCE_BYTES = 32 << 20
};

typedef struct {
    char *content;
    GPtrArray *lines; /* into `content` */
    GHashTable *used; /* a line's number -> a copy of it, once it was asked for or added */
} SourceFile;

struct SourceFiles {
    const char *binary;
    GHashTable *by_path;
    char *first_edited;
};

static void free_file(gpointer data) {
    SourceFile *file = data;
    g_ptr_array_unref(file->lines);
    g_hash_table_unref(file->used);
    g_free(file->content);
    g_free(file);
}

SourceFiles *source_files_new(const char *binary) {
    SourceFiles *files = g_new(SourceFiles, 1);
    *files = (SourceFiles){binary, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file)};
    return files;
}

void source_files_free(SourceFiles *files) {
    g_hash_table_unref(files->by_path);
    g_free(files->first_edited);
    g_free(files);
}

gboolean file_is_newer(const char *path, const char *than) {
    GStatBuf first, second;
    if (g_stat(path, &first) != 0 || g_stat(than, &second) != 0)
        return FALSE;
    return first.st_mtim.tv_sec != second.st_mtim.tv_sec ? first.st_mtim.tv_sec > second.st_mtim.tv_sec
                                                         : first.st_mtim.tv_nsec > second.st_mtim.tv_nsec;
}

static SourceFile *read_file(SourceFiles *files, const char *path) {
    SourceFile *file = g_new(SourceFile, 1);
    *file = (SourceFile){NULL, g_ptr_array_new(), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    GStatBuf status;
    if (!files->binary || g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > LARGEST_SOURCE_BYTES)
        return file;
    if (!file_is_newer(path, files->binary))
        g_file_get_contents(path, &file->content, NULL, NULL);
    else if (!files->first_edited)
        files->first_edited = g_strdup(path);
    for (char *rest = file->content; rest;)
        g_ptr_array_add(file->lines, g_strchomp(strsep(&rest, "\n")));
    return file;
}

static SourceFile *file_at(SourceFiles *files, const char *path) {
    SourceFile *file = g_hash_table_lookup(files->by_path, path);
    if (!file) {
        file = read_file(files, path);
        g_hash_table_insert(files->by_path, g_strdup(path), file);
    }
    return file;
}

void source_files_add_line(SourceFiles *files, const char *path, int line, const char *text) {
    g_hash_table_insert(file_at(files, path)->used, GINT_TO_POINTER(line), g_strdup(text));
}

const char *source_files_line(SourceFiles *files, const char *path, int line) {
    const SourceFile *file = file_at(files, path);
    if (line > 0 && (guint)line <= file->lines->len &&
        !g_hash_table_contains(file->used, GINT_TO_POINTER(line)))
        source_files_add_line(files, path, line, g_ptr_array_index(file->lines, line - 1));
    return g_hash_table_lookup(file->used, GINT_TO_POINTER(line));
}

void source_files_each_used(const SourceFiles *files,
                            void (*visit)(const char *path, int line, const char *text, gpointer data),
                            gpointer data) {
    GHashTableIter each_file, each_line;
    gpointer path, file, line, text;
    for (g_hash_table_iter_init(&each_file, files->by_path);
         g_hash_table_iter_next(&each_file, &path, &file);)
        for (g_hash_table_iter_init(&each_line, ((SourceFile *)file)->used);
             g_hash_table_iter_next(&each_line, &line, &text);)
            visit(path, GPOINTER_TO_INT(line), text, data);
}

const char *source_files_binary(const SourceFiles *files) {
    return files->binary;
}

const char *source_files_first_edited(const SourceFiles *files) {
    return files->first_edited;
}

gboolean is_borrowed_header(const char *path, const char *unit) {
    static const char *const FOREIGN_FOLDERS[] = {
        "/usr/include/", "/usr/local/include/", "/usr/lib/",     "/usr/lib64/",
        "/include/c++/", "/lib/gcc/",           "/lib/clang/",   "/Eigen/",
        "/boost/",       "/third_party/",       "/third-party/", "/thirdparty/",
        "/3rdparty/",    "/external/",          "/extern/",      "/vendor/",
        "/_deps/",       "/.cargo/registry/",   "/rustc/",       "/rust/deps/"};
    unit = unit ? unit : "";
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN_FOLDERS); i++)
        if (strstr(path, FOREIGN_FOLDERS[i]) && !strstr(unit, FOREIGN_FOLDERS[i]))
            return TRUE;
    /* A project's own include/ lies beside its sources, or in a sibling of their folder. */
    const char *include = strstr(path, "/include/");
    if (!include || *unit != '/' || *path != '/')
        return FALSE;
    const char *package = g_strrstr_len(path, include - path, "/");
    gboolean is_beside = strncmp(path, unit, (size_t)(include - path) + 1) == 0;
    gboolean is_in_sibling =
        package && package > path && strncmp(path, unit, (size_t)(package - path) + 1) == 0;
    return !is_beside && (!is_in_sibling || g_str_has_prefix(package, "/install") || package[1] == '.');
}
