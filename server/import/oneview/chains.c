#include "import/oneview/chains.h"

#include <string.h>

#include "base/containers.h"
#include "base/json.h"
#include "model/detail.h"
#include "model/source_name.h"
#include "model/stacks.h"
#include "model/stated_limits.h"

/* A part of a row's time, and the node of its nearest caller. */
typedef struct {
    guint node;
    double amount;
} CalledPart;

struct Chains {
    Run *run;
    Stacks *stacks;        /* NULL until there is a chain */
    GHashTable *functions; /* Row by module and name, with its file and without */
    GHashTable *parts;     /* CalledPart array by Row */
};

static char *caller_key(const char *module, const char *name, const char *file) {
    return g_strjoin("\n", module ? module : "", name, file, NULL);
}

Chains *chains_new(Run *run) {
    Chains *chains = g_new(Chains, 1);
    *chains = (Chains){run, NULL, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    return chains;
}

void chains_free(Chains *chains) {
    g_hash_table_unref(chains->functions);
    g_hash_table_unref(chains->parts);
    g_free(chains);
}

static void begin(Chains *chains) {
    chains->stacks = run_begin_stacks(chains->run, STACKS_SYMBOLS);
    chains->stacks->whole = 100;
    chains->stacks->value_s = MISSING;
    /* Backwards, so that the hottest of several namesakes stands for them. */
    for (guint i = chains->run->functions->len; i-- > 0;) {
        Row *function = run_function(chains->run, i);
        g_hash_table_insert(chains->functions, caller_key(function->module, function->name, NULL), function);
        g_hash_table_insert(chains->functions,
                            caller_key(function->module, function->name, function->place.file), function);
    }
}

static guint routine_of(Stacks *stacks, const Row *function) {
    return stacks_routine(stacks, (Routine){function->module, function->name, function->place.file,
                                            function->place.first_line});
}

guint chains_caller(Chains *chains, const char *name, const char *module, const char *file, int line) {
    if (!chains->stacks)
        begin(chains);
    name = name && *name ? name : "unknown_function";
    g_autofree char *with_file = caller_key(module, name, file), *without = caller_key(module, name, NULL);
    const Row *function = g_hash_table_lookup(chains->functions, with_file);
    function = function ? function : g_hash_table_lookup(chains->functions, without);
    guint routine = function ? routine_of(chains->stacks, function)
                             : stacks_routine(chains->stacks, (Routine){module, name});
    return stacks_site(chains->stacks, (CallSite){routine, file, line, function ? (guint)function->id : 0});
}

/* ONE View does not mark a chain that it could not follow to its end. */
static gboolean starts_thread(const char *name) {
    static const char *const STARTS[] = {"_start",
                                         "main",
                                         "__libc_start_main",
                                         "__libc_start_call_main",
                                         "clone",
                                         "__clone",
                                         "clone3",
                                         "__clone3",
                                         "thread_start",
                                         "start_thread",
                                         "gomp_thread_start",
                                         NULL};
    return g_strv_contains(STARTS, name) || g_str_has_prefix(name, "__kmp_launch_");
}

static guint node_above(Stacks *stacks, const char *outermost) {
    return starts_thread(outermost) ? ROOT_NODE
                                    : stacks_node(stacks, ROOT_NODE, stacks_unknown_callers(stacks));
}

void chains_add(Chains *chains, const Row *row, double share, const GArray *callers) {
    Stacks *stacks = chains->stacks;
    if (!stacks || callers->len == 0 || !(share > 0) || !stacks_check_size(stacks, NULL))
        return;
    guint outermost = site_at(stacks, g_array_index(callers, guint, callers->len - 1))->routine;
    CalledPart part = {node_above(stacks, routine_at(stacks, outermost)->name), share};
    for (guint i = callers->len; i-- > 0;)
        part.node = stacks_node(stacks, part.node, g_array_index(callers, guint, i));
    if (!g_hash_table_contains(chains->parts, row))
        g_hash_table_insert(chains->parts, (gpointer)row, g_array_new(FALSE, FALSE, sizeof(CalledPart)));
    g_array_append_val((GArray *)g_hash_table_lookup(chains->parts, row), part);
}

static double sum_of_parts(const GArray *parts) {
    double sum = 0;
    for (guint i = 0; parts && i < parts->len; i++)
        sum += g_array_index(parts, CalledPart, i).amount;
    return sum;
}

/* Returns `coverage` split by the row's chains, the rest under `unknown`. The caller frees the array. */
static GArray *split_by_chains(const Chains *chains, const Row *row, double coverage, guint unknown) {
    GArray *shares = g_hash_table_lookup(chains->parts, row);
    GArray *parts = shares ? g_array_copy(shares) : g_array_new(FALSE, FALSE, sizeof(CalledPart));
    double sum = sum_of_parts(parts);
    CalledPart rest = {unknown, sum < 1 - 1e-9 ? 1 - sum : 0};
    g_array_append_val(parts, rest);
    for (guint i = 0; i < parts->len; i++)
        g_array_index(parts, CalledPart, i).amount *= coverage / fmax(sum, 1);
    return parts;
}

/* Adds `coverage` to the function, or to one of its loops, in the proportions of `parts`. */
static void add_stacks(Stacks *stacks, const Row *function, const Row *loop, const GArray *parts,
                       double coverage) {
    guint sites[LIMIT_NESTING + 1], count = 0, routine = routine_of(stacks, function);
    for (; loop && count < LIMIT_NESTING; loop = loop->parent)
        sites[count++] = stacks_site(stacks, (CallSite){routine, loop->place.file, loop->place.first_line,
                                                        (guint)function->id, (guint)loop->id});
    sites[count++] = stacks_site(stacks, (CallSite){routine, NULL, 0, (guint)function->id});
    double scale = coverage / sum_of_parts(parts);
    for (guint i = 0; i < parts->len && stacks_check_size(stacks, NULL); i++) {
        CalledPart part = g_array_index(parts, CalledPart, i);
        if (!(part.amount * scale > 1e-9))
            continue;
        for (guint j = count; j-- > 0;)
            part.node = stacks_node(stacks, part.node, sites[j]);
        stacks_add_at(stacks, part.node, NO_THREAD, part.amount * scale);
    }
}

/* `by_node` has what is left (CalledPart) of the function. */
static void take_parts(GHashTable *by_node, const GArray *taken) {
    for (guint i = 0; i < taken->len; i++) {
        const CalledPart *part = &g_array_index(taken, CalledPart, i);
        CalledPart *left = g_hash_table_lookup(by_node, GUINT_TO_POINTER(part->node));
        if (left)
            left->amount = fmax(left->amount - part->amount, 0);
    }
}

/* Returns the node above the time that has no chain. An OpenMP region's name tells the function that opened
 * it. */
static guint node_without_chain(Chains *chains, const Row *function) {
    g_autofree char *opener = names_openmp_body(function->name) ? symbol_source_name(function->name) : NULL;
    if (!opener || g_str_equal(opener, function->name))
        return node_above(chains->stacks, function->name);
    return stacks_node(chains->stacks, node_above(chains->stacks, opener),
                       chains_caller(chains, opener, function->module, NULL, 0));
}

static double own_coverage(const Row *loop) {
    return CLAMP(known_or(row_get(loop, METRIC_SELF_COVERAGE), 0), 0, 100);
}

/* A function's chains cover its loops too. Loops with chains of their own take their part of those; what is
 * left is shared out among the other loops and the function's own code. */
static void add_function(Chains *chains, const Row *function, const GPtrArray *loops) {
    Stacks *stacks = chains->stacks;
    double coverage = CLAMP(known_or(row_get(function, METRIC_COVERAGE), 0), 0, 100), in_loops = 0;
    guint unknown = node_without_chain(chains, function);
    g_autoptr(GArray) all = split_by_chains(chains, function, coverage, unknown);
    g_autoptr(GArray) left = g_array_copy(all);
    g_autoptr(GHashTable) by_node = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < left->len; i++) {
        CalledPart *part = &g_array_index(left, CalledPart, i);
        CalledPart *same = g_hash_table_lookup(by_node, GUINT_TO_POINTER(part->node));
        part->amount += same ? same->amount : 0;
        if (same)
            same->amount = 0;
        g_hash_table_insert(by_node, GUINT_TO_POINTER(part->node), part);
    }
    for (guint i = 0; loops && i < loops->len; i++) {
        const Row *loop = g_ptr_array_index(loops, i);
        in_loops += own_coverage(loop);
        if (!g_hash_table_contains(chains->parts, loop))
            continue;
        g_autoptr(GArray) parts = split_by_chains(chains, loop, own_coverage(loop), unknown);
        add_stacks(stacks, function, loop, parts, own_coverage(loop));
        take_parts(by_node, parts);
    }
    const GArray *rest = sum_of_parts(left) > 0 ? left : all;
    for (guint i = 0; loops && i < loops->len && stacks_check_size(stacks, NULL); i++) {
        const Row *loop = g_ptr_array_index(loops, i);
        if (!g_hash_table_contains(chains->parts, loop) && own_coverage(loop) > 0)
            add_stacks(stacks, function, loop, rest, own_coverage(loop));
    }
    add_stacks(stacks, function, NULL, rest, coverage - in_loops);
}

void chains_finish(Chains *chains) {
    Run *run = chains->run;
    if (!chains->stacks)
        return;
    g_autoptr(GHashTable) loops = groups_new(NULL, NULL);
    for (guint i = 0; i < run->loops->len; i++)
        groups_add(loops, run_loop(run, i)->function, run_loop(run, i));
    for (guint i = 0; i < run->functions->len; i++)
        add_function(chains, run_function(run, i), g_hash_table_lookup(loops, run_function(run, i)));
    if (!stacks_check_size(chains->stacks, NULL)) {
        run_warn(run,
                 "The call chains are past the limit on a call tree's size, so the run has no call tree.");
        g_clear_pointer(&run->call_stacks, stacks_unref);
    }
}

void chains_from_details(Run *run) {
    g_autoptr(Chains) chains = chains_new(run);
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < run_row_count(run); i++) {
        g_autoptr(cJSON) callers = cJSON_Parse(row_detail(run_row(run, i), DETAIL_CALLERS));
        const cJSON *chain, *frame;
        cJSON_ArrayForEach(chain, callers) {
            g_array_set_size(sites, 0);
            cJSON_ArrayForEach(frame, json_get(chain, "frames")) {
                guint site =
                    chains_caller(chains, json_get_text(frame, "name"), json_get_text(frame, "module"),
                                  json_get_text(frame, "file"), json_get_count(frame, "line"));
                g_array_append_val(sites, site);
            }
            chains_add(chains, run_row(run, i), json_get_number(chain, "percent") / 100, sites);
        }
    }
    chains_finish(chains);
}
