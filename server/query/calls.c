#include "query/calls.h"

#include "analysis/calls/function_paths.h"
#include "analysis/calls/neighbours.h"
#include "analysis/names/label.h"
#include "import/formats/pprof.h"
#include "model/code_kind.h"
#include "model/stated_limits.h"

/* Turns the stacks' values into shares and seconds, of the run or of one thread. */
typedef struct {
    double percent, seconds;
} ValueScale;

static ValueScale scale_of(const Run *view, guint thread) {
    const Stacks *stacks = view->call_stacks;
    if (thread == NO_THREAD)
        return (ValueScale){100 / stacks->whole, view->profiled_s / stacks->whole};
    double sum = 0;
    for (guint i = 0; i < stacks->values->len; i++)
        sum += value_at(stacks, i)->thread == thread ? value_at(stacks, i)->value : 0;
    return (ValueScale){sum > 0 ? 100 / sum : 0, stacks->value_s};
}

static void write_own(Writer *writer, ValueScale scale, double value) {
    write_number(writer, "coverage", value * scale.percent);
    write_number(writer, "time_s", value * scale.seconds);
}

static void write_total(Writer *writer, ValueScale scale, double value) {
    write_number(writer, "total_coverage", value * scale.percent);
    write_number(writer, "total_time_s", value * scale.seconds);
}

static void write_place(Writer *writer, const char *file, int line) {
    write_text(writer, "file", file);
    write_number(writer, "line", positive_or_missing(line));
}

static void write_routine(Writer *writer, const Routine *routine) {
    LabelSubject subject = {routine->name, routine->module, .number = NO_NUMBER, .is_source_name = TRUE};
    g_autoptr(GPtrArray) labels = routine->name ? labels_of(&subject, 1) : NULL;
    write_text(writer, "key", routine->name && !routine->is_borrowed ? routine->key : NULL);
    write_text(writer, "label", labels ? labels->pdata[0] : UNKNOWN_CALLERS_LABEL);
    write_text(writer, "name", routine->name);
    write_text(writer, "module", routine->module);
    write_text(writer, "category", routine->name ? code_category(routine->module, routine->name) : NULL);
}

static void write_loop(Writer *writer, const Row *loop) {
    LabelSubject subject = {NULL, loop->module, loop->place, loop->number, .is_loop = TRUE};
    g_autoptr(GPtrArray) labels = labels_of(&subject, 1);
    write_text(writer, "key", loop->key);
    write_text(writer, "label", labels->pdata[0]);
    write_text(writer, "name", loop->name);
    write_text(writer, "module", loop->module);
    write_text(writer, "category", code_category(loop->module, loop->name));
}

void write_call_node_identity(Writer *writer, const CallQuery *query, const CallNode *node) {
    const Run *view = query->sides[node->side].view;
    const CallSite *site = node->depth ? node_site(view->call_stacks, node->stack_node) : NULL;
    g_autofree char *id = call_node_id(query, node);
    write_text(writer, "id", id);
    write_number(writer, "parent", node->parent == NO_INDEX ? MISSING : node->parent);
    write_number(writer, "depth", node->depth);
    if (!site) {
        write_text(writer, "kind", "run");
        write_text(writer, "label", "all");
    } else if (site->loop) {
        const Row *loop = run_loop(view, site->loop - 1);
        write_text(writer, "kind", "loop");
        write_loop(writer, loop);
        write_place(writer, loop->place.file, loop->place.first_line);
    } else {
        const Routine *routine = routine_at(view->call_stacks, site->routine);
        write_text(writer, "kind", routine->name ? "function" : "unknown");
        write_routine(writer, routine);
        write_place(writer, routine->file, routine->line);
    }
    write_flag(writer, "inlined", node->is_inlined);
    write_flag(writer, "has_children", node->has_children);
    write_flag(writer, "has_more", node->has_more);
    write_flag(writer, "match", node->is_match);
}

gboolean call_query_parse(Request *request, CallQuery *query, GError **error) {
    static const char *const DIRECTIONS[] = {"down", "up", NULL};
    guint direction = 0;
    double least_percent = 0.1;
    *query = (CallQuery){.root = request_param(request, "root"), .depth = 200, .limit = 5000};
    query->search = request_keep(request, search_new(request_param(request, "q")), search_free);
    gboolean is_valid = param_choice(request, "direction", DIRECTIONS, &direction, error) &&
                        param_flag(request, "loops", &query->with_loops, error) &&
                        param_number(request, "min_percent", 0, 100, &least_percent, error) &&
                        param_integer(request, "depth", 0, 1000, &query->depth, error) &&
                        param_integer(request, "limit", 1, LIMIT_PAGE_ROWS, &query->limit, error);
    query->bottom_up = direction == 1;
    query->least_share = least_percent / 100;
    return is_valid;
}

/* Returns the source view of the path's run, which the request keeps. */
static const Run *load_view(Request *request, guint *thread, GError **error) {
    g_autoptr(Run) summary = load_path_run(request, LOAD_SUMMARY, error);
    const Run *view =
        summary
            ? request_keep(request, store_load_source_view(request->store, summary->id, SOURCE_OWN, error),
                           run_unref)
            : NULL;
    if (!view || !thread)
        return view;
    *thread = NO_THREAD;
    if (!request_param(request, "thread"))
        return view;
    if (stacks_have_threads(view->call_stacks))
        return param_integer(request, "thread", 0, view->thread_list->len - 1, thread, error) ? view : NULL;
    fail(error, ERROR_INVALID, "This run's call stacks are not by thread. Leave out \"thread\".");
    return NULL;
}

static void write_nodes(Writer *writer, const char *key, const CallQuery *query, const GArray *nodes,
                        ValueScale scale) {
    write_array(writer, key);
    for (guint i = 0; i < nodes->len; i++) {
        const CallNode *node = &g_array_index(nodes, CallNode, i);
        write_object(writer, NULL);
        write_call_node_identity(writer, query, node);
        write_own(writer, scale, node->own[0]);
        write_total(writer, scale, node->total[0]);
        write_object_end(writer);
    }
    write_array_end(writer);
}

gboolean query_calls(Request *request, GError **error) {
    CallQuery query;
    CallSide side = {.weight = 1};
    if (!call_query_parse(request, &query, error) || !(side.view = load_view(request, &side.thread, error)))
        return FALSE;
    query.sides = &side;
    query.side_count = 1;
    g_autoptr(CallTree) tree = call_tree_new(&query);
    if (!tree)
        return fail(error, ERROR_NOT_FOUND, "This call tree has no node \"%s\".", query.root);
    ValueScale scale = scale_of(side.view, side.thread);
    Writer *writer = reply_writer(request);
    write_object(writer, NULL);
    write_flag(writer, "has_threads", stacks_have_threads(side.view->call_stacks));
    write_number(writer, "matched_coverage", tree->matched[0] * scale.percent);
    write_nodes(writer, "path", &query, tree->path, scale);
    write_nodes(writer, "nodes", &query, tree->nodes, scale);
    write_object_end(writer);
    return TRUE;
}

static void write_neighbours(Writer *writer, const char *key, const Stacks *stacks, const GArray *neighbours,
                             ValueScale scale) {
    write_array(writer, key);
    for (guint i = 0; i < MIN(neighbours->len, LIMIT_PAGE_ROWS); i++) {
        const Neighbour *neighbour = &g_array_index(neighbours, Neighbour, i);
        write_object(writer, NULL);
        write_routine(writer, routine_at(stacks, neighbour->routine));
        write_place(writer, neighbour->site->file, neighbour->site->line);
        write_flag(writer, "inlined", neighbour->is_inlined);
        write_number(writer, "calls", neighbour->count);
        write_total(writer, scale, neighbour->value);
        write_object_end(writer);
    }
    write_array_end(writer);
}

static void write_lines(Writer *writer, const GArray *lines, ValueScale scale) {
    write_array(writer, "lines");
    for (guint i = 0; i < lines->len; i++) {
        const LineCost *line = &g_array_index(lines, LineCost, i);
        write_object(writer, NULL);
        write_place(writer, line->file, line->line);
        write_text(writer, "text", line->text);
        write_own(writer, scale, line->own);
        write_total(writer, scale, line->total);
        write_object_end(writer);
    }
    write_array_end(writer);
}

static void write_symbols(Writer *writer, const Run *run, const GArray *symbols, ValueScale scale) {
    write_array(writer, "symbols");
    for (guint i = 0; i < symbols->len; i++) {
        const HostSymbol *symbol = &g_array_index(symbols, HostSymbol, i);
        write_object(writer, NULL);
        write_text(writer, "key", run_function(run, symbol->function - 1)->key);
        write_text(writer, "name", run_function(run, symbol->function - 1)->name);
        write_own(writer, scale, symbol->own);
        write_total(writer, scale, symbol->total);
        write_object_end(writer);
    }
    write_array_end(writer);
}

gboolean query_function_calls(Request *request, GError **error) {
    guint thread;
    const Run *view = load_view(request, &thread, error);
    g_autoptr(Run) run = view ? store_load_run(request->store, view->id, LOAD_ROWS, error) : NULL;
    if (!run)
        return FALSE;
    if (run->revision != view->revision)
        return fail(error, ERROR_CHANGED, "The run changed while it was read. Try again.");
    const Stacks *stacks = view->call_stacks;
    const char *key = request_param(request, "key");
    const Row *row = run_find_row(run, key);
    const Row *holder = row && row->kind == ROW_LOOP ? run_loop(view, row->id - 1)->function : NULL;
    guint routine =
        row && !holder ? routine_of_row(stacks, row) : routine_by_key(stacks, holder ? holder->key : key);
    if (routine == NO_INDEX)
        return fail(error, ERROR_NOT_FOUND, "This run's call stacks have no function with the key \"%s\".",
                    key);
    g_autoptr(Neighbours) neighbours = neighbours_of(stacks, routine, thread);
    ValueScale scale = scale_of(view, thread);
    Writer *writer = reply_writer(request);
    write_object(writer, NULL);
    write_routine(writer, routine_at(stacks, routine));
    write_place(writer, routine_at(stacks, routine)->file, routine_at(stacks, routine)->line);
    write_flag(writer, "recursive", neighbours->is_recursive);
    write_neighbours(writer, "callers", stacks, neighbours->callers, scale);
    write_neighbours(writer, "callees", stacks, neighbours->callees, scale);
    write_lines(writer, neighbours->lines, scale);
    write_symbols(writer, run, neighbours->symbols, scale);
    write_object_end(writer);
    return TRUE;
}

typedef struct {
    const Stacks *stacks;
    const GArray *paths;
    double scale;
    GString *out;
    guint next;
} Folding;

static gboolean write_folded_line(gpointer state, G_GNUC_UNUSED GError **error) {
    Folding *folding = state;
    const FunctionPath *paths = (const FunctionPath *)(void *)folding->paths->data,
                       *path = &paths[folding->next++];
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const FunctionPath *at = path; path->value > 0 && at != paths; at = &paths[at->parent])
        g_ptr_array_add(names, (gpointer)routine_at(folding->stacks, at->routine)->name);
    for (guint i = names->len; i-- > 0;) {
        gsize start = folding->out->len;
        g_string_append(folding->out, names->pdata[i] ? names->pdata[i] : UNKNOWN_CALLERS_LABEL);
        g_strdelimit(folding->out->str + start, ";", ':');
        g_strdelimit(folding->out->str + start, "\r\n", ' ');
        g_string_append_c(folding->out, i ? ';' : ' ');
    }
    if (names->len)
        g_string_append_printf(folding->out, "%.0f\n", fmax(path->value * folding->scale, 1));
    return folding->next < folding->paths->len;
}

gboolean query_folded_stacks(Request *request, GError **error) {
    const Run *view = load_view(request, NULL, error);
    if (!view)
        return FALSE;
    /* Readers want whole numbers: microseconds of the threads' time where that is known, else the values. */
    double scale = known_or(seconds_per_value(view) * G_USEC_PER_SEC, 1);
    Folding folding = {view->call_stacks,
                       request_keep(request, function_paths_of(view->call_stacks), g_array_unref), scale,
                       request->out};
    g_autofree char *file_name = g_strconcat(view->name, ".folded", NULL);
    return reply_stream(request, "text/plain; charset=utf-8", file_name, write_folded_line,
                        request_keep_copy(request, &folding));
}

gboolean query_pprof(Request *request, GError **error) {
    const Run *view = load_view(request, NULL, error);
    if (!view)
        return FALSE;
    g_autofree char *file_name = g_strconcat(view->name, ".pb.gz", NULL);
    return reply_stream(request, "application/gzip", file_name, pprof_write_more,
                        request_keep(request, pprof_begin(view, request->out), pprof_writer_free));
}
