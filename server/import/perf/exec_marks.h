/* perf never forgets what a process had mapped before an exec. From version 5.19 on, it may then seek a
 * library's unwinding tables at the old address, so under env, a shell or mpirun half of all processes have
 * no stack through the C library. The cure is a copy of the recording in which each exec is followed by a
 * mapping of nothing over all addresses. */
#pragma once

#include <glib.h>

/* Returns the descriptor of such a copy, which has no name, or -1 if the recording needs none or none can be
 * made. */
int exec_marks_copy(const char *path);
