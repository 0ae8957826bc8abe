#include "binary/regions.h"

enum {
    MOST_INLINED_REGIONS = 16
};

/* Returns the line of `scope` that the instruction comes from, itself or through inlined calls. */
static Position position_in(const SourceMap *map, guint instruction, guint scope) {
    Provenance at = map->instructions[instruction];
    while (at.scope > scope)
        at = (Provenance){source_map_scope(map, at.scope)->call, source_map_scope(map, at.scope)->parent};
    return at.scope == scope ? at.position : (Position){0};
}

static void extend(Region *region, Position position) {
    if (!region->file)
        *region = (Region){position.file, position.line, position.line};
    if (position.file == region->file) {
        region->first_line = MIN(region->first_line, position.line);
        region->last_line = MAX(region->last_line, position.line);
    }
}

/* A line above a function's first belongs to code that the compiler merged into it. */
static gboolean is_within(Position position, Position start) {
    return position.file && (position.file != start.file || position.line >= start.line);
}

static Region extent_in(const SourceMap *map, const GArray *instructions, guint scope, Position start,
                        Region region) {
    for (guint i = 0; i < instructions->len; i++) {
        Position position = position_in(map, index_at(instructions, i), scope);
        if (is_within(position, start))
            extend(&region, position);
    }
    return region;
}

static void add_region(Run *run, Row *row, Region region) {
    region.file = run_text(run, region.file);
    row_add_region(row, region);
}

static void add_inlined_regions(Run *run, Row *row, const SourceMap *map, const GArray *instructions,
                                guint home) {
    Position functions[MOST_INLINED_REGIONS];
    Region regions[MOST_INLINED_REGIONS] = {0};
    guint count = 0;
    for (guint i = 0; i < instructions->len; i++) {
        Provenance at = map->instructions[index_at(instructions, i)];
        Position declared = source_map_scope(map, at.scope)->declared;
        if (at.scope == home || at.position.file != declared.file || !is_within(at.position, declared) ||
            !position_in(map, index_at(instructions, i), home).file)
            continue;
        guint found = 0;
        while (found < count &&
               (functions[found].file != declared.file || functions[found].line != declared.line))
            found++;
        if (found == MOST_INLINED_REGIONS)
            continue;
        functions[found] = declared;
        count = MAX(count, found + 1);
        extend(&regions[found], at.position);
    }
    for (guint i = 0; i < count; i++)
        add_region(run, row, regions[i]);
}

static void add_regions(Run *run, Row *row, const SourceMap *map, const GArray *instructions, guint home,
                        Region place) {
    if (!place.file)
        return;
    add_region(run, row, place);
    add_inlined_regions(run, row, map, instructions, home);
}

void add_function_regions(Run *run, Row *function, const SourceMap *map, const GArray *instructions) {
    Position start = source_map_scope(map, 0)->declared;
    Region heading = {start.file, start.line, start.line};
    add_regions(run, function, map, instructions, 0, extent_in(map, instructions, 0, start, heading));
}

/* Returns the innermost scope that holds all of the instructions that have a line, or NONE. */
static guint common_scope(const SourceMap *map, const GArray *instructions) {
    guint common = NONE;
    for (guint i = 0; i < instructions->len; i++) {
        Provenance at = map->instructions[index_at(instructions, i)];
        if (!at.position.file)
            continue;
        if (common == NONE)
            common = at.scope;
        while (common != at.scope) {
            guint *later = common > at.scope ? &common : &at.scope;
            *later = source_map_scope(map, *later)->parent;
        }
    }
    return common;
}

void add_loop_regions(Run *run, Row *loop, const SourceMap *map, const GArray *instructions,
                      const GArray *controls) {
    guint home = common_scope(map, controls);
    if (home == NONE)
        home = common_scope(map, instructions);
    if (home == NONE)
        return;
    Position start = source_map_scope(map, home)->declared;
    Region tests = extent_in(map, controls, home, start, (Region){0});
    /* Compilers put instructions that have no line of their own on the function's heading. */
    start.line += start.line < G_MAXINT;
    add_regions(run, loop, map, instructions, home, extent_in(map, instructions, home, start, tests));
}
