#include "base/allocator.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LARGEST_BLOCK_IN_HEAP = 16 << 20,
    USUAL_GROWTH = 128 << 10,
};

void allocator_keep(gsize bytes G_GNUC_UNUSED) {
#ifdef M_ARENA_MAX
    /* With a thread per connection, glibc would keep freed memory in up to eight arenas per core. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK_IN_HEAP);
    mallopt(M_TRIM_THRESHOLD, (int)bytes);
    /* Advice holds only for addresses that are mapped, so the heap grows once, by nearly all that is kept. */
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, (int)(bytes - bytes / 8));
    void *volatile block = g_try_malloc(bytes / 32);
    mallopt(M_TOP_PAD, USUAL_GROWTH);
    g_free(block);
    madvise(start, (gsize)((char *)sbrk(0) - start), MADV_HUGEPAGE);
#endif
}
