#include "import/remarks/files.h"

#include <string.h>

#include "base/containers.h"
#include "base/path.h"

/* Namesakes are compared each with each. */
#define MOST_NAMESAKES 100

#define SAME_END G_MAXINT

/* Returns SAME_END if one path ends with all of the other. Two whole paths that differ may still be one file
 * in a tree that has moved: then it returns how many parts they end alike in. Otherwise 0. */
static int likeness(const char *a, const char *b) {
    const char *left = a + strlen(a), *right = b + strlen(b);
    int parts = 0;
    while (left > a && right > b && left[-1] == right[-1]) {
        parts += left[-1] == '/';
        left--;
        right--;
    }
    if ((left == a && (right == b || right[-1] == '/')) || (right == b && left[-1] == '/'))
        return SAME_END;
    return *a == '/' && *b == '/' ? parts : 0;
}

/* Returns those of `paths` that are most like `path`, and at all like it. The caller frees the array. */
static GPtrArray *most_alike(const char *path, const GPtrArray *paths) {
    GPtrArray *best = g_ptr_array_new();
    int most = 1;
    for (guint i = 0; i < paths->len; i++) {
        int score = likeness(path, paths->pdata[i]);
        if (score > most)
            g_ptr_array_set_size(best, 0);
        most = MAX(most, score);
        if (score == most)
            g_ptr_array_add(best, paths->pdata[i]);
    }
    return best;
}

/* "x.h" and "src/x.h" may be one file, but not "a/x.h" and "b/x.h". */
static gboolean may_be_one_file(const GPtrArray *paths) {
    const char *longest = "";
    for (guint i = 0; i < paths->len; i++)
        longest = strlen(paths->pdata[i]) > strlen(longest) ? paths->pdata[i] : longest;
    for (guint i = 0; i < paths->len; i++)
        if (likeness(longest, paths->pdata[i]) != SAME_END)
            return FALSE;
    return TRUE;
}

/* Each of the two must be the other's best match. Returns FALSE if some path has several. */
static gboolean match_namesakes(const GPtrArray *logged, const GPtrArray *sampled, GHashTable *matches) {
    gboolean is_sure = TRUE;
    for (guint i = 0; i < sampled->len; i++) {
        g_autoptr(GPtrArray) spellings = most_alike(sampled->pdata[i], logged);
        gboolean is_one = may_be_one_file(spellings);
        for (guint j = 0; j < spellings->len; j++) {
            g_autoptr(GPtrArray) files = most_alike(spellings->pdata[j], sampled);
            if (!g_ptr_array_find(files, sampled->pdata[i], NULL))
                continue;
            if (is_one && files->len == 1)
                g_hash_table_insert(matches, spellings->pdata[j], sampled->pdata[i]);
            else
                is_sure = FALSE;
        }
    }
    return is_sure;
}

static GHashTable *by_base_name(GHashTable *paths) {
    GHashTable *groups = groups_new(g_str_hash, g_str_equal);
    GHashTableIter each;
    gpointer path;
    for (g_hash_table_iter_init(&each, paths); g_hash_table_iter_next(&each, &path, NULL);)
        groups_add(groups, base_name(path), path);
    return groups;
}

GHashTable *match_files(GHashTable *logged, GHashTable *sampled, GHashTable *unsure) {
    GHashTable *matches = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) logged_groups = by_base_name(logged);
    g_autoptr(GHashTable) sampled_groups = by_base_name(sampled);
    GHashTableIter each;
    gpointer name, group;
    for (g_hash_table_iter_init(&each, logged_groups); g_hash_table_iter_next(&each, &name, &group);) {
        const GPtrArray *in_log = group, *in_run = g_hash_table_lookup(sampled_groups, name);
        if (in_run &&
            (MAX(in_log->len, in_run->len) > MOST_NAMESAKES || !match_namesakes(in_log, in_run, matches)))
            g_hash_table_add(unsure, name);
    }
    return matches;
}
