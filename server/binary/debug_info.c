#include "binary/debug_info.h"

#include <dwarf.h>
#include <string.h>

#include "binary/sorted.h"
#include "binary/source_files.h"
#include "model/source_name.h"

/* One address range of a compilation unit or function. */
typedef struct {
    guint64 address;
    guint64 end;
    Dwarf_Die die;
} Span;

SORTED_BY_ADDRESS(Span);

struct DebugInfo {
    GArray *units;         /* Span. Clang writes no index of addresses, so we make our own */
    GHashTable *functions; /* a unit -> GArray of Span, once it is needed */
    GHashTable *children;  /* an entry -> GArray of Span, by offset in the debug data */
    GHashTable *paths;     /* a name in libdw's memory -> the path in `texts` */
    GHashTable *names;     /* the entry that declares a function -> its name in `texts` */
    GHashTable *borrowed;  /* a path in `texts` -> whether it is, for the unit `judged` */
    Dwarf_CU *judged;
    GStringChunk *texts;
};

static void add_spans(GArray *spans, Dwarf_Die *die) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        Span span = {start, end, *die};
        /* The linker leaves the code that it discarded at address 0. */
        if (start != 0 && start < end)
            g_array_append_val(spans, span);
    }
}

static Dwarf_Die *die_at(GArray *spans, guint64 address) {
    Span *span = last_at_or_before(spans, address);
    return span && address < span->end ? &span->die : NULL;
}

DebugInfo *debug_info_new(Dwarf *dwarf, GStringChunk *texts) {
    DebugInfo *info = g_new(DebugInfo, 1);
    *info = (DebugInfo){g_array_new(FALSE, FALSE, sizeof(Span)),
                        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                        g_hash_table_new(NULL, NULL),
                        g_hash_table_new(NULL, NULL),
                        g_hash_table_new(NULL, NULL),
                        NULL,
                        texts};
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
        add_spans(info->units, &die);
    sort_by_address(info->units);
    return info;
}

void debug_info_free(DebugInfo *info) {
    g_array_unref(info->units);
    g_hash_table_unref(info->functions);
    g_hash_table_unref(info->children);
    g_hash_table_unref(info->paths);
    g_hash_table_unref(info->names);
    g_hash_table_unref(info->borrowed);
    g_free(info);
}

static const char *text_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* Returns the unit's entries, which -gsplit-dwarf keeps in another file. */
static Dwarf_Die full_unit(Dwarf_Die *unit) {
    Dwarf_Die split;
    guint8 type;
    gboolean is_split = dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                        type == DW_UT_skeleton && split.addr;
    return is_split ? split : *unit;
}

static int add_function(Dwarf_Die *die, void *spans) {
    add_spans(spans, die);
    return DWARF_CB_OK;
}

static GArray *functions_of(DebugInfo *info, Dwarf_Die *unit) {
    GArray *spans = g_hash_table_lookup(info->functions, unit->cu);
    if (!spans) {
        spans = g_array_new(FALSE, FALSE, sizeof(Span));
        dwarf_getfuncs(unit, add_function, spans, 0);
        sort_by_address(spans);
        g_hash_table_insert(info->functions, unit->cu, spans);
    }
    return spans;
}

/* A relative name is placed in the folder of the compilation. If that is relative too, it stays so. */
static const char *source_path(DebugInfo *info, Dwarf_Die *unit, const char *name) {
    char *known = g_hash_table_lookup(info->paths, name);
    if (known || !name)
        return known;
    const char *folder = text_attribute(unit, DW_AT_comp_dir);
    gboolean is_rooted = folder && g_path_is_absolute(folder);
    g_autofree char *path = g_canonicalize_filename(name, is_rooted ? folder : "/");
    known = g_string_chunk_insert_const(info->texts, is_rooted || g_path_is_absolute(name) ? path : path + 1);
    g_hash_table_insert(info->paths, (gpointer)name, known);
    return known;
}

/* Reads a pair of attributes. File numbers are those of the unit that holds the attribute, which after
 * link-time optimisation is not the unit of `die`. */
static Position read_position(DebugInfo *info, Dwarf_Die *die, unsigned file_name, unsigned line_name) {
    Dwarf_Attribute file_attribute, line_attribute;
    Dwarf_Word file, line;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, file_name, &file_attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr_integrate(die, line_name, &line_attribute), &line) != 0 || line == 0 ||
        line > G_MAXINT || !dwarf_cu_die(file_attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return (Position){0};
    return (Position){source_path(info, &unit, dwarf_filesrc(files, file, NULL, NULL)), (int)line};
}

static Position declared_at(DebugInfo *info, Dwarf_Die *die) {
    return read_position(info, die, DW_AT_decl_file, DW_AT_decl_line);
}

/* Follows an inlined call or a definition to the entry that lies in the function's class or namespace. */
static Dwarf_Die declaration_of(Dwarf_Die die) {
    enum {
        MOST_STEPS = 8
    };
    Dwarf_Attribute link;
    Dwarf_Die next;
    for (int i = 0;
         i < MOST_STEPS &&
         (dwarf_attr(&die, DW_AT_abstract_origin, &link) || dwarf_attr(&die, DW_AT_specification, &link)) &&
         dwarf_formref_die(&link, &next);
         i++)
        die = next;
    return die;
}

/* Returns the last child of `parent` that starts at or before `die`, or NULL. A unit or namespace has
 * thousands, so they are listed once. */
static Dwarf_Die *child_around(DebugInfo *info, Dwarf_Die *parent, Dwarf_Die *die) {
    GArray *children = g_hash_table_lookup(info->children, parent->addr);
    if (!children) {
        children = g_array_new(FALSE, FALSE, sizeof(Span));
        Dwarf_Die child;
        for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child))
            g_array_append_vals(children, &(Span){dwarf_dieoffset(&child), G_MAXUINT64, child}, 1);
        g_hash_table_insert(info->children, parent->addr, children);
    }
    return die_at(children, dwarf_dieoffset(die));
}

/* Returns the entries (Dwarf_Die) between the unit and `die`. Unlike dwarf_getscopes_die, it skips the
 * subtrees that come before. */
static GArray *entries_around(DebugInfo *info, Dwarf_Die *die) {
    GArray *around = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    Dwarf_Die unit, *at = dwarf_diecu(die, &unit, NULL, NULL);
    while (at && (at = child_around(info, at, die)) && at->addr != die->addr)
        g_array_append_vals(around, at, 1);
    return around;
}

static char *qualified_name(DebugInfo *info, Dwarf_Die *declaration, const char *name) {
    g_autoptr(GArray) around = entries_around(info, declaration);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < around->len; i++) {
        Dwarf_Die *outer = &g_array_index(around, Dwarf_Die, i);
        const char *part = text_attribute(outer, DW_AT_name);
        if (part && dwarf_tag(outer) == DW_TAG_subprogram && strcmp(part, "operator()") == 0)
            continue;
        if (part && *part != '<')
            g_string_append_printf(text, "%s::", part);
        else if (i + 1 == around->len && g_str_has_prefix(name, "operator()"))
            g_string_append(text, "{lambda}::");
    }
    return g_string_free(g_string_append(text, name), FALSE);
}

/* GCC gives a linker's name only to what other units can see, so that of anything else is passed over: both
 * compilers then name a function alike. */
static const char *function_name(DebugInfo *info, Dwarf_Die *die) {
    Dwarf_Die declaration = declaration_of(*die);
    const char *known = g_hash_table_lookup(info->names, declaration.addr),
               *plain = text_attribute(die, DW_AT_name);
    if (known)
        return known;
    const char *linked = text_attribute(die, DW_AT_linkage_name);
    if (!linked)
        linked = text_attribute(die, DW_AT_MIPS_linkage_name);
    gboolean is_linked =
        linked &&
        (!plain || (g_str_has_prefix(linked, "_Z") && dwarf_hasattr_integrate(die, DW_AT_external)));
    if (!is_linked && !plain)
        return NULL;
    g_autofree char *name = is_linked ? demangled_name(linked) : qualified_name(info, &declaration, plain);
    known = g_string_chunk_insert_const(info->texts, name);
    g_hash_table_insert(info->names, declaration.addr, (gpointer)known);
    return known;
}

/* After link-time optimisation, the unit that declares the function is the one with a source file. */
static gboolean is_borrowed(DebugInfo *info, Dwarf_Die *die, const char *file) {
    Dwarf_Die declaration = declaration_of(*die), unit;
    gpointer known;
    if (!file || !dwarf_diecu(&declaration, &unit, NULL, NULL))
        return FALSE;
    if (info->judged != unit.cu)
        g_hash_table_remove_all(info->borrowed);
    info->judged = unit.cu;
    if (!g_hash_table_lookup_extended(info->borrowed, file, NULL, &known)) {
        known = GINT_TO_POINTER(
            is_borrowed_header(file, source_path(info, &unit, text_attribute(&unit, DW_AT_name))));
        g_hash_table_insert(info->borrowed, (gpointer)file, known);
    }
    return known != NULL;
}

static guint add_scope(SourceMap *map, DebugInfo *info, const Code *code, Dwarf_Die *die, guint parent) {
    Scope scope = {parent, read_position(info, die, DW_AT_call_file, DW_AT_call_line), declared_at(info, die),
                   function_name(info, die)};
    scope.is_borrowed = is_borrowed(info, die, scope.declared.file);
    guint index = map->scopes->len;
    g_array_append_val(map->scopes, scope);
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        for (guint i = count_below(code->instructions, start);
             i < code->instructions->len && code_instruction(code, i)->address < end; i++)
            map->instructions[i].scope = index;
    return index;
}

static gboolean is_outlined(Dwarf_Die *die) {
    const char *name = text_attribute(die, DW_AT_name);
    return name && names_openmp_body(name);
}

/* Clang wraps the body of a parallel region in a second function, which is no call in the source. */
static gboolean is_inlined_call(Dwarf_Die *die) {
    return dwarf_tag(die) == DW_TAG_inlined_subroutine && !is_outlined(die);
}

/* Visits outer scopes first, so that each instruction ends up with its innermost. */
static void read_scopes(SourceMap *map, DebugInfo *info, const Code *code, Dwarf_Die *function) {
    typedef struct {
        Dwarf_Die die;
        guint scope;
    } Pending;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_array_append_vals(pending, &(Pending){*function, add_scope(map, info, code, function, NONE)}, 1);
    for (guint i = 0; i < pending->len; i++) {
        Pending outer = g_array_index(pending, Pending, i), inner;
        for (int end = dwarf_child(&outer.die, &inner.die); !end;
             end = dwarf_siblingof(&inner.die, &inner.die)) {
            int tag = dwarf_tag(&inner.die);
            if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_lexical_block)
                continue;
            inner.scope = is_inlined_call(&inner.die) ? add_scope(map, info, code, &inner.die, outer.scope)
                                                      : outer.scope;
            g_array_append_val(pending, inner);
        }
    }
}

static void read_lines(SourceMap *map, DebugInfo *info, const Code *code, Dwarf_Die *unit) {
    for (guint i = 0; i < code->instructions->len; i++) {
        Dwarf_Line *row = dwarf_getsrc_die(unit, code_instruction(code, i)->address);
        int line;
        if (row && dwarf_lineno(row, &line) == 0 && line > 0)
            map->instructions[i].position =
                (Position){source_path(info, unit, dwarf_linesrc(row, NULL, NULL)), line};
    }
}

typedef struct {
    DebugInfo *info;
    Position region;
    Dwarf_Die found;
    int found_line;
} OpenerSearch;

/* A lambda that begins above a region has most likely ended there too. */
static int consider_opener(Dwarf_Die *die, void *data) {
    OpenerSearch *search = data;
    Position at = declared_at(search->info, die);
    if (at.file == search->region.file && at.line <= search->region.line && at.line > search->found_line &&
        !is_outlined(die) && !dwarf_hasattr_integrate(die, DW_AT_artificial) &&
        text_attribute(die, DW_AT_name) && !g_str_has_prefix(text_attribute(die, DW_AT_name), "operator()"))
        *search = (OpenerSearch){search->info, search->region, *die, at.line};
    return DWARF_CB_OK;
}

/* GCC puts a region's entry inside that of its function. For Clang, that is the last to begin above it. */
static void name_after_opener(SourceMap *map, DebugInfo *info, Dwarf_Die *region, Position first) {
    Scope *scope = source_map_scope(map, 0);
    Dwarf_Die declaration = declaration_of(*region), unit;
    OpenerSearch search = {info, scope->declared.file ? scope->declared : first};
    g_autoptr(GArray) around = entries_around(info, &declaration);
    for (guint i = 0; i < around->len; i++) {
        Dwarf_Die *outer = &g_array_index(around, Dwarf_Die, i);
        if (dwarf_tag(outer) == DW_TAG_subprogram && !is_outlined(outer))
            search.found = *outer;
    }
    if (!search.found.addr && search.region.file && dwarf_diecu(&declaration, &unit, NULL, NULL))
        dwarf_getfuncs(&unit, consider_opener, &search, 0);
    scope->name = NULL;
    if (!search.found.addr)
        return;
    map->outlined_from = declared_at(info, &search.found);
    scope->name = function_name(info, &search.found);
    scope->is_borrowed = is_borrowed(info, &search.found, map->outlined_from.file);
}

/* After GCC's link-time optimisation, a function's unit has the flags of that step, and the author's are with
 * its declaration. `function` may be NULL. */
static const char *producer_of(Dwarf_Die *unit, const Dwarf_Die *function) {
    Dwarf_Die declaration = function ? declaration_of(*function) : *unit, declaring;
    const char *producer =
        dwarf_diecu(&declaration, &declaring, NULL, NULL) ? text_attribute(&declaring, DW_AT_producer) : NULL;
    return producer ? producer : text_attribute(unit, DW_AT_producer);
}

SourceMap *source_map_new(const Code *code) {
    SourceMap *map = g_new(SourceMap, 1);
    *map = (SourceMap){NULL, g_array_new(FALSE, FALSE, sizeof(Scope)),
                       g_new0(Provenance, code->instructions->len)};
    return map;
}

SourceMap *source_map_read(DebugInfo *info, const Code *code) {
    Dwarf_Die *unit = die_at(info->units, code->address);
    if (!unit)
        return NULL;
    Dwarf_Die entries = full_unit(unit);
    SourceMap *map = source_map_new(code);
    Dwarf_Die *function = die_at(functions_of(info, &entries), code->address);
    const char *producer = producer_of(&entries, function);
    map->producer = producer ? g_string_chunk_insert_const(info->texts, producer) : NULL;
    if (function)
        read_scopes(map, info, code, function);
    else
        g_array_append_vals(map->scopes, &(Scope){.parent = NONE}, 1);
    read_lines(map, info, code, unit);
    if (function && is_outlined(function))
        name_after_opener(map, info, function, map->instructions[code->entry].position);
    return map;
}

void source_map_free(SourceMap *map) {
    g_array_unref(map->scopes);
    g_free(map->instructions);
    g_free(map);
}
