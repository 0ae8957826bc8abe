#include "binary/kept_function.h"

#include "binary/evidence/cycles.h"
#include "binary/evidence/measures.h"

/* Names and paths need not be UTF-8, so they are kept as bytes; an empty one stands for NULL. */
#define SCOPE_FORMAT "(uuiui^ayb)"
#define SCOPES_TYPE "a(uuiuiayb)"
/* Each starts with the address of its loop's header. */
#define MEASURES_FORMAT "(tddddd@a(ttxddduu))"
#define MEASURES_TYPE "a(tddddda(ttxddduu))"
#define MODEL_TYPE "(tddddddayay)"

typedef struct {
    guint32 file; /* in "files", from 1; or 0 */
    gint32 line;
    guint32 scope;
} KeptProvenance;

GVariant *fixed_array_variant(const char *element, GArray *items) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE(element), items->data, items->len,
                                     g_array_get_element_size(items));
}

GArray *fixed_array_lookup(GVariant *dictionary, const char *key, const char *type, guint item_size) {
    g_autoptr(GVariant) value = g_variant_lookup_value(dictionary, key, G_VARIANT_TYPE(type));
    gsize count = 0;
    gconstpointer items = value ? g_variant_get_fixed_array(value, &count, item_size) : NULL;
    return g_array_append_vals(g_array_new(FALSE, FALSE, item_size), items, (guint)count);
}

static void write_code(GVariantDict *kept, const Code *code) {
    GVariantBuilder parts, callees;
    g_variant_builder_init(&parts, G_VARIANT_TYPE("a(tay)"));
    g_variant_builder_init(&callees, G_VARIANT_TYPE("a(uay)"));
    g_autoptr(GArray) stops = index_list_new();
    g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, 1);
    for (guint i = 0; i < code->instructions->len; i++) {
        const Instruction *step = code_instruction(code, i);
        guint64 end = step->address + step->length;
        g_array_append_vals(bytes, step->bytes, step->length);
        if (i + 1 == code->instructions->len || step[1].address != end) {
            g_variant_builder_add(&parts, "(t@ay)", end - bytes->len, fixed_array_variant("y", bytes));
            g_array_set_size(bytes, 0);
        }
        if (step->callee)
            g_variant_builder_add(&callees, "(u^ay)", i, step->callee);
        if (step->flow == FLOW_STOP)
            g_array_append_val(stops, i);
    }
    g_variant_dict_insert(kept, "symbol", "(tt)", code->address, code->size);
    g_variant_dict_insert_value(kept, "parts", g_variant_builder_end(&parts));
    g_variant_dict_insert_value(kept, "callees", g_variant_builder_end(&callees));
    g_variant_dict_insert_value(kept, "stops", fixed_array_variant("u", stops));
    g_variant_dict_insert_value(kept, "jumps", fixed_array_variant("(uu)", code->indirect_jumps));
}

static guint32 file_number(GPtrArray *files, const char *file) {
    guint index = files->len;
    if (file && !g_ptr_array_find(files, file, &index))
        g_ptr_array_add(files, (gpointer)file);
    return file ? index + 1 : 0;
}

static void write_map(GVariantDict *kept, const SourceMap *map, guint count) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(KeptProvenance));
    for (const Provenance *at = map->instructions; at < map->instructions + count; at++)
        g_array_append_vals(
            lines, &(KeptProvenance){file_number(files, at->position.file), at->position.line, at->scope}, 1);
    GVariantBuilder scopes;
    g_variant_builder_init(&scopes, G_VARIANT_TYPE(SCOPES_TYPE));
    for (guint i = 0; i < map->scopes->len; i++) {
        const Scope *scope = source_map_scope(map, i);
        guint32 call = file_number(files, scope->call.file),
                declared = file_number(files, scope->declared.file);
        g_variant_builder_add(&scopes, SCOPE_FORMAT, scope->parent, call, scope->call.line, declared,
                              scope->declared.line, scope->name ? scope->name : "", scope->is_borrowed);
    }
    g_variant_dict_insert(kept, "outlined_from", "(ui)", file_number(files, map->outlined_from.file),
                          map->outlined_from.line);
    g_variant_dict_insert(kept, "producer", "^ay", map->producer ? map->producer : "");
    g_variant_dict_insert_value(kept, "scopes", g_variant_builder_end(&scopes));
    g_variant_dict_insert_value(kept, "lines", fixed_array_variant("(uiu)", lines));
    g_variant_dict_insert_value(
        kept, "files", g_variant_new_bytestring_array((const char *const *)files->pdata, files->len));
}

static guint64 header_address(const CompiledFunction *function, guint loop) {
    const Block *header = flow_graph_block(function->graph, loop_nest_loop(function->nest, loop)->header);
    return header->first < header->end ? code_instruction(function->code, header->first)->address : 0;
}

static void write_findings(GVariantDict *kept, const CompiledFunction *function) {
    GVariantBuilder measures, models;
    g_variant_builder_init(&measures, G_VARIANT_TYPE(MEASURES_TYPE));
    g_variant_builder_init(&models, G_VARIANT_TYPE("a" MODEL_TYPE));
    for (guint i = 0; i < function->nest->loops->len; i++) {
        const LoopMeasures *found = function->loops[i].measures;
        const Cycles *cycles = function->loops[i].modelled;
        if (found)
            g_variant_builder_add(&measures, MEASURES_FORMAT, header_address(function, i),
                                  found->working_set_bytes, found->trip_count, found->iteration_s,
                                  found->lap_s, found->forward,
                                  fixed_array_variant("(ttxddduu)", found->streams));
        if (cycles)
            g_variant_builder_add(&models, "(tdddddd^ay^ay)", header_address(function, i), cycles->total,
                                  cycles->dependency, cycles->divider, cycles->arithmetic, cycles->load_store,
                                  cycles->front_end, cycles->model, cycles->busiest);
    }
    g_variant_dict_insert_value(kept, "measures", g_variant_builder_end(&measures));
    g_variant_dict_insert_value(kept, "models", g_variant_builder_end(&models));
}

GVariant *function_to_variant(const CompiledFunction *function) {
    GVariantDict kept;
    g_variant_dict_init(&kept, NULL);
    g_variant_dict_insert(&kept, "bias", "t", function->bias);
    write_code(&kept, function->code);
    write_findings(&kept, function);
    if (function->map)
        write_map(&kept, function->map, function->code->instructions->len);
    return g_variant_dict_end(&kept);
}

static gboolean read_flow(Code *code, GVariant *kept) {
    guint count = code->instructions->len, index;
    g_autoptr(GArray) stops = fixed_array_lookup(kept, "stops", "au", sizeof(guint));
    g_autoptr(GArray) jumps = fixed_array_lookup(kept, "jumps", "a(uu)", sizeof(Edge));
    g_autoptr(GVariantIter) callees = NULL;
    const char *name;
    if (!g_variant_lookup(kept, "callees", "a(uay)", &callees))
        return FALSE;
    while (g_variant_iter_next(callees, "(u^&ay)", &index, &name) && index < count)
        code_instruction(code, index)->callee = g_string_chunk_insert_const(code->memory, name);
    for (guint i = 0; i < stops->len && index_at(stops, i) < count; i++)
        code_instruction(code, index_at(stops, i))->flow = FLOW_STOP;
    for (guint i = 0; i < jumps->len; i++) {
        Edge jump = g_array_index(jumps, Edge, i);
        if (jump.from >= count || code_instruction(code, jump.from)->flow != FLOW_INDIRECT ||
            (jump.to >= count && jump.to != NONE))
            return FALSE;
        g_array_append_val(code->indirect_jumps, jump);
    }
    return TRUE;
}

static Code *read_code(GVariant *kept) {
    guint64 address, size;
    g_autoptr(GVariantIter) parts = NULL;
    if (!g_variant_lookup(kept, "symbol", "(tt)", &address, &size) ||
        !g_variant_lookup(kept, "parts", "a(tay)", &parts))
        return NULL;
    g_autoptr(Code) code = code_new(address, size);
    gboolean is_code = TRUE;
    for (GVariant *bytes; g_variant_iter_loop(parts, "(t@ay)", &address, &bytes);)
        is_code =
            is_code && code_add_bytes(code, address, g_variant_get_data(bytes), g_variant_get_size(bytes));
    return is_code && code_close(code) && read_flow(code, kept) ? g_steal_pointer(&code) : NULL;
}

static const char *kept_text(GStringChunk *texts, const char *text) {
    return *text ? g_string_chunk_insert_const(texts, text) : NULL;
}

static Position kept_position(const GPtrArray *files, guint32 file, int line) {
    return (Position){file && file <= files->len ? g_ptr_array_index(files, file - 1) : NULL, line};
}

static SourceMap *read_map(GVariant *kept, const Code *code, GStringChunk *texts) {
    g_autoptr(SourceMap) map = source_map_new(code);
    g_autoptr(GArray) lines = fixed_array_lookup(kept, "lines", "a(uiu)", sizeof(KeptProvenance));
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GVariantIter) paths = NULL, scopes = NULL;
    const char *text;
    guint32 call, declared;
    int call_line, declared_line;
    if (lines->len != code->instructions->len || !g_variant_lookup(kept, "files", "aay", &paths) ||
        !g_variant_lookup(kept, "scopes", SCOPES_TYPE, &scopes) ||
        !g_variant_lookup(kept, "producer", "^&ay", &text) ||
        !g_variant_lookup(kept, "outlined_from", "(ui)", &declared, &declared_line))
        return NULL;
    map->producer = kept_text(texts, text);
    while (g_variant_iter_next(paths, "^&ay", &text))
        g_ptr_array_add(files, (gpointer)kept_text(texts, text));
    map->outlined_from = kept_position(files, declared, declared_line);
    for (Scope scope; g_variant_iter_next(scopes, "(uuiui^&ayb)", &scope.parent, &call, &call_line, &declared,
                                          &declared_line, &text, &scope.is_borrowed);) {
        if (map->scopes->len ? scope.parent >= map->scopes->len : scope.parent != NONE)
            return NULL;
        scope.call = kept_position(files, call, call_line);
        scope.declared = kept_position(files, declared, declared_line);
        scope.name = kept_text(texts, text);
        g_array_append_val(map->scopes, scope);
    }
    for (guint i = 0; i < lines->len; i++) {
        KeptProvenance at = g_array_index(lines, KeptProvenance, i);
        if (at.scope >= map->scopes->len)
            return NULL;
        map->instructions[i] = (Provenance){kept_position(files, at.file, at.line), at.scope};
    }
    return g_steal_pointer(&map);
}

/* Returns NULL if a later analysis finds no loop there. */
static LoopRow *loop_with_header(const CompiledFunction *function, guint64 address) {
    guint instruction = code_index(function->code, address);
    guint loop = instruction == NONE ? NONE : function->loop_of[instruction];
    return loop != NONE && header_address(function, loop) == address ? &function->loops[loop] : NULL;
}

static void read_measures(const CompiledFunction *function, GVariant *kept) {
    g_autoptr(GVariantIter) each = NULL;
    LoopMeasures found;
    guint64 address;
    GVariant *streams;
    if (!g_variant_lookup(kept, "measures", MEASURES_TYPE, &each))
        return;
    while (g_variant_iter_loop(each, MEASURES_FORMAT, &address, &found.working_set_bytes, &found.trip_count,
                               &found.iteration_s, &found.lap_s, &found.forward, &streams)) {
        LoopRow *loop = loop_with_header(function, address);
        if (!loop || loop->measures)
            continue;
        gsize count;
        gconstpointer items = g_variant_get_fixed_array(streams, &count, sizeof(StreamMeasure));
        found.streams =
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(StreamMeasure)), items, (guint)count);
        loop->measures = g_memdup2(&found, sizeof found);
    }
}

static void read_models(const CompiledFunction *function, GVariant *kept) {
    g_autoptr(GVariantIter) each = NULL;
    Cycles cycles;
    guint64 address;
    const char *model, *busiest;
    if (!g_variant_lookup(kept, "models", "a" MODEL_TYPE, &each))
        return;
    while (g_variant_iter_next(each, "(tdddddd^&ay^&ay)", &address, &cycles.total, &cycles.dependency,
                               &cycles.divider, &cycles.arithmetic, &cycles.load_store, &cycles.front_end,
                               &model, &busiest)) {
        LoopRow *loop = loop_with_header(function, address);
        g_strlcpy(cycles.model, model, sizeof cycles.model);
        g_strlcpy(cycles.busiest, busiest, sizeof cycles.busiest);
        if (loop && !loop->modelled)
            loop->modelled = g_memdup2(&cycles, sizeof cycles);
    }
}

CompiledFunction *function_from_variant(GVariant *value, GStringChunk *texts) {
    g_autoptr(Code) code = read_code(value);
    guint64 bias;
    if (!code || !g_variant_lookup(value, "bias", "t", &bias))
        return NULL;
    gboolean has_map = g_variant_lookup(value, "producer", "^&ay", NULL);
    SourceMap *map = has_map ? read_map(value, code, texts) : NULL;
    if (has_map && !map)
        return NULL;
    CompiledFunction *function = function_new(g_steal_pointer(&code), map, bias);
    read_measures(function, value);
    read_models(function, value);
    return function;
}
