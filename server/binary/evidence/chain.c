#include "binary/evidence/chain.h"

#include <string.h>

#include "base/containers.h"
#include "binary/evidence/cycles.h"
#include "model/evidence.h"

enum {
    MOST_DISTANCE = 8, /* a store that is read more iterations later holds nothing up */
    ITERATIONS = 4 * MOST_DISTANCE,
};

/* The operation `to` needs the value of `from`, so many iterations earlier. */
typedef struct {
    guint from, to;
    guint distance;
    guint8 source; /* a register or FROM_MEMORY */
    gboolean is_address;
} Need;

static const Need *need_at(const GArray *needs, guint index) {
    return &g_array_index(needs, Need, index);
}

static void add_register_needs(GArray *needs, const guint *writers, guint to, Registers set,
                               gboolean is_address) {
    while (set) {
        guint number = take_register(&set), from = writers[number];
        if (from != NONE)
            g_array_append_vals(needs, &(Need){from, to, from >= to, (guint8)number, is_address}, 1);
    }
}

/* Returns how many iterations after the store the load reads the same place, or NONE. */
static guint distance_between(const LoopTrace *trace, const MemoryWalk *walk, const Access *store,
                              const Access *load) {
    guint soonest = store->position >= load->position;
    if (walk->movement.motion > MOTION_STEADY)
        return !soonest && memcmp(&trace->operations[store->position].address,
                                  &trace->operations[load->position].address, sizeof(Form)) == 0
                   ? 0
                   : NONE;
    if (store->offset == load->offset)
        return walk->measure.stride_bytes == 0 || !soonest ? soonest : NONE;
    double distance = ((double)store->offset - (double)load->offset) / walk->measure.stride_bytes;
    return distance >= 1 && distance <= MOST_DISTANCE && distance == trunc(distance) ? (guint)distance : NONE;
}

/* Gives each load the latest store to its address. */
static void find_stores(const LoopTrace *trace, const MemoryWalk *walk, Need *by_load) {
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    for (guint i = 0; i < walk->accesses->len; i++)
        if (path_operation(trace->path, walk_access(walk, i)->position)->stores)
            g_ptr_array_add(stores, (gpointer)walk_access(walk, i));
    for (guint i = 0; i < walk->accesses->len; i++) {
        const Access *load = walk_access(walk, i);
        Need *need = &by_load[load->position];
        for (guint j = 0; j < stores->len && path_operation(trace->path, load->position)->loads; j++) {
            const Access *store = stores->pdata[j];
            guint distance = distance_between(trace, walk, store, load);
            if (distance != NONE &&
                (distance < need->distance || (distance == need->distance && store->position > need->from)))
                *need = (Need){store->position, load->position, distance, FROM_MEMORY};
        }
    }
}

static gboolean can_carry(const LoopTrace *trace, guint position) {
    Work work = path_operation(trace->path, position)->work;
    return work != WORK_CALL && work != WORK_INNER_LOOP &&
           trace_movement(trace, &trace->operations[position].result).motion > MOTION_STEADY;
}

/* Returns the needs (Need), by rising `to`, among the operations that are no counters. */
static GArray *find_needs(const LoopTrace *trace, const GArray *walks) {
    const GArray *path = trace->path;
    g_autofree Need *by_load = g_new(Need, path->len + 1);
    memset(by_load, 0xff, path->len * sizeof *by_load);
    for (guint i = 0; i < walks->len; i++)
        find_stores(trace, walk_at(walks, i), by_load);
    guint writers[FROM_MEMORY + 1];
    memset(writers, 0xff, sizeof writers);
    GArray *needs = g_array_new(FALSE, FALSE, sizeof(Need));
    /* The first round only learns what the last iteration left in each register. */
    for (guint i = 0; i < 2 * path->len; i++) {
        guint position = i % path->len;
        const Operation *operation = path_operation(path, position);
        gboolean carries = can_carry(trace, position);
        if (i >= path->len && carries) {
            add_register_needs(needs, writers, position, operation->reads, FALSE);
            add_register_needs(needs, writers, position, registers_of_sum(&operation->address), TRUE);
            if (by_load[position].from != NONE && can_carry(trace, by_load[position].from))
                g_array_append_val(needs, by_load[position]);
        }
        for (Registers written = operation->writes; written;)
            writers[take_register(&written)] = carries ? position : NONE;
    }
    return needs;
}

static double delay_of(const GArray *path, const Need *need) {
    const Operation *operation = path_operation(path, need->to);
    if (need->is_address && !operation->loads)
        return -INFINITY;
    return typical_latency(operation) + (need->is_address || need->source == FROM_MEMORY ? LOAD_LATENCY : 0);
}

/* Runs many iterations with no limit but latency. `latest` gets the need that each operation waited for last.
 * Returns the operation that falls behind fastest, or NONE. */
static guint simulate(const GArray *path, const GArray *needs, guint *latest) {
    guint count = path->len, slowest = NONE;
    g_autofree double *ready = g_new0(double, (gsize)(MOST_DISTANCE + ITERATIONS) * count + 1);
    for (guint iteration = MOST_DISTANCE; iteration < MOST_DISTANCE + ITERATIONS; iteration++) {
        for (guint i = 0; i < needs->len; i++) {
            const Need *need = need_at(needs, i);
            double time = ready[(iteration - need->distance) * count + need->from] + delay_of(path, need);
            if (time > ready[iteration * count + need->to]) {
                ready[iteration * count + need->to] = time;
                latest[need->to] = i;
            }
        }
    }
    const double *last = &ready[(MOST_DISTANCE + ITERATIONS - 1) * count];
    const double *middle = last - ITERATIONS / 2 * count;
    for (guint i = 0; i < count; i++)
        if (last[i] - middle[i] > (slowest == NONE ? 0 : last[slowest] - middle[slowest]))
            slowest = i;
    return slowest;
}

/* Follows what `start` waits for until that comes round. Returns an operation of the round, or NONE. */
static guint find_round(const GArray *needs, const guint *latest, guint start, guint count) {
    for (guint i = 0; i < count && start != NONE; i++)
        start = latest[start] == NONE ? NONE : need_at(needs, latest[start])->from;
    return start;
}

static const char *const COMBINES[WORK_COUNT] = {[WORK_ADD] = "+",
                                                 [WORK_MULTIPLY_ADD] = "+",
                                                 [WORK_MULTIPLY] = "*",
                                                 [WORK_MINIMUM] = "min",
                                                 [WORK_MAXIMUM] = "max"};

static gboolean only_passes_on(const Operation *operation) {
    return operation->work == WORK_MOVE || operation->work == WORK_SELECT;
}

/* Whether anything sees the chain's values on the way, apart from copies and a store to one fixed place. */
static gboolean is_watched(const LoopTrace *trace, const GArray *needs, const gboolean *in_chain) {
    g_autofree gboolean *holds = g_memdup2(in_chain, trace->path->len * sizeof *holds);
    for (guint i = 0; i < 2 * needs->len; i++) {
        const Need *need = need_at(needs, i % needs->len);
        if (!holds[need->from] || in_chain[need->to])
            continue;
        if (need->is_address || !only_passes_on(path_operation(trace->path, need->to)))
            return TRUE;
        holds[need->to] = TRUE;
    }
    for (guint i = 0; i < trace->path->len; i++)
        if (holds[i] && path_operation(trace->path, i)->stores &&
            trace_movement(trace, &trace->operations[i].address).motion != MOTION_NONE)
            return TRUE;
    return FALSE;
}

/* A comparison and a selection make an extreme too. */
static void classify(Chain *chain, const LoopTrace *trace, const GArray *needs, const gboolean *in_chain) {
    gboolean is_ordered = is_watched(trace, needs, in_chain), compares = FALSE;
    guint last_to = NONE;
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = need_at(needs, i);
        const Operation *operation = path_operation(trace->path, need->to);
        if (!in_chain[need->from] || !in_chain[need->to] || only_passes_on(operation))
            continue;
        const char *combines = COMBINES[operation->work];
        compares |= operation->work == WORK_COMPARE;
        if (operation->work != WORK_COMPARE)
            is_ordered |= !combines || (chain->combines && strcmp(chain->combines, combines) != 0) ||
                          !(operation->accumulates & register_bit(need->source)) || need->to == last_to;
        chain->combines = combines ? combines : chain->combines;
        last_to = need->to;
    }
    is_ordered |= compares == (chain->combines != NULL);
    if (!chain->kind)
        chain->kind = is_ordered ? CHAIN_RECURRENCE : CHAIN_REDUCTION;
    if (strcmp(chain->kind, CHAIN_REDUCTION) != 0)
        chain->combines = NULL;
}

static void add_link(Chain *chain, const GArray *path, const Need *need) {
    const Operation *operation = path_operation(path, need->to);
    chain->cycles += delay_of(path, need);
    chain->iterations += need->distance;
    chain->through_memory |= need->source == FROM_MEMORY;
    if (need->is_address)
        chain->kind = CHAIN_POINTER;
    if (chain->slowest == NONE || need->is_address ||
        typical_latency(operation) > typical_latency(path_operation(path, chain->slowest)))
        chain->slowest = need->to;
}

static void list_positions(Chain *chain, const GArray *path, const gboolean *in_chain) {
    for (guint i = 0; i < path->len; i++)
        if (in_chain[i])
            g_array_append_val(chain->positions, i);
    const Operation *slowest = path_operation(path, chain->slowest);
    chain->is_float = slowest->is_float;
    chain->is_vector = slowest->lanes > 1 && slowest->work != WORK_MOVE;
}

static Chain carried_chain(const LoopTrace *trace, const GArray *needs) {
    const GArray *path = trace->path;
    Chain chain = {index_list_new(), .slowest = NONE};
    g_autofree guint *latest = no_indices(path->len + 1);
    g_autofree gboolean *in_chain = g_new0(gboolean, path->len + 1);
    guint at = find_round(needs, latest, simulate(path, needs, latest), path->len);
    if (at == NONE || latest[at] == NONE)
        return chain;
    for (; !in_chain[at]; at = need_at(needs, latest[at])->from) {
        in_chain[at] = TRUE;
        add_link(&chain, path, need_at(needs, latest[at]));
    }
    chain.cycles /= MAX(chain.iterations, 1);
    list_positions(&chain, path, in_chain);
    classify(&chain, trace, needs, in_chain);
    /* A vector of indices, or a counter with a growing step. */
    if (!chain.is_float && path_operation(path, chain.slowest)->work == WORK_ADD && chain.cycles <= 1 &&
        trace_movement(trace, &trace->operations[chain.slowest].result).motion != MOTION_LOADED) {
        g_array_set_size(chain.positions, 0);
        chain = (Chain){chain.positions, .slowest = NONE};
    }
    return chain;
}

/* The longest chain within an iteration overlaps with those of as many as the processor holds at once. */
static Chain expression_chain(const GArray *path, const GArray *needs) {
    const double instructions_held = 120;
    Chain chain = {index_list_new(), .slowest = NONE};
    g_autofree guint *latest = no_indices(path->len + 1);
    g_autofree gboolean *in_chain = g_new0(gboolean, path->len + 1);
    g_autofree double *ready = g_new0(double, path->len + 1);
    guint last = path->len;
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = need_at(needs, i);
        if (need->distance == 0 && ready[need->from] + delay_of(path, need) > ready[need->to]) {
            ready[need->to] = ready[need->from] + delay_of(path, need);
            latest[need->to] = i;
            last = ready[need->to] > ready[last] ? need->to : last;
        }
    }
    if (last == path->len)
        return chain;
    for (; latest[last] != NONE; last = need_at(needs, latest[last])->from) {
        in_chain[last] = TRUE;
        add_link(&chain, path, need_at(needs, latest[last]));
    }
    chain.kind = CHAIN_EXPRESSION;
    chain.cycles *= path->len / (path->len + instructions_held);
    list_positions(&chain, path, in_chain);
    return chain;
}

Chain chain_find(const LoopTrace *trace, const GArray *walks) {
    const double clear_lead = 2;
    g_autoptr(GArray) needs = find_needs(trace, walks);
    Chain carried = carried_chain(trace, needs), within = expression_chain(trace->path, needs);
    gboolean is_within = within.cycles > clear_lead * typical_cycles(trace->path, carried.cycles).total;
    g_array_unref(is_within ? carried.positions : within.positions);
    return is_within ? within : carried;
}

static gboolean reads_what_it_writes(const LoopTrace *trace, const MemoryWalk *walk) {
    for (guint i = 0; walk->movement.motion == MOTION_STEADY && i < walk->accesses->len; i++) {
        const Access *store = walk_access(walk, i);
        for (guint j = 0; path_operation(trace->path, store->position)->stores && j < walk->accesses->len;
             j++) {
            const Access *load = walk_access(walk, j);
            double behind = ((double)store->offset - (double)load->offset) / walk->measure.stride_bytes;
            if (path_operation(trace->path, load->position)->loads && isfinite(behind) &&
                behind == trunc(behind) && (behind > 0 || (behind < 0 && load->position > store->position)))
                return TRUE;
        }
    }
    return FALSE;
}

gboolean iterations_share_values(const LoopTrace *trace, const GArray *walks) {
    g_autoptr(GArray) needs = find_needs(trace, walks);
    for (guint i = 0; i < needs->len; i++) {
        const Operation *source = path_operation(trace->path, need_at(needs, i)->from);
        if (need_at(needs, i)->distance > 0 && (source->is_float || accesses_memory(source)))
            return TRUE;
    }
    for (guint i = 0; i < walks->len; i++)
        if (reads_what_it_writes(trace, walk_at(walks, i)))
            return TRUE;
    return FALSE;
}
