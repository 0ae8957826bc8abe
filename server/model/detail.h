/* A row's long parts, which only its own page shows. Each is a JSON array with the same shape in the
 * store, the run file and the API:
 *
 *   source    [{file, line, text, samples}]
 *   assembly  [{address, file, line, text, samples, roles, inlined_at}]
 *             `roles` is absent unless the instruction has a part in its loop's evidence: any of "chain",
 *             "divide", "stream", "strided", "indirect", "spill", "call" and "branch"
 *             `inlined_at` is absent unless it is inlined: the calls in the program's own code,
 *             innermost first, each as "file:line" without the folder
 *   advice    [{kind, title, text}]     kind is "gain", "potential", "hint" or "expert"
 *   callers   [{percent, frames: [{name, module, file, line}]}]     nearest caller first
 *   remarks   [{file, line, kind, topic, text}]     the compiler's: see import/remarks/log.h
 *
 * Unknown values are null: pass NULL, a line of 0 or MISSING. All text is plain, never HTML. */
#pragma once

#include "model/row.h"

extern const char *const DETAIL_NAMES[DETAIL_PART_COUNT];

void detail_add_source_line(cJSON *source, const char *file, int line, const char *text, double samples);

/* Returns the new instruction, for the two that follow. */
cJSON *detail_add_instruction(cJSON *assembly, const char *address, const char *file, int line,
                              const char *text, double samples);
void detail_add_role(cJSON *instruction, const char *role);
void detail_add_inlined_at(cJSON *instruction, const char *place);

void detail_add_advice(cJSON *advice, const char *kind, const char *title, const char *text);

/* Returns the new chain, for detail_add_frame. */
cJSON *detail_add_call_chain(cJSON *callers, double percent);
void detail_add_frame(cJSON *chain, const char *name, const char *module, const char *file, int line);

void detail_add_remark(cJSON *remarks, const char *file, int line, const char *kind, const char *topic,
                       const char *text);

/* Copies `list` into the row; an empty list leaves the part absent. Equal texts are shared in memory, so
 * the runs of one experiment cost no more than one. */
void row_set_detail(Row *row, DetailPart part, const cJSON *list);

/* A NULL text takes the part away. */
void row_set_detail_text(Row *row, DetailPart part, const char *json);

void row_clear_details(Row *row);

/* Returns the part as JSON text, or NULL. */
const char *row_detail(const Row *row, DetailPart part);
