#include "analysis/insight/ranking.h"
#include "analysis/insight/rules.h"
#include "base/pattern.h"

#define MOST_CASES_PER_RULE 100

/* Of two findings with one saving, that of the earlier rule comes first: causes and cheap remedies lead. */
static const Rule RULES[] = {
    /* Threshold: the least share of the run, in percent, that was built this way. */
    {"unoptimised", "Not optimised", EACH_MODULE, check_unoptimised, 5, NULL,
     "Rebuild with -O3, keeping -g, and profile again before changing any code."},
    {"generic_target", "Generic target", EACH_MODULE, check_generic_target, 5, NULL,
     "Rebuild for the machine that runs it: -march=native (-mcpu=native on Arm, -xHost with Intel's "
     "compilers)."},
    {"modest_optimisation", "Built with -O2", EACH_MODULE, check_modest_optimisation, 5, NULL,
     "Rebuild with -O3, which vectorizes loops that -O2 leaves alone."},
    {"no_debug_information", "No debug information", EACH_MODULE, check_debug_information, 5, NULL,
     "Add -g and do not strip the binary. It costs no speed, and gives loops their files and lines."},

    /* Threshold: the least number of workers. */
    {"serial_section", "Serial section", EACH_WORK_ROW, check_serial_section, 2, NULL,
     "Share its outermost loop among the threads, or overlap it with other work. If it only sets up, "
     "check that it still matters in a run of real length."},
    /* Threshold: the least ratio of the busiest thread to the mean. */
    {"imbalance", "Load imbalance", EACH_WORK_ROW, check_imbalance, 1.2, NULL,
     "Split the work by its cost, not its count: try a dynamic or guided schedule, or another "
     "decomposition."},

    /* Threshold: the least share of the run, in percent. */
    {"mpi_time", "MPI", WHOLE_RUN, check_category, 5, CATEGORY_MPI,
     "See whether some ranks wait much less than the others. If so, give them less work; if not, send "
     "fewer, larger messages or use fewer ranks."},
    {"openmp_waiting", "OpenMP waiting", WHOLE_RUN, check_category, 5, CATEGORY_OPENMP,
     "Threads wait here while others work. Fix serial sections and imbalance first, then merge short "
     "parallel regions."},
    {"tbb_waiting", "TBB waiting", WHOLE_RUN, check_category, 5, CATEGORY_TBB,
     "Fix serial sections first, then try a larger grain size."},
    {"pthread_waiting", "Locks and threads", WHOLE_RUN, check_category, 5, CATEGORY_PTHREAD,
     "Find the callers that contend, and hold their locks for less time or give each thread its own data."},
    {"memory_time", "Allocating and copying", WHOLE_RUN, check_overhead, 5, CATEGORY_MEMORY,
     "Find the callers, and reuse their buffers instead of allocating, clearing or copying them."},
    {"io_time", "Input and output", WHOLE_RUN, check_overhead, 5, CATEGORY_IO,
     "Read and write larger blocks, less often, and in binary rather than as text."},
    {"system_time", "System", WHOLE_RUN, check_overhead, 5, CATEGORY_SYSTEM,
     "Look at the hottest system functions: page faults call for reused buffers or huge pages, system "
     "calls for batching."},
    {"unsampled_system_time", "System, not sampled", WHOLE_RUN, check_unsampled_system, 5, NULL,
     "Count the program's system calls (strace -c -f), and batch or avoid the most frequent. To see the "
     "lines that cause this time, record where kernel.perf_event_paranoid is 1 or less."},
    {"string_time", "Strings", WHOLE_RUN, check_overhead, 5, CATEGORY_STRING,
     "Parse, compare and measure each text once, and keep the result."},
    {"system_module", "System code", EACH_MODULE, check_system_module, 5, NULL,
     "See which of its functions are hot, and call them less: parsing, allocating and copying are the usual "
     "causes."},
    {"math_library", "Mathematical functions", WHOLE_RUN, check_math_library, 5, NULL,
     "Move calls whose arguments do not change out of their loops, and let the compiler call vector versions "
     "(-ffast-math with glibc, -fveclib with Clang)."},
    {"numerical_library", "Numerical library", EACH_MODULE, check_numerical_library, 10, NULL,
     "Check that it is a build tuned for this CPU, with as many threads as you mean it to have. Then make "
     "fewer, larger calls."},
    {"language_library", "Compiler's library", EACH_MODULE, check_language_library, 10, NULL,
     "See what its callers ask of it, and do that less often. Streams, maps, casts, exceptions and complex "
     "division are the usual causes."},
    {"unanalysed_module", "No loop analysis", EACH_MODULE, check_unanalysed_module, 10, NULL,
     "Profile again with this library's loops included (external_libraries in ONE View's configuration). "
     "If it is not yours to change, try a build tuned for this CPU, or call it less."},

    /* These take their advice from the tables of analysis/limits/fixes.c. */
    {"memory_wait", "Memory", EACH_LOOP, check_memory_wait},
    {"dependency", "Dependency", EACH_LOOP, check_dependency},
    {"divider", "Divider", EACH_LOOP, check_divider},
    {"branch", "Branch", EACH_LOOP, check_branch},
    /* Threshold: the least share of the loop's time, callees included, that is in no other loop. */
    {"calls_in_loop", "Calls", EACH_LOOP, check_calls, 0.8},

    /* Threshold: the efficiency of the streams that move, in percent, under which access is poor. */
    {"strided_access", "Strided or indirect access", EACH_LOOP, check_strided_access, 80, NULL,
     "Make the innermost loop walk memory contiguously: interchange loops, store fields in separate "
     "arrays, or pack indexed data first."},
    /* Threshold: the vectorization ratio, in percent, under which a loop is scalar. */
    {"scalar_loop", "Scalar loop", EACH_LOOP, check_scalar_loop, SCALAR_UNDER_PERCENT},
    /* Threshold: the vector length use, in percent, under which vectors are narrow. */
    {"narrow_vectors", "Narrow vectors", EACH_LOOP, check_narrow_vectors, 75},
    {"spills", "Spills", EACH_LOOP, check_spills, 0, NULL,
     "Split the loop, so that each part uses fewer arrays and values at once."},
    /* Threshold: the least speedup without scalar integer work. */
    {"scalar_integer", "Scalar integer overhead", EACH_LOOP, check_scalar_integer, 1.2, NULL,
     "Move index arithmetic and tests out of the loop, walk fewer arrays at once, and use pointer-sized "
     "indices."},
};

static const Row *holder_of(const RuleCase *at, const Row *row) {
    return row && row->kind == ROW_LOOP ? run_loop(at->functions, row->id - 1)->function : NULL;
}

static gboolean concerns(const RuleCase *at, const Finding *finding, const Row *about) {
    if (finding->subject)
        return FALSE;
    return finding->row == about || finding->function == about ||
           (finding->covers_loops && finding->row == holder_of(at, about));
}

static void try_case(RuleCase at, GArray *found) {
    const char *module = at.module ? at.module->name : NULL;
    Finding finding = {.rule = at.rule->name,
                       .label = at.rule->label,
                       .row = at.row,
                       .function = holder_of(&at, at.row),
                       .subject = module && !*module ? "The program" : module,
                       .module = module,
                       .advice = at.rule->advice,
                       .fix = at.rule->scope == EACH_LOOP ? at.rule : NULL,
                       .saving_percent = MISSING};
    if (at.rule->check(&at, &finding) && (!at.about || concerns(&at, &finding, at.about)))
        g_array_append_val(found, finding);
    else
        finding_clear(&finding);
}

static void apply_rule(RuleCase at, const GArray *modules, GArray *found) {
    const Run *run = at.costs->run;
    if (at.rule->scope == WHOLE_RUN) {
        try_case(at, found);
    } else if (at.rule->scope == EACH_MODULE) {
        for (guint i = 0; i < modules->len; i++) {
            at.module = &g_array_index(modules, ModuleTotal, i);
            at.hottest = at.module->coverage >= at.rule->threshold
                             ? hottest_row(run->functions, is_of_module, at.module->name)
                             : NULL;
            if (at.hottest)
                try_case(at, found);
        }
    } else {
        const GPtrArray *rows =
            at.rule->scope == EACH_WORK_ROW && run->functions->len ? at.functions->functions : run->loops;
        for (guint i = 0; i < rows->len; i++) {
            at.row = g_ptr_array_index(rows, i);
            try_case(at, found);
        }
    }
}

/* The page of a symbol names symbols, and that of a source function source functions. */
static const Run *functions_beside(const Costs *costs, const Row *about) {
    if (!about || about->kind == ROW_LOOP)
        return run_as_written(costs);
    gboolean is_symbol =
        about->id <= costs->run->functions->len && run_function(costs->run, about->id - 1) == about;
    return is_symbol || !costs->source ? costs->run : costs->source;
}

/* The rules are about time, and say nothing of bytes or cache misses. */
static gboolean counts_like_time(const Run *run) {
    return !run->unit || any_pattern_matches(PATTERNS("samples", "*instructions*", "*cycles*"), run->unit);
}

GArray *findings_of_run(const Costs *costs, const Row *about) {
    if (!counts_like_time(costs->run))
        return g_array_new(FALSE, FALSE, sizeof(Finding));
    g_autoptr(GArray) modules = sum_modules(costs->run);
    gboolean has_callers = costs->source && run_has_callers(costs->run);
    g_autoptr(Origins) origins = has_callers ? origins_new(costs->source) : NULL;
    g_autofree CalleeShares *callees = callee_shares_new(costs);
    RuleCase at = {costs, origins, callees, functions_beside(costs, about), about};
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    for (at.rule = RULES; at.rule < RULES + G_N_ELEMENTS(RULES); at.rule++) {
        g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Finding));
        apply_rule(at, modules, found);
        g_array_sort(found, largest_saving_first);
        g_array_append_vals(findings, found->data, MIN(found->len, MOST_CASES_PER_RULE));
        for (guint dropped = MOST_CASES_PER_RULE; dropped < found->len; dropped++)
            finding_clear(&g_array_index(found, Finding, dropped));
    }
    return rank_findings(costs, findings);
}
