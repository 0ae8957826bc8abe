#include "binary/evidence/streams.h"

#include <string.h>

#include "base/containers.h"
#include "base/sort.h"

/* Accesses that lie further apart than this, and than their step, are in different arrays or rows. */
enum {
    NEAR_BYTES = 512
};

typedef struct {
    guint position;
    Motion motion;
    Form key; /* accesses to one array have the same terms */
} KeyedAccess;

static int compare_arrays(const KeyedAccess *left, const KeyedAccess *right) {
    return left->motion != right->motion ? COMPARE(left->motion, right->motion)
                                         : form_compare_terms(&left->key, &right->key);
}

static int compare_candidates(gconstpointer a, gconstpointer b) {
    const KeyedAccess *left = a, *right = b;
    int order = compare_arrays(left, right);
    if (!order)
        order = COMPARE((gint64)left->key.constant, (gint64)right->key.constant);
    return order ? order : COMPARE(left->position, right->position);
}

/* x[a[i]] and x[b[i]] go through one array, as do the fields of p[i]. */
static KeyedAccess candidate_at(const LoopTrace *trace, guint position) {
    const Form *address = &trace->operations[position].address;
    KeyedAccess candidate = {position, trace_movement(trace, address).motion, *address};
    Form base = trace_part(trace, address, FALSE);
    if (candidate.motion >= MOTION_IRREGULAR && !form_is_constant(&base))
        memcpy(candidate.key.terms, base.terms, sizeof base.terms);
    return candidate;
}

static void clear_walk(gpointer walk) {
    g_array_unref(((MemoryWalk *)walk)->accesses);
}

static MemoryWalk *add_walk(GArray *walks, const LoopTrace *trace, const Code *code, guint position) {
    Movement movement = trace_movement(trace, &trace->operations[position].address);
    gboolean has_stride = movement.motion <= MOTION_STEADY && form_is_constant(&movement.step);
    guint64 instruction = code_instruction(code, path_operation(trace->path, position)->instruction)->address;
    MemoryWalk walk = {
        g_array_new(FALSE, FALSE, sizeof(Access)),
        movement,
        {instruction, 0, 0, has_stride ? (double)(gint64)movement.step.constant : MISSING, MISSING, MISSING}};
    g_array_append_val(walks, walk);
    return walk_at(walks, walks->len - 1);
}

static gboolean continues(const MemoryWalk *walk, const KeyedAccess *last, const KeyedAccess *next) {
    return compare_arrays(last, next) == 0 &&
           (next->motion == MOTION_NONE || (double)(next->key.constant - last->key.constant) <=
                                               fmax(NEAR_BYTES, fabs(walk->measure.stride_bytes)));
}

GArray *streams_find(const LoopTrace *trace, const Code *code) {
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(KeyedAccess));
    for (guint i = 0; i < trace->path->len; i++) {
        if (accesses_memory(path_operation(trace->path, i))) {
            KeyedAccess candidate = candidate_at(trace, i);
            g_array_append_val(sorted, candidate);
        }
    }
    g_array_sort(sorted, compare_candidates);
    GArray *walks = array_new_with_clear(sizeof(MemoryWalk), clear_walk);
    MemoryWalk *walk = NULL;
    guint64 origin = 0;
    for (guint i = 0; i < sorted->len; i++) {
        const KeyedAccess *next = &g_array_index(sorted, KeyedAccess, i);
        if (!walk || !continues(walk, next - 1, next)) {
            walk = add_walk(walks, trace, code, next->position);
            origin = next->key.constant;
        }
        Access access = {next->position,
                         next->motion <= MOTION_STEADY ? (gint64)(next->key.constant - origin) : 0};
        g_array_append_val(walk->accesses, access);
    }
    return walks;
}

static int compare_offsets(gconstpointer a, gconstpointer b) {
    const Access *left = a, *right = b;
    return left->offset != right->offset ? COMPARE(left->offset, right->offset)
                                         : COMPARE(left->position, right->position);
}

static void join(MemoryWalk *whole, const MemoryWalk *part, gint64 offset) {
    for (guint i = 0; i < part->accesses->len; i++) {
        Access access = *walk_access(part, i);
        access.offset = (gint64)((guint64)access.offset + (guint64)offset);
        g_array_append_val(whole->accesses, access);
    }
    g_array_sort(whole->accesses, compare_offsets);
}

static guint find_walk(const GArray *walks, guint64 instruction) {
    for (guint i = 0; i < walks->len; i++)
        if (walk_at(walks, i)->measure.instruction == instruction)
            return i;
    return NONE;
}

void streams_add_measures(GArray *walks, const GArray *measures) {
    for (guint i = 0; i < measures->len; i++) {
        const StreamMeasure *measure = &g_array_index(measures, StreamMeasure, i);
        guint own = find_walk(walks, measure->instruction), whole = find_walk(walks, measure->joins);
        if (own == NONE)
            continue;
        walk_at(walks, own)->measure = *measure;
        if (whole != NONE && whole != own) {
            join(walk_at(walks, whole), walk_at(walks, own), measure->offset);
            g_array_remove_index(walks, own);
        }
    }
}

double walk_bytes(const MemoryWalk *walk, const GArray *path, guint grain) {
    double bytes = 0, end = -INFINITY;
    for (guint i = 0; i < walk->accesses->len; i++) {
        const Operation *operation = path_operation(path, walk_access(walk, i)->position);
        double start = (double)walk_access(walk, i)->offset;
        if (walk->movement.motion > MOTION_STEADY) {
            /* A store mostly goes where a load just went. */
            if (operation->loads || !walk_is_read(walk, path))
                bytes += MAX(operation->bytes, grain * (operation->is_gather ? operation->lanes : 1));
        } else if (start + operation->bytes > end) {
            start = fmax(start, end);
            end = start +
                  ceil(((double)walk_access(walk, i)->offset + operation->bytes - start) / grain) * grain;
            bytes += end - start;
        }
    }
    return walk->movement.motion == MOTION_STEADY ? fmin(bytes, fabs(walk->measure.stride_bytes)) : bytes;
}

MetricId walk_kind(const MemoryWalk *walk, const GArray *path) {
    if (walk->movement.motion == MOTION_LOADED)
        return METRIC_STRIDE_INDIRECT;
    if (!is_known(walk->measure.stride_bytes))
        return METRIC_STRIDE_UNKNOWN;
    if (walk->measure.stride_bytes == 0)
        return METRIC_STRIDE_0;
    /* A compiler reads only the byte of an int that the program needs. */
    return walk_bytes(walk, path, sizeof(int)) >= fabs(walk->measure.stride_bytes) ? METRIC_STRIDE_1
                                                                                   : METRIC_STRIDE_N;
}

gboolean walk_is_written(const MemoryWalk *walk, const GArray *path) {
    for (guint i = 0; i < walk->accesses->len; i++)
        if (path_operation(path, walk_access(walk, i)->position)->stores)
            return TRUE;
    return FALSE;
}

gboolean walk_is_read(const MemoryWalk *walk, const GArray *path) {
    for (guint i = 0; i < walk->accesses->len; i++)
        if (path_operation(path, walk_access(walk, i)->position)->loads)
            return TRUE;
    return FALSE;
}
