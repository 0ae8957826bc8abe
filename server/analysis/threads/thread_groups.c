#include "analysis/threads/thread_groups.h"

#include <string.h>

#include "analysis/insight/wording.h"
#include "base/sort.h"

#define NOTABLE_WAITING_PERCENT 5
/* A group is nearly as busy as the straggler if it has all but this share of its excess. */
#define NEAR_SHARE_OF_EXCESS 0.2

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
    order = COMPARE(left->rank, right->rank);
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
        categories_add_all(&group->categories, thread->categories, part);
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

/* A name says no more than it takes to tell the groups apart. */
static gboolean names_owner(const ThreadGroups *groups) {
    return groups->by == GROUP_BY_RANK || groups->counts[GROUP_BY_RANK] > 1;
}

static gboolean names_thread(const ThreadGroups *groups) {
    return groups->by == GROUP_BY_THREAD &&
           (!names_owner(groups) || groups->counts[GROUP_BY_RANK] < groups->counts[GROUP_BY_THREAD]);
}

static char *name_of(const ThreadGroups *groups, guint index, gboolean in_words) {
    const Thread *thread = thread_group(groups, index)->first;
    if (groups->by == GROUP_BY_NODE)
        return g_strdup(thread->node ? thread->node : "unnamed node");
    GString *name = g_string_new(NULL);
    if (names_owner(groups) && thread->rank != NO_NUMBER) {
        g_string_printf(name, "%s%d", in_words ? "rank " : "", thread->rank);
    } else if (names_owner(groups)) {
        g_string_printf(name, "%s%s", in_words ? "process " : "", thread->process ? thread->process : "?");
        /* Two nodes may give their processes one id. */
        if (groups->counts[GROUP_BY_NODE] > 1 && thread->node)
            g_string_append_printf(name, "%s%s", in_words ? " on " : "@", thread->node);
    }
    if (names_thread(groups)) {
        g_string_append(name, !name->len ? "" : in_words ? ", " : "/");
        g_string_append(name, in_words ? "thread " : "");
        if (thread->name)
            g_string_append(name, thread->name);
        else
            g_string_append_printf(name, "#%u", index + 1);
    }
    return g_string_free(name, FALSE);
}

char *thread_group_name(const ThreadGroups *groups, guint index) {
    return name_of(groups, index, TRUE);
}

char *thread_group_tick(const ThreadGroups *groups, guint index) {
    return name_of(groups, index, FALSE);
}

const char *thread_groups_axis(const ThreadGroups *groups) {
    if (groups->by == GROUP_BY_NODE)
        return "Node";
    if (!groups->groups->len || !names_owner(groups))
        return "Thread";
    if (thread_group(groups, 0)->first->rank != NO_NUMBER)
        return names_thread(groups) ? "Rank/thread" : "Rank";
    return names_thread(groups) ? "Process/thread" : "Process";
}

static int waiting_last(gconstpointer a, gconstpointer b) {
    return category_is_waiting(*(const char *const *)a) - category_is_waiting(*(const char *const *)b);
}

GPtrArray *thread_groups_categories(const ThreadGroups *groups) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < groups->groups->len; i++) {
        const Categories *categories = thread_group(groups, i)->categories;
        for (guint c = 0; categories && c < categories->len; c++)
            if (g_hash_table_add(seen, category_at(categories, c)->name))
                g_ptr_array_add(names, category_at(categories, c)->name);
    }
    g_ptr_array_sort(names, waiting_last);
    return names;
}

static double waiting_percent(const ThreadGroups *groups) {
    double waiting = 0, all = 0;
    for (guint i = 0; i < groups->groups->len; i++) {
        const ThreadGroup *group = thread_group(groups, i);
        waiting += group->workers ? group->workers * group->waiting_s : 0;
        all += group->workers ? group->workers * group->time_s : 0;
    }
    return 100 * waiting / all;
}

static void say_straggler(Sentence *sentence, const ThreadGroups *groups) {
    double most = group_working_s(thread_group(groups, groups->busiest)), mean = groups->mean_working_s;
    g_autofree char *name = thread_group_name(groups, groups->busiest);
    sentence_say(sentence, "The straggler is {}: it works for {}, {} the mean of the {}.",
                 (SentencePart){PART_LINK, name}, FIGURE_PART(seconds_phrase(most).text),
                 FIGURE_PART(ratio_phrase(most / mean).text),
                 TEXT_PART(count_phrase(groups->working_groups, GROUPING_NAMES[groups->by]).text));
    guint others = 0;
    for (guint i = 0; i < groups->groups->len; i++)
        others += i != groups->busiest &&
                  group_working_s(thread_group(groups, i)) >= most - NEAR_SHARE_OF_EXCESS * (most - mean);
    if (others)
        sentence_printf(sentence, " %s %s nearly as long.", count_phrase(others, "other").text,
                        others == 1 ? "works" : "work");
}

Sentence *thread_groups_sentence(const ThreadGroups *groups) {
    if (groups->busiest == NO_INDEX)
        return NULL;
    const ThreadGroup *busiest = thread_group(groups, groups->busiest);
    const char *noun = GROUPING_NAMES[groups->by];
    Sentence *sentence = sentence_new();
    if (groups->working_groups == 1)
        sentence_printf(sentence, "All the work is on one %s, so there is nothing to balance.", noun);
    else if (thread_groups_have_straggler(groups))
        say_straggler(sentence, groups);
    else
        sentence_say(
            sentence, "The {} {}: {} at most, against a mean of {}.",
            TEXT_PART(count_phrase(groups->working_groups, noun).text),
            TEXT_PART(is_known(busiest->waiting_s) ? "share the work evenly" : "last about equally long"),
            FIGURE_PART(seconds_phrase(group_working_s(busiest)).text),
            FIGURE_PART(seconds_phrase(groups->mean_working_s).text));
    double waiting = waiting_percent(groups);
    if (waiting >= NOTABLE_WAITING_PERCENT)
        sentence_say(sentence, " Waiting in MPI, OpenMP and the like takes {} of all threads’ time.",
                     FIGURE_PART(percent_phrase(waiting).text));
    return sentence;
}
