/* What an iteration costs: in the core by the model, on the clock where it can be timed, and in waits for
 * memory and wrong guesses where the samples bear those out. docs/evidence.md gives the reasons. */
#include "binary/evidence/study.h"

static const double USUAL_L2_BYTES = 2 << 20, USUAL_L3_BYTES = 32 << 20;

/* Cycles for each cache line, from L3 and from memory. */
static const double STREAMED[] = {4, 12}, SCATTERED[] = {8, 24}, CHASED[] = {45, 250};
static const double WRONG_GUESS_CYCLES = 25;
static const double SLOW_GATHER_CYCLES = 3; /* for each element, from L1, on the slower processors */

static gboolean is_plain(const Study *study) {
    return !path_has(study->path, WORK_CALL) && !path_has(study->path, WORK_INNER_LOOP);
}

static double l2_bytes(const Study *study) {
    return known_or(study->sampling->processor.l2_bytes, USUAL_L2_BYTES);
}

static double l3_bytes(const Study *study) {
    return known_or(study->sampling->processor.l3_bytes, USUAL_L3_BYTES);
}

static double working_set(const Study *study) {
    return row_get(study->row, METRIC_WORKING_SET);
}

/* Returns a time for an iteration that no processor beats. */
static double least_seconds(const Study *study, const Cycles *typical) {
    const double fastest_hertz = 5e9, fastest_bytes_per_s = 60e9;
    double bytes = 0;
    for (guint i = 0; i < study->walks->len; i++)
        if (walk_at(study->walks, i)->movement.motion == MOTION_STEADY)
            bytes += walk_bytes(walk_at(study->walks, i), study->path, CACHE_LINE_BYTES);
    gboolean outgrows_caches =
        fmin(bytes * study->measures->trip_count, working_set(study)) > l3_bytes(study);
    return fmax(typical->total / 2 / fastest_hertz, outgrows_caches ? bytes / fastest_bytes_per_s : 0);
}

/* Samples see a loop as a stroboscope does: a counter that seems to creep may have gone round. That is ruled
 * out if no processor is fast enough. Else it takes passes that are as regular as a clock, and those of a
 * loop that waits for memory are not. */
static double seconds_per_iteration(const Study *study, const Cycles *typical) {
    const double steadily_forward = 0.9, creeping = 20;
    const LoopMeasures *measures = study->measures;
    if (!measures || !is_plain(study) || !(measures->forward >= LEAST_FORWARD))
        return MISSING;
    gboolean cannot_lap = measures->lap_s < least_seconds(study, typical);
    gboolean creeps = measures->forward >= steadily_forward &&
                      measures->iteration_s >= creeping * measures->lap_s &&
                      working_set(study) > l2_bytes(study);
    return cannot_lap || creeps ? measures->iteration_s : MISSING;
}

static void add_rates(const Study *study, double iteration_s) {
    const double least_path_percent = 90;
    row_set(study->row, METRIC_ITERATION_RATE, 1 / iteration_s);
    study->evidence->measured_cycles = iteration_s * study->sampling->processor.hertz;
    if (study->evidence->path_percent < least_path_percent)
        return;
    double bytes = 0, billions = row_threads_at_once(study->row) / iteration_s / 1e9;
    for (guint i = 0; i < study->walks->len; i++) {
        const MemoryWalk *walk = walk_at(study->walks, i);
        if (walk_kind(walk, study->path) != METRIC_STRIDE_0)
            bytes += walk_bytes(walk, study->path, 1) *
                     (walk_is_read(walk, study->path) + walk_is_written(walk, study->path));
    }
    row_set(study->row, METRIC_GFLOPS, study->evidence->flops * billions);
    row_set(study->row, METRIC_BANDWIDTH, bytes * billions);
}

/* What holds for all of a loop's streams together. */
typedef struct {
    double widest_range;
    gboolean sweeps_count; /* those that creep forward bring new data fast enough to matter */
} Traffic;

static Traffic traffic_of(const Study *study, gboolean is_timed) {
    const double least_drift = 1e9;
    double widest = 0, drift = 0;
    for (guint i = 0; i < study->walks->len; i++) {
        widest = fmax(widest, walk_at(study->walks, i)->measure.range_bytes);
        drift += known_or(walk_at(study->walks, i)->measure.drift, 0);
    }
    return (Traffic){widest, is_timed || drift >= least_drift};
}

/* Blocked code makes short passes over a tile that it reuses, and may get through all its tiles between two
 * samples. */
static gboolean may_be_tile(const Study *study, const MemoryWalk *walk) {
    const double widest_tile_bytes = 512;
    return walk_kind(walk, study->path) == METRIC_STRIDE_1 && walk->measure.reach == REACH_ROAMS &&
           fabs(walk->measure.stride_bytes) * study->evidence->trip_count <= widest_tile_bytes &&
           working_set(study) < l3_bytes(study);
}

/* A stream stays in the cache if it reuses a small part of its range, or is small beside the others. */
static gboolean is_far(const Study *study, const MemoryWalk *walk, const Traffic *traffic) {
    const double small_share = 1.0 / 16;
    const StreamMeasure *measure = &walk->measure;
    if (measure->stride_bytes == 0 || measure->reach == REACH_DWELLS || may_be_tile(study, walk) ||
        (measure->reach == REACH_SWEEPS && !traffic->sweeps_count))
        return FALSE;
    return !(measure->range_bytes < fmin(l2_bytes(study) / 2, small_share * traffic->widest_range));
}

static gboolean is_in_chain(const Study *study, const MemoryWalk *walk) {
    for (guint i = 0; g_strcmp0(study->chain.kind, CHAIN_POINTER) == 0 && i < walk->accesses->len; i++)
        if (walk_access(walk, i)->position == study->chain.slowest)
            return TRUE;
    return FALSE;
}

static double typical_wait(const Study *study, const MemoryWalk *walk) {
    const StreamMeasure *measure = &walk->measure;
    int level = working_set(study) > l3_bytes(study);
    double lines = walk_bytes(walk, study->path, CACHE_LINE_BYTES) / CACHE_LINE_BYTES;
    if (walk->movement.motion == MOTION_STEADY)
        return lines *
               (fabs(measure->stride_bytes) > 2 * lines * CACHE_LINE_BYTES ? SCATTERED : STREAMED)[level];
    /* Indices mostly lead to neighbours, and a small array's lines serve many of them. */
    if (measure->reach == REACH_SWEEPS || measure->range_bytes < l2_bytes(study))
        return walk_bytes(walk, study->path, 1) / CACHE_LINE_BYTES * STREAMED[level];
    return lines * (is_in_chain(study, walk) ? CHASED : SCATTERED)[level];
}

double study_walk_percent(const Study *study, const MemoryWalk *walk) {
    double percent = 0;
    for (guint i = 0; i < walk->accesses->len; i++)
        percent += study->waited[walk_access(walk, i)->position];
    return percent;
}

/* A store that waits for room in the store buffer is not in flight yet, so its samples do not skid. */
static double percent_at_stores(const Study *study, const MemoryWalk *walk) {
    double percent = 0;
    for (guint i = 0; study->sampling->skids && i < walk->accesses->len; i++) {
        guint position = walk_access(walk, i)->position;
        if (position > 0 && path_operation(study->path, position)->stores &&
            !accesses_memory(path_operation(study->path, position - 1)))
            percent += study->waited[position - 1];
    }
    return percent;
}

static double memory_cycles(const Study *study, double core) {
    const double least_share = 0.2, nearly_all = 0.85, clear_excess = 1.4, typical_excess = 1.7;
    double measured = study->evidence->measured_cycles, typical = 0, share = 0, range = 0;
    Traffic traffic = traffic_of(study, is_known(measured));
    gboolean hides_range = FALSE;
    for (guint i = 0; i < study->walks->len; i++) {
        const MemoryWalk *walk = walk_at(study->walks, i);
        if (!is_far(study, walk, &traffic))
            continue;
        typical += typical_wait(study, walk);
        share += (study_walk_percent(study, walk) + percent_at_stores(study, walk)) / 100;
        range += known_or(walk->measure.range_bytes, 0);
        hides_range |= !is_known(walk->measure.range_bytes) && walk->movement.motion == MOTION_LOADED;
    }
    gboolean is_large = working_set(study) > l2_bytes(study) && range > l2_bytes(study);
    /* The core hides the wait, which would show if the core's work were less. */
    if (share < least_share || measured < clear_excess * core)
        return is_large ? fmin(typical, core) / 2 : MISSING;
    if (!is_large && !(hides_range && is_known(measured)))
        return MISSING;
    /* After a wrong guess, a load's latency shows too. */
    if (is_known(measured) && study->evidence->branch_percent > 0 && share < nearly_all)
        return fmin(share * measured, typical_excess * typical);
    if (is_known(measured))
        return share >= 0.5 ? measured : share * measured;
    return share < 1 ? fmin(typical, core * share / (1 - share)) : typical;
}

/* Samples gather after a branch whether it is guessed right or not, so only the clock can tell: the time that
 * nothing else explains must be clear, and no more than wrong guesses could cost. */
static double branch_cycles(const Study *study, double core) {
    const double least_excess = 1.5, least_cycles = 3;
    const LoopEvidence *evidence = study->evidence;
    double excess = evidence->measured_cycles - fmax(core, evidence->memory_cycles);
    gboolean fits = excess >= fmax(least_excess * core, least_cycles) &&
                    excess <= WRONG_GUESS_CYCLES * evidence->branches;
    return fits && evidence->branch_percent > 0 ? excess : MISSING;
}

/* Wider vectors shorten all but a recurrence, the waits for memory, and accesses to scattered elements. */
static double speedup_of_full_vectors(const Study *study, const Cycles *cycles) {
    const double divider_bits = 256;
    const LoopEvidence *evidence = study->evidence;
    double use = row_get(study->row, METRIC_VECTOR_LENGTH_USE) / 100, scattered = 0;
    double bits = study->sampling->processor.register_bits;
    if (!(use > 0) || !is_plain(study))
        return MISSING;
    if (evidence->divide_is_integer ||
        (study->chain.iterations && !g_str_equal(evidence->chain_kind, CHAIN_REDUCTION)))
        return 1;
    /* A compiler that must keep a sum in order still vectorizes what it adds. */
    if (evidence->chain_kind && evidence->chain_is_float && !evidence->chain_is_vector)
        use = fmin(use, 8 * sizeof(double) / bits);
    for (guint i = 0; i < study->walks->len; i++) {
        const MemoryWalk *walk = walk_at(study->walks, i);
        if (walk_kind(walk, study->path) > METRIC_STRIDE_1)
            scattered += walk_bytes(walk, study->path, 1) / sizeof(double);
    }
    if (evidence->memory_cycles >= cycles->total)
        return 1;
    double now = fmax(cycles->total, fmax(evidence->measured_cycles, evidence->branch_cycles));
    double core = fmax(cycles->total * use, cycles->divider * use * fmax(bits / divider_bits, 1));
    return fmax(now / fmax(fmax(core, scattered / 2), evidence->memory_cycles), 1);
}

/* An iteration that is too long to overlap with the next also waits out each divide's latency. Divides that
 * load may be waiting for that, and those of a chain for the chain. */
static double divider_waits(const Study *study, double cycles) {
    const double least_share = 1.0 / 3;
    double share = 0;
    for (guint i = 0; i < study->path->len && !study->chain.positions->len; i++) {
        const Operation *operation = path_operation(study->path, i);
        if (uses_divider(operation) && (!operation->loads || operation->is_spill))
            share += study->waited[i] / 100;
    }
    return share >= least_share ? share * cycles : MISSING;
}

static double gathered(const Study *study) {
    double elements = 0;
    for (guint i = 0; i < study->path->len; i++)
        elements += path_operation(study->path, i)->is_gather ? path_operation(study->path, i)->lanes : 0;
    return elements;
}

void study_add_costs(const Study *study) {
    const Sampling *sampling = study->sampling;
    LoopEvidence *evidence = study->evidence;
    LoopRow *loop = &study->function->loops[study->body.loop];
    Cycles typical = typical_cycles(study->path, study->chain.positions->len ? study->chain.cycles : MISSING);
    Cycles cycles = loop->modelled ? *loop->modelled : typical;
    /* LLVM's models of AMD's processors take a gather for one load. */
    cycles.load_store = fmax(cycles.load_store, gathered(study));
    cycles.total = fmax(cycles.total, cycles.load_store);
    evidence->model = *cycles.model ? evidence_text(evidence, cycles.model) : NULL;
    evidence->busiest_resource = *cycles.busiest ? evidence_text(evidence, cycles.busiest) : NULL;
    evidence->dependency_cycles = cycles.dependency;
    evidence->divider_cycles = cycles.divider;
    evidence->arithmetic_cycles = cycles.arithmetic;
    evidence->load_store_cycles = cycles.load_store;
    evidence->front_end_cycles = cycles.front_end;
    evidence->l1_bytes = sampling->processor.l1_bytes;
    evidence->l2_bytes = sampling->processor.l2_bytes;
    evidence->l3_bytes = sampling->processor.l3_bytes;
    evidence->trip_count = study->measures ? study->measures->trip_count : MISSING;
    add_rates(study, seconds_per_iteration(study, &typical));
    if (study->total >= LEAST_SAMPLES / 2.0) {
        evidence->memory_cycles =
            memory_cycles(study, fmax(cycles.total, SLOW_GATHER_CYCLES * gathered(study)));
        evidence->branch_cycles = branch_cycles(study, cycles.total);
        evidence->divider_cycles =
            fmax(cycles.divider, divider_waits(study, known_or(evidence->measured_cycles, cycles.total)));
    }
    if (loop->modelled && is_plain(study))
        row_set(study->row, METRIC_CYCLES, cycles.total);
    row_set(study->row, METRIC_SPEEDUP_FULLY_VECTORIZED, speedup_of_full_vectors(study, &cycles));
}
