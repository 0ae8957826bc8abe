#include "model/limit.h"

#include <stdlib.h>
#include <string.h>

#include "model/detail.h"
#include "model/evidence.h"

#define LEAST_CALL_PERCENT 50
#define LEAST_PATH_PERCENT 50
#define LEAST_HIDDEN_PERCENT 50
/* Static models err by a third, so a cause that needs less than this of the measured cycles is not the cause.
 */
#define LEAST_EXPLAINED_SHARE 0.4
/* A processor looks this many instructions ahead, and so runs the chains of shorter passes side by side. */
#define OVERLAPPED_INSTRUCTIONS 128

const char *const LIMIT_NAMES[LOOP_LIMIT_COUNT] = {
    [LIMIT_MEMORY] = "memory",         [LIMIT_DEPENDENCY] = "dependency",
    [LIMIT_DIVIDER] = "divider",       [LIMIT_CALL] = "call",
    [LIMIT_BRANCH] = "branch",         [LIMIT_ARITHMETIC] = "arithmetic",
    [LIMIT_LOAD_STORE] = "load_store", [LIMIT_FRONT_END] = "front_end",
};

LoopLimit limit_by_name(const char *name) {
    for (LoopLimit limit = LIMIT_UNKNOWN + 1; name && limit < LOOP_LIMIT_COUNT; limit++)
        if (g_str_equal(name, LIMIT_NAMES[limit]))
            return limit;
    return LIMIT_UNKNOWN;
}

double limit_cycles(const LoopEvidence *evidence, LoopLimit limit) {
    switch (limit) {
    case LIMIT_MEMORY:
        return evidence->memory_cycles;
    case LIMIT_DEPENDENCY:
        return evidence->trip_count * evidence->instructions < OVERLAPPED_INSTRUCTIONS
                   ? MISSING
                   : evidence->dependency_cycles;
    case LIMIT_DIVIDER:
        return evidence->divider_cycles;
    case LIMIT_BRANCH:
        return evidence->branch_cycles;
    case LIMIT_ARITHMETIC:
        return evidence->arithmetic_cycles;
    case LIMIT_LOAD_STORE:
        return evidence->load_store_cycles;
    case LIMIT_FRONT_END:
        return evidence->front_end_cycles;
    default:
        return MISSING;
    }
}

double cycles_without(const LoopEvidence *evidence, LoopLimit limit) {
    double most = MISSING;
    for (LoopLimit other = LIMIT_UNKNOWN + 1; other < LOOP_LIMIT_COUNT; other++)
        if (other != limit)
            most = fmax(most, limit_cycles(evidence, other));
    return most;
}

static LoopLimit slowest_cause(const LoopEvidence *evidence) {
    /* A near tie goes to the cause that says more: every loop has a counter, and instructions to decode. */
    static const double WEIGHTS[LOOP_LIMIT_COUNT] = {
        [LIMIT_MEMORY] = 1,     [LIMIT_DEPENDENCY] = 0.85, [LIMIT_DIVIDER] = 1.1,   [LIMIT_BRANCH] = 1,
        [LIMIT_ARITHMETIC] = 1, [LIMIT_LOAD_STORE] = 1,    [LIMIT_FRONT_END] = 0.9,
    };
    LoopLimit slowest = LIMIT_UNKNOWN;
    double most = 0;
    for (LoopLimit limit = LIMIT_UNKNOWN + 1; limit < LOOP_LIMIT_COUNT; limit++) {
        if (WEIGHTS[limit] * limit_cycles(evidence, limit) > most) {
            most = WEIGHTS[limit] * limit_cycles(evidence, limit);
            slowest = limit;
        }
    }
    /* A wait that was not timed has its typical cost, and the true one is often twice that. */
    const double underrated = 1.6, least_percent = 33;
    gboolean outweighs_work = !limit_is_wait(slowest) && !is_known(evidence->measured_cycles) &&
                              evidence->memory_percent >= least_percent &&
                              underrated * evidence->memory_cycles > most;
    return outweighs_work ? LIMIT_MEMORY : slowest;
}

/* As with a vector gather, whose indices no sample holds. */
static gboolean hides_its_slowest_access(const LoopEvidence *evidence) {
    const Stream *first = evidence->streams->len ? &g_array_index(evidence->streams, Stream, 0) : NULL;
    return first && first->percent >= LEAST_HIDDEN_PERCENT && !is_known(first->range_bytes) &&
           (g_str_equal(first->kind, STREAM_INDIRECT) || g_str_equal(first->kind, STREAM_UNKNOWN));
}

Judgement judge_evidence(const Row *loop) {
    const LoopEvidence *evidence = loop->evidence;
    if (evidence->call_percent >= LEAST_CALL_PERCENT)
        return (Judgement){LIMIT_CALL};
    if (evidence->calls > 0 && !is_known(evidence->call_percent))
        return (Judgement){.doubt = DOUBT_UNTIMED_CALLS};
    LoopLimit limit = slowest_cause(evidence);
    if (limit == LIMIT_MEMORY || limit == LIMIT_BRANCH)
        return (Judgement){limit};
    if (evidence->path_percent < LEAST_PATH_PERCENT)
        return (Judgement){.doubt = DOUBT_NO_MAIN_PATH};
    if (limit == LIMIT_UNKNOWN)
        return (Judgement){.doubt = DOUBT_NO_MODEL};
    if (limit_cycles(evidence, limit) < LEAST_EXPLAINED_SHARE * evidence->measured_cycles)
        return (Judgement){.doubt = DOUBT_UNEXPLAINED};
    if (is_known(evidence->measured_cycles) || limit == LIMIT_DEPENDENCY)
        return (Judgement){limit};
    if (hides_its_slowest_access(evidence) ||
        (!limit_is_wait(limit) && evidence->streams->len && !is_known(row_get(loop, METRIC_WORKING_SET))))
        return (Judgement){.doubt = DOUBT_NO_ADDRESSES};
    if (!limit_is_wait(limit) && evidence->branch_percent >= LEAST_BRANCH_PERCENT)
        return (Judgement){.doubt = DOUBT_UNTIMED_BRANCH};
    return (Judgement){limit};
}

/* The rest reads ONE View's advice, as its JSON has it. Its bottlenecks are ports, whose numbers mean other
 * units on each processor: the advice says which. */

/* Reads "LABEL: 4.00" or "LABEL: 4.00-8.00". */
static double advised_cycles(const char *advice, const char *label) {
    const char *at = strstr(advice, label);
    if (!at || !g_ascii_isdigit(at[strlen(label)]))
        return MISSING;
    char *end;
    double cycles = g_ascii_strtod(at + strlen(label), &end);
    return *end == '-' ? g_ascii_strtod(end + 1, NULL) : cycles;
}

static gboolean port_moves_data(const char *legend, long port) {
    const char *entry = legend;
    for (long i = 0; entry && i <= port; i++)
        entry = strstr(entry + 1, "\\n - ");
    const char *end = entry ? strstr(entry + 1, "\\n") : NULL;
    return end && !g_strstr_len(entry, end - entry, "ALU") && !g_strstr_len(entry, end - entry, "VPU") &&
           (g_strstr_len(entry, end - entry, "load") || g_strstr_len(entry, end - entry, "store"));
}

static LoopLimit limit_of_ports(const Row *loop, const char *advice) {
    const char *legend = strstr(advice, "Execution ports to units layout");
    gboolean has_port = FALSE, moves_data = strstr(advice, "load units are a bottleneck") ||
                                            strstr(advice, "store unit is a bottleneck");
    for (const char *at = loop->bottlenecks; at && (at = strchr(at, 'P')); at++) {
        has_port |= g_ascii_isdigit(at[1]);
        moves_data |= g_ascii_isdigit(at[1]) && legend && port_moves_data(legend, strtol(at + 1, NULL, 10));
    }
    if (!has_port || !(legend || moves_data || strstr(advice, "Execution units bottlenecks")))
        return LIMIT_UNKNOWN;
    gboolean arithmetic_ties =
        row_get(loop, METRIC_SPEEDUP_FP_ONLY) < 1.01 && strstr(advice, "execution of FP");
    return moves_data && !arithmetic_ties ? LIMIT_LOAD_STORE : LIMIT_ARITHMETIC;
}

static LoopLimit analysers_limit(const Row *loop) {
    const char *advice = row_detail(loop, DETAIL_ADVICE), *units = loop->bottlenecks ? loop->bottlenecks : "";
    if (!advice)
        advice = "";
    double nearly_all = 0.99 * row_get(loop, METRIC_CYCLES);
    double chain = advised_cycles(advice, "(RecMII): ");
    /* A chain of one cycle is the loop's counter. */
    if (chain > 1 && chain >= nearly_all)
        return LIMIT_DEPENDENCY;
    if (strstr(advice, "square root unit is a bottleneck") ||
        advised_cycles(advice, "div or sqrt instructions: ") > nearly_all)
        return LIMIT_DIVIDER;
    LoopLimit limit = limit_of_ports(loop, advice);
    gboolean front_end = strstr(units, "queue") || strstr(units, "decoding") || strstr(units, "fetch") ||
                         strstr(advice, "front-end is a bottleneck");
    return limit == LIMIT_UNKNOWN && front_end ? LIMIT_FRONT_END : limit;
}

LoopLimit decide_limit(const Row *loop) {
    return loop->evidence ? judge_evidence(loop).limit : analysers_limit(loop);
}
