#include "binary/listings.h"

#include <string.h>

#include "base/path.h"
#include "model/detail.h"

enum {
    MOST_INSTRUCTIONS_WHOLE = 400,
    MOST_LINES_WHOLE = 200,
    INSTRUCTIONS_AROUND_SAMPLE = 3,
};

static const char *const ROLE_NAMES[ROLE_COUNT] = {"chain",    "divide", "stream", "strided",
                                                   "indirect", "spill",  "call",   "branch"};

typedef struct {
    const Code *code;
    const SourceMap *map; /* or NULL */
    const guint *samples;
    const guint8 *roles;
} SampledCode;

typedef struct {
    Position position;
    gboolean is_elsewhere; /* than in the row's own region, which is listed first */
    guint samples;
} SourceLine;

static Position position_of(const SampledCode *sampled, guint instruction) {
    return sampled->map ? sampled->map->instructions[instruction].position : (Position){0};
}

/* A header's instruction counts for the line that used it. Only a loop is placed at a line outside its
 * symbol. */
static Position own_position_of(const SampledCode *sampled, guint instruction, gboolean is_loop) {
    Provenance at = sampled->map ? sampled->map->instructions[instruction] : (Provenance){.scope = NONE};
    while (at.scope != NONE && source_map_scope(sampled->map, at.scope)->is_borrowed)
        at = (Provenance){source_map_scope(sampled->map, at.scope)->call,
                          source_map_scope(sampled->map, at.scope)->parent};
    if (at.scope != NONE)
        return at.position;
    return is_loop && sampled->map && sampled->map->used_at.file ? sampled->map->used_at
                                                                 : position_of(sampled, instruction);
}

static void add_call(cJSON *item, Position call) {
    if (!call.file)
        return;
    g_autofree char *place = g_strdup_printf("%s:%d", base_name(call.file), call.line);
    detail_add_inlined_at(item, place);
}

static void add_inlining(cJSON *item, const SourceMap *map, guint instruction) {
    const Scope *scope = source_map_scope(map, map->instructions[instruction].scope);
    for (; scope->parent != NONE; scope = source_map_scope(map, scope->parent))
        if (!source_map_scope(map, scope->parent)->is_borrowed)
            add_call(item, scope->call);
    add_call(item, map->used_at);
}

static GArray *choose_instructions(const SampledCode *sampled, const GArray *instructions) {
    GArray *chosen = index_list_new();
    guint next = 0, around = INSTRUCTIONS_AROUND_SAMPLE;
    for (guint i = 0; i < instructions->len; i++) {
        if (instructions->len > MOST_INSTRUCTIONS_WHOLE && !sampled->samples[index_at(instructions, i)])
            continue;
        for (next = MAX(next, i - MIN(i, around)); next < MIN(i + around + 1, instructions->len); next++)
            g_array_append_val(chosen, g_array_index(instructions, guint, next));
    }
    return chosen;
}

static void add_assembly(Row *row, const SampledCode *sampled, const GArray *instructions) {
    g_autoptr(cJSON) assembly = cJSON_CreateArray();
    for (guint i = 0; i < instructions->len; i++) {
        guint index = index_at(instructions, i);
        Position position = position_of(sampled, index);
        g_autofree char *text = code_text(sampled->code, index);
        g_autofree char *address =
            g_strdup_printf("0x%" G_GINT64_MODIFIER "x", code_instruction(sampled->code, index)->address);
        cJSON *item = detail_add_instruction(assembly, address, position.file, position.line, text,
                                             sampled->samples[index]);
        if (sampled->map)
            add_inlining(item, sampled->map, index);
        for (InstructionRole role = 0; row->kind == ROW_LOOP && role < ROLE_COUNT; role++)
            if (sampled->roles[index] & 1U << role)
                detail_add_role(item, ROLE_NAMES[role]);
    }
    row_set_detail(row, DETAIL_ASSEMBLY, assembly);
}

static int compare_lines(gconstpointer a, gconstpointer b) {
    const SourceLine *left = a, *right = b;
    if (left->is_elsewhere != right->is_elsewhere)
        return left->is_elsewhere - right->is_elsewhere;
    int order = strcmp(left->position.file, right->position.file);
    return order ? order : left->position.line - right->position.line;
}

static void add_line(GArray *lines, const Row *row, Position position, guint samples) {
    if (!position.file)
        return;
    gboolean is_own = g_strcmp0(position.file, row->place.file) == 0 &&
                      position.line >= row->place.first_line && position.line <= row->place.last_line;
    SourceLine line = {position, !is_own, samples};
    g_array_append_val(lines, line);
}

/* Returns the lines (SourceLine) of the row's regions and instructions, in order and with repeats. */
static GArray *gather_lines(const Row *row, const SampledCode *sampled, const GArray *instructions) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(SourceLine));
    for (guint i = 0; i < row_region_count(row); i++) {
        const Region *region = row_region(row, i);
        int span = region->last_line - region->first_line;
        for (int step = 0; span < MOST_LINES_WHOLE && step <= span; step++)
            add_line(lines, row, (Position){region->file, region->first_line + step}, 0);
    }
    for (guint i = 0; i < instructions->len; i++)
        add_line(lines, row, own_position_of(sampled, index_at(instructions, i), row->kind == ROW_LOOP),
                 sampled->samples[index_at(instructions, i)]);
    g_array_sort(lines, compare_lines);
    return lines;
}

static void add_source(Row *row, const SampledCode *sampled, const GArray *instructions,
                       SourceFiles *sources) {
    g_autoptr(GArray) lines = gather_lines(row, sampled, instructions);
    g_autoptr(cJSON) source = cJSON_CreateArray();
    for (guint i = 0; i < lines->len;) {
        const SourceLine *line = &g_array_index(lines, SourceLine, i);
        double samples = 0;
        for (; i < lines->len && compare_lines(line, &g_array_index(lines, SourceLine, i)) == 0; i++)
            samples += g_array_index(lines, SourceLine, i).samples;
        const char *text = source_files_line(sources, line->position.file, line->position.line);
        if (text || samples > 0)
            detail_add_source_line(source, line->position.file, line->position.line, text, samples);
    }
    row_set_detail(row, DETAIL_SOURCE, source);
}

void add_listings(Row *row, const CompiledFunction *function, const guint *samples,
                  const GArray *instructions) {
    SampledCode sampled = {function->code, function->map, samples, function->roles};
    g_autoptr(GArray) chosen = choose_instructions(&sampled, instructions);
    add_assembly(row, &sampled, chosen);
    add_source(row, &sampled, chosen, function->sources);
}
