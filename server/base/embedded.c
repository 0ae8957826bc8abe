#include "base/embedded.h"

#include <gio/gio.h>

#define STATIC_FOLDER "/loopscope/static/"

static void add_paths(GPtrArray *paths, const char *folder) {
    g_autofree char *whole = g_strconcat(STATIC_FOLDER, folder, NULL);
    g_auto(GStrv) names = g_resources_enumerate_children(whole, 0, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat(folder, *name, NULL);
        if (g_str_has_suffix(path, "/"))
            add_paths(paths, path);
        else
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

GPtrArray *static_paths(void) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_paths(paths, "");
    return paths;
}

const char *static_text(const char *path) {
    g_autofree char *name = g_strconcat(STATIC_FOLDER, path, NULL);
    g_autoptr(GBytes) content = g_str_has_suffix(name, "/") ? NULL : g_resources_lookup_data(name, 0, NULL);
    return content ? g_bytes_get_data(content, NULL) : NULL;
}
