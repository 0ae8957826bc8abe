/* The member "call_stacks" of a run in a run file. Its nodes and values are numbers within texts, since a
 * parsed JSON value takes some eighty bytes. */
#pragma once

#include "base/writer.h"
#include "model/stacks.h"

/* `object` has passed the check of its members' types. A failure's message starts with the place. */
gboolean read_call_stacks(const cJSON *object, Run *run, GError **error);

void write_call_stacks(Writer *writer, const Stacks *stacks);
