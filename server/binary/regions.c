#include "binary/regions.h"

#include "binary/loop_text.h"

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
        if (at.scope == home ||
            source_map_scope(map, at.scope)->is_borrowed > source_map_scope(map, home)->is_borrowed ||
            at.position.file != declared.file || !is_within(at.position, declared) ||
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
static guint scope_of_all(const SourceMap *map, const GArray *instructions) {
    guint common = NONE;
    for (guint i = 0; i < instructions->len; i++) {
        Provenance at = map->instructions[index_at(instructions, i)];
        if (at.position.file)
            common = common == NONE ? at.scope : common_scope(map, common, at.scope);
    }
    return common;
}

static gboolean holds_most(const SourceMap *map, guint scope, const GArray *instructions) {
    int lead = 0;
    for (guint i = 0; i < instructions->len; i++) {
        Provenance at = map->instructions[index_at(instructions, i)];
        if (at.position.file)
            lead += common_scope(map, scope, at.scope) == scope ? 1 : -1;
    }
    return lead > 0;
}

/* The branches that repeat or leave a loop tell which function it is written in, unless they only took their
 * line from a small function in its condition. */
static guint scope_of_loop(const SourceMap *map, const GArray *instructions, const GArray *controls) {
    guint scope = scope_of_all(map, controls);
    if (scope == NONE)
        scope = scope_of_all(map, instructions);
    while (scope != NONE && scope != 0 && !holds_most(map, scope, instructions))
        scope = source_map_scope(map, scope)->parent;
    return scope;
}

/* Returns how many of the instructions come from these lines of the scope. */
static guint count_in(const SourceMap *map, const GArray *instructions, guint scope, Region lines) {
    guint count = 0;
    for (guint i = 0; i < instructions->len; i++) {
        Position at = position_in(map, index_at(instructions, i), scope);
        count += at.file == lines.file && at.line >= lines.first_line && at.line <= lines.last_line;
    }
    return count;
}

/* Returns the first line within `after` that controls some other loop and gives this one no instruction. */
static int next_loop_line(const SourceMap *map, const LoopBody *body, const GArray *instructions, guint scope,
                          Region after) {
    int first = G_MAXINT;
    for (LoopBody other = {body->code, body->graph, body->nest, 0}; other.loop < body->nest->loops->len;
         other.loop++) {
        g_autoptr(GArray) controls = loop_body_controls(&other);
        for (guint i = 0; i < controls->len; i++) {
            Position at = position_in(map, index_at(controls, i), scope);
            if (at.file == after.file && at.line > after.first_line &&
                at.line < MIN(first, after.last_line) &&
                count_in(map, instructions, scope, (Region){at.file, at.line, at.line}) == 0)
                first = at.line;
        }
    }
    return first;
}

/* A loop holds a few instructions that the compiler moved there from other statements. Their lines are left
 * out if they lie above its tests, or beyond the next loop. */
static Region without_strays(const SourceMap *map, const LoopBody *body, const GArray *instructions,
                             guint scope, Region tests, Region all) {
    guint few = count_in(map, instructions, scope, all) / 4;
    Region kept = all, found = tests;
    if (count_in(map, instructions, scope, (Region){all.file, all.first_line, tests.first_line - 1}) <= few)
        kept.first_line = tests.first_line;
    int next =
        next_loop_line(map, body, instructions, scope, (Region){all.file, tests.last_line, all.last_line});
    if (count_in(map, instructions, scope, (Region){all.file, next, all.last_line}) <= few)
        kept.last_line = MIN(next, all.last_line);
    for (guint i = 0; i < instructions->len; i++) {
        Position at = position_in(map, index_at(instructions, i), scope);
        if (at.line >= kept.first_line && at.line <= kept.last_line)
            extend(&found, at);
    }
    return found;
}

/* A loop whose tests come last may also hold a stray from the statement of an earlier loop. */
static Region without_earlier_loop(const SourceMap *map, const GArray *instructions, guint scope,
                                   Region place, SourceFiles *sources) {
    int end = loop_text_last_line(sources, place);
    if (end == place.last_line ||
        count_in(map, instructions, scope, (Region){place.file, place.first_line, end}) >
            count_in(map, instructions, scope, place) / 4)
        return place;
    Region rest = {place.file, place.last_line, place.last_line};
    place.first_line = extent_in(map, instructions, scope, (Position){place.file, end + 1}, rest).first_line;
    return place;
}

/* GCC gives the branch of a Fortran loop, or of one that OpenMP shares out, no line of its own, and code from
 * after a loop may be moved into it. */
static Region as_in_text(const SourceMap *map, const GArray *instructions, guint scope, Region place,
                         const Row *outer, gboolean has_inner, SourceFiles *sources) {
    Position start =
        scope == 0 && map->outlined_from.file ? map->outlined_from : source_map_scope(map, scope)->declared;
    int top = start.file == place.file ? start.line : place.first_line;
    if (outer && g_strcmp0(outer->place.file, place.file) == 0)
        top = MAX(top, outer->place.first_line + 1);
    place = without_earlier_loop(map, instructions, scope, place, sources);
    place.first_line = loop_text_statement(sources, place, top);
    int end = loop_text_last_line(sources, place);
    if (count_in(map, instructions, scope, (Region){place.file, end + 1, place.last_line}) <=
        count_in(map, instructions, scope, place) / 4)
        place.last_line = end;
    if (has_inner)
        place.first_line = loop_text_shared_around(sources, place, top);
    return place;
}

guint add_loop_regions(Run *run, Row *loop, const SourceMap *map, const LoopBody *body,
                       SourceFiles *sources) {
    g_autoptr(GArray) instructions = loop_body_instructions(body, TRUE);
    g_autoptr(GArray) controls = loop_body_controls(body);
    guint home = scope_of_loop(map, instructions, controls);
    if (home == NONE)
        return 0;
    for (guint inner = home; inner != 0 && source_map_scope(map, inner)->is_borrowed;) {
        const Scope *scope = source_map_scope(map, inner);
        inner = scope->parent;
        if (!source_map_scope(map, inner)->is_borrowed && scope->call.file) {
            add_regions(run, loop, map, instructions, inner,
                        (Region){scope->call.file, scope->call.line, scope->call.line});
            return inner;
        }
    }
    if (source_map_scope(map, home)->is_borrowed && map->used_at.file) {
        add_region(run, loop, (Region){map->used_at.file, map->used_at.line, map->used_at.line});
        return home;
    }
    Position start = source_map_scope(map, home)->declared;
    Region tests = extent_in(map, controls, home, start, (Region){0});
    /* Compilers put instructions that have no line of their own on the function's heading. */
    start.line += start.line < G_MAXINT;
    Region all = extent_in(map, instructions, home, start, tests);
    Region place = tests.file ? without_strays(map, body, instructions, home, tests, all) : all;
    if (sources && place.file)
        place = as_in_text(map, instructions, home, place, loop->parent,
                           loop_nest_loop(body->nest, body->loop)->has_inner, sources);
    add_regions(run, loop, map, instructions, home, place);
    return home;
}
