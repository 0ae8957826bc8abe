/* Which modules of several runs are the same program or library. */
#pragma once

#include "analysis/pair/pairing.h"

typedef struct {
    guint64 key;
    const char *name;
    gboolean renamed; /* it has several modules */
    gboolean is_executable;
    gboolean has_own_name; /* one that is none of its modules' */
} ModuleClass;

typedef struct {
    ModuleClass *list;
    guint *class_of;   /* by unit */
    GHashTable *names; /* for Pairing.module_names */
} ModuleClasses;

/* The units have not been merged yet. */
ModuleClasses *module_classes_new(const Units *units, const PairingInput *input);
void module_classes_free(ModuleClasses *classes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModuleClasses, module_classes_free)

/* Of the names of two modules, whether the first is the better one to show. */
gboolean is_better_module_name(const char *name, const char *other);

static inline const ModuleClass *unit_module(const ModuleClasses *classes, guint unit) {
    return &classes->list[classes->class_of[unit]];
}
