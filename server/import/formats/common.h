/* What the readers of other profilers' files share: choosing among a file's measures, and their units. */
#pragma once

#include "model/report.h"
#include "model/stacks.h"

/* Returns the index, among `names` (texts), of the measure that `report` asks for, or else `usual`. Notes it
 * on the run, and names the others in a warning. Returns NO_INDEX with `error` set if there is no such one.
 */
guint choose_measure(Report *report, Run *run, const GPtrArray *names, guint usual, GError **error);

/* Says what the values of the run's stacks count. A unit of time makes them seconds. */
void set_stacks_unit(Run *run, const char *unit);

/* Returns the site of a function that is known by little more than its name. `module` and `file` may be
 * NULL. */
guint named_site(Stacks *stacks, const char *module, const char *name, const char *file, int line);

/* Stands for the stack of a sample that has no frame. */
guint frameless_site(Stacks *stacks);

/* Returns the content, unpacked if it is gzip, which the caller frees. It is followed by a NUL that its size
 * does not count, if `content` is. */
GBytes *gunzip_if_packed(GBytes *content, GError **error);

/* Between a reader's records: fails past a limit, or once nobody waits for the import. */
gboolean may_read_on(const Stacks *stacks, GError **error);
