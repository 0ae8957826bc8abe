#include "import/perf/run_stacks.h"

#include <string.h>

#include "base/path.h"
#include "binary/sites.h"
#include "import/perf/frame_tree.h"
#include "model/source_name.h"

typedef struct {
    const FrameTree *tree;
    Stacks *stacks;
    SiteFinder *finder;
    GHashTable *routines;             /* ProfileFunction -> its routine plus one */
    GArray *sites;                    /* guint: those of one frame after another */
    guint *first_sites, *site_counts; /* by frame, as a caller and then as the end of a stack */
    gboolean has_threads;
} StackWork;

static guint symbol_routine(const StackWork *work, const ProfileFunction *function) {
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(work->routines, function));
    if (known)
        return known - 1;
    const char *module = base_name(function->module);
    g_autofree char *name = source_name_shown(source_name(module, function->symbol));
    guint routine = stacks_routine(work->stacks, (Routine){module, name});
    g_hash_table_insert(work->routines, (gpointer)function, GUINT_TO_POINTER(routine + 1));
    return routine;
}

static void append_sites(const StackWork *work, const TreeFrame *frame, G_GNUC_UNUSED gboolean is_sampled) {
    const ProfileFunction *function = frame->function;
    CallSite symbol = {.function = function->row && !frame->is_inlined ? function->row->id : 0,
                       .is_inlined = frame->is_inlined};
    symbol.routine = symbol_routine(work, function);
#ifdef HAVE_BINARY_ANALYSIS
    if (function->code) {
        site_finder_append(work->finder, function->code, frame->offset, symbol,
                           kind_may_be_own(function->kind), is_sampled, work->sites);
        return;
    }
#endif
    guint site = stacks_site(work->stacks, symbol);
    g_array_append_val(work->sites, site);
}

static gboolean is_outlined(const ProfileFunction *function) {
    if (function->code && function->code->map)
        return function->code->map->outlined_from.file != NULL;
    return names_openmp_body(function->symbol);
}

/* A parallel region is no call in the source: its opener goes on at the region's line, within the same loops.
 * Returns that node, or NONE if `caller` is not in the function that `site` belongs to. */
static guint continue_opener(Stacks *stacks, guint caller, CallSite site) {
    g_autoptr(GArray) loops = index_list_new();
    for (; caller != ROOT_NODE && node_site(stacks, caller)->loop; caller = node_parent(stacks, caller))
        g_array_append_val(loops, g_array_index(stacks->nodes, StackNode, caller).site);
    if (caller == ROOT_NODE)
        return NONE;
    const CallSite *opener = node_site(stacks, caller);
    const Routine *outer = routine_at(stacks, opener->routine), *inner = routine_at(stacks, site.routine);
    /* The instances of a template are defined at one place. */
    if (outer != inner &&
        !(inner->file && g_strcmp0(outer->file, inner->file) == 0 && outer->line == inner->line))
        return NONE;
    site.routine = opener->routine;
    site.is_inlined = opener->is_inlined;
    guint node = stacks_node(stacks, node_parent(stacks, caller), stacks_site(stacks, site));
    for (guint i = loops->len; i-- > 0;)
        node = stacks_node(stacks, node, index_at(loops, i));
    return node;
}

static guint add_frame(const StackWork *work, guint parent, guint frame, gboolean is_sampled) {
    Stacks *stacks = work->stacks;
    guint slot = 2 * frame + (is_sampled ? 1 : 0);
    if (!work->site_counts[slot]) {
        work->first_sites[slot] = work->sites->len;
        append_sites(work, tree_frame(work->tree, frame), is_sampled);
        work->site_counts[slot] = work->sites->len - work->first_sites[slot];
    }
    const guint *sites = &g_array_index(work->sites, guint, work->first_sites[slot]);
    guint node = is_outlined(tree_frame(work->tree, frame)->function)
                     ? continue_opener(stacks, parent, *site_at(stacks, sites[0]))
                     : NONE;
    if (node == NONE)
        node = stacks_node(stacks, parent, sites[0]);
    guint named = site_at(stacks, sites[0])->routine, holder = node_site(stacks, node)->routine;
    for (guint i = 1; i < work->site_counts[slot]; i++) {
        CallSite site = *site_at(stacks, sites[i]);
        site.routine = site.loop && site.routine == named ? holder : site.routine;
        node = stacks_node(stacks, node, named == holder ? sites[i] : stacks_site(stacks, site));
    }
    return node;
}

static CodeKind kind_of_node(const FrameTree *tree, guint node) {
    return node < TREE_FIRST_NODE ? CODE_UNKNOWN
                                  : tree_frame(tree, frame_node(tree, node)->frame)->function->kind;
}

/* Returns each node's caller as the source has it: the OpenMP runtime stands between a region and its opener
 * in the binary alone. The caller frees them. */
static guint *source_callers(const FrameTree *tree) {
    guint *callers = g_new0(guint, tree->nodes->len);
    g_autofree guint *outside = g_new0(guint, tree->nodes->len);
    outside[TREE_CUT] = TREE_CUT;
    for (guint node = TREE_FIRST_NODE; node < tree->nodes->len; node++) {
        guint parent = frame_node(tree, node)->parent;
        outside[node] = kind_of_node(tree, node) == CODE_OPENMP ? outside[parent] : node;
        callers[node] = kind_may_be_own(kind_of_node(tree, node)) ? outside[parent] : parent;
    }
    return callers;
}

static gboolean add_tree(const StackWork *work, GError **error) {
    const FrameTree *tree = work->tree;
    g_autofree guint *callers = source_callers(tree), *nodes = g_new0(guint, tree->nodes->len);
    g_autofree gboolean *is_caller = g_new0(gboolean, tree->nodes->len),
                        *is_sampled = g_new0(gboolean, tree->nodes->len);
    g_autofree guint *ends = g_new0(guint, tree->nodes->len);
    for (guint i = 0; i < tree->tallies->len; i++)
        is_sampled[tree_tally(tree, i)->node] = TRUE;
    for (guint node = tree->nodes->len; node-- > TREE_FIRST_NODE;)
        is_caller[callers[node]] |= is_caller[node] || is_sampled[node];
    if (is_caller[TREE_CUT] && tree->has_callers)
        nodes[TREE_CUT] = stacks_node(work->stacks, ROOT_NODE, stacks_unknown_callers(work->stacks));
    for (guint node = TREE_FIRST_NODE; node < tree->nodes->len; node++) {
        if (is_caller[node])
            nodes[node] = add_frame(work, nodes[callers[node]], frame_node(tree, node)->frame, FALSE);
        if (is_sampled[node])
            ends[node] = add_frame(work, nodes[callers[node]], frame_node(tree, node)->frame, TRUE);
        if (!stacks_check_size(work->stacks, error))
            return FALSE;
    }
    for (guint i = 0; i < tree->tallies->len; i++)
        stacks_add_at(work->stacks, ends[tree_tally(tree, i)->node],
                      work->has_threads ? tree_tally(tree, i)->thread : NO_THREAD,
                      tree_tally(tree, i)->weight);
    return TRUE;
}

/* The C library's debug data does not speak for a program that has none. */
static gboolean sees_through_inlining(const Profile *profile) {
    for (guint i = 0; i < profile->functions->len; i++) {
        const ProfileFunction *function = g_ptr_array_index(profile->functions, i);
        if (kind_may_be_own(function->kind) && function->code && function->code->map)
            return TRUE;
    }
    return FALSE;
}

gboolean profile_add_stacks(const Profile *profile, Run *run, GError **error) {
    const FrameTree *tree = profile->tree;
    gboolean has_callers = tree->has_callers, has_source = sees_through_inlining(profile);
    if (!has_callers && !has_source)
        return TRUE;
    Stacks *stacks = run_begin_stacks(run, !has_callers ? STACKS_INLINING
                                           : has_source ? STACKS_SOURCE
                                                        : STACKS_SYMBOLS);
    stacks->value_s = profile->seconds_per_weight;
    g_autoptr(GHashTable) routines = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) sites = index_list_new();
    g_autofree guint *first_sites = g_new0(guint, 2 * tree->frames->len + 1),
                     *site_counts = g_new0(guint, 2 * tree->frames->len + 1);
    StackWork work = {tree,  stacks,      NULL,        routines,
                      sites, first_sites, site_counts, profile_has_threads(profile)};
#ifdef HAVE_BINARY_ANALYSIS
    work.finder = site_finder_new(stacks);
#endif
    gboolean is_added = add_tree(&work, error);
#ifdef HAVE_BINARY_ANALYSIS
    site_finder_finish(work.finder);
#endif
    return is_added;
}
