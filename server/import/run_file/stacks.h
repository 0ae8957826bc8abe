/* The member "call_stacks" of a run in a run file. Its nodes and values are numbers within texts, since a
 * parsed JSON value takes some eighty bytes. */
#pragma once

#include "base/writer.h"
#include "import/run_file/outline.h"
#include "model/stacks.h"

/* The lists of objects, which the outline leaves for later. */
typedef enum {
    LIST_OF_ROUTINES,
    LIST_OF_SITES,
    LIST_OF_CALLS,
    STACKS_LIST_COUNT,
} StacksList;

extern const char *const STACKS_LIST_KEYS[STACKS_LIST_COUNT];

typedef gboolean (*CheckElement)(gpointer data, const cJSON *element, StacksList list, guint position,
                                 GError **error);

/* `object` has passed the check of its members' types, and `check` does the same for its lists' elements. A
 * failure's message starts with the place. */
gboolean read_call_stacks(Outline *outline, const cJSON *object, Run *run, CheckElement check,
                          gpointer check_data, GError **error);

void write_call_stacks(Writer *writer, const Stacks *stacks);
