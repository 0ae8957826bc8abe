/* What DWARF says about a function's instructions. */
#pragma once

#include "binary/elf_file.h"
#include "binary/source_map.h"

typedef struct DebugInfo DebugInfo;

/* `dwarf` may be NULL, and must outlive the result. The texts of its maps go into `texts`. */
DebugInfo *debug_info_new(Dwarf *dwarf, GStringChunk *texts);
void debug_info_free(DebugInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DebugInfo, debug_info_free)

/* Returns NULL for code without debug data. */
SourceMap *source_map_read(DebugInfo *info, const Code *code);
