/* Where each instruction of a function comes from in the source. */
#pragma once

#include "binary/code.h"

typedef struct {
    const char *file; /* NULL where unknown. Equal paths of one map are one pointer */
    int line;
} Position;

/* The function itself, which is scope 0, or one inlined call. */
typedef struct {
    guint parent;         /* an earlier scope; NONE for scope 0 */
    Position call;        /* in the parent */
    Position declared;    /* where the function, inlined or not, is defined */
    const char *name;     /* or NULL */
    gboolean is_borrowed; /* from a system or third-party header */
} Scope;

typedef struct {
    Position position; /* in the innermost inlined function */
    guint scope;
} Provenance;

typedef struct {
    const char *producer;     /* the compiler and, if it recorded them, its flags; or NULL */
    GArray *scopes;           /* Scope */
    Provenance *instructions; /* one for each of the code's */
    /* For a parallel region or task: where the function that it was cut from is defined. Scope 0 has that
     * function's name. */
    Position outlined_from;
    Position used_at; /* for a borrowed function: the user's statement that nearly all its calls come from */
} SourceMap;

/* It has no scope yet, and does not own its texts. */
SourceMap *source_map_new(const Code *code);
void source_map_free(SourceMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceMap, source_map_free)

static inline Scope *source_map_scope(const SourceMap *map, guint index) {
    return &g_array_index(map->scopes, Scope, index);
}

/* Returns the innermost scope that holds both. */
static inline guint common_scope(const SourceMap *map, guint first, guint second) {
    while (first != second) {
        guint *later = first > second ? &first : &second;
        *later = source_map_scope(map, *later)->parent;
    }
    return first;
}
