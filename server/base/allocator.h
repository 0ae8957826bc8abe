/* Settings of the C library's allocator, for commands whose time would go into page faults. */
#pragma once

#include <glib.h>

/* Keeps up to `bytes` of freed memory for the next use, and asks the kernel to back that much with large
 * pages, of which only those in use take memory. Call it before any thread starts. */
void allocator_keep(gsize bytes);
