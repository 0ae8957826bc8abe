#include "analysis/calls/function_paths.h"

GArray *function_paths_of(const Stacks *stacks) {
    GArray *paths = g_array_new(FALSE, FALSE, sizeof(FunctionPath));
    FunctionPath root = {NO_INDEX, NO_INDEX, 0};
    g_array_append_val(paths, root);
    g_auto(IdMap) numbers;
    id_map_init(&numbers, stacks->nodes->len);
    g_autofree guint32 *path_of = g_new0(guint32, stacks->nodes->len);
    g_autofree double *own = stacks_own_values(stacks, NO_THREAD);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        FunctionPath path = {path_of[node_parent(stacks, node)], node_site(stacks, node)->routine, 0};
        path_of[node] =
            node_site(stacks, node)->loop && path.parent
                ? path.parent
                : id_map_add(&numbers, hash_mix(0, (guint64)path.parent << 32 | path.routine)) + 1;
        if (path_of[node] == paths->len)
            g_array_append_val(paths, path);
        g_array_index(paths, FunctionPath, path_of[node]).value += own[node];
    }
    return paths;
}
