#include "analysis/threads/thread_groups.h"

#include <string.h>

#include "analysis/insight/costs.h"

const char *const GROUPING_NAMES[] = {"thread", "rank", "node", NULL};

/* Shorter first, so that "node9" comes before "node10". */
static int compare_ids(const char *left, const char *right) {
    size_t left_length = left ? strlen(left) : 0, right_length = right ? strlen(right) : 0;
    return left_length != right_length ? (left_length < right_length ? -1 : 1) : g_strcmp0(left, right);
}

static int compare_places(const Thread *left, const Thread *right, Grouping by) {
    int order = compare_ids(left->node, right->node);
    if (order || by == GROUP_BY_NODE)
        return order;
    order = (left->rank > right->rank) - (left->rank < right->rank);
    if (!order && left->rank == NO_NUMBER)
        order = compare_ids(left->process, right->process);
    return order || by == GROUP_BY_RANK ? order : compare_ids(left->name, right->name);
}

static int by_place(gconstpointer a, gconstpointer b, gpointer run) {
    return compare_places(run_thread(run, *(const guint *)a), run_thread(run, *(const guint *)b),
                          GROUP_BY_THREAD);
}

static void assign_threads(ThreadGroups *groups, const Thread *longest) {
    const Run *run = groups->run;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < run->thread_list->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_place, (gpointer)run);
    const Thread *previous = NULL;
    for (guint i = 0; i < order->len; i++) {
        guint index = g_array_index(order, guint, i);
        const Thread *thread = run_thread(run, index);
        for (Grouping by = 0; by < GROUPING_COUNT; by++)
            groups->counts[by] += !previous || by == GROUP_BY_THREAD || compare_places(previous, thread, by);
        if (groups->counts[groups->by] > groups->groups->len)
            g_array_append_vals(groups->groups, &(ThreadGroup){.first = thread}, 1);
        ThreadGroup *group = thread_group(groups, groups->groups->len - 1);
        group->threads++;
        group->workers += longest && thread_is_worker(thread, longest);
        groups->group_of[index] = groups->groups->len - 1;
        previous = thread;
    }
}

static void add_times(ThreadGroups *groups, const Thread *longest) {
    Costs costs = costs_of_run(groups->run);
    for (guint i = 0; i < groups->run->thread_list->len; i++) {
        const Thread *thread = run_thread(groups->run, i);
        ThreadGroup *group = thread_group(groups, groups->group_of[i]);
        if (group->workers && !thread_is_worker(thread, longest))
            continue;
        double weight = groups->weight_of[i] = 1.0 / (group->workers ? group->workers : group->threads);
        group->time_s += weight * thread->time_s;
        group->waiting_s += thread->time_s == 0 ? 0 : weight * thread_waiting(&costs, thread);
    }
}

static void add_categories(ThreadGroups *groups) {
    for (guint i = 0; i < groups->run->thread_list->len; i++) {
        const Thread *thread = run_thread(groups->run, i);
        ThreadGroup *group = thread_group(groups, groups->group_of[i]);
        double part = groups->weight_of[i] * thread->time_s / group->time_s;
        for (guint c = 0; thread->categories && c < thread->categories->len; c++) {
            const CategoryShare *share = &g_array_index(thread->categories, CategoryShare, c);
            categories_add(&group->categories, share->name, share->percent * part);
        }
    }
}

static void find_busiest(ThreadGroups *groups) {
    double sum = 0, most = -1;
    for (guint i = 0; i < groups->groups->len; i++) {
        const ThreadGroup *group = thread_group(groups, i);
        if (!group->workers)
            continue;
        groups->working_groups++;
        sum += group_working_s(group);
        if (group_working_s(group) > most) {
            most = group_working_s(group);
            groups->busiest = i;
        }
    }
    groups->mean_working_s = groups->working_groups ? sum / groups->working_groups : MISSING;
}

static void clear_group(gpointer group) {
    g_clear_pointer(&((ThreadGroup *)group)->categories, g_array_unref);
}

ThreadGroups *thread_groups_new(const Run *run, Grouping by) {
    ThreadGroups *groups = g_new(ThreadGroups, 1);
    *groups = (ThreadGroups){.run = run,
                             .by = by,
                             .groups = g_array_new(FALSE, FALSE, sizeof(ThreadGroup)),
                             .group_of = g_new0(guint, run->thread_list->len),
                             .weight_of = g_new0(double, run->thread_list->len),
                             .busiest = NO_INDEX};
    g_array_set_clear_func(groups->groups, clear_group);
    int index = run_longest_thread(run);
    const Thread *longest = index == NO_NUMBER ? NULL : run_thread(run, (guint)index);
    assign_threads(groups, longest);
    add_times(groups, longest);
    add_categories(groups);
    find_busiest(groups);
    return groups;
}

void thread_groups_free(ThreadGroups *groups) {
    g_array_unref(groups->groups);
    g_free(groups->group_of);
    g_free(groups->weight_of);
    g_free(groups);
}

gboolean thread_groups_have_straggler(const ThreadGroups *groups) {
    return groups->busiest != NO_INDEX && group_working_s(thread_group(groups, groups->busiest)) >
                                              groups->mean_working_s * (1 + STRAGGLER_LEAST_EXCESS);
}

char *thread_group_name(const ThreadGroups *groups, guint index) {
    const Thread *thread = thread_group(groups, index)->first;
    const guint *counts = groups->counts;
    if (groups->by == GROUP_BY_NODE)
        return g_strdup(thread->node ? thread->node : "unnamed node");
    g_autofree char *own =
        thread->name ? g_strconcat("thread ", thread->name, NULL) : g_strdup_printf("thread #%u", index + 1);
    if (groups->by == GROUP_BY_THREAD && counts[GROUP_BY_RANK] == 1)
        return g_steal_pointer(&own);
    g_autofree char *owner = thread->rank != NO_NUMBER ? g_strdup_printf("rank %d", thread->rank)
                             : thread->process         ? g_strconcat("process ", thread->process, NULL)
                                                       : g_strdup("unnamed process");
    gboolean owner_is_enough =
        groups->by == GROUP_BY_RANK || counts[GROUP_BY_RANK] == counts[GROUP_BY_THREAD];
    return owner_is_enough ? g_steal_pointer(&owner) : g_strconcat(owner, ", ", own, NULL);
}
