#include "cli/record_output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/error.h"
#include "import/ranks/rank_file.h"
#include "import/run_file/write.h"

gboolean output_is_folder(const char *output) {
    return g_str_has_suffix(output, "/") || g_file_test(output, G_FILE_TEST_IS_DIR);
}

gboolean output_prepare(const char *output, GError **error) {
    gboolean is_folder = output_is_folder(output);
    g_autofree char *folder = is_folder ? g_strdup(output) : g_path_get_dirname(output);
    /* Ranks race to make it, so only the outcome counts. */
    if (is_folder)
        g_mkdir_with_parents(folder, 0777);
    return (g_file_test(folder, G_FILE_TEST_IS_DIR) && g_access(folder, W_OK) == 0) ||
           fail(error, ERROR_INVALID, "%s cannot be written. Name a %s that you may write to.", output,
                is_folder ? "folder" : "file in a folder");
}

/* Returns whether this process made the file, which is empty. */
static gboolean reserve(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0 && close(file) == 0;
}

/* Returns the first of STEM, STEM.2 and so on that was free. */
static char *reserve_new(const char *stem, GError **error) {
    for (guint number = 1;; number++) {
        g_autofree char *path = number == 1 ? g_strconcat(stem, RUN_FILE_SUFFIX, NULL)
                                            : g_strdup_printf("%s.%u" RUN_FILE_SUFFIX, stem, number);
        if (reserve(path))
            return g_steal_pointer(&path);
        if (errno != EEXIST) {
            fail(error, ERROR_INVALID, "%s cannot be written: %s.", path, g_strerror(errno));
            return NULL;
        }
    }
}

static gboolean write_file(const char *path, GBytes *content, GError **error) {
    return g_file_set_contents(path, g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content),
                               error);
}

static char *fill_reserved(const char *path, GBytes *content, GError **error) {
    if (path && write_file(path, content, error))
        return g_strdup(path);
    if (path)
        g_unlink(path);
    return NULL;
}

char *output_write_run(const char *output, const Run *run, GError **error) {
    g_autoptr(GBytes) content = run_file_write(run);
    if (!output_is_folder(output))
        return write_file(output, content, error) ? g_strdup(output) : NULL;
    g_autofree char *stem = g_build_filename(output, "run", NULL), *path = reserve_new(stem, error);
    return fill_reserved(path, content, error);
}

char *output_write_rank(const char *output, const Run *run, const Launch *launch, double started_s,
                        GError **error) {
    g_autoptr(GBytes) content = rank_file_write(run, launch, started_s);
    gboolean is_folder = output_is_folder(output);
    if (!is_folder && reserve(output))
        return fill_reserved(output, content, error);
    g_autofree char *name = *launch->job ? g_strdup_printf("job-%s-rank-%d", launch->job, launch->rank)
                                         : g_strdup_printf("rank-%d", launch->rank);
    g_autofree char *stem =
        is_folder ? g_build_filename(output, name, NULL) : g_strconcat(output, ".", name, NULL);
    g_autofree char *path = reserve_new(stem, error);
    return fill_reserved(path, content, error);
}
