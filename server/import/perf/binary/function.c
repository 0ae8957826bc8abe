#include "import/perf/binary/function.h"

#include <string.h>

#include "binary/loop_nest.h"
#include "binary/regions.h"
#include "binary/sorted.h"
#include "binary/x86/strides.h"
#include "binary/x86/vector_use.h"
#include "import/perf/script_runs.h"

typedef struct {
    double own_weight;
    double samples; /* with those of inner loops */
    Row *row;
} LoopTally;

typedef struct {
    const Analysis *analysis;
    const GArray *hits;
    SampledCode sampled;
    const FlowGraph *graph;
    const LoopNest *nest;
    guint *loop_of_hit;
    LoopTally *tallies;
} Work;

/* The producer is the compiler's name, then for Clang the path of its driver, then flags if it kept them. */
static void set_build(const Analysis *analysis, Row *row, const char *producer) {
    Run *run = analysis->run;
    const char *flags = strstr(producer, " -"), *driver = strstr(producer, " /");
    const char *end = driver && flags && driver < flags ? driver : flags;
    g_autofree char *compiler = end ? g_strndup(producer, (gsize)(end - producer)) : g_strdup(producer);
    g_autofree char *options = g_strconcat(compiler, flags, NULL);
    row->compile_options = run_text(run, options);
    if (analysis->is_program && !run->compiler) {
        run->compiler = run_text(run, compiler);
        run->flags = flags ? run_text(run, flags + 1) : NULL;
    }
}

/* Returns the samples of each instruction, which the caller frees. */
static guint *tally_hits(Work *work) {
    const Code *code = work->sampled.code;
    guint *samples = g_new0(guint, code->instructions->len);
    g_autofree guint *loop_of = g_new(guint, code->instructions->len);
    memset(loop_of, 0xff, code->instructions->len * sizeof *loop_of);
    for (guint block = 0; block < work->graph->blocks->len; block++)
        for (guint i = flow_graph_block(work->graph, block)->first;
             i < flow_graph_block(work->graph, block)->end; i++)
            loop_of[i] = work->nest->loop_of[block];
    for (guint i = 0; i < work->hits->len; i++) {
        const Hit *hit = &g_array_index(work->hits, Hit, i);
        guint instruction = code_index(code, elf_file_address(work->analysis->file, hit->offset));
        guint loop = work->loop_of_hit[i] = instruction == NONE ? NONE : loop_of[instruction];
        if (instruction != NONE)
            samples[instruction] += hit->samples;
        if (loop != NONE)
            work->tallies[loop].own_weight += hit->weight;
        for (; loop != NONE; loop = loop_nest_loop(work->nest, loop)->parent)
            work->tallies[loop].samples += hit->samples;
    }
    return samples;
}

/* In a long recording, the listings of rows that hardly ran would be most of the run's size. */
static gboolean is_listed(const Analysis *analysis, const Row *row) {
    const double least_share = 1e-4;
    return analysis->sources &&
           row_get(row, METRIC_SAMPLES) >= least_share * (double)analysis->profile->samples;
}

static void describe_loop(const Work *work, Row *row, guint loop) {
    const Analysis *analysis = work->analysis;
    LoopBody body = {work->sampled.code, work->graph, work->nest, loop};
    g_autoptr(GArray) all = loop_body_instructions(&body, TRUE);
    g_autoptr(GArray) own = loop_body_instructions(&body, FALSE);
    g_autoptr(GArray) controls = loop_body_controls(&body);
    g_autoptr(GArray) path = loop_body_single_path(&body);
    measure_vector_use(row, body.code, own, analysis->register_bits);
    if (path)
        measure_strides(row, body.code, path);
    if (work->sampled.map)
        add_loop_regions(analysis->run, row, work->sampled.map, all, controls);
    if (is_listed(analysis, row))
        add_listings(row, &work->sampled, all, analysis->sources);
}

static void add_loops(const Work *work, Row *function) {
    Run *run = work->analysis->run;
    const Profile *profile = work->analysis->profile;
    for (guint i = work->nest->loops->len; i-- > 0;) {
        const Loop *loop = loop_nest_loop(work->nest, i);
        LoopTally *tally = &work->tallies[i];
        if (tally->samples == 0)
            continue;
        Row *row = tally->row = run_add_loop(run, function, NULL, run->loops->len + 1);
        row->parent = loop->parent == NONE ? NULL : work->tallies[loop->parent].row;
        row->nesting = NESTING_KNOWN;
        row->level = (guint8)loop_level(loop);
        row_set(row, METRIC_SELF_COVERAGE, 100 * tally->own_weight / profile->weight);
        row_set(row, METRIC_SAMPLES, tally->samples);
        describe_loop(work, row, i);
    }
    for (guint i = 0; i < work->hits->len; i++) {
        const Hit *hit = &g_array_index(work->hits, Hit, i);
        if (work->loop_of_hit[i] != NONE)
            profile_add_thread_time(profile, work->tallies[work->loop_of_hit[i]].row, hit->thread,
                                    hit->weight);
    }
}

static void describe_function(const Work *work, Row *row) {
    const Analysis *analysis = work->analysis;
    const Code *code = work->sampled.code;
    const SourceMap *map = work->sampled.map;
    g_autoptr(GArray) instructions = index_list_new();
    guint end = count_below(code->instructions, code->address + code->size);
    for (guint i = code->entry; i < end; i++)
        g_array_append_val(instructions, i);
    if (map && map->producer)
        set_build(analysis, row, map->producer);
    if (map)
        add_function_regions(analysis->run, row, map, instructions);
    if (is_listed(analysis, row))
        add_listings(row, &work->sampled, instructions, analysis->sources);
}

FunctionOutcome analyse_function(const Analysis *analysis, Row *row, const ProfileFunction *function) {
    if (function->start == NO_OFFSET)
        return FUNCTION_NAMELESS;
    const ElfSymbol *symbol =
        elf_file_function_at(analysis->file, elf_file_address(analysis->file, function->start));
    if (!symbol)
        return FUNCTION_ANALYSED; /* a stub of the linker's, which has no loops */
    g_autoptr(Code) code = code_read(analysis->file, symbol, analysis->returning);
    if (!code)
        return FUNCTION_UNREADABLE;
    g_autoptr(SourceMap) map = source_map_read(analysis->debug_info, code);
    g_autoptr(FlowGraph) graph = flow_graph_of_code(code);
    g_autoptr(LoopNest) nest = loop_nest_find(graph);
    g_autofree guint *loop_of_hit = g_new0(guint, function->hits->len);
    g_autofree LoopTally *tallies = g_new0(LoopTally, nest->loops->len + 1);
    Work work = {analysis, function->hits, {code, map}, graph, nest, loop_of_hit, tallies};
    g_autofree guint *samples = tally_hits(&work);
    work.sampled.samples = samples;
    describe_function(&work, row);
    add_loops(&work, row);
    return map ? FUNCTION_ANALYSED : FUNCTION_WITHOUT_SOURCE;
}
