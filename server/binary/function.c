#include "binary/function.h"

#include <string.h>

#include "base/containers.h"
#include "binary/evidence/study.h"
#include "binary/listings.h"
#include "binary/regions.h"
#include "binary/sorted.h"
#include "binary/x86/vector_use.h"

typedef struct {
    double own_weight;
    double samples; /* with those of inner loops */
    gboolean has_notable_call;
} LoopTally;

typedef struct {
    CompiledFunction *function;
    const Sampling *sampling;
    const GArray *hits;
    LoopTally *tallies;
} FunctionWork;

CompiledFunction *function_new(Code *code, SourceMap *map, guint64 bias) {
    FlowGraph *graph = flow_graph_of_code(code);
    LoopNest *nest = loop_nest_find(graph);
    guint *loop_of = no_indices(code->instructions->len);
    for (guint block = 0; block < graph->blocks->len; block++)
        for (guint i = flow_graph_block(graph, block)->first; i < flow_graph_block(graph, block)->end; i++)
            loop_of[i] = nest->loop_of[block];
    CompiledFunction *function = g_new(CompiledFunction, 1);
    *function = (CompiledFunction){code,  map,  bias,    NULL,
                                   graph, nest, loop_of, g_new0(LoopRow, nest->loops->len + 1)};
    function->roles = g_new0(guint8, code->instructions->len);
    function->blamed = g_new(guint, code->instructions->len);
    for (guint i = 0; i < code->instructions->len; i++)
        function->blamed[i] = i;
    return function;
}

void function_free(CompiledFunction *function) {
    for (guint i = 0; i < function->nest->loops->len; i++) {
        g_clear_pointer(&function->loops[i].measures, measures_free);
        g_free(function->loops[i].modelled);
    }
    g_free(function->roles);
    g_free(function->blamed);
    code_free(function->code);
    g_clear_pointer(&function->map, source_map_free);
    flow_graph_free(function->graph);
    loop_nest_free(function->nest);
    g_free(function->loop_of);
    g_free(function->loops);
    g_free(function);
}

static guint loop_at(const CompiledFunction *function, const AddressTally *tally) {
    guint instruction = function_instruction(function, tally->offset);
    return instruction == NONE ? NONE : function->loop_of[instruction];
}

/* A loop without samples is worth a row only as a frame of much of the run. */
static guint notable_loop_at(const CompiledFunction *function, const Sampling *sampling,
                             const AddressTally *call) {
    const double least_share = 0.005;
    return call->weight >= least_share * sampling->weight ? loop_at(function, call) : NONE;
}

gboolean function_calls_from_loop(const CompiledFunction *function, const Sampling *sampling,
                                  const GArray *calls) {
    for (guint i = 0; i < calls->len; i++)
        if (notable_loop_at(function, sampling, &g_array_index(calls, AddressTally, i)) != NONE)
            return TRUE;
    return FALSE;
}

/* The producer is the compiler's name, then for Clang the path of its driver, then flags if it kept them. */
static void set_build(Run *run, Row *row, const char *producer) {
    const char *flags = strstr(producer, " -"), *driver = strstr(producer, " /");
    const char *end = driver && flags && driver < flags ? driver : flags;
    g_autofree char *compiler = end ? g_strndup(producer, (gsize)(end - producer)) : g_strdup(producer);
    g_autofree char *options = g_strconcat(compiler, flags, NULL);
    row->compile_options = run_text(run, options);
    /* Functions come heaviest first. */
    if (!run->compiler && categories_percent(row->categories, CATEGORY_APPLICATION) > 0) {
        run->compiler = run_text(run, compiler);
        run->flags = flags ? run_text(run, flags + 1) : NULL;
    }
}

static void tally_loops(const FunctionWork *work, const GArray *calls) {
    const CompiledFunction *function = work->function;
    for (guint i = 0; i < work->hits->len; i++) {
        const AddressTally *hit = &g_array_index(work->hits, AddressTally, i);
        guint loop = loop_at(function, hit);
        if (loop != NONE)
            work->tallies[loop].own_weight += hit->weight;
        for (; loop != NONE; loop = loop_nest_loop(function->nest, loop)->parent)
            work->tallies[loop].samples += hit->samples;
    }
    for (guint i = 0; i < calls->len; i++)
        for (guint loop = notable_loop_at(function, work->sampling, &g_array_index(calls, AddressTally, i));
             loop != NONE; loop = loop_nest_loop(function->nest, loop)->parent)
            work->tallies[loop].has_notable_call = TRUE;
}

/* In a long recording, the listings of rows that hardly ran would be most of the run's size. */
static gboolean is_listed(const FunctionWork *work, const Row *row) {
    const double least_share = 1e-4;
    return work->function->sources && row_get(row, METRIC_SAMPLES) >= least_share * work->sampling->samples;
}

static void describe_loop(const FunctionWork *work, Row *row, guint loop) {
    const CompiledFunction *function = work->function;
    LoopBody body = {function->code, function->graph, function->nest, loop};
    g_autoptr(GArray) own = loop_body_instructions(&body, FALSE);
    measure_vector_use(row, body.code, own, work->sampling->processor.register_bits);
    if (function->map)
        function->loops[loop].home =
            add_loop_regions(work->sampling->run, row, function->map, &body, function->sources);
}

/* Returns each loop's number, from 1 in the order of their headers. The caller frees them. */
static guint *number_loops(const CompiledFunction *function) {
    const LoopNest *nest = function->nest;
    guint *numbers = g_new0(guint, nest->loops->len + 1), count = 0;
    for (guint block = 0; block < function->graph->blocks->len; block++)
        if (nest->loop_of[block] != NONE && loop_nest_loop(nest, nest->loop_of[block])->header == block)
            numbers[nest->loop_of[block]] = ++count;
    return numbers;
}

static void add_loops(const FunctionWork *work, Row *function_row) {
    const CompiledFunction *function = work->function;
    const Sampling *sampling = work->sampling;
    g_autofree guint *numbers = number_loops(function);
    for (guint i = function->nest->loops->len; i-- > 0;) {
        const Loop *loop = loop_nest_loop(function->nest, i);
        const LoopTally *tally = &work->tallies[i];
        if (tally->samples == 0 && !tally->has_notable_call)
            continue;
        Row *row = function->loops[i].row = run_add_loop(sampling->run, function_row, NULL, numbers[i]);
        row->parent = loop->parent == NONE ? NULL : function->loops[loop->parent].row;
        row->nesting = NESTING_KNOWN;
        row->level = (guint8)loop_level(loop);
        row_set(row, METRIC_SELF_COVERAGE, 100 * tally->own_weight / sampling->weight);
        row_set(row, METRIC_SAMPLES, tally->samples);
        describe_loop(work, row, i);
    }
    for (guint i = 0; is_known(sampling->seconds_per_weight) && i < work->hits->len; i++) {
        const AddressTally *hit = &g_array_index(work->hits, AddressTally, i);
        guint loop = loop_at(function, hit);
        if (loop != NONE)
            row_add_thread_time(function->loops[loop].row, hit->thread,
                                hit->weight * sampling->seconds_per_weight);
    }
}

/* Returns the instructions (guint) of the function's symbol, without its cold part. */
static GArray *main_instructions(const Code *code) {
    GArray *instructions = index_list_new();
    guint end = count_below(code->instructions, code->address + code->size);
    for (guint i = code->entry; i < end; i++)
        g_array_append_val(instructions, i);
    return instructions;
}

static void describe_function(const FunctionWork *work, Row *row) {
    const SourceMap *map = work->function->map;
    g_autoptr(GArray) instructions = main_instructions(work->function->code);
    if (map && map->producer)
        set_build(work->sampling->run, row, map->producer);
    if (map)
        add_function_regions(work->sampling->run, row, map, instructions);
}

/* Adds each tally's weight, in samples, to its instruction's entry of both arrays. A page fault also leaves
 * an instruction on the stack, and is no call. */
static void spread(const FunctionWork *work, const GArray *tallies, double *part, double *heat) {
    for (guint i = 0; i < tallies->len; i++) {
        const AddressTally *tally = &g_array_index(tallies, AddressTally, i);
        guint instruction = function_instruction(work->function, tally->offset);
        if (instruction == NONE ||
            (tallies != work->hits && code_instruction(work->function->code, instruction)->flow != FLOW_CALL))
            continue;
        double samples = tally->weight / work->sampling->weight * work->sampling->samples;
        part[instruction] += samples;
        heat[instruction] += samples;
    }
}

static void study_loops(const FunctionWork *work, const GArray *calls, const GArray *registers) {
    CompiledFunction *function = work->function;
    guint count = function->code->instructions->len;
    g_autofree double *own = g_new0(double, count), *called = g_new0(double, count),
                      *heat = g_new0(double, count);
    spread(work, work->hits, own, heat);
    spread(work, calls, called, heat);
    for (guint i = 0; i < function->nest->loops->len; i++)
        if (function->loops[i].row)
            study_loop(function, i, work->sampling, &(FunctionSamples){own, called, heat, registers});
}

static void list_rows(const FunctionWork *work, Row *function_row) {
    const CompiledFunction *function = work->function;
    g_autofree guint *samples = g_new0(guint, function->code->instructions->len);
    for (guint i = 0; i < work->hits->len; i++) {
        const AddressTally *hit = &g_array_index(work->hits, AddressTally, i);
        guint instruction = function_instruction(function, hit->offset);
        if (instruction != NONE)
            samples[function->blamed[instruction]] += hit->samples;
    }
    if (is_listed(work, function_row)) {
        g_autoptr(GArray) instructions = main_instructions(function->code);
        add_listings(function_row, function, samples, instructions);
    }
    for (guint i = 0; i < function->nest->loops->len; i++) {
        Row *row = function->loops[i].row;
        if (row && (is_listed(work, row) || (function->sources && work->tallies[i].has_notable_call))) {
            g_autoptr(GArray) instructions =
                loop_body_instructions(&(LoopBody){function->code, function->graph, function->nest, i}, TRUE);
            add_listings(row, function, samples, instructions);
        }
    }
}

void function_add_rows(CompiledFunction *function, const Sampling *sampling, Row *row, const GArray *hits,
                       const GArray *calls, const GArray *registers) {
    g_autofree LoopTally *tallies = g_new0(LoopTally, function->nest->loops->len + 1);
    FunctionWork work = {function, sampling, hits, tallies};
    tally_loops(&work, calls);
    describe_function(&work, row);
    add_loops(&work, row);
    study_loops(&work, calls, registers);
    list_rows(&work, row);
}
