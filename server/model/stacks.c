#include "model/stacks.h"

#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "base/sort.h"
#include "model/keys.h"
#include "model/stated_limits.h"

/* The entries of each map are those of the array of its name. */
struct StackIndex {
    IdMap routines, sites, nodes, values, calls;
    gsize longest_text, text_bytes; /* of routines and sites, each of which is stored with its own */
};

static void index_free(struct StackIndex *index) {
    id_map_clear(&index->routines);
    id_map_clear(&index->sites);
    id_map_clear(&index->nodes);
    id_map_clear(&index->values);
    id_map_clear(&index->calls);
    g_free(index);
}

static guint64 pair_id(guint32 a, guint32 b) {
    return hash_mix(0, (guint64)a << 32 | b);
}

Stacks *stacks_new(void) {
    Stacks *stacks = g_atomic_rc_box_new0(Stacks);
    stacks->routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    stacks->sites = g_array_new(FALSE, FALSE, sizeof(CallSite));
    stacks->nodes = g_array_new(FALSE, FALSE, sizeof(StackNode));
    stacks->values = g_array_new(FALSE, FALSE, sizeof(StackValue));
    stacks->calls = g_array_new(FALSE, FALSE, sizeof(CallEdge));
    stacks->whole = MISSING;
    stacks->value_s = 1;
    stacks->texts = g_string_chunk_new(4096);
    stacks->index = g_new0(struct StackIndex, 1);
    id_map_init(&stacks->index->routines, 0);
    id_map_init(&stacks->index->sites, 0);
    id_map_init(&stacks->index->nodes, 0);
    id_map_init(&stacks->index->values, 0);
    id_map_init(&stacks->index->calls, 0);
    stacks_node(stacks, NO_INDEX, NO_INDEX);
    return stacks;
}

Stacks *stacks_ref(Stacks *stacks) {
    return g_atomic_rc_box_acquire(stacks);
}

static void stacks_clear(gpointer data) {
    Stacks *stacks = data;
    g_array_unref(stacks->routines);
    g_array_unref(stacks->sites);
    g_array_unref(stacks->nodes);
    g_array_unref(stacks->values);
    g_array_unref(stacks->calls);
    g_string_chunk_free(stacks->texts);
    g_clear_pointer(&stacks->index, index_free);
}

void stacks_unref(Stacks *stacks) {
    g_atomic_rc_box_release_full(stacks, stacks_clear);
}

Stacks *run_begin_stacks(Run *run, const char *kind) {
    g_clear_pointer(&run->call_stacks, stacks_unref);
    run->stacks = run_text(run, kind);
    run->call_stacks = stacks_new();
    return run->call_stacks;
}

gboolean run_has_callers(const Run *run) {
    return run->stacks && !g_str_equal(run->stacks, STACKS_INLINING);
}

gboolean run_has_inlining(const Run *run) {
    return g_strcmp0(run->stacks, STACKS_SOURCE) == 0 || g_strcmp0(run->stacks, STACKS_INLINING) == 0;
}

const char *stacks_text(Stacks *stacks, const char *text) {
    if (!text || !*text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(stacks->texts, valid);
}

static const char *counted_text(Stacks *stacks, const char *text) {
    gsize length = text ? strlen(text) : 0;
    stacks->index->longest_text = MAX(stacks->index->longest_text, length);
    stacks->index->text_bytes += length;
    return stacks_text(stacks, text);
}

static guint64 routine_id(const Routine *routine) {
    guint64 id = symbol_id(routine->module ? routine->module : "", routine->name);
    return hash_mix(id, symbol_id("", base_name(routine->file)));
}

void routine_assign_key(Routine *routine) {
    key_from_hash(routine->key, 's', routine_id(routine));
}

guint stacks_routine(Stacks *stacks, Routine routine) {
    guint index = id_map_add(&stacks->index->routines, routine_id(&routine));
    if (index == stacks->routines->len) {
        const char *module = counted_text(stacks, routine.module);
        routine.module = module ? module : "";
        routine.name = counted_text(stacks, routine.name);
        routine.file = counted_text(stacks, routine.file);
        routine.text = stacks_text(stacks, routine.text);
        routine_assign_key(&routine);
        g_array_append_val(stacks->routines, routine);
    }
    return index;
}

guint stacks_site(Stacks *stacks, CallSite site) {
    site.line = MAX(site.line, 0);
    site.is_inlined = site.is_inlined != FALSE;
    guint64 id = hash_mix(pair_id(site.routine, (guint32)site.line), symbol_id("", site.file));
    id = hash_mix(hash_mix(id, pair_id(site.function, site.loop)), (guint64)site.is_inlined);
    guint index = id_map_add(&stacks->index->sites, id);
    if (index == stacks->sites->len) {
        site.file = counted_text(stacks, site.file);
        g_array_append_val(stacks->sites, site);
    }
    return index;
}

guint stacks_node(Stacks *stacks, guint parent, guint site) {
    guint index = id_map_add(&stacks->index->nodes, pair_id(parent, site));
    if (index == stacks->nodes->len) {
        StackNode node = {parent, site};
        g_array_append_val(stacks->nodes, node);
    }
    return index;
}

guint stacks_unknown_callers(Stacks *stacks) {
    return stacks_site(stacks, (CallSite){.routine = stacks_routine(stacks, (Routine){0})});
}

void stacks_add_at(Stacks *stacks, guint node, guint thread, double value) {
    if (!(value > 0))
        return;
    guint index = id_map_add(&stacks->index->values, pair_id(node, thread));
    if (index == stacks->values->len) {
        StackValue entry = {node, thread, 0};
        g_array_append_val(stacks->values, entry);
    }
    g_array_index(stacks->values, StackValue, index).value += value;
}

void stacks_add_call(Stacks *stacks, CallEdge call) {
    guint index = id_map_add(&stacks->index->calls,
                             hash_mix(pair_id(call.site, call.callee), call.is_recursive != FALSE));
    if (index == stacks->calls->len) {
        g_array_append_val(stacks->calls, call);
        return;
    }
    g_array_index(stacks->calls, CallEdge, index).count += call.count;
    g_array_index(stacks->calls, CallEdge, index).value += call.value;
}

void stacks_set_text(Stacks *stacks, guint routine, int first_line, const char *text) {
    g_array_index(stacks->routines, Routine, routine).text = stacks_text(stacks, text);
    g_array_index(stacks->routines, Routine, routine).text_line = first_line;
}

gsize stacks_bytes(const Stacks *stacks) {
    gsize bytes = stacks->routines->len * sizeof(Routine) + stacks->sites->len * sizeof(CallSite) +
                  stacks->nodes->len * sizeof(StackNode) + stacks->values->len * sizeof(StackValue) +
                  stacks->calls->len * sizeof(CallEdge);
    for (guint i = 0; i < stacks->routines->len; i++) {
        const Routine *routine = routine_at(stacks, i);
        bytes += (routine->name ? strlen(routine->name) : 0) + (routine->text ? strlen(routine->text) : 0);
    }
    return bytes;
}

gboolean stacks_check_size(const Stacks *stacks, GError **error) {
    if (stacks->index->longest_text > LIMIT_NAME_BYTES)
        return fail(error, ERROR_LIMIT,
                    "A name in a call stack is longer than the name length limit of %d bytes.",
                    LIMIT_NAME_BYTES);
    if (stacks->index->text_bytes > LIMIT_RUN_TEXT_BYTES)
        return fail(error, ERROR_LIMIT,
                    "The call stacks' names and paths are past the limit on text per run, %llu MiB.",
                    LIMIT_RUN_TEXT_BYTES >> 20);
    if (stacks->routines->len > LIMIT_ROWS_PER_RUN)
        return fail(error, ERROR_LIMIT,
                    "The call stacks name more functions than the rows per run limit of %d.",
                    LIMIT_ROWS_PER_RUN);
    guint most =
        MAX(MAX(stacks->sites->len, stacks->nodes->len), MAX(stacks->values->len, stacks->calls->len));
    return most <= LIMIT_STACK_NODES ||
           fail(error, ERROR_LIMIT, "The call stacks are past the call tree limit of %d nodes.",
                LIMIT_STACK_NODES);
}

static gboolean refers_to_what_exists(const Stacks *stacks, const Run *run) {
    gboolean holds = TRUE;
    for (guint i = 0; i < stacks->sites->len; i++) {
        const CallSite *site = site_at(stacks, i);
        holds &= site->routine < stacks->routines->len && site->function <= run->functions->len &&
                 site->loop <= run->loops->len;
    }
    for (guint i = 1; i < stacks->nodes->len; i++)
        holds &= node_parent(stacks, i) < i &&
                 g_array_index(stacks->nodes, StackNode, i).site < stacks->sites->len;
    for (guint i = 0; i < stacks->values->len; i++) {
        const StackValue *value = value_at(stacks, i);
        holds &= value->node != ROOT_NODE && value->node < stacks->nodes->len &&
                 (value->thread == NO_THREAD || value->thread < run->thread_list->len);
    }
    for (guint i = 0; i < stacks->calls->len; i++) {
        const CallEdge *call = &g_array_index(stacks->calls, CallEdge, i);
        holds &= call->site < stacks->sites->len && call->callee < stacks->routines->len && call->value >= 0;
    }
    return holds;
}

static int by_thread_and_node(gconstpointer a, gconstpointer b) {
    const StackValue *left = a, *right = b;
    if (left->thread != right->thread)
        return left->thread < right->thread ? -1 : 1;
    return COMPARE(left->node, right->node);
}

/* Numbers the nodes depth first, so that a subtree is a range. */
static void order_nodes(Stacks *stacks) {
    guint count = stacks->nodes->len;
    g_autofree guint32 *sizes = g_new0(guint32, count), *places = g_new0(guint32, count);
    g_autofree guint32 *next_child = g_new(guint32, count);
    for (guint node = count - 1; node != ROOT_NODE; node--)
        sizes[node_parent(stacks, node)] += ++sizes[node];
    g_autoptr(GArray) unordered = g_array_copy(stacks->nodes);
    next_child[ROOT_NODE] = 1;
    for (guint node = 1; node < count; node++) {
        StackNode old = g_array_index(unordered, StackNode, node);
        places[node] = next_child[old.parent];
        next_child[old.parent] += sizes[node];
        next_child[node] = places[node] + 1;
        g_array_index(stacks->nodes, StackNode, places[node]) = (StackNode){places[old.parent], old.site};
    }
    for (guint i = 0; i < stacks->values->len; i++)
        g_array_index(stacks->values, StackValue, i).node = places[value_at(stacks, i)->node];
    g_array_sort(stacks->values, by_thread_and_node);
}

gboolean stacks_finish(Stacks *stacks, const Run *run, GError **error) {
    if (!stacks_check_size(stacks, error))
        return FALSE;
    if (!refers_to_what_exists(stacks, run))
        return fail(error, ERROR_MALFORMED,
                    "A call stack is empty, or names a function, loop or thread that the run does not list.");
    g_clear_pointer(&stacks->index, index_free);
    order_nodes(stacks);
    double sum = 0;
    for (guint i = 0; i < stacks->values->len; i++)
        sum += value_at(stacks, i)->value;
    stacks->whole = fmax(stacks->whole, sum);
    return (stacks->whole > 0 && stacks->whole < 1e30) ||
           fail(error, ERROR_MALFORMED, "The values of the call stacks are zero, or too large to be true.");
}

double *stacks_own_values(const Stacks *stacks, guint thread) {
    double *values = g_new0(double, stacks->nodes->len);
    for (guint i = 0; i < stacks->values->len; i++)
        if (thread == NO_THREAD || value_at(stacks, i)->thread == thread)
            values[value_at(stacks, i)->node] += value_at(stacks, i)->value;
    return values;
}

double *stacks_total_values(const Stacks *stacks, guint thread) {
    double *values = stacks_own_values(stacks, thread);
    for (guint node = stacks->nodes->len - 1; node != ROOT_NODE; node--)
        values[node_parent(stacks, node)] += values[node];
    return values;
}

guint32 *stacks_source_nodes(const Stacks *stacks) {
    guint32 *sources = g_new0(guint32, stacks->nodes->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        guint above = sources[node_parent(stacks, node)];
        gboolean passes_on = node_site(stacks, node)->loop || node_routine(stacks, node)->is_borrowed;
        sources[node] = passes_on && above != ROOT_NODE && node_routine(stacks, above)->name ? above : node;
    }
    return sources;
}

guint32 *stacks_subtree_ends(const Stacks *stacks) {
    guint32 *ends = g_new0(guint32, stacks->nodes->len);
    ends[ROOT_NODE] = 1;
    for (guint node = stacks->nodes->len - 1; node != ROOT_NODE; node--) {
        ends[node] = MAX(ends[node], node + 1);
        ends[node_parent(stacks, node)] = MAX(ends[node_parent(stacks, node)], ends[node]);
    }
    return ends;
}
