/* A run's call stacks, in the terms of its source: every reader of samples builds them through this one
 * interface, and run_finish completes them. From then on nobody changes them, so threads may share them.
 *
 * A stack is a list of sites, outermost first. A site is a routine and the line that it had reached: that of
 * the call, or of the sample. An inlined call is a site like any other. A loop's site comes after that of the
 * routine that holds it, outer loops first. Stacks that begin alike share nodes of one tree.
 *
 * A sample's *source function* is its innermost routine that is not borrowed. */
#pragma once

#include "base/id_map.h"
#include "model/run.h"

/* Run.stacks: what the stacks of a run can tell. */
#define STACKS_SOURCE "source"     /* callers, with inlined calls expanded */
#define STACKS_SYMBOLS "symbols"   /* callers, as the symbols of the binary */
#define STACKS_INLINING "inlining" /* inlined calls within the sampled symbol; no callers */
#define STACKS_EDGES "edges"       /* one routine each, and Stacks.calls */

#define UNKNOWN_CALLERS_LABEL "[unknown callers]"

#define ROOT_NODE 0
#define NO_THREAD NO_INDEX

/* A function as the source has it, however often it was inlined or cloned. */
typedef struct {
    const char *module; /* base name; "" if unknown, for which stacks_routine also takes NULL */
    const char *name;   /* NULL for stacks_unknown_callers alone */
    const char *file;   /* where it is defined, or NULL. Its base name tells routines of one name apart */
    int line;
    /* Compiled into the program from a system or third-party header: its time goes to the line that used
     * it. A library's own functions, such as memcpy, are not borrowed. */
    gboolean is_borrowed;
    const char *text; /* its lines of `file` from `text_line` on, joined by line feeds; or NULL */
    int text_line;
    char key[ROW_KEY_SIZE]; /* "s" and twelve hex digits; set by stacks_routine */
} Routine;

typedef struct {
    guint routine;
    const char *file; /* NULL and 0 where unknown */
    int line;
    guint function; /* Row.id of the symbol whose code this is, or 0 */
    guint loop; /* Row.id of the loop that this site stands for, or 0; `routine` is the one that holds it */
    gboolean is_inlined;
} CallSite;

typedef struct {
    guint32 parent;
    guint32 site; /* NO_INDEX for the root */
} StackNode;

typedef struct {
    guint32 node;
    guint32 thread; /* index into Run.thread_list, or NO_THREAD */
    double value;
} StackValue;

/* For tools that count calls but keep no stacks. */
typedef struct {
    guint32 site;          /* in the caller */
    guint32 callee;        /* a routine */
    double count;          /* or MISSING */
    double value;          /* of the callee and all that it called */
    gboolean is_recursive; /* the callee was already running, so its value is part of an outer call's */
} CallEdge;

struct Stacks {
    GArray *routines; /* Routine */
    GArray *sites;    /* CallSite */
    GArray *nodes;    /* StackNode, parents first. Once finished, each is followed by its whole subtree */
    GArray *values;   /* StackValue. Once finished, by thread and then node */
    GArray *calls;    /* CallEdge */
    double whole;     /* the value of 100% of the run. Left MISSING, it becomes the sum of the values */
    /* The seconds on its thread that a value of 1 stands for: 1 at first, MISSING if no time. */
    double value_s;
    GStringChunk *texts;
    struct StackIndex *index; /* while they are built */
};

/* Counted by reference. New ones hold the root alone. */
Stacks *stacks_new(void);
Stacks *stacks_ref(Stacks *stacks);
void stacks_unref(Stacks *stacks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stacks, stacks_unref)

/* Gives the run new stacks of one of the kinds above, and returns them. The run owns them. A run that is left
 * without functions gets them from its stacks. */
Stacks *run_begin_stacks(Run *run, const char *kind);

/* Each returns the index of the one that equals its argument, which is added if need be. Texts are copied. */
guint stacks_routine(Stacks *stacks, Routine routine);
guint stacks_site(Stacks *stacks, CallSite site);
guint stacks_node(Stacks *stacks, guint parent, guint site);

/* Returns the site that a stack must begin with if its outermost callers are lost. */
guint stacks_unknown_callers(Stacks *stacks);

/* Values that are not above zero are ignored. */
void stacks_add_at(Stacks *stacks, guint node, guint thread, double value);
void stacks_add_call(Stacks *stacks, CallEdge call);
void stacks_set_text(Stacks *stacks, guint routine, int first_line, const char *text);

/* A reader of large files asks this as it goes. Fails with ERROR_LIMIT. */
gboolean stacks_check_size(const Stacks *stacks, GError **error);

/* For run_finish: checks every index and orders the tree. */
gboolean stacks_finish(Stacks *stacks, const Run *run, GError **error);

/* For the store, which appends to the arrays what was finished before. */
const char *stacks_text(Stacks *stacks, const char *text);
void routine_assign_key(Routine *routine);
gsize stacks_bytes(const Stacks *stacks);

static inline const Routine *routine_at(const Stacks *stacks, guint index) {
    return &g_array_index(stacks->routines, Routine, index);
}

static inline const CallSite *site_at(const Stacks *stacks, guint index) {
    return &g_array_index(stacks->sites, CallSite, index);
}

static inline guint node_parent(const Stacks *stacks, guint node) {
    return g_array_index(stacks->nodes, StackNode, node).parent;
}

/* These two are not for the root. */
static inline const CallSite *node_site(const Stacks *stacks, guint node) {
    return site_at(stacks, g_array_index(stacks->nodes, StackNode, node).site);
}

static inline const Routine *node_routine(const Stacks *stacks, guint node) {
    return routine_at(stacks, node_site(stacks, node)->routine);
}

static inline const StackValue *value_at(const Stacks *stacks, guint index) {
    return &g_array_index(stacks->values, StackValue, index);
}

/* Whether finished stacks have their values by thread. */
static inline gboolean stacks_have_threads(const Stacks *stacks) {
    return stacks->values->len && value_at(stacks, 0)->thread != NO_THREAD;
}

/* The seconds of its threads' time that a value of 1 stands for, or MISSING. */
static inline double seconds_per_value(const Run *run) {
    return known_or(run->call_stacks->value_s, run->profiled_s / run->call_stacks->whole);
}

/* Whether the run's stacks tell who called whom; and whether they see through inlining. */
gboolean run_has_callers(const Run *run);
gboolean run_has_inlining(const Run *run);

/* The rest is for finished stacks. Each returns an array by node, which the caller frees. */

/* The value of the stacks that end at each node, on one thread or, with NO_THREAD, on all. */
double *stacks_own_values(const Stacks *stacks, guint thread);

/* The same for the stacks that pass through each node. */
double *stacks_total_values(const Stacks *stacks, guint thread);

/* The node whose routine is the source function of a stack that ends at each node. Where all its routines
 * are borrowed, that is the outermost. */
guint32 *stacks_source_nodes(const Stacks *stacks);

/* The first node that follows each node's subtree. */
guint32 *stacks_subtree_ends(const Stacks *stacks);
