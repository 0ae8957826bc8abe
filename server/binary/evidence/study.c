#include "binary/evidence/study.h"

#include <string.h>

#include "base/sort.h"
#include "model/source_name.h"

enum {

    MOST_OPERATIONS = 20000,
    MOST_LISTED_STREAMS = 32,
};

static const double LEAST_HOT_SHARE = 0.002;

/* Returns the position of the comparison that the loop's last exit test of this motion reads, or NONE. */
static guint find_exit_test(const Study *study, Motion motion) {
    g_autoptr(GArray) controls = loop_body_controls(&study->body);
    guint found = NONE, writers[REGISTER_COUNT];
    memset(writers, 0xff, sizeof writers);
    for (guint i = 0; i < study->path->len; i++) {
        const Operation *operation = path_operation(study->path, i);
        Registers reads = operation->reads & ~register_bit(FROM_MEMORY);
        guint test = operation->work == WORK_JUMP && reads ? writers[take_register(&reads)] : NONE;
        for (guint j = 0; test != NONE && j < controls->len; j++)
            if (index_at(controls, j) == operation->instruction &&
                trace_movement(study->trace, &study->trace->operations[test].result).motion == motion)
                found = test;
        for (Registers written = operation->writes; written;)
            writers[take_register(&written)] = i;
    }
    return found;
}

/* Keeps bursts, in which a sample still follows the one before. */
static GArray *thin_out(GArray *placed) {
    enum {
        MOST_SAMPLES = 800,
        BURST = 16
    };
    guint every = placed->len / MOST_SAMPLES + 1, count = 0;
    for (guint i = 0; i < placed->len; i++)
        if (i / BURST % every == 0)
            g_array_index(placed, PlacedSample, count++) = g_array_index(placed, PlacedSample, i);
    return g_array_set_size(placed, count);
}

/* Returns the samples (PlacedSample) on the path of the thread that has most: threads differ in their data.
 */
static GArray *place_samples(const Study *study) {
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < study->path->len; i++)
        if (path_operation(study->path, i)->instruction != NONE)
            g_hash_table_insert(positions, GUINT_TO_POINTER(path_operation(study->path, i)->instruction),
                                GUINT_TO_POINTER(i + 1));
    const GArray *registers = study->samples->registers;
    GArray *placed = g_array_new(FALSE, FALSE, sizeof(PlacedSample));
    guint first = 0, best_first = 0, best_count = 0;
    for (guint i = 0; i < registers->len; i++) {
        const RegisterSample *sample = &g_array_index(registers, RegisterSample, i);
        guint found = GPOINTER_TO_UINT(g_hash_table_lookup(
            positions, GUINT_TO_POINTER(function_instruction(study->function, sample->offset))));
        if (i > 0 && sample[-1].thread != sample->thread)
            first = placed->len;
        if (found)
            g_array_append_vals(placed, &(PlacedSample){sample, found - 1}, 1);
        if (placed->len - first > best_count) {
            best_first = first;
            best_count = placed->len - first;
        }
    }
    g_array_set_size(placed, best_first + best_count);
    return thin_out(best_first ? g_array_remove_range(placed, 0, best_first) : placed);
}

/* `samples` has a count for each of the function's instructions. */
static double sum_on_path(const Study *study, const double *samples) {
    double sum = 0;
    for (guint i = 0; i < study->path->len; i++)
        if (path_operation(study->path, i)->instruction != NONE)
            sum += samples[path_operation(study->path, i)->instruction];
    return sum;
}

static void measure(Study *study) {
    LoopRow *loop = &study->function->loops[study->body.loop];
    g_autoptr(GArray) placed = study->samples->registers ? place_samples(study) : NULL;
    if (!loop->measures && placed && placed->len)
        loop->measures = measures_take(study->trace, study->walks, find_exit_test(study, MOTION_STEADY),
                                       placed, sum_on_path(study, study->samples->own) / study->heat);
    study->measures = loop->measures;
    if (loop->measures) {
        streams_add_measures(study->walks, loop->measures->streams);
        row_set(study->row, METRIC_WORKING_SET, loop->measures->working_set_bytes);
    }
}

static void count_streams(const Study *study) {
    double streams[METRIC_COUNT] = {0};
    for (guint i = 0; i < study->walks->len; i++)
        streams[walk_kind(walk_at(study->walks, i), study->path)]++;
    for (MetricId stride = METRIC_STRIDE_0; stride <= METRIC_STRIDE_INDIRECT; stride++)
        row_set(study->row, stride, streams[stride]);
    row_set(study->row, METRIC_ARRAY_ACCESS_EFFICIENCY, stride_efficiency(streams, METRIC_STRIDE_0));
}

/* An accessor's line says less than the line that used it, so the loop's own file is preferred. */
static EvidencePlace place_of(const Study *study, guint instruction) {
    const SourceMap *map = study->function->map;
    if (!map || instruction == NONE)
        return (EvidencePlace){0};
    Position found = {0};
    for (Provenance at = map->instructions[instruction]; at.scope != NONE;) {
        const Scope *scope = source_map_scope(map, at.scope);
        gboolean is_home = at.position.file && g_strcmp0(at.position.file, study->row->place.file) == 0;
        if (is_home || (!found.file && !scope->is_borrowed))
            found = at.position;
        at = is_home ? (Provenance){.scope = NONE} : (Provenance){scope->call, scope->parent};
    }
    return (EvidencePlace){evidence_text(study->evidence, found.file), found.line};
}

static guint instruction_at(const Study *study, guint position) {
    return position == NONE ? NONE : path_operation(study->path, position)->instruction;
}

static void give_role(const Study *study, guint position, InstructionRole role) {
    study->function->roles[instruction_at(study, position)] |= (guint8)(1U << role);
}

/* Returns whichever position more samples waited for. The first may be NONE. */
static guint slower(const Study *study, guint best, guint other) {
    return best == NONE || study->waited[other] > study->waited[best] ? other : best;
}

static void count_operation(LoopEvidence *evidence, const Operation *operation) {
    Work work = operation->work;
    evidence->instructions += work != WORK_NONE && work != WORK_INNER_LOOP;
    evidence->arithmetic += is_float_arithmetic(operation);
    evidence->integer += !operation->is_float && work > WORK_MOVE && work < WORK_JUMP &&
                         work != WORK_DIVIDE && work != WORK_SHUFFLE && work != WORK_CONVERT;
    evidence->divides += work == WORK_DIVIDE;
    evidence->roots += work == WORK_ROOT;
    evidence->loads += operation->loads;
    evidence->stores += operation->stores;
    evidence->gathers += operation->is_gather;
    evidence->shuffles += work == WORK_SHUFFLE;
    evidence->conversions += work == WORK_CONVERT;
    evidence->spills += operation->is_spill;
    evidence->calls += work == WORK_CALL;
    if (operation->is_float && work >= WORK_ADD && work <= WORK_ROOT)
        evidence->flops += operation->lanes * (work == WORK_MULTIPLY_ADD ? 2 : 1);
}

static void add_mix(const Study *study) {
    LoopEvidence *evidence = study->evidence;
    evidence->instructions = evidence->arithmetic = evidence->integer = evidence->divides = evidence->roots =
        evidence->loads = evidence->stores = evidence->gathers = evidence->shuffles = evidence->conversions =
            evidence->spills = evidence->calls = evidence->flops = evidence->divider_percent = 0;
    guint divide = NONE;
    for (guint i = 0; i < study->path->len; i++) {
        const Operation *operation = path_operation(study->path, i);
        count_operation(evidence, operation);
        if (operation->is_spill)
            give_role(study, i, ROLE_SPILL);
        if (uses_divider(operation)) {
            give_role(study, i, ROLE_DIVIDE);
            evidence->divider_percent += study->waited[i];
            divide = slower(study, divide, i);
        }
    }
    if (divide == NONE)
        return;
    const Operation *slowest = path_operation(study->path, divide);
    evidence->divide = place_of(study, slowest->instruction);
    evidence->divide_is_integer = !slowest->is_float;
    evidence->divisor_is_invariant =
        slowest->divisor && study->trace->operations[divide].divisor == MOTION_NONE;
}

/* Returns what a line assigns to if it reads that too, as `sum += x` and `a(i) = a(i-1)` do; else NULL. */
static char *updated_name(const char *line) {
    g_autoptr(GRegex) update = g_regex_new(
        "(?:^|[;{)]|\\belse)\\s*(\\*?([A-Za-z_]\\w*)(?:(?:\\.|->|%)\\w+|\\[[^]=;]*\\]|\\([^()=;]*\\))*)\\s*"
        "(?:[-+*/^|&%]=|=(?!=)[^;]*\\b\\2\\b)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return line && g_regex_match(update, line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static void add_chain(Study *study) {
    const Chain found = chain_find(study->trace, study->walks), *chain = &found;
    study->chain = found;
    LoopEvidence *evidence = study->evidence;
    if (!chain->positions->len) {
        evidence->shares_values = iterations_share_values(study->trace, study->walks);
        return;
    }
    evidence->chain_kind = chain->kind;
    evidence->chain_operator = chain->combines;
    evidence->chain_is_float = chain->is_float;
    evidence->chain_is_vector = chain->is_vector;
    evidence->chain_through_memory = chain->through_memory;
    evidence->chain = place_of(study, instruction_at(study, chain->slowest));
    evidence->chain_percent = 0;
    for (guint i = 0; i < chain->positions->len; i++) {
        give_role(study, index_at(chain->positions, i), ROLE_CHAIN);
        evidence->chain_percent += study->waited[index_at(chain->positions, i)];
    }
    /* The line that calls an inlined function updates something else. */
    const SourceMap *map = study->function->map;
    gboolean is_own_line =
        map && map->instructions[instruction_at(study, chain->slowest)].position.line == evidence->chain.line;
    SourceFiles *sources = is_own_line ? study->function->sources : NULL;
    g_autofree char *name =
        sources && evidence->chain.file
            ? updated_name(source_files_line(sources, evidence->chain.file, evidence->chain.line))
            : NULL;
    evidence->chain_variable = evidence_text(evidence, name);
}

DEFINE_FALLING_ORDER(most_sampled_first, Stream, percent)

/* A vector that is only moved has the elements of the loop's arithmetic. Returns their bytes, or 0. */
static guint moved_element_bytes(const Study *study, const Operation *move) {
    for (guint i = 0; i < study->path->len; i++) {
        const Operation *operation = path_operation(study->path, i);
        if (is_float_arithmetic(operation) && operation->lanes > 1)
            return move->bytes / operation->lanes;
    }
    return 0;
}

static void add_stream(const Study *study, const MemoryWalk *walk, MetricId kind) {
    static const char *const WORDS[] = {STREAM_CONSTANT, STREAM_CONTIGUOUS, STREAM_STRIDED, STREAM_UNKNOWN,
                                        STREAM_INDIRECT};
    static const InstructionRole ROLES[] = {ROLE_STREAM, ROLE_STREAM, ROLE_STRIDED, ROLE_STREAM,
                                            ROLE_INDIRECT};
    LoopEvidence *evidence = study->evidence;
    guint slowest = NONE;
    for (guint i = 0; i < walk->accesses->len; i++) {
        guint position = walk_access(walk, i)->position;
        const Operation *access = path_operation(study->path, position);
        guint element_bytes = access->element_bytes ?: moved_element_bytes(study, access);
        give_role(study, position, ROLES[kind - METRIC_STRIDE_0]);
        slowest = slower(study, slowest, position);
        /* The fields of one structure look like several elements, so the fewest count. */
        if (element_bytes && kind <= METRIC_STRIDE_N)
            evidence->elements =
                fmin(evidence->elements, ceil(walk_bytes(walk, study->path, 1) / element_bytes));
    }
    EvidencePlace place = place_of(study, instruction_at(study, slowest));
    Stream stream = {WORDS[kind - METRIC_STRIDE_0],
                     walk->measure.stride_bytes,
                     walk_bytes(walk, study->path, 1),
                     round(walk->measure.range_bytes),
                     study_walk_percent(study, walk),
                     walk_is_written(walk, study->path),
                     place.file,
                     place.line};
    evidence->memory_percent += stream.percent;
    g_array_append_val(evidence->streams, stream);
}

static void add_streams(const Study *study) {
    LoopEvidence *evidence = study->evidence;
    evidence->memory_percent = 0;
    for (guint i = 0; i < study->walks->len; i++) {
        MetricId kind = walk_kind(walk_at(study->walks, i), study->path);
        if (kind != METRIC_STRIDE_0)
            add_stream(study, walk_at(study->walks, i), kind);
    }
    g_array_sort(evidence->streams, most_sampled_first);
    g_array_set_size(evidence->streams, MIN(evidence->streams->len, MOST_LISTED_STREAMS));
    if (evidence->streams->len) {
        const Stream *first = &g_array_index(evidence->streams, Stream, 0);
        evidence->access = (EvidencePlace){first->file, first->line};
    }
}

static void add_calls(const Study *study) {
    const double *called = study->samples->called;
    double sum = 0;
    guint costliest = NONE;
    for (guint i = 0; i < study->own->len; i++) {
        guint instruction = index_at(study->own, i);
        sum += called[instruction];
        if (called[instruction] > (costliest == NONE ? 0 : called[costliest]))
            costliest = instruction;
        if (called[instruction] > 0)
            study->function->roles[instruction] |= 1U << ROLE_CALL;
    }
    if (study->sampling->has_callers || study->evidence->calls == 0)
        study->evidence->call_percent = 100 * sum / (sum + study->total);
    if (costliest == NONE)
        return;
    const char *callee = code_instruction(study->body.code, costliest)->callee;
    g_autofree char *name = callee ? demangled_name(callee) : NULL;
    study->evidence->callee = evidence_text(study->evidence, name);
    study->evidence->call = place_of(study, costliest);
}

/* Returns the samples at the starts of the ways that the block chooses among, if it goes more than one way.
 */
static double samples_after_choice(const Study *study, const Block *block) {
    double samples = 0;
    guint ways = 0;
    for (guint i = 0; i < block->successors->len; i++) {
        guint index = index_at(block->successors, i);
        const Block *next = flow_graph_block(study->body.graph, index);
        double heat = 0;
        for (guint j = next->first; j < next->end && study->body.nest->loop_of[index] == study->body.loop;
             j++)
            heat += study->samples->heat[j];
        ways += heat > 0;
        for (guint j = next->first; heat > 0 && j < MIN(next->first + 2, next->end); j++)
            samples += study->samples->own[j];
    }
    return ways > 1 ? samples : 0;
}

static guint ways_inside(const Study *study, const Block *block) {
    guint inside = 0;
    for (guint i = 0; i < block->successors->len; i++)
        inside += loop_contains(study->body.nest, study->body.loop, index_at(block->successors, i)) ? 1 : 0;
    return inside;
}

static guint ends_on_path(const Study *study, const Block *block) {
    guint count = 0;
    for (guint i = 0; i < study->path->len; i++)
        count += instruction_at(study, i) == block->end - 1;
    return count;
}

/* Besides a search, a check of bounds: a second way out. */
static gboolean exits_early(const Study *study) {
    const GArray *blocks = loop_nest_loop(study->body.nest, study->body.loop)->blocks;
    guint exits = 0;
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = flow_graph_block(study->body.graph, index_at(blocks, i));
        if (ways_inside(study, block) < block->successors->len)
            exits += ends_on_path(study, block);
    }
    return exits > 1 || find_exit_test(study, MOTION_LOADED) != NONE;
}

static void add_branches(const Study *study) {
    const GArray *blocks = loop_nest_loop(study->body.nest, study->body.loop)->blocks;
    double most = 0, sum = 0;
    study->evidence->branches = 0;
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = flow_graph_block(study->body.graph, index_at(blocks, i));
        if (ways_inside(study, block) < 2 || block->first == block->end ||
            study->body.nest->loop_of[index_at(blocks, i)] != study->body.loop)
            continue;
        double samples = samples_after_choice(study, block);
        study->evidence->branches += ends_on_path(study, block);
        sum += samples;
        if (samples > 0)
            study->function->roles[block->end - 1] |= 1U << ROLE_BRANCH;
        if (samples > most)
            study->evidence->branch = place_of(study, block->end - 1);
        most = fmax(most, samples);
    }
    study->evidence->branch_percent = sum > 0 ? fmin(100, 100 * sum / study->total) : 0;
}

/* An interrupt waits for the oldest instruction in flight, so a sample shows the one after that. */
static guint position_waited_for(const Study *study, guint position) {
    if (!study->sampling->skids || position == 0)
        return position;
    const Operation *before = path_operation(study->path, position - 1);
    if (before->work == WORK_CALL || before->work == WORK_INNER_LOOP)
        return position;
    /* A plain jump waits for nothing. */
    gboolean is_jump = code_instruction(study->body.code, before->instruction)->flow == FLOW_JUMP;
    return position - (is_jump && position > 1 && uses_divider(before - 1) ? 2 : 1);
}

static void find_waits(Study *study) {
    study->waited = g_new0(double, study->path->len);
    for (guint i = 0; i < study->path->len; i++) {
        guint instruction = instruction_at(study, i);
        double percent = instruction == NONE || study->total == 0
                             ? 0
                             : 100 * study->samples->own[instruction] / study->total;
        study->waited[position_waited_for(study, i)] += percent;
    }
    study->evidence->path_percent = fmin(100, 100 * sum_on_path(study, study->samples->heat) / study->heat);
}

/* Listings count a sample for the instruction before it only where that is known to be slow. */
static void move_skidded_samples(const Study *study) {
    const guint slow =
        1U << ROLE_CHAIN | 1U << ROLE_DIVIDE | 1U << ROLE_STREAM | 1U << ROLE_STRIDED | 1U << ROLE_INDIRECT;
    for (guint i = 0; i < study->path->len; i++) {
        guint landed = instruction_at(study, i),
              before = instruction_at(study, position_waited_for(study, i));
        if (landed != NONE && study->function->roles[before] & slow &&
            path_operation(study->path, i)->work != WORK_CALL)
            study->function->blamed[landed] = before;
    }
}

static void add_evidence(Study *study) {
    study->evidence = study->row->evidence = evidence_new();
    find_waits(study);
    add_mix(study);
    add_chain(study);
    add_streams(study);
    add_calls(study);
    add_branches(study);
    study->evidence->exits_early = exits_early(study);
    move_skidded_samples(study);
}

static void study_free(Study *study) {
    g_array_unref(study->own);
    g_array_unref(study->walks);
    trace_free(study->trace);
    g_array_unref(study->path);
    g_clear_pointer(&study->chain.positions, g_array_unref);
    g_free(study->waited);
    g_free(study);
}

void study_loop(CompiledFunction *function, guint loop, const Sampling *sampling,
                const FunctionSamples *samples) {
    LoopBody body = {function->code, function->graph, function->nest, loop};
    g_autoptr(GArray) own = loop_body_instructions(&body, FALSE);
    g_autoptr(GArray) path = own->len <= MOST_OPERATIONS ? path_find(&body, samples->heat) : NULL;
    if (!path || !path->len)
        return;
    g_autoptr(GArray) before = path_before(&body);
    Study *study = g_new(Study, 1);
    *study = (Study){function,
                     sampling,
                     samples,
                     body,
                     function->loops[loop].row,
                     g_array_ref(own),
                     .path = g_array_ref(path),
                     .trace = trace_new(path, before)};
    study->walks = streams_find(study->trace, function->code);
    for (guint i = 0; i < own->len; i++) {
        study->total += samples->own[index_at(own, i)];
        study->heat += samples->heat[index_at(own, i)];
    }
    measure(study);
    count_streams(study);
    /* Where page faults or cache misses fall says nothing of what the loop waits for. */
    if (!sampling->run->unit && study->heat >= fmax(LEAST_SAMPLES, LEAST_HOT_SHARE * sampling->samples)) {
        add_evidence(study);
        study->samples = NULL;
        g_ptr_array_add(sampling->studies, study);
    } else {
        study_free(study);
    }
}

static int hottest_first(gconstpointer a, gconstpointer b) {
    const Study *left = *(Study *const *)a, *right = *(Study *const *)b;
    return COMPARE(right->total, left->total);
}

void studies_finish(Sampling *sampling, gboolean may_model) {
    g_autoptr(GPtrArray) studies = g_steal_pointer(&sampling->studies);
    g_ptr_array_sort(studies, hottest_first);
    g_autofree McaQuestion *questions = g_new(McaQuestion, studies->len + 1);
    guint count = 0;
    for (guint i = 0; may_model && i < studies->len; i++) {
        Study *study = studies->pdata[i];
        if (study->total >= LEAST_SAMPLES)
            questions[count++] = (McaQuestion){study->body.code, study->path, &study->chain,
                                               &study->function->loops[study->body.loop].modelled};
    }
    mca_answer(questions, count);
    for (guint i = 0; i < studies->len; i++) {
        study_add_costs(studies->pdata[i]);
        study_free(studies->pdata[i]);
    }
}
