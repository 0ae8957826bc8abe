#include "analysis/insight/origins.h"

#include <string.h>

#include "analysis/names/label.h"
#include "base/containers.h"
#include "base/pattern.h"
#include "model/code_kind.h"
#include "model/source_name.h"

typedef enum {
    OWNER_OTHER,
    OWNER_USER,
    OWNER_LIBRARY, /* one with source: the user's, unless a runtime called it */
    OWNER_MPI,
    OWNER_OPENMP,
    OWNER_MATH,
    OWNER_KERNEL,
    OWNER_FAULT, /* the kernel's handlers of page faults */
} Owner;

/* What a stack has been through on its way to a node. */
typedef struct {
    guint32 own;  /* the innermost node in the user's code, or ROOT_NODE */
    guint32 call; /* the first below that which is not inlined into it, or ROOT_NODE */
    guint8 in_mpi, in_fault;
} Trail;

/* The time of one line in one callee, or else in one way of entering the kernel. */
typedef struct {
    TimeOrigin origin;
    const Routine *callee;
    const char *entry;
} CallTally;

struct Origins {
    const Run *source;
    const Stacks *stacks;
    guint8 *owners; /* by routine */
    Trail *trails;  /* by node */
};

static Owner owner_of(const Routine *routine) {
    if (!routine->name || routine->is_borrowed)
        return OWNER_OTHER;
    CodeKind kind = code_kind(routine->module, routine->name);
    if (kind == CODE_KERNEL)
        return any_pattern_matches(PATTERNS("*page_fault", "handle_mm_fault", "do_user_addr_fault", "el0_da"),
                                   routine->name)
                   ? OWNER_FAULT
                   : OWNER_KERNEL;
    if (kind == CODE_MPI)
        return OWNER_MPI;
    if (kind == CODE_OPENMP || kind == CODE_MATH)
        return kind == CODE_MATH ? OWNER_MATH : OWNER_OPENMP;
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
            /* ONE View's chains may lack the parallel region between the runtime and what that called. */
            gboolean skips_region = owner == OWNER_MATH && trail.call &&
                                    origins->owners[node_site(stacks, trail.call)->routine] == OWNER_OPENMP;
            trail.call = trail.call && !skips_region ? trail.call : node;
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

gboolean origins_is_user_code(const Origins *origins, guint node) {
    return origins->trails[node].own == node;
}

/* Returns MPI_Allreduce for any of its bindings' symbols, or NULL. */
static char *mpi_call(const char *name) {
    static const char *const FORMS[] = {"PMPI_=",     "ompi_=_f", "ompi_mpi_=", "pmpi_=_f08_",
                                        "mpi_=_f08_", "pmpi_=_",  "mpi_=_"};
    Capture call;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++)
        if (pattern_matches(FORMS[i], name, &call))
            return g_strdup_printf("MPI_%c%.*s", g_ascii_toupper(*call.start), (int)call.length - 1,
                                   call.start + 1);
    return NULL;
}

static gboolean line_has(const Routine *routine, int line, const char *word) {
    const char *text = line >= routine->text_line ? routine->text : NULL;
    for (int at = routine->text_line; text && at < line; at++)
        text = (text = strchr(text, '\n')) ? text + 1 : NULL;
    return text && g_strstr_len(text, (gssize)strcspn(text, "\n"), word);
}

/* A library's code has several names, and perf reports any of them. The caller frees the result. */
static char *call_as_written(const CallTally *tally) {
    const Routine *callee = tally->callee;
    if (!callee || !callee->name)
        return g_strdup(tally->entry ? tally->entry : "unknown code");
    if (g_str_equal(callee->name, UNKNOWN_SYMBOL) && *callee->module)
        return g_strdup(callee->module);
    char *name = mpi_call(callee->name);
    if (name)
        return name;
    g_autofree char *shown = source_name_shown(source_name(callee->module, callee->name));
    if (g_str_equal(shown, "cfree"))
        return g_strdup("free");
    if (g_str_equal(shown, "memmove") && line_has(tally->origin.caller, tally->origin.line, "memcpy"))
        return g_strdup("memcpy");
    return g_strdup(shown + (g_str_has_prefix(shown, "ieee754_") ? strlen("ieee754_") : 0));
}

static CallTally tally_at(const Origins *origins, const Trail *trail) {
    const CallSite *site = node_site(origins->stacks, trail->own),
                   *call = node_site(origins->stacks, trail->call);
    /* Code enters the kernel without a call when it faults or is interrupted. */
    const char *entry = trail->in_fault                                  ? PAGE_FAULTS
                        : origins->owners[call->routine] == OWNER_KERNEL ? "the kernel"
                                                                         : NULL;
    return (CallTally){{NULL, routine_at(origins->stacks, site->routine), site->file, site->line,
                        .calls_openmp = !entry && origins->owners[call->routine] == OWNER_OPENMP},
                       entry ? NULL : routine_at(origins->stacks, call->routine),
                       entry};
}

static guint tally_hash(gconstpointer key) {
    const CallTally *tally = key;
    return g_direct_hash(tally->callee) * 7 ^ g_direct_hash(tally->origin.caller) ^
           (guint)tally->origin.line * 31;
}

static gboolean tallies_equal(gconstpointer a, gconstpointer b) {
    const CallTally *left = a, *right = b;
    return left->origin.caller == right->origin.caller && left->origin.line == right->origin.line &&
           left->callee == right->callee && g_strcmp0(left->entry, right->entry) == 0;
}

static void origin_clear(gpointer origin) {
    g_free(((TimeOrigin *)origin)->call);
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
    g_autofree double *values = stacks_own_values(stacks, stacks_have_threads(stacks) ? thread : NO_THREAD);
    g_autoptr(GHashTable) found = g_hash_table_new_full(tally_hash, tallies_equal, g_free, NULL);
    double whole = 0;
    for (guint node = 1; node < stacks->nodes->len; node++) {
        if (!(values[node] > 0) || !is_wanted[node_site(stacks, node)->routine])
            continue;
        whole += values[node];
        const Trail *trail = &origins->trails[node];
        if (!trail->own || !trail->call)
            continue;
        CallTally tally = tally_at(origins, trail), *sum = g_hash_table_lookup(found, &tally);
        if (!sum)
            g_hash_table_add(found, sum = g_memdup2(&tally, sizeof tally));
        sum->origin.share += values[node];
    }
    GArray *list = array_new_with_clear(sizeof(TimeOrigin), origin_clear);
    GHashTableIter each;
    g_hash_table_iter_init(&each, found);
    for (gpointer sum; g_hash_table_iter_next(&each, &sum, NULL);) {
        TimeOrigin origin = ((CallTally *)sum)->origin;
        origin.share /= whole;
        origin.call = call_as_written(sum);
        g_array_append_val(list, origin);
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
