#include "analysis/limits/change.h"

#include "analysis/insight/costs.h"
#include "analysis/limits/cause.h"

#define MOST_REASONS 2
#define MOST_OF_FUNCTION 0.6

/* Each test says whether `fast` is rid of something that `slow` has. */
typedef gboolean LoopsTest(const Row *slow, const Row *fast);

/* A sum that is added in order keeps a loop scalar, whatever else was put in vectors. */
static double vectorized_percent(const Row *loop) {
    gboolean is_in_order =
        loop->evidence && loop->limit == LIMIT_DEPENDENCY && !loop->evidence->chain_is_vector;
    return is_in_order ? 0 : row_get(loop, METRIC_VECTORIZATION_RATIO);
}

static gboolean is_vectorized(const Row *slow, const Row *fast) {
    return vectorized_percent(slow) < SCALAR_UNDER_PERCENT &&
           vectorized_percent(fast) >= fmax(SCALAR_UNDER_PERCENT, vectorized_percent(slow) + 20);
}

static gboolean has_wider_vectors(const Row *slow, const Row *fast) {
    return vectorized_percent(slow) >= SCALAR_UNDER_PERCENT &&
           vectorized_percent(fast) >= SCALAR_UNDER_PERCENT &&
           row_get(fast, METRIC_VECTOR_LENGTH_USE) >= 1.5 * row_get(slow, METRIC_VECTOR_LENGTH_USE);
}

/* ONE View's model and a recording see different causes, so a change between them is none. */
static gboolean loses_limit(const Row *slow, const Row *fast, LoopLimit limit) {
    return slow->limit == limit && fast->limit != limit && fast->limit != LIMIT_UNKNOWN &&
           limit_is_modelled(slow) == limit_is_modelled(fast);
}

static gboolean leaves_memory(const Row *slow, const Row *fast) {
    return loses_limit(slow, fast, LIMIT_MEMORY);
}

static gboolean leaves_chain(const Row *slow, const Row *fast) {
    return loses_limit(slow, fast, LIMIT_DEPENDENCY);
}

static gboolean leaves_branch(const Row *slow, const Row *fast) {
    return loses_limit(slow, fast, LIMIT_BRANCH);
}

static gboolean drops_divide(const Row *slow, const Row *fast) {
    return slow->evidence && fast->evidence && slow->evidence->divides > 0 && fast->evidence->divides == 0 &&
           (slow->limit == LIMIT_DIVIDER || slow->evidence->divider_percent >= 20);
}

static gboolean leaves_divider(const Row *slow, const Row *fast) {
    return loses_limit(slow, fast, LIMIT_DIVIDER) && !drops_divide(slow, fast);
}

static gboolean drops_call(const Row *slow, const Row *fast) {
    return slow->evidence && fast->evidence && slow->evidence->calls > 0 && fast->evidence->calls == 0;
}

static gboolean becomes_contiguous(const Row *slow, const Row *fast) {
    return row_get(slow, METRIC_STRIDE_N) > 0 && row_get(fast, METRIC_STRIDE_1) > 0 &&
           row_get(fast, METRIC_STRIDE_N) + row_get(fast, METRIC_STRIDE_UNKNOWN) == 0;
}

static gboolean drops_spills(const Row *slow, const Row *fast) {
    return slow->evidence && fast->evidence && loop_spills(slow->evidence) &&
           2 * fast->evidence->spills / loop_elements(fast->evidence) <
               slow->evidence->spills / loop_elements(slow->evidence);
}

static gboolean has_less_data(const Row *slow, const Row *fast) {
    return slow->limit == LIMIT_MEMORY && fast->limit == LIMIT_MEMORY &&
           row_get(slow, METRIC_WORKING_SET) >= 1.5 * row_get(fast, METRIC_WORKING_SET);
}

/* What was changed comes before what followed from it. */
static const struct {
    LoopsTest *test;
    const char *when_faster, *when_slower;
} REASONS[] = {
    {drops_divide, "a divide was removed", "a divide was added"},
    {drops_call, "a call was removed", "a call was added"},
    {becomes_contiguous, "now contiguous", "now strided"},
    {leaves_memory, "no longer waits for memory", "now waits for memory"},
    {is_vectorized, "now vectorized", "no longer vectorized"},
    {leaves_chain, "no longer latency-bound", "now latency-bound"},
    {leaves_divider, "no longer waits for the divider", "now waits for the divider"},
    {leaves_branch, "no longer mispredicts", "now mispredicts a branch"},
    {has_wider_vectors, "wider vectors", "narrower vectors"},
    {drops_spills, "fewer spills", "more spills"},
    {has_less_data, "ranges over less memory", "ranges over more memory"},
};

char *loop_change_reason(const Row *before, const Row *after, gboolean is_faster) {
    const char *found[MOST_REASONS + 1] = {NULL};
    guint count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(REASONS) && count < MOST_REASONS; i++)
        if (is_faster ? REASONS[i].test(before, after) : REASONS[i].test(after, before))
            found[count++] = is_faster ? REASONS[i].when_faster : REASONS[i].when_slower;
    return count ? g_strjoinv(", ", (char **)found) : NULL;
}

/* Returns, by entry, the hottest loop of each function if it has most of its time. The caller frees it. */
static const Row **loops_of_functions(const Run *run) {
    const Row **loops = g_new0(const Row *, run->functions->len + 1);
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        if (loop->function && row_coverage(loop) > MOST_OF_FUNCTION * row_coverage(loop->function))
            loops[loop->function->id - 1] = loop;
    }
    return loops;
}

const Row **selection_main_loops(const Selection *selection) {
    const Comparison *comparison = selection->comparison;
    gboolean of_functions = comparison->options.by == COMPARE_FUNCTIONS;
    if (!comparison_needs_rows(&comparison->options) ||
        (!of_functions && comparison->options.by != COMPARE_LOOPS))
        return NULL;
    guint columns = comparison->columns->len;
    const Row **table = g_new0(const Row *, (gsize)selection->count *columns + 1);
    for (guint column = 0; column < columns; column++) {
        guint position = comparison_column(comparison, column)->first;
        const Run *run = comparison_run(comparison, position);
        g_autofree const Row **held = of_functions ? loops_of_functions(run) : NULL;
        for (guint i = selection->starts[position]; i < selection->starts[position + 1]; i++) {
            const Member *member = &g_array_index(selection->members, Member, i);
            const Row *loop = held ? held[member->entry] : run_loop(run, member->entry);
            const Row **main_loop = &table[(gsize)member->slot * columns + column];
            if (loop && (!*main_loop || row_coverage(loop) > row_coverage(*main_loop)))
                *main_loop = loop;
        }
    }
    return table;
}

char *compared_loop_reason(const Comparison *comparison, guint row, guint column, const Row *const *loops) {
    const Row *before = loops[comparison->options.baseline], *after = loops[column];
    if (!before || !after || before == after)
        return NULL;
    Change change = comparison_change(comparison, row, column);
    return change.within_noise ? NULL : loop_change_reason(before, after, change.delta < 0);
}
