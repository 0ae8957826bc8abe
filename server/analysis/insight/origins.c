#include "analysis/insight/origins.h"

#include "analysis/names/label.h"
#include "base/pattern.h"
#include "model/code_kind.h"

typedef enum {
    OWNER_OTHER,
    OWNER_USER,
    OWNER_LIBRARY, /* one with source: the user's, unless a runtime called it */
    OWNER_MPI,
    OWNER_KERNEL,
    OWNER_FAULT, /* the kernel's handlers of page faults */
} Owner;

/* What a stack has been through on its way to a node. */
typedef struct {
    guint32 own;  /* the innermost node in the user's code, or ROOT_NODE */
    guint32 call; /* the first below that which is not inlined into it, or ROOT_NODE */
    guint8 in_mpi, in_fault;
} Trail;

struct Origins {
    const Run *source;
    const Stacks *stacks;
    guint8 *owners; /* by routine */
    Trail *trails;  /* by node */
};

static Owner owner_of(const Routine *routine) {
    if (!routine->name || routine->is_borrowed)
        return OWNER_OTHER;
    CodeKind kind = code_kind(routine->module ? routine->module : "", routine->name);
    if (kind == CODE_KERNEL)
        return any_pattern_matches(PATTERNS("*page_fault", "handle_mm_fault", "do_user_addr_fault", "el0_da"),
                                   routine->name)
                   ? OWNER_FAULT
                   : OWNER_KERNEL;
    if (kind == CODE_MPI)
        return OWNER_MPI;
    if (kind == CODE_LIBRARY && routine->file && !g_str_has_prefix(routine->file, "/usr/"))
        return OWNER_LIBRARY;
    return kind == CODE_PROGRAM ? OWNER_USER : OWNER_OTHER;
}

Origins *origins_new(const Run *source) {
    const Stacks *stacks = source->call_stacks;
    Origins *origins = g_new(Origins, 1);
    *origins =
        (Origins){source, stacks, g_new(guint8, stacks->routines->len), g_new0(Trail, stacks->nodes->len)};
    for (guint i = 0; i < stacks->routines->len; i++)
        origins->owners[i] = (guint8)owner_of(routine_at(stacks, i));
    for (guint node = 1; node < stacks->nodes->len; node++) {
        const CallSite *site = node_site(stacks, node);
        Trail trail = origins->trails[node_parent(stacks, node)];
        Owner owner = origins->owners[site->routine];
        if (site->loop || routine_at(stacks, site->routine)->is_borrowed) {
            /* Neither moves the stack off the user's line. */
        } else if (owner == OWNER_USER || (owner == OWNER_LIBRARY && !trail.in_mpi)) {
            trail = (Trail){.own = node};
        } else {
            trail.call = trail.call ? trail.call : node;
            trail.in_mpi |= owner == OWNER_MPI;
            trail.in_fault |= owner == OWNER_FAULT;
        }
        origins->trails[node] = trail;
    }
    return origins;
}

void origins_free(Origins *origins) {
    g_free(origins->owners);
    g_free(origins->trails);
    g_free(origins);
}

static TimeOrigin origin_at(const Origins *origins, const Trail *trail) {
    const CallSite *site = node_site(origins->stacks, trail->own),
                   *call = node_site(origins->stacks, trail->call);
    /* Code enters the kernel without a call when it faults or is interrupted. */
    const char *name = trail->in_fault ? PAGE_FAULTS
                       : origins->owners[call->routine] == OWNER_KERNEL
                           ? "the kernel"
                           : routine_at(origins->stacks, call->routine)->name;
    return (TimeOrigin){name ? name : "unknown code", routine_at(origins->stacks, site->routine), site->file,
                        site->line};
}

static guint origin_hash(gconstpointer key) {
    const TimeOrigin *origin = key;
    return g_str_hash(origin->call) ^ g_direct_hash(origin->caller) ^ (guint)origin->line * 31;
}

static gboolean origins_equal(gconstpointer a, gconstpointer b) {
    const TimeOrigin *left = a, *right = b;
    return left->caller == right->caller && left->line == right->line && g_str_equal(left->call, right->call);
}

static int largest_first(gconstpointer a, gconstpointer b) {
    const TimeOrigin *left = a, *right = b;
    if (left->share != right->share)
        return left->share < right->share ? 1 : -1;
    return left->line != right->line ? left->line - right->line
                                     : g_strcmp0(left->caller->key, right->caller->key);
}

GArray *origins_of(const Origins *origins, RowTest wanted, gconstpointer data, guint thread) {
    const Stacks *stacks = origins->stacks;
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < origins->source->functions->len; i++)
        if (wanted(run_function(origins->source, i), data))
            g_hash_table_add(keys, run_function(origins->source, i)->key);
    g_autofree guint8 *is_wanted = g_new(guint8, stacks->routines->len);
    for (guint i = 0; i < stacks->routines->len; i++)
        is_wanted[i] = (guint8)g_hash_table_contains(keys, routine_at(stacks, i)->key);
    gboolean has_threads = stacks->values->len && value_at(stacks, 0)->thread != NO_THREAD;
    g_autofree double *values = stacks_own_values(stacks, has_threads ? thread : NO_THREAD);
    g_autoptr(GHashTable) found = g_hash_table_new_full(origin_hash, origins_equal, g_free, NULL);
    double whole = 0;
    for (guint node = 1; node < stacks->nodes->len; node++) {
        if (!(values[node] > 0) || !is_wanted[node_site(stacks, node)->routine])
            continue;
        whole += values[node];
        const Trail *trail = &origins->trails[node];
        if (!trail->own || !trail->call)
            continue;
        TimeOrigin origin = origin_at(origins, trail), *sum = g_hash_table_lookup(found, &origin);
        if (!sum)
            g_hash_table_add(found, sum = g_memdup2(&origin, sizeof origin));
        sum->share += values[node];
    }
    GArray *list = g_array_new(FALSE, FALSE, sizeof(TimeOrigin));
    GHashTableIter each;
    g_hash_table_iter_init(&each, found);
    for (gpointer sum; g_hash_table_iter_next(&each, &sum, NULL);) {
        ((TimeOrigin *)sum)->share /= whole;
        g_array_append_vals(list, sum, 1);
    }
    g_array_sort(list, largest_first);
    return list;
}

char *origin_label(const TimeOrigin *origin) {
    /* A line is labelled as a loop on it would be. */
    LabelSubject subject = {origin->caller->name,
                            origin->caller->module,
                            {origin->file, origin->line},
                            NO_NUMBER,
                            .is_loop = origin->file != NULL,
                            .is_source_name = TRUE};
    g_autoptr(GPtrArray) labels = labels_of(&subject, 1);
    return g_ptr_array_steal_index(labels, 0);
}
