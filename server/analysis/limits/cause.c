#include "analysis/limits/cause.h"

#include <string.h>

#include "analysis/insight/wording.h"
#include "analysis/names/label.h"
#include "base/path.h"

#define LEAST_LEADING_SHARE 0.25
/* Nearer than this to the next cause, removing a wait gains little. */
#define CLEAR_MARGIN 1.2
#define CLEAR_MEMORY_SHARE 0.33

const char *limit_phrase(LoopLimit limit) {
    static const char *const PHRASES[LOOP_LIMIT_COUNT] = {
        [LIMIT_MEMORY] = "waits for memory",
        [LIMIT_DEPENDENCY] = "waits for the iteration before",
        [LIMIT_DIVIDER] = "waits for the divider",
        [LIMIT_CALL] = "spends its time in calls",
        [LIMIT_BRANCH] = "has a branch that is hard to predict",
        [LIMIT_ARITHMETIC] = "is limited by arithmetic",
        [LIMIT_LOAD_STORE] = "is limited by loads and stores",
        [LIMIT_FRONT_END] = "is limited by the number of its instructions",
    };
    return PHRASES[limit];
}

const Stream *leading_stream(const LoopEvidence *evidence, const char *kind) {
    const Stream *first = NULL;
    double all = 0, of_kind = 0;
    for (guint i = 0; i < evidence->streams->len; i++) {
        const Stream *stream = &g_array_index(evidence->streams, Stream, i);
        gboolean is_wanted = g_strcmp0(stream->kind, kind) == 0;
        first = is_wanted && !first ? stream : first;
        all += known_or(stream->percent, 0);
        of_kind += is_wanted ? known_or(stream->percent, 0) : 0;
    }
    return of_kind >= LEAST_LEADING_SHARE * all ? first : NULL;
}

const Stream *striding_stream(const Row *loop) {
    return loop_holds_loops(loop) ? NULL : leading_stream(loop->evidence, STREAM_STRIDED);
}

const Stream *jumping_stream(const LoopEvidence *evidence) {
    const Stream *stream = leading_stream(evidence, STREAM_UNKNOWN);
    return stream && stream->range_bytes > evidence->l2_bytes &&
                   2 * stream->percent >= evidence->memory_percent
               ? stream
               : NULL;
}

double untimed_memory_share(const LoopEvidence *evidence) {
    return is_known(evidence->measured_cycles) ? MISSING : evidence->memory_percent / 100;
}

double loop_elements(const LoopEvidence *evidence) {
    return fmax(evidence->elements, 1);
}

gboolean chain_is(const LoopEvidence *evidence, const char *kind) {
    return g_strcmp0(evidence->chain_kind, kind) == 0;
}

gboolean loop_has_recurrence(const Row *loop) {
    const LoopEvidence *evidence = loop->evidence;
    return evidence && evidence->chain_kind && !chain_is(evidence, CHAIN_REDUCTION) &&
           !chain_is(evidence, CHAIN_EXPRESSION) && !evidence->chain_is_vector;
}

char *callee_name(const LoopEvidence *evidence) {
    LabelSubject subject = {evidence->callee, "", .number = NO_NUMBER};
    g_autoptr(GPtrArray) labels = evidence->callee ? labels_of(&subject, 1) : NULL;
    return labels ? g_ptr_array_steal_index(labels, 0) : NULL;
}

gboolean loop_is_indirect(const LoopEvidence *evidence, gboolean is_written) {
    for (guint i = 0; i < evidence->streams->len; i++) {
        const Stream *stream = &g_array_index(evidence->streams, Stream, i);
        if (stream->is_written == is_written && g_strcmp0(stream->kind, STREAM_INDIRECT) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean loop_spills(const LoopEvidence *evidence) {
    return evidence->spills >= 4 && 3 * evidence->spills >= evidence->loads + evidence->stores;
}

static gboolean waits_clearly(const Row *loop) {
    if (loop->limit == LIMIT_MEMORY && untimed_memory_share(loop->evidence) >= CLEAR_MEMORY_SHARE)
        return TRUE;
    double rest = cycles_without(loop->evidence, loop->limit);
    return limit_is_wait(loop->limit) && !(limit_cycles(loop->evidence, loop->limit) < CLEAR_MARGIN * rest);
}

Concern loop_concern(const Row *loop) {
    if (!loop->evidence)
        return CONCERN_ANY;
    if (waits_clearly(loop))
        return CONCERN_WAIT;
    if ((loop->limit == LIMIT_LOAD_STORE || loop->limit == LIMIT_FRONT_END) && loop_spills(loop->evidence))
        return CONCERN_SPILLS;
    /* Adjacent elements would not vectorize a loop that is taken up with branches. */
    gboolean branches_more =
        loop->limit != LIMIT_MEMORY && loop->evidence->branch_percent >= LEAST_BRANCH_PERCENT;
    return striding_stream(loop) && !branches_more ? CONCERN_STRIDES : CONCERN_VECTORS;
}

/* A line of another file than the loop's needs that file's name. */
static void append_place(GString *text, const Row *loop, const char *lead, EvidencePlace place) {
    if (!place.line)
        return;
    const char *name = base_name(place.file);
    if (name && g_strcmp0(name, base_name(loop->place.file)) != 0)
        g_string_append_printf(text, "%s%s:%d", lead, name, place.line);
    else
        g_string_append_printf(text, "%sline %d", lead, place.line);
}

/* The machine's loop may do several of the source's iterations at once, and the source is what people read.
 */
static Phrase per_iteration(const Row *loop, double cycles) {
    return rough_phrase(cycles / loop_elements(loop->evidence));
}

static void append_cycles(GString *text, const Row *loop, double cycles) {
    gboolean is_rough = !loop->evidence->model || loop->limit == LIMIT_MEMORY || loop->limit == LIMIT_BRANCH;
    Phrase figure = per_iteration(loop, cycles);
    g_string_append_printf(text, "%s%s cycle%s", is_rough ? "about " : "", figure.text,
                           g_str_equal(figure.text, "1") ? "" : "s");
}

static void begin_waiting(GString *text, const Row *loop) {
    g_string_append(text, "Each iteration waits ");
    append_cycles(text, loop, limit_cycles(loop->evidence, loop->limit));
}

static void end_waiting(GString *text, const Row *loop) {
    double rest = cycles_without(loop->evidence, loop->limit);
    if (!waits_clearly(loop))
        g_string_append(text, ", and its other work takes about as long");
    else if (rest > 0)
        g_string_append_printf(text, "; the processor could do it in %s", per_iteration(loop, rest).text);
    g_string_append_c(text, '.');
}

static void say_dependency(GString *text, const Row *loop) {
    const LoopEvidence *evidence = loop->evidence;
    begin_waiting(text, loop);
    if (chain_is(evidence, CHAIN_POINTER))
        g_string_append(text, " for a pointer that the one before it loads");
    else if (chain_is(evidence, CHAIN_EXPRESSION))
        g_string_append(text, " for its own steps, each of which needs the last");
    else if (evidence->chain_variable)
        g_string_append_printf(text, " for `%s`", evidence->chain_variable);
    else
        g_string_append(text, chain_is(evidence, CHAIN_REDUCTION) ? " for a running result"
                                                                  : " for a value from the one before it");
    append_place(text, loop, ", ", evidence->chain);
    end_waiting(text, loop);
}

static const char *divider_work(const LoopEvidence *evidence) {
    if (evidence->roots > 0)
        return evidence->divides > 0 ? "divisions and square roots" : "a square root";
    if (evidence->divide_is_integer)
        return "an integer division";
    return evidence->divides > loop_elements(evidence) ? "divisions" : "a division";
}

static void say_divider(GString *text, const Row *loop) {
    begin_waiting(text, loop);
    g_string_append_printf(text, " for %s", divider_work(loop->evidence));
    append_place(text, loop, ", ", loop->evidence->divide);
    end_waiting(text, loop);
}

static void say_branch(GString *text, const Row *loop) {
    begin_waiting(text, loop);
    g_string_append(text, " for a branch that is hard to predict");
    append_place(text, loop, ", ", loop->evidence->branch);
    end_waiting(text, loop);
}

static void say_memory(GString *text, const Row *loop) {
    const LoopEvidence *evidence = loop->evidence;
    const Stream *indirect = leading_stream(evidence, STREAM_INDIRECT), *strided = striding_stream(loop),
                 *worst = indirect ? indirect : strided;
    double bytes = row_get(loop, METRIC_WORKING_SET), rate = row_get(loop, METRIC_BANDWIDTH);
    EvidencePlace place = worst ? (EvidencePlace){worst->file, worst->line} : evidence->access;
    /* Its cycles are then typical ones, good only for ranking causes. */
    if (untimed_memory_share(evidence) >= CLEAR_MEMORY_SHARE) {
        g_string_append_printf(text, "%s of its samples wait for memory",
                               percent_phrase(evidence->memory_percent).text);
        append_place(text, loop, ", above all at ", place);
        g_string_append_c(text, '.');
    } else {
        begin_waiting(text, loop);
        g_string_append(text, " for memory");
        append_place(text, loop, ", ", place);
        end_waiting(text, loop);
    }
    if (!(bytes > 0))
        return;
    if (chain_is(evidence, CHAIN_POINTER))
        g_string_append(text, " It follows pointers");
    else if (indirect)
        g_string_append(text, " It follows indices");
    else if (strided && is_known(strided->stride_bytes))
        g_string_append_printf(text, " It takes steps of %s",
                               bytes_phrase(fabs(strided->stride_bytes) / loop_elements(evidence)).text);
    else
        g_string_append(text, strided                    ? " It strides"
                              : jumping_stream(evidence) ? " It jumps"
                                                         : " It streams");
    g_string_append_printf(text, " through %s", bytes_phrase(bytes).text);
    if (rate > 0 && !worst)
        g_string_append_printf(text, " at %s GB/s", rough_phrase(rate).text);
    if (evidence->l2_bytes > 0)
        g_string_append_printf(text, ", and the L2 cache holds %s", bytes_phrase(evidence->l2_bytes).text);
    g_string_append_c(text, '.');
}

static void say_call(GString *text, const Row *loop) {
    const LoopEvidence *evidence = loop->evidence;
    g_string_append_printf(text, "%s of its time goes to what it calls",
                           percent_phrase(evidence->call_percent).text);
    g_autofree char *callee = callee_name(evidence);
    if (callee)
        g_string_append_printf(text, ", above all `%s`", callee);
    else
        g_string_append(text, " through a pointer");
    append_place(text, loop, ", at ", evidence->call);
    g_string_append_c(text, '.');
}

static void say_busy(GString *text, const Row *loop) {
    const LoopEvidence *evidence = loop->evidence;
    g_string_append(text, "It is not seen to wait: each iteration takes ");
    append_cycles(text, loop, limit_cycles(evidence, loop->limit));
    g_string_append(text, loop->limit == LIMIT_ARITHMETIC   ? " to do its arithmetic"
                          : loop->limit == LIMIT_LOAD_STORE ? " to do its loads and stores"
                                                            : " to issue its instructions");
    if (loop_concern(loop) == CONCERN_SPILLS)
        g_string_append_printf(
            text, ", and %s of its accesses are to the stack",
            percent_phrase(100 * evidence->spills / (evidence->loads + evidence->stores)).text);
    g_string_append_c(text, '.');
    if (loop_has_recurrence(loop) && !loop_holds_loops(loop)) {
        g_string_append(text,
                        " It cannot use vectors, since each iteration needs a value from the one before");
        append_place(text, loop, ", ", evidence->chain);
        g_string_append_c(text, '.');
    }
}

static char *doubt_text(const Row *loop) {
    const LoopEvidence *evidence = loop->evidence;
    switch (judge_evidence(loop).doubt) {
    case DOUBT_UNTIMED_CALLS:
        return g_strdup("it makes calls, and the run has no call stacks to time them. Record with stacks");
    case DOUBT_NO_MAIN_PATH:
        return g_strdup_printf("it takes many paths, and the commonest has only %s of its samples",
                               percent_phrase(evidence->path_percent).text);
    case DOUBT_NO_ADDRESSES:
        return g_strdup("the samples do not tell which memory it reads, and so whether it waits for that");
    case DOUBT_UNTIMED_BRANCH:
        return g_strdup(
            "its branches may be hard to predict, which shows only in passes long enough to time");
    case DOUBT_UNEXPLAINED:
        return g_strdup_printf("an iteration was timed at %s cycles, and its instructions explain only %s",
                               per_iteration(loop, evidence->measured_cycles).text,
                               per_iteration(loop, cycles_without(evidence, LIMIT_UNKNOWN)).text);
    default:
        return g_strdup("its instructions could not be modelled");
    }
}

static const char *lack_of_evidence(const Run *run, const Row *loop) {
    if (is_known(row_get(loop, METRIC_CYCLES)))
        return "the report does not say which unit of the processor is busiest";
    if (g_strcmp0(run->tool, "perf") != 0)
        return "that takes loopscope record, or a whole ONE View report in which this loop was analysed";
    for (guint i = 0; i < run->loops->len; i++)
        if (run_loop(run, i)->evidence)
            return "too few samples fall in its own instructions";
    return "no loop of this recording was analysed. Record again, for some seconds";
}

char *loop_cause(const Run *run, const Row *loop) {
    static void (*const SAY[LOOP_LIMIT_COUNT])(GString *, const Row *) = {
        [LIMIT_MEMORY] = say_memory,   [LIMIT_DEPENDENCY] = say_dependency, [LIMIT_DIVIDER] = say_divider,
        [LIMIT_CALL] = say_call,       [LIMIT_BRANCH] = say_branch,         [LIMIT_ARITHMETIC] = say_busy,
        [LIMIT_LOAD_STORE] = say_busy, [LIMIT_FRONT_END] = say_busy,
    };
    if (loop->limit == LIMIT_UNKNOWN) {
        g_autofree char *doubt = loop->evidence ? doubt_text(loop) : NULL;
        return g_strdup_printf("What limits it is not known: %s.",
                               doubt ? doubt : lack_of_evidence(run, loop));
    }
    GString *text = g_string_new(NULL);
    if (loop->evidence) {
        SAY[loop->limit](text, loop);
        return g_string_free(text, FALSE);
    }
    g_string_printf(text, "Modelled with all data in the L1 cache, it %s", limit_phrase(loop->limit));
    if (row_get(loop, METRIC_CYCLES) > 0)
        g_string_append_printf(text, ", at %.3g cycles an iteration", row_get(loop, METRIC_CYCLES));
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *loop_cause_basis(const Row *loop) {
    if (loop->limit == LIMIT_UNKNOWN)
        return NULL;
    if (!loop->evidence)
        return g_strdup(
            "From ONE View's analyser, which cannot see waiting for memory, or the time in calls.");
    if (loop->limit == LIMIT_CALL)
        return g_strdup("From the sampled call stacks.");
    const LoopEvidence *evidence = loop->evidence;
    GString *text = g_string_new(NULL);
    if (evidence->model)
        g_string_append_printf(text, "Cycles are modelled by %s, and may be a third off.", evidence->model);
    else
        g_string_append(text, "Cycles are rough figures for a typical processor. For this one's, install "
                              "llvm-mca and run loopscope reimport.");
    if (is_known(evidence->measured_cycles))
        g_string_append_printf(text, " An iteration was timed at %s.",
                               per_iteration(loop, evidence->measured_cycles).text);
    else if (is_known(evidence->memory_cycles) || is_known(evidence->branch_cycles))
        g_string_append(text, " The wait for memory is a typical one, and may be several times as long.");
    if (evidence->path_percent < 90)
        g_string_append_printf(text, " They are those of its commonest path, which has %s of its samples.",
                               percent_phrase(evidence->path_percent).text);
    return g_string_free(text, FALSE);
}

const char *loop_blamed_role(const Row *loop) {
    static const char *const ROLES[LOOP_LIMIT_COUNT] = {[LIMIT_DEPENDENCY] = "chain",
                                                        [LIMIT_DIVIDER] = "divide",
                                                        [LIMIT_CALL] = "call",
                                                        [LIMIT_BRANCH] = "branch"};
    const LoopEvidence *evidence = loop->evidence;
    if (!evidence)
        return NULL;
    if (loop->limit == LIMIT_MEMORY)
        return chain_is(evidence, CHAIN_POINTER)           ? "chain"
               : leading_stream(evidence, STREAM_INDIRECT) ? "indirect"
               : striding_stream(loop)                     ? "strided"
                                                           : "stream";
    Concern concern = loop_concern(loop);
    if (limit_is_wait(loop->limit) || concern == CONCERN_VECTORS)
        return ROLES[loop->limit];
    return concern == CONCERN_SPILLS ? "spill" : "strided";
}
