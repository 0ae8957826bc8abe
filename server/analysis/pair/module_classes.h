/* Which modules of several runs are the same program or library. */
#pragma once

#include "analysis/pair/pairing.h"

typedef struct {
    guint64 key;
    const char *name;
    gboolean renamed; /* it has several modules */
    gboolean is_executable;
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

static inline const ModuleClass *unit_module(const ModuleClasses *classes, guint unit) {
    return &classes->list[classes->class_of[unit]];
}
