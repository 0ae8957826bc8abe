/* What DWARF says about a function's instructions. */
#pragma once

#include "binary/code.h"
#include "binary/elf_file.h"

typedef struct DebugInfo DebugInfo;

typedef struct {
    const char *file; /* NULL where unknown. Equal paths of one DebugInfo are one pointer */
    int line;
} Position;

/* The function itself, which is scope 0, or one inlined call. */
typedef struct {
    guint parent;      /* an earlier scope; NONE for scope 0 */
    Position call;     /* in the parent */
    Position declared; /* where the function, inlined or not, is defined */
} Scope;

typedef struct {
    Position position; /* in the innermost inlined function */
    guint scope;
} Provenance;

typedef struct {
    const char *producer;     /* the compiler and, if it recorded them, its flags; or NULL */
    GArray *scopes;           /* Scope */
    Provenance *instructions; /* one for each of the code's */
} SourceMap;

/* `dwarf` may be NULL, and must outlive the result. */
DebugInfo *debug_info_new(Dwarf *dwarf);
void debug_info_free(DebugInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DebugInfo, debug_info_free)

/* Returns NULL for code without debug data. The map's texts belong to `info`. */
SourceMap *source_map_read(DebugInfo *info, const Code *code);
void source_map_free(SourceMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceMap, source_map_free)

static inline const Scope *source_map_scope(const SourceMap *map, guint index) {
    return &g_array_index(map->scopes, Scope, index);
}
