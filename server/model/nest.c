#include "model/nest.h"

guint loop_depth(const Row *loop) {
    guint depth = 0;
    while ((loop = loop->parent))
        depth++;
    return depth;
}

static int deeper_first(gconstpointer a, gconstpointer b) {
    return (int)loop_depth(*(Row *const *)b) - (int)loop_depth(*(Row *const *)a);
}

GPtrArray *run_loops_inner_first(const Run *run) {
    GPtrArray *loops = g_ptr_array_sized_new(run->loops->len);
    g_ptr_array_extend(loops, run->loops, NULL, NULL);
    g_ptr_array_sort(loops, deeper_first);
    return loops;
}

gboolean run_lists_its_loops(const Run *run) {
    gboolean any_in_function = FALSE;
    for (guint i = 0; i < run->loops->len; i++) {
        if (run_loop(run, i)->nesting == NESTING_UNKNOWN && run->discarded_loops > 0)
            return FALSE;
        any_in_function |= run_loop(run, i)->function != NULL;
    }
    return any_in_function;
}
