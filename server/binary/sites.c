#include "binary/sites.h"

#include <string.h>

enum {
    MOST_TEXT_LINES = 3000,
    MOST_LINES_TO_END = 200, /* after the last that has code */
};

typedef struct {
    SourceFiles *sources;
    int last_line;
} RoutineText;

struct SiteFinder {
    Stacks *stacks;
    GHashTable *last_lines; /* CompiledFunction -> an int for each scope */
    GArray *texts;          /* RoutineText, by routine */
};

SiteFinder *site_finder_new(Stacks *stacks) {
    SiteFinder *finder = g_new(SiteFinder, 1);
    *finder = (SiteFinder){stacks, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           g_array_new(FALSE, TRUE, sizeof(RoutineText))};
    return finder;
}

static Position definition_of(const SourceMap *map, guint scope) {
    return scope == 0 && map->outlined_from.file ? map->outlined_from
                                                 : source_map_scope(map, scope)->declared;
}

static void note_line(const SourceMap *map, int *last_lines, guint scope, Position position) {
    if (position.file == definition_of(map, scope).file)
        last_lines[scope] = MAX(last_lines[scope], position.line);
}

static const int *last_lines_of(SiteFinder *finder, const CompiledFunction *function) {
    const SourceMap *map = function->map;
    int *last_lines = g_hash_table_lookup(finder->last_lines, function);
    if (last_lines)
        return last_lines;
    last_lines = g_new0(int, map->scopes->len);
    for (guint i = 0; i < function->code->instructions->len; i++)
        note_line(map, last_lines, map->instructions[i].scope, map->instructions[i].position);
    for (guint i = 1; i < map->scopes->len; i++)
        note_line(map, last_lines, source_map_scope(map, i)->parent, source_map_scope(map, i)->call);
    g_hash_table_insert(finder->last_lines, (gpointer)function, last_lines);
    return last_lines;
}

static guint routine_of(SiteFinder *finder, const CompiledFunction *function, guint index, CallSite symbol) {
    const Scope *scope = source_map_scope(function->map, index);
    if (!scope->name)
        return symbol.routine;
    Position defined = definition_of(function->map, index);
    guint routine = stacks_routine(finder->stacks,
                                   (Routine){routine_at(finder->stacks, symbol.routine)->module, scope->name,
                                             defined.file, defined.line, scope->is_borrowed});
    if (function->sources && defined.file && !scope->is_borrowed) {
        g_array_set_size(finder->texts, MAX(finder->texts->len, routine + 1));
        RoutineText *text = &g_array_index(finder->texts, RoutineText, routine);
        *text =
            (RoutineText){function->sources, MAX(text->last_line, last_lines_of(finder, function)[index])};
    }
    return routine;
}

/* Returns the loops (guint) with rows around the instruction, innermost first. */
static GArray *loops_around(const CompiledFunction *function, guint instruction) {
    GArray *loops = index_list_new();
    for (guint loop = function->loop_of[instruction]; loop != NONE;
         loop = loop_nest_loop(function->nest, loop)->parent)
        if (function->loops[loop].row)
            g_array_append_val(loops, loop);
    return loops;
}

/* Returns where the instruction lies in its scope and in each around it (Provenance), innermost first. */
static GArray *scopes_around(const CompiledFunction *function, guint instruction, const GArray *loops) {
    const SourceMap *map = function->map;
    GArray *chain = g_array_new(FALSE, FALSE, sizeof(Provenance));
    Provenance at = map->instructions[instruction];
    /* Compilers leave some of an inlined loop's instructions to its caller. */
    const LoopRow *loop = loops->len ? &function->loops[index_at(loops, 0)] : NULL;
    if (loop && loop->home != at.scope && common_scope(map, loop->home, at.scope) == at.scope)
        at = (Provenance){{loop->row->place.file, loop->row->place.first_line}, loop->home};
    for (; at.scope != NONE;
         at = (Provenance){source_map_scope(map, at.scope)->call, source_map_scope(map, at.scope)->parent})
        g_array_append_val(chain, at);
    return chain;
}

static void append_site(SiteFinder *finder, GArray *sites, CallSite site) {
    guint index = stacks_site(finder->stacks, site);
    g_array_append_val(sites, index);
}

/* Moves the outermost of `loops` to the sites. */
static void append_loop(SiteFinder *finder, const CompiledFunction *function, GArray *loops, CallSite holder,
                        GArray *sites) {
    const Row *row = function->loops[index_at(loops, loops->len - 1)].row;
    append_site(finder, sites,
                (CallSite){holder.routine, row->place.file, row->place.first_line, holder.function, row->id,
                           holder.is_inlined});
    g_array_set_size(loops, loops->len - 1);
}

void site_finder_append(SiteFinder *finder, const CompiledFunction *function, guint64 offset, CallSite symbol,
                        gboolean is_own, gboolean is_sampled, GArray *sites) {
    guint instruction = function_instruction(function, offset);
    g_autoptr(GArray) loops = instruction == NONE ? index_list_new() : loops_around(function, instruction);
    if (instruction == NONE || !function->map || !is_own) {
        append_site(finder, sites, symbol);
        while (loops->len)
            append_loop(finder, function, loops, symbol, sites);
        return;
    }
    g_autoptr(GArray) chain =
        scopes_around(function, is_sampled ? function->blamed[instruction] : instruction, loops);
    guint innermost = g_array_index(chain, Provenance, 0).scope;
    for (guint i = chain->len; i-- > 0;) {
        Provenance at = g_array_index(chain, Provenance, i);
        CallSite site = {routine_of(finder, function, at.scope, symbol),
                         at.position.file,
                         at.position.line,
                         symbol.function,
                         0,
                         at.scope != 0};
        append_site(finder, sites, site);
        while (loops->len &&
               common_scope(function->map, function->loops[index_at(loops, loops->len - 1)].home,
                            innermost) <= at.scope)
            append_loop(finder, function, loops, site, sites);
    }
}

/* A closing brace, or Fortran's END, that is indented no further than the heading. */
static gboolean ends_routine(const char *line, size_t indent) {
    size_t own_indent = strspn(line, " \t");
    const char *text = line + own_indent;
    return own_indent <= indent && (*text == '}' || g_regex_match_simple("^end *($|sub|func|prog|proc)", text,
                                                                         G_REGEX_RAW | G_REGEX_CASELESS, 0));
}

/* Debug data tells where a function starts, but not where it ends. */
static int find_last_line(const Routine *routine, const RoutineText *text, const char *heading) {
    int last = CLAMP(text->last_line - routine->line, 0, MOST_TEXT_LINES) + routine->line;
    if (last == routine->line && strchr(heading, '}'))
        return last;
    for (int line = last; line < last + MOST_LINES_TO_END; line++) {
        const char *content = source_files_line(text->sources, routine->file, line);
        if (content && ends_routine(content, strspn(heading, " \t")))
            return line;
    }
    return last;
}

static void add_text(Stacks *stacks, guint index, const RoutineText *text) {
    const Routine *routine = routine_at(stacks, index);
    const char *heading =
        text->sources ? source_files_line(text->sources, routine->file, routine->line) : NULL;
    if (!heading)
        return;
    g_autoptr(GString) lines = g_string_new(heading);
    for (int line = routine->line + 1, last = find_last_line(routine, text, heading); line <= last; line++) {
        const char *content = source_files_line(text->sources, routine->file, line);
        g_string_append(g_string_append_c(lines, '\n'), content ? content : "");
    }
    stacks_set_text(stacks, index, routine->line, lines->str);
}

void site_finder_finish(SiteFinder *finder) {
    for (guint i = 0; i < finder->texts->len; i++)
        add_text(finder->stacks, i, &g_array_index(finder->texts, RoutineText, i));
    g_hash_table_unref(finder->last_lines);
    g_array_unref(finder->texts);
    g_free(finder);
}
