#include "import/perf/frame_tree.h"

#include <string.h>

typedef enum {
    ROLE_NONE,
    ROLE_STARTUP, /* runs before main or a thread's function */
    ROLE_MAIN,
} FrameRole;

/* The OpenMP regions of one process. An opener is the node that called the runtime. */
typedef struct {
    GHashTable *openers; /* the first function within a region -> its latest opener */
    guint open;          /* the opener of the region that `master` was last seen in, or TREE_ROOT */
    const ProfileThread *master;
} Team;

/* A worker's stack from before any sample showed who opens its region. */
typedef struct {
    guint tally;
    const Team *team;
    const ProfileFunction *region;
} Orphan;

struct TreeIndex {
    IdMap frames, nodes, tallies;
    GByteArray *roles; /* FrameRole, by frame */
    GHashTable *teams; /* process id -> Team */
    GArray *orphans;
};

static void free_team(gpointer team) {
    g_hash_table_unref(((Team *)team)->openers);
    g_free(team);
}

FrameTree *frame_tree_new(void) {
    struct TreeIndex *index = g_new(struct TreeIndex, 1);
    *index = (struct TreeIndex){.roles = g_byte_array_new(),
                                .teams = g_hash_table_new_full(NULL, NULL, NULL, free_team),
                                .orphans = g_array_new(FALSE, FALSE, sizeof(Orphan))};
    id_map_init(&index->frames, 0);
    id_map_init(&index->nodes, 0);
    id_map_init(&index->tallies, 0);
    FrameTree *tree = g_new(FrameTree, 1);
    *tree =
        (FrameTree){g_array_new(FALSE, FALSE, sizeof(TreeFrame)), g_array_new(FALSE, TRUE, sizeof(FrameNode)),
                    g_array_new(FALSE, FALSE, sizeof(TreeTally)), FALSE, index};
    g_array_set_size(tree->nodes, TREE_FIRST_NODE);
    return tree;
}

void frame_tree_free(FrameTree *tree) {
    id_map_clear(&tree->index->frames);
    id_map_clear(&tree->index->nodes);
    id_map_clear(&tree->index->tallies);
    g_byte_array_unref(tree->index->roles);
    g_hash_table_unref(tree->index->teams);
    g_array_unref(tree->index->orphans);
    g_free(tree->index);
    g_array_unref(tree->frames);
    g_array_unref(tree->nodes);
    g_array_unref(tree->tallies);
    g_free(tree);
}

static FrameRole role_of(const ProfileFunction *function) {
    static const char *const STARTUP[] = {"_start",
                                          "__libc_start_main",
                                          "__libc_start_main_impl",
                                          "__libc_start_call_main",
                                          "generic_start_main",
                                          "libc_start_main_stage2",
                                          "_dl_start_user",
                                          "clone",
                                          "clone3",
                                          "__clone",
                                          "__clone3",
                                          "__GI___clone",
                                          "__GI___clone3",
                                          "thread_start",
                                          "start_thread",
                                          "runtime.goexit",
                                          "runtime.goexit.abi0",
                                          NULL};
    static const char *const MAIN[] = {"main", "MAIN__", "_QQmain", NULL};
    g_autofree char *name = g_strndup(function->symbol, strcspn(function->symbol, "@"));
    if (function->kind == CODE_KERNEL)
        return ROLE_NONE;
    if (g_strv_contains(STARTUP, name))
        return ROLE_STARTUP;
    return g_strv_contains(MAIN, name) ? ROLE_MAIN : ROLE_NONE;
}

guint frame_tree_frame(FrameTree *tree, TreeFrame frame) {
    guint64 id =
        hash_mix(hash_mix(0, GPOINTER_TO_SIZE(frame.function) + (gsize)frame.is_inlined), frame.offset);
    guint index = id_map_add(&tree->index->frames, id);
    if (index == tree->frames->len) {
        g_array_append_val(tree->frames, frame);
        g_byte_array_append(tree->index->roles, &(guint8){(guint8)role_of(frame.function)}, 1);
    }
    return index;
}

guint frame_tree_node(FrameTree *tree, guint parent, guint frame) {
    guint node =
        TREE_FIRST_NODE + id_map_add(&tree->index->nodes, hash_mix(0, (guint64)parent << 32 | frame));
    if (node == tree->nodes->len)
        g_array_append_vals(tree->nodes, &(FrameNode){parent, frame}, 1);
    return node;
}

guint frame_tree_tally(FrameTree *tree, guint node, guint thread) {
    guint tally = id_map_add(&tree->index->tallies, hash_mix(0, (guint64)node << 32 | thread));
    if (tally == tree->tallies->len)
        g_array_append_vals(tree->tallies, &(TreeTally){node, thread, 0}, 1);
    return tally;
}

static CodeKind kind_at(const FrameTree *tree, guint frame) {
    return tree_frame(tree, frame)->function->kind;
}

static gboolean is_nameless(const FrameTree *tree, guint frame) {
    return strcmp(tree_frame(tree, frame)->function->symbol, UNKNOWN_SYMBOL) == 0;
}

/* A C library without symbols starts threads from code that has no name. */
static gboolean is_nameless_system(const FrameTree *tree, guint frame) {
    CodeKind kind = kind_at(tree, frame);
    return (kind == CODE_C_LIBRARY || kind == CODE_PTHREAD || kind == CODE_SYSTEM) &&
           is_nameless(tree, frame);
}

/* Returns the position of the program's first frame, or NONE if the stack ends before it. Beyond the start-up
 * code, a walk by frame pointers may find frames that are none. */
static guint find_start(const FrameTree *tree, const guint *frames, guint count,
                        const ProfileThread *thread) {
    const guint8 *roles = tree->index->roles->data;
    guint at = 0;
    while (at < count && roles[frames[at]] == ROLE_NONE)
        at++;
    if (at == count) {
        if (kind_at(tree, frames[0]) == CODE_KERNEL)
            return 0;
        if (count == 1 || !is_nameless_system(tree, frames[0]) || thread->id == thread->process)
            return NONE;
        at = 0;
    } else if (at > 0 && roles[frames[at]] == ROLE_STARTUP &&
               (at + 1 == count || kind_at(tree, frames[at + 1]) == CODE_KERNEL)) {
        return NONE; /* the clone of a thread that is making another */
    }
    while (at + 1 < count && (roles[frames[at]] == ROLE_STARTUP || is_nameless_system(tree, frames[at])) &&
           kind_at(tree, frames[at + 1]) != CODE_KERNEL)
        at++;
    return at;
}

/* Successive frames without a name are all alike, and would look like recursion. */
static guint descend(FrameTree *tree, guint node, const guint *frames, guint count) {
    for (guint i = 0; i < count; i++)
        if (i == 0 || frames[i] != frames[i - 1] || !is_nameless(tree, frames[i]))
            node = frame_tree_node(tree, node, frames[i]);
    return node;
}

static Team *team_of(const FrameTree *tree, const ProfileThread *thread) {
    Team *team = g_hash_table_lookup(tree->index->teams, GINT_TO_POINTER(thread->process));
    if (!team) {
        team = g_new(Team, 1);
        *team = (Team){g_hash_table_new(NULL, NULL), TREE_ROOT};
        g_hash_table_insert(tree->index->teams, GINT_TO_POINTER(thread->process), team);
    }
    return team;
}

/* Returns the function that the runtime, which `frames` begin in, has called into the program; or NULL. */
static const ProfileFunction *region_of(const FrameTree *tree, const guint *frames, guint count) {
    for (guint i = 0; i < count; i++)
        if (kind_may_be_own(kind_at(tree, frames[i])))
            return tree_frame(tree, frames[i])->function;
    return NULL;
}

static guint place_worker(FrameTree *tree, const guint *frames, guint count, const ProfileThread *thread) {
    const Team *team = team_of(tree, thread);
    const ProfileFunction *region = region_of(tree, frames, count);
    guint opener = region ? GPOINTER_TO_UINT(g_hash_table_lookup(team->openers, region)) : team->open;
    gboolean is_orphan = region && !opener;
    guint known = tree->tallies->len;
    guint tally =
        frame_tree_tally(tree, descend(tree, is_orphan ? TREE_CUT : opener, frames, count), thread->index);
    if (is_orphan && tally == known)
        g_array_append_vals(tree->index->orphans, &(Orphan){tally, team, region}, 1);
    return tally;
}

/* A walk that loses its way ends at an address that holds no code. */
static guint place_cut(FrameTree *tree, const guint *frames, guint count, const ProfileThread *thread) {
    guint start = 0;
    while (start + 1 < count && kind_at(tree, frames[start]) == CODE_UNKNOWN &&
           is_nameless(tree, frames[start]))
        start++;
    return frame_tree_tally(tree, descend(tree, TREE_CUT, frames + start, count - start), thread->index);
}

guint frame_tree_place(FrameTree *tree, const guint *frames, guint count, const ProfileThread *thread) {
    tree->has_callers |= count > 1;
    guint start = find_start(tree, frames, count, thread);
    if (start == NONE)
        return place_cut(tree, frames, count, thread);
    frames += start;
    count -= start;
    guint outside = 0;
    while (outside < count && kind_at(tree, frames[outside]) != CODE_OPENMP)
        outside++;
    if (outside == 0)
        return place_worker(tree, frames, count, thread);
    guint node = descend(tree, TREE_ROOT, frames, outside);
    Team *team = team_of(tree, thread);
    if (outside < count) {
        const ProfileFunction *region = region_of(tree, frames + outside, count - outside);
        *team = (Team){team->openers, node, thread};
        if (region)
            g_hash_table_insert(team->openers, (gpointer)region, GUINT_TO_POINTER(node));
    } else if (team->master == thread) {
        team->open = TREE_ROOT;
    }
    return frame_tree_tally(tree, descend(tree, node, frames + outside, count - outside), thread->index);
}

guint frame_tree_place_alone(FrameTree *tree, TreeFrame frame, const ProfileThread *thread) {
    return frame_tree_tally(tree, frame_tree_node(tree, TREE_CUT, frame_tree_frame(tree, frame)),
                            thread->index);
}

static void adopt(FrameTree *tree, const Orphan *orphan) {
    guint node = GPOINTER_TO_UINT(g_hash_table_lookup(orphan->team->openers, orphan->region));
    if (!node)
        return;
    g_autoptr(GArray) frames = index_list_new();
    for (guint at = tree_tally(tree, orphan->tally)->node; at != TREE_CUT; at = frame_node(tree, at)->parent)
        g_array_append_vals(frames, &frame_node(tree, at)->frame, 1);
    for (guint i = frames->len; i-- > 0;)
        node = frame_tree_node(tree, node, index_at(frames, i));
    tree_tally(tree, orphan->tally)->node = node;
}

double *frame_tree_total_weights(const FrameTree *tree) {
    double *totals = g_new0(double, tree->nodes->len);
    for (guint i = 0; i < tree->tallies->len; i++)
        totals[tree_tally(tree, i)->node] += tree_tally(tree, i)->weight;
    for (guint node = tree->nodes->len; node-- > TREE_FIRST_NODE;)
        totals[frame_node(tree, node)->parent] += totals[node];
    return totals;
}

void frame_tree_close(FrameTree *tree) {
    for (guint i = 0; i < tree->index->orphans->len; i++)
        adopt(tree, &g_array_index(tree->index->orphans, Orphan, i));
    g_autofree double *totals = frame_tree_total_weights(tree),
                      *called = g_new0(double, tree->frames->len + 1);
    for (guint node = TREE_FIRST_NODE; node < tree->nodes->len; node++)
        if (frame_node(tree, node)->parent >= TREE_FIRST_NODE)
            called[frame_node(tree, frame_node(tree, node)->parent)->frame] += totals[node];
    for (guint i = 0; i < tree->frames->len; i++)
        if (called[i] > 0)
            g_array_append_vals(tree_frame(tree, i)->function->calls,
                                &(AddressTally){.offset = tree_frame(tree, i)->offset, .weight = called[i]},
                                1);
}

double frame_tree_cut_weight(const FrameTree *tree) {
    g_autofree double *totals = frame_tree_total_weights(tree);
    return totals[TREE_CUT];
}
