#include "analysis/calls/call_tree.h"

#include <string.h>

#include "base/sort.h"

/* What one side's stacks give, by node unless said otherwise. */
typedef struct {
    const Stacks *stacks;
    guint slot;
    guint32 *shown;      /* the nearest node, itself or above, that is not hidden */
    guint32 *ends;       /* top-down */
    double *own, *total; /* of the nodes that are shown */
    guint8 *is_origin;   /* bottom-up: a stack ends here on some thread */
    guint64 *identities; /* by site */
    guint8 *matches;     /* by routine */
} SideIndex;

/* A node of the stacks that belongs to a CallNode. */
typedef struct {
    guint32 side, node, origin;
    double value;
} ChildCursor;

typedef struct {
    const CallQuery *query;
    SideIndex *sides;
    GArray *children; /* ChildCursor: scratch */
} CallWalk;

/* Top-down, a call into a header shows as the one function that the program called. Its loops show as their
 * outermost. */
static guint32 *shown_nodes(const Stacks *stacks, const CallQuery *query) {
    g_autofree guint32 *sources = stacks_source_nodes(stacks);
    g_autofree guint8 *is_in_header = g_new0(guint8, stacks->nodes->len);
    g_autofree guint8 *is_in_header_loop = g_new0(guint8, stacks->nodes->len);
    guint32 *shown = g_new0(guint32, stacks->nodes->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        guint parent = node_parent(stacks, node);
        gboolean is_loop = node_site(stacks, node)->loop != 0;
        is_in_header[node] = is_loop ? is_in_header[parent] : sources[node] != node;
        is_in_header_loop[node] =
            sources[node] != node && (is_in_header_loop[parent] || (is_loop && is_in_header[node]));
        gboolean is_shown = is_loop ? query->with_loops && !is_in_header_loop[parent]
                                    : sources[node] == node || (!query->bottom_up && !is_in_header[parent]);
        shown[node] = is_shown ? node : shown[parent];
    }
    return shown;
}

static guint64 *site_identities(const Stacks *stacks, const guint64 *of_routines) {
    guint64 *identities = g_new(guint64, stacks->sites->len);
    for (guint i = 0; i < stacks->sites->len; i++) {
        const CallSite *site = site_at(stacks, i);
        identities[i] =
            hash_mix(of_routines ? of_routines[site->routine] : hash_mix(0, site->routine), site->loop);
    }
    return identities;
}

static double mark_matches(SideIndex *index, const Search *search) {
    const Stacks *stacks = index->stacks;
    index->matches = g_new0(guint8, stacks->routines->len);
    if (!search)
        return MISSING;
    for (guint i = 0; i < stacks->routines->len; i++) {
        const Routine *routine = routine_at(stacks, i);
        SearchWords found = search_in_text(search, routine->name) |
                            search_in_place(search, routine->file, routine->line, routine->line);
        index->matches[i] = (guint8)search_is_met(search, found);
    }
    g_autofree guint8 *is_under_match = g_new0(guint8, stacks->nodes->len);
    double matched = 0;
    for (guint node = 1; node < stacks->nodes->len; node++) {
        is_under_match[node] =
            is_under_match[node_parent(stacks, node)] ||
            (index->shown[node] == node && index->matches[node_site(stacks, node)->routine]);
        matched += is_under_match[node] ? index->own[node] : 0;
    }
    return matched;
}

static SideIndex index_side(const CallSide *side, const CallQuery *query) {
    const Stacks *stacks = side->view->call_stacks;
    SideIndex index = {stacks, side->slot, shown_nodes(stacks, query)};
    index.ends = query->bottom_up ? NULL : stacks_subtree_ends(stacks);
    index.total = stacks_total_values(stacks, side->thread);
    for (guint node = 0; node < stacks->nodes->len; node++)
        index.total[node] *= side->weight;
    index.own = g_new0(double, stacks->nodes->len);
    index.is_origin = g_new0(guint8, stacks->nodes->len);
    for (guint i = 0; i < stacks->values->len; i++) {
        const StackValue *value = value_at(stacks, i);
        index.is_origin[index.shown[value->node]] = TRUE;
        if (side->thread == NO_THREAD || side->thread == value->thread)
            index.own[index.shown[value->node]] += value->value * side->weight;
    }
    index.identities = site_identities(stacks, side->identities);
    return index;
}

static void walk_clear(CallWalk *walk) {
    for (SideIndex *index = walk->sides; index < walk->sides + walk->query->side_count; index++) {
        g_free(index->shown);
        g_free(index->ends);
        g_free(index->own);
        g_free(index->total);
        g_free(index->is_origin);
        g_free(index->identities);
        g_free(index->matches);
    }
    g_free(walk->sides);
    g_array_unref(walk->children);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallWalk, walk_clear)

static guint64 identity_of(const SideIndex *index, guint node) {
    return index->identities[g_array_index(index->stacks->nodes, StackNode, node).site];
}

static guint shown_above(const SideIndex *index, guint node) {
    return index->shown[node_parent(index->stacks, node)];
}

static void add_callees(const SideIndex *index, ChildCursor from, GArray *children) {
    for (guint node = from.node + 1; node < index->ends[from.node];) {
        if (index->shown[node] != node) {
            node++;
            continue;
        }
        ChildCursor child = {from.side, node, node, index->total[node]};
        g_array_append_val(children, child);
        node = index->ends[node];
    }
}

static void add_callers(const SideIndex *index, ChildCursor from, GArray *children) {
    for (guint node = 1; from.node == ROOT_NODE && node < index->stacks->nodes->len; node++) {
        ChildCursor child = {from.side, node, node, index->own[node]};
        if (index->is_origin[node])
            g_array_append_val(children, child);
    }
    if (from.node == ROOT_NODE || (from.node = shown_above(index, from.node)) == ROOT_NODE)
        return;
    ChildCursor *last = children->len ? &g_array_index(children, ChildCursor, children->len - 1) : NULL;
    if (last && last->side == from.side && last->node == from.node)
        last->value += from.value;
    else
        g_array_append_val(children, from);
}

static void find_children(CallWalk *walk, const GArray *members) {
    g_array_set_size(walk->children, 0);
    for (guint i = 0; i < members->len; i++) {
        ChildCursor from = g_array_index(members, ChildCursor, i);
        (walk->query->bottom_up ? add_callers : add_callees)(&walk->sides[from.side], from, walk->children);
    }
}

static CallNode node_of(const CallWalk *walk, const GArray *members, guint parent, guint depth) {
    const ChildCursor *first = &g_array_index(members, ChildCursor, 0);
    CallNode node = {parent, depth, first->side, first->node, first->origin, .is_inlined = depth > 0};
    for (const ChildCursor *member = first; member < first + members->len; member++) {
        const SideIndex *index = &walk->sides[member->side];
        node.total[index->slot] += member->value;
        if (depth == 0)
            continue;
        const CallSite *site = node_site(index->stacks, member->node);
        node.own[index->slot] += !walk->query->bottom_up ? index->own[member->node]
                                 : depth == 1            ? member->value
                                                         : 0;
        node.is_inlined &= site->is_inlined && !site->loop;
        node.is_match |= index->matches[site->routine] && !site->loop;
    }
    return node;
}

/* Returns the identities (guint64) on the way to the node with this id, or NULL. */
static GArray *path_to(const CallWalk *walk, const char *id) {
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint64));
    if (!id || strcmp(id, "0") == 0)
        return g_steal_pointer(&path);
    char *rest;
    guint64 number = g_ascii_strtoull(id, &rest, 16), side = number % walk->query->side_count,
            start = number / walk->query->side_count;
    guint64 depth = walk->query->bottom_up && *rest == '.' ? g_ascii_strtoull(rest + 1, &rest, 10) : 0;
    const SideIndex *index = &walk->sides[side];
    if (*rest || start == ROOT_NODE || start >= index->stacks->nodes->len ||
        (walk->query->bottom_up && depth == 0))
        return NULL;
    for (guint node = index->shown[start]; node != ROOT_NODE && (!depth || path->len < depth);
         node = shown_above(index, node)) {
        guint64 identity = identity_of(index, node);
        g_array_append_val(path, identity);
    }
    guint64 *steps = (guint64 *)(void *)path->data;
    for (guint i = 0; !walk->query->bottom_up && i < path->len / 2; i++) {
        guint64 outer = steps[path->len - 1 - i];
        steps[path->len - 1 - i] = steps[i];
        steps[i] = outer;
    }
    return g_steal_pointer(&path);
}

/* Returns the root's cursors, or NULL, and adds its ancestors to `ancestors`. */
static GArray *descend_to_root(CallWalk *walk, GArray *ancestors) {
    g_autoptr(GArray) path = path_to(walk, walk->query->root);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(ChildCursor));
    for (guint side = 0; path && side < walk->query->side_count; side++) {
        ChildCursor whole = {side, ROOT_NODE, ROOT_NODE, walk->sides[side].total[ROOT_NODE]};
        g_array_append_val(members, whole);
    }
    for (guint depth = 0; path && members->len && depth < path->len; depth++) {
        CallNode ancestor = node_of(walk, members, depth - 1, depth);
        ancestor.has_children = TRUE;
        g_array_append_val(ancestors, ancestor);
        find_children(walk, members);
        g_array_set_size(members, 0);
        for (guint i = 0; i < walk->children->len; i++) {
            const ChildCursor *child = &g_array_index(walk->children, ChildCursor, i);
            if (identity_of(&walk->sides[child->side], child->node) == g_array_index(path, guint64, depth))
                g_array_append_val(members, *child);
        }
    }
    return members->len ? g_steal_pointer(&members) : NULL;
}

typedef struct {
    guint index;
    double values[CALL_SLOTS];
    double share; /* of the root, in the slot where that is larger */
} ChildGroup;

DEFINE_FALLING_ORDER(by_falling_share, ChildGroup, share)

/* Adds the children of node `parent` that are to be shown to `nodes`, and their cursors to `pending`. */
static void expand(CallWalk *walk, GArray *nodes, guint parent, GPtrArray *pending) {
    find_children(walk, pending->pdata[parent]);
    g_auto(IdMap) numbers;
    id_map_init(&numbers, 0);
    g_autoptr(GArray) groups = g_array_new(FALSE, TRUE, sizeof(ChildGroup));
    g_autofree guint *group_of = g_new(guint, walk->children->len + 1);
    const CallNode *root = &g_array_index(nodes, CallNode, 0);
    for (guint i = 0; i < walk->children->len; i++) {
        const ChildCursor *child = &g_array_index(walk->children, ChildCursor, i);
        group_of[i] = id_map_add(&numbers, identity_of(&walk->sides[child->side], child->node));
        g_array_set_size(groups, numbers.count);
        ChildGroup *group = &g_array_index(groups, ChildGroup, group_of[i]);
        group->index = group_of[i];
        guint slot = walk->sides[child->side].slot;
        group->values[slot] += child->value;
        group->share = fmax(group->share, group->values[slot] / root->total[slot]);
    }
    g_array_sort(groups, by_falling_share);

    CallNode *node = &g_array_index(nodes, CallNode, parent);
    guint depth = node->depth + 1, first = pending->len;
    g_autofree GArray **members = g_new0(GArray *, groups->len + 1);
    for (guint i = 0; i < groups->len && g_array_index(groups, ChildGroup, i).share > 0; i++) {
        const ChildGroup *group = &g_array_index(groups, ChildGroup, i);
        node->has_children = TRUE;
        node->has_more = group->share < walk->query->least_share || pending->len >= walk->query->limit ||
                         depth - root->depth > walk->query->depth;
        if (node->has_more)
            break;
        g_ptr_array_add(pending, members[group->index] = g_array_new(FALSE, FALSE, sizeof(ChildCursor)));
    }
    for (guint i = 0; i < walk->children->len; i++)
        if (members[group_of[i]])
            g_array_append_val(members[group_of[i]], g_array_index(walk->children, ChildCursor, i));
    for (guint i = first; i < pending->len; i++) {
        CallNode child = node_of(walk, pending->pdata[i], parent, depth);
        g_array_append_val(nodes, child);
    }
}

CallTree *call_tree_new(const CallQuery *query) {
    g_auto(CallWalk) walk = {query, g_new0(SideIndex, query->side_count),
                             g_array_new(FALSE, FALSE, sizeof(ChildCursor))};
    g_autoptr(CallTree) tree = g_new0(CallTree, 1);
    tree->path = g_array_new(FALSE, FALSE, sizeof(CallNode));
    tree->nodes = g_array_new(FALSE, FALSE, sizeof(CallNode));
    for (guint side = 0; side < query->side_count; side++) {
        walk.sides[side] = index_side(&query->sides[side], query);
        tree->matched[query->sides[side].slot] += mark_matches(&walk.sides[side], query->search);
    }
    GArray *members = descend_to_root(&walk, tree->path);
    if (!members)
        return NULL;
    CallNode root = node_of(&walk, members, NO_INDEX, tree->path->len);
    g_array_append_val(tree->nodes, root);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, members);
    for (guint i = 0; i < pending->len; i++) {
        expand(&walk, tree->nodes, i, pending);
        g_array_unref(pending->pdata[i]);
    }
    return g_steal_pointer(&tree);
}

void call_tree_free(CallTree *tree) {
    g_array_unref(tree->path);
    g_array_unref(tree->nodes);
    g_free(tree);
}

char *call_node_id(const CallQuery *query, const CallNode *node) {
    guint number = node->origin * query->side_count + node->side;
    return query->bottom_up && node->depth ? g_strdup_printf("%x.%u", number, node->depth)
                                           : g_strdup_printf("%x", number);
}
