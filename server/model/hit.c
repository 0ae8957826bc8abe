#include "model/hit.h"

Hits *hits_new(void) {
    Hits *hits = g_new(Hits, 1);
    *hits = (Hits){.list = g_array_new(FALSE, FALSE, sizeof(Hit)),
                   .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref),
                   .texts = g_string_chunk_new(1 << 14)};
    return hits;
}

void hits_free(Hits *hits) {
    g_array_unref(hits->list);
    g_ptr_array_unref(hits->runs);
    g_string_chunk_free(hits->texts);
    g_free(hits);
}
