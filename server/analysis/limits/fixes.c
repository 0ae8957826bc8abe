#include "analysis/limits/fixes.h"

#include <string.h>

#include "analysis/insight/build_flags.h"
#include "analysis/insight/costs.h"
#include "analysis/limits/cause.h"
#include "base/pattern.h"

/* Up to this, a step is more likely the size of a record than of a row. */
#define LARGEST_RECORD_BYTES 256
#define SHORTEST_VECTOR_PASS 8
/* A vector sum is folded after each pass. Below these lengths that was measured to cost more than it gains.
 */
#define SHORTEST_VECTOR_SUM 16
#define SHORTEST_GATHERED_SUM 128
#define LONGEST_PLAIN_SUM 16 /* instructions for an element: other work makes up for the folding */

struct FixCase {
    const Run *run;
    const Row *loop;
    const LoopEvidence *evidence; /* may be NULL for FAULT_DIVIDER, FAULT_SCALAR and FAULT_NARROW */
    BuildFlags build;
    Language language;
};

static gboolean is_scalar(const FixCase *at) {
    return row_get(at->loop, METRIC_VECTORIZATION_RATIO) < SCALAR_UNDER_PERCENT;
}

static gboolean chases_pointers(const FixCase *at) {
    return chain_is(at->evidence, CHAIN_POINTER);
}

static gboolean is_indirect(const FixCase *at) {
    return leading_stream(at->evidence, STREAM_INDIRECT) != NULL;
}

static gboolean jumps_about(const FixCase *at) {
    return jumping_stream(at->evidence) != NULL;
}

static gboolean is_strided(const FixCase *at) {
    return striding_stream(at->loop) != NULL;
}

static gboolean walks_across_rows(const FixCase *at) {
    const Stream *stream = striding_stream(at->loop);
    return stream && !(fabs(stream->stride_bytes) / loop_elements(at->evidence) <= LARGEST_RECORD_BYTES);
}

#define INTERCHANGE "Swap this loop with the one around it, or transpose the array, so that it walks"
#define INTERCHANGE_RISK "Loops may be swapped only if no iteration needs one that would then come later."
#define POINTER_ADVICE                                                                                       \
    "Keep the nodes in an array, in the order in which they are visited, or follow several lists in one "    \
    "loop."

#define ROWS_FIX                                                                                             \
    INTERCHANGE " through adjacent elements", ": the last index must change fastest.",                       \
        ": the first index must change fastest.", INTERCHANGE_RISK, TRUE
#define RECORDS_FIX                                                                                          \
    "Keep the fields that this loop uses in arrays of their own or, if it walks down a column, swap it "     \
    "with the loop around it.",                                                                              \
        .opens_vectors = TRUE

static const Fix STRIDE_FIXES[] = {{walks_across_rows, NULL, ROWS_FIX}, {NULL, NULL, RECORDS_FIX}};

static const Fix MEMORY_FIXES[] = {
    {chases_pointers, "waits for memory as it follows pointers", POINTER_ADVICE, .opens_vectors = TRUE},
    {is_indirect, "waits for memory that it reaches through indices",
     "Renumber the data, or sort the indices, so that neighbouring iterations touch neighbouring memory. If "
     "several loops use the same indices, gather once into a packed array.",
     .risk = "Values that are added up through the indices are then rounded in another order."},
    {walks_across_rows, "waits for memory as it walks across rows", ROWS_FIX},
    {is_strided, "waits for memory, and uses only part of each cache line", RECORDS_FIX},
    {jumps_about, "waits for memory as it jumps about in an array",
     "As in a search or a hash table, each address is hard to foresee. Sort the look-ups, narrow each with a "
     "small table that fits the cache, or do several side by side.",
     .opens_vectors = TRUE},
    {NULL, "waits for the memory that it streams",
     "Move fewer bytes: merge it with the loops that pass over the same arrays, or work on blocks that fit "
     "the cache. Wider vectors will help little.",
     .risk = "Loops may be merged or blocked only if none needs results that the other has yet to make."},
};

/* A clause takes no element of an array or structure. */
static gboolean is_plain_name(const char *name) {
    return name && g_regex_match_simple("^\\w+$", name, G_REGEX_RAW, 0);
}

static const char *chain_operator(const LoopEvidence *evidence) {
    return evidence->chain_operator ? evidence->chain_operator : "+";
}

static gboolean reduces(const FixCase *at) {
    return at->evidence && chain_is(at->evidence, CHAIN_REDUCTION);
}

static gboolean reduces_across_rows(const FixCase *at) {
    return reduces(at) && at->loop->parent && walks_across_rows(at);
}

static gboolean recurs_across_rows(const FixCase *at) {
    return at->loop->parent && walks_across_rows(at);
}

/* A DO loop has several lines. One that the compiler made takes no directive, and has a sum of its own. */
static gboolean may_be_array_statement(const FixCase *at) {
    const Region *place = &at->loop->place;
    return at->language == LANGUAGE_FORTRAN && place->first_line && place->last_line <= place->first_line;
}

static const char *chain_variable(const FixCase *at) {
    return may_be_array_statement(at) ? NULL : at->evidence->chain_variable;
}

static gboolean reduces_in_memory(const FixCase *at) {
    const char *variable = reduces(at) ? chain_variable(at) : NULL;
    return reduces(at) && (at->evidence->chain_through_memory || (variable && !is_plain_name(variable)));
}

static gboolean reduces_in_order(const FixCase *at) {
    return reduces(at) && at->evidence->chain_is_float && !at->evidence->chain_is_vector &&
           !at->build.reorders;
}

/* Such as a row of a sparse matrix, which is taken to be short unless it was measured. */
static gboolean sums_short_passes(const FixCase *at) {
    if (!reduces_in_order(at) || !at->loop->parent || !g_str_equal(chain_operator(at->evidence), "+"))
        return FALSE;
    if (at->evidence->instructions > LONGEST_PLAIN_SUM * loop_elements(at->evidence))
        return FALSE;
    double length = at->evidence->trip_count * loop_elements(at->evidence);
    return loop_is_indirect(at->evidence, FALSE) ? !(length >= SHORTEST_GATHERED_SUM)
                                                 : length < SHORTEST_VECTOR_SUM;
}

static gboolean reduces_in_memory_in_order(const FixCase *at) {
    return reduces_in_memory(at) && reduces_in_order(at);
}

static gboolean picks_in_order(const FixCase *at) {
    return reduces_in_order(at) && any_pattern_matches(PATTERNS("min", "max"), chain_operator(at->evidence));
}

static gboolean is_one_long_chain(const FixCase *at) {
    return chain_is(at->evidence, CHAIN_EXPRESSION);
}

#define ROUNDING_RISK                                                                                        \
    "Another order of operations changes the rounding, so results will differ in the last digits."
#define REORDER "Let the compiler reorder it, so that it can use vectors"
#define REORDER_IN_C ": put `#pragma omp simd reduction({operator}:{variable})` before the loop{simd}."
#define REORDER_IN_FORTRAN ": put `!$omp simd reduction({operator}:{variable})` before the loop{simd}."
#define SHORT_SUM_ADVICE                                                                                     \
    "Its passes are short, so `omp simd` is likely to slow it down. Keep two partial sums in local "         \
    "variables, or work on several rows at once."
#define OTHER_SUMS_RISK " Any other sum in the loop needs a clause too."
#define NAN_RISK "With a NaN among the values, the result may differ."

static const Fix DEPENDENCY_FIXES[] = {
    {chases_pointers, "waits for each pointer that it follows", POINTER_ADVICE, .opens_vectors = TRUE},
    {reduces_across_rows, "waits for a sum that it takes across rows",
     INTERCHANGE " through adjacent elements, and adds to many sums at once.", .risk = INTERCHANGE_RISK,
     .opens_vectors = TRUE},
    {sums_short_passes, "waits for a short sum that must be taken in order", SHORT_SUM_ADVICE,
     .risk = ROUNDING_RISK},
    {reduces_in_memory_in_order, "waits for a sum that it keeps in memory",
     "Accumulate in a local variable, store that once after the loop, and let the compiler reorder it",
     ": put `#pragma omp simd reduction({operator}:local)` before the loop{simd}.",
     ": put `!$omp simd reduction({operator}:local)` before the loop{simd}.",
     ROUNDING_RISK " The loop must not read the sum through another name.", TRUE},
    {reduces_in_memory, "waits for a result that it keeps in memory",
     "Accumulate in a local variable, and store that once after the loop.",
     .risk = "That is right only if the loop reads the result through no other name.", .opens_vectors = TRUE},
    {picks_in_order, "waits for a running minimum or maximum", REORDER, REORDER_IN_C, REORDER_IN_FORTRAN,
     NAN_RISK, TRUE},
    {reduces_in_order, "waits for a sum that must be taken in order", REORDER, REORDER_IN_C,
     REORDER_IN_FORTRAN, ROUNDING_RISK OTHER_SUMS_RISK, TRUE},
    {reduces, "waits for its one running result",
     "Keep several partial results, as many as fill four vectors, in a small array, and combine them after "
     "the loop.",
     .risk = ROUNDING_RISK, .opens_vectors = TRUE},
    {is_one_long_chain, "waits for a long chain of steps in each iteration",
     "Work on several iterations at once, in wider vectors or with their steps written side by side, or "
     "split the expression into parts that do not need one another.",
     .risk = "A split expression is rounded in another order.", .opens_vectors = TRUE},
    {recurs_across_rows, "waits for a recurrence that runs across rows",
     INTERCHANGE " through adjacent elements, and advances many recurrences at once.",
     .risk = INTERCHANGE_RISK, .opens_vectors = TRUE},
    {NULL, "waits for a recurrence",
     "Each value needs the one before, so no flag or directive will help. Run several independent "
     "recurrences, such as those of neighbouring rows, side by side in one loop.",
     .opens_vectors = TRUE},
};

static gboolean divides_integers(const FixCase *at) {
    return at->evidence && at->evidence->divide_is_integer;
}

static gboolean divides_by_one_integer(const FixCase *at) {
    return divides_integers(at) && at->evidence->divisor_is_invariant;
}

static gboolean divides_by_one_value(const FixCase *at) {
    return at->evidence && at->evidence->divisor_is_invariant && !(at->evidence->roots > 0);
}

/* C's sqrt must set errno for a negative argument, and that test keeps a loop scalar. */
static gboolean checks_roots(const FixCase *at) {
    return at->evidence && at->evidence->roots > 0 && is_scalar(at) && at->language == LANGUAGE_C &&
           !at->build.ignores_errno && !(at->evidence->branches > at->evidence->roots);
}

#define ERRNO_FIX                                                                                            \
    "Build with -fno-math-errno, so that square roots can be taken in vectors.",                             \
        .risk = "Results stay the same, but math functions no longer set `errno`.", .opens_vectors = TRUE

static const Fix DIVIDER_FIXES[] = {
    {divides_by_one_integer, "waits for an integer division",
     "The divisor does not change: make it a constant of the program, or keep the quotient and remainder in "
     "counters that wrap.",
     .opens_vectors = TRUE},
    {divides_integers, "waits for an integer division",
     "Divide less often: test before taking a remainder, or use sizes that are powers of two, and shift.",
     .opens_vectors = TRUE},
    {divides_by_one_value, "divides by a value that does not change",
     "Take its reciprocal once, before the loop, and multiply by that.",
     .risk = "A product with the reciprocal may differ from the quotient in the last bit."},
    {checks_roots, "waits for square roots, one at a time", ERRNO_FIX},
    {NULL, NULL,
     "Divide less often: take one reciprocal for each denominator and multiply by it, put fractions over one "
     "denominator, and compare squares instead of roots.",
     .risk = "Results will differ in the last digits, and a product of denominators may overflow."},
};

static gboolean callee_is(const FixCase *at, const char *const *patterns) {
    return at->evidence->callee && any_pattern_matches(patterns, at->evidence->callee);
}

static gboolean calls_vector_math(const FixCase *at) {
    return callee_is(at, PATTERNS("_ZGV*", "__svml_*", "amd_vr*", "Sleef_*"));
}

static gboolean calls_pow(const FixCase *at) {
    return callee_is(at, PATTERNS("pow", "powf", "pow@*", "powf@*", "__pow*", "__ieee754_pow*"));
}

static gboolean could_ask_clang(const FixCase *at) {
    return at->build.compiler == COMPILER_CLANG && !at->build.names_vector_library;
}

static gboolean could_ask_gcc(const FixCase *at) {
    return at->build.compiler == COMPILER_GCC && !at->build.fast_math;
}

static const Fix MATH_FIXES[] = {
    {calls_vector_math, NULL,
     "It calls the vector version already, so call it less: keep results that are needed again, and move "
     "calls whose arguments do not change out of the loop."},
    {calls_pow, NULL,
     "If the exponent is a whole number or a half, write a product or `sqrt`. Otherwise let the compiler "
     "call a vector version{vector_math}.",
     .risk = "Results may differ in the last digits."},
    {could_ask_clang, NULL,
     "Let the compiler call glibc's vector version: {native}-fveclib=libmvec -fno-math-errno.",
     .risk = "The vector versions may be 4 units off in the last place, and do not set `errno`."},
    {could_ask_gcc, NULL,
     "Let the compiler call glibc's vector version: build this file with {o3}{native}-ffast-math, and link "
     "without -ffast-math.",
     .risk = "That flag also reorders arithmetic, and assumes that no value is NaN or infinite."},
    {NULL, NULL,
     "Give the call a simple loop of its own, so that the compiler can use a vector version, and move calls "
     "whose arguments do not change out of the loop."},
};

static gboolean calls_through_pointer(const FixCase *at) {
    return !at->evidence->callee;
}

static const Fix CALL_FIXES[] = {
    {calls_through_pointer, NULL,
     "Choose the callee once, outside the loop, and let it do the whole loop's work."},
    {NULL, NULL,
     "If `{callee}` is yours and short, let the compiler inline it: define it in the same file, or build "
     "with -flto. Otherwise call it less often, for more work each time."},
};

static const Fix BRANCH_FIXES[] = {
    {NULL, NULL,
     "Compute both sides and select the result, or order the data so that like cases come together",
     ". A plain `?:` on two values lets the compiler drop the jump.",
     ". `merge` lets the compiler drop the jump.",
     "Both sides must then be safe to compute for every element.", TRUE},
};

static gboolean holds_loops(const FixCase *at) {
    return loop_holds_loops(at->loop);
}

static gboolean is_unoptimised(const FixCase *at) {
    return at->build.optimisation == OPTIMISATION_LOW;
}

static gboolean makes_calls(const FixCase *at) {
    return at->evidence && at->evidence->calls > 0;
}

static gboolean calls_math(const FixCase *at) {
    return makes_calls(at) && at->evidence->callee && code_kind("", at->evidence->callee) == CODE_MATH;
}

static gboolean has_short_passes(const FixCase *at) {
    return at->evidence && at->loop->parent &&
           at->evidence->trip_count * loop_elements(at->evidence) < SHORTEST_VECTOR_PASS;
}

static gboolean has_branches(const FixCase *at) {
    return at->evidence && at->evidence->branches > 0;
}

/* -O3 turns a plain test into a choice, but not those that take up a loop. */
static gboolean vectorizes_little(const FixCase *at) {
    return at->build.vectorizes_little &&
           !(has_branches(at) && at->evidence->branch_percent >= LEAST_BRANCH_PERCENT);
}

static gboolean scatters(const FixCase *at) {
    return at->evidence && loop_is_indirect(at->evidence, TRUE);
}

static gboolean exits_early(const FixCase *at) {
    return at->evidence && at->evidence->exits_early;
}

/* Compilers take apart records of up to four numbers by themselves. */
static gboolean reads_whole_records(const FixCase *at) {
    const Stream *stream = at->evidence ? leading_stream(at->evidence, STREAM_CONTIGUOUS) : NULL;
    return stream && fabs(stream->stride_bytes) / at->evidence->elements > 4 * sizeof(double);
}

static gboolean is_modelled_chain(const FixCase *at) {
    return !at->evidence && at->loop->limit == LIMIT_DEPENDENCY;
}

static gboolean shares_values(const FixCase *at) {
    return at->evidence && at->evidence->shares_values;
}

static gboolean shows_no_obstacle(const FixCase *at) {
    return at->evidence && !at->evidence->chain_kind;
}

#define OUTER_ADVICE                                                                                         \
    "Compilers seldom vectorize a loop that holds others. Split its own work into a loop of its own or, if " \
    "its inner loops are short, unroll or interchange them."
#define SIMD_IN_C ": put `#pragma omp simd` before the loop{simd}."
#define SIMD_IN_FORTRAN ": put `!$omp simd` before the loop{simd}."
#define SIMD_RISK "If one iteration does read what another writes, the results will be wrong."

static const Fix SCALAR_FIXES[] = {
    {holds_loops, NULL, OUTER_ADVICE},
    {is_unoptimised, NULL, "It was built with too little optimisation to be vectorized. Rebuild with -O3."},
    {exits_early, "is kept scalar by a test that may end it early",
     "A vector loop must know its count when it starts. Move a check for errors out of the loop. In a "
     "search, test a block of elements at a time, or bisect sorted data."},
    {checks_roots, "is kept scalar by its square roots", ERRNO_FIX},
    {makes_calls, "is kept scalar by a call",
     "Let the compiler inline the callee, or move the call into a loop of its own."},
    {has_short_passes, "is too short to vectorize",
     "Unroll it, with a count that is known when compiling, and vectorize the loop around it instead."},
    /* Before the sums, since `omp simd` gives wrong results where indices repeat. */
    {scatters, "is kept scalar by stores through indices",
     "Compute into a packed array, in a loop that can be vectorized, and store through the indices in "
     "another."},
    {sums_short_passes, "is a sum too short to vectorize", SHORT_SUM_ADVICE, .risk = ROUNDING_RISK},
    {picks_in_order, "is kept scalar by a running minimum or maximum", REORDER, REORDER_IN_C,
     REORDER_IN_FORTRAN, NAN_RISK, TRUE},
    {reduces_in_order, "is kept scalar by a sum that must be taken in order", REORDER, REORDER_IN_C,
     REORDER_IN_FORTRAN, ROUNDING_RISK OTHER_SUMS_RISK, TRUE},
    {is_modelled_chain, "is scalar, and waits for the iteration before",
     "If what it carries is a sum, give it a reduction clause. If each value needs the one before, no flag "
     "will help: run several independent recurrences side by side in one loop.",
     .risk = ROUNDING_RISK},
    {vectorizes_little, NULL,
     "It was built with GCC below -O3, which vectorizes few loops. Try -O3 first, then ask what else stops "
     "it (-fopt-info-vec-missed).",
     .opens_vectors = TRUE},
    {has_branches, "is kept scalar by its branches",
     "Turn the branches into a choice between two values that are both computed, and move tests that do not "
     "change out of the loop.",
     .risk = "Both sides must then be safe to compute for every element.", .opens_vectors = TRUE},
    {shares_values, "is kept scalar by a value that its iterations share",
     "Split it, so that one loop makes the values and another uses them, or read each from its array instead "
     "of "
     "carrying it along. `omp simd` alone could give wrong results.",
     .risk = "Each part must still see the old or new values that it saw before.", .opens_vectors = TRUE},
    {reads_whole_records, "is kept scalar by its arrays of records",
     "Keep each field, or each value of the fastest index, in an array of its own.", .opens_vectors = TRUE},
    {shows_no_obstacle, NULL,
     "No value was seen to pass between its iterations, so the compiler may fear that its arrays overlap "
     "({report} tells). If they do not, say so",
     SIMD_IN_C, SIMD_IN_FORTRAN, SIMD_RISK, TRUE},
    {NULL, NULL,
     "Ask the compiler what stops it ({report}); `loopscope remarks` puts its log on the loops. If the "
     "iterations are independent, say so",
     " with `__restrict` or `omp simd`; a floating-point sum also needs a reduction clause.",
     " with `do concurrent` or `omp simd`; a floating-point sum also needs a reduction clause.", SIMD_RISK},
};

static gboolean is_x86(const FixCase *at) {
    return !at->run->architecture || strstr(at->run->architecture, "86");
}

static gboolean asks_for_all(const FixCase *at) {
    return at->build.names_target && !at->build.names_level && (at->build.asks_widest || !is_x86(at));
}

static gboolean names_intel_target(const FixCase *at) {
    return at->build.names_target && at->build.compiler == COMPILER_INTEL;
}

static gboolean names_processor(const FixCase *at) {
    return at->build.names_target && !at->build.names_level;
}

static gboolean is_not_x86(const FixCase *at) {
    return !is_x86(at);
}

static gboolean lacks_both_flags(const FixCase *at) {
    return (at->build.generic_target || at->build.names_level) && !at->build.asks_widest;
}

static const Fix NARROW_FIXES[] = {
    {holds_loops, NULL, OUTER_ADVICE},
    {asks_for_all, NULL,
     "The build asks for this processor's vectors already. Look for what keeps them narrow: a short trip "
     "count, a remainder loop, or elements of mixed sizes."},
    {names_intel_target, NULL,
     "If the processor has AVX-512, ask for it with -qopt-zmm-usage=high. Otherwise look for a short trip "
     "count, or elements of mixed sizes."},
    {names_processor, NULL,
     "If the processor has AVX-512, ask for it with -mprefer-vector-width=512. Otherwise look for a short "
     "trip count, or elements of mixed sizes."},
    {is_not_x86, NULL,
     "Check that the build names this processor (-mcpu=native), so that it may use the widest registers."},
    {lacks_both_flags, NULL,
     "Let the compiler use the widest registers: -march=native and, for AVX-512, -mprefer-vector-width=512.",
     .risk = "The program will no longer run on older processors."},
    {NULL, NULL, "Check that the build names this processor, and asks for its widest registers."},
};

static FixCase fix_case(const Run *run, const Row *loop) {
    return (FixCase){run, loop, loop->evidence, build_flags_read(row_build_options(run, loop)),
                     row_language(run, loop)};
}

static const Fix *first_that_fits(const Fix *fix, const FixCase *at) {
    while (fix->fits && !fix->fits(at))
        fix++;
    return fix;
}

const Fix *fix_for(LoopFault fault, const Run *run, const Row *loop) {
    static const Fix *const TABLES[] = {
        [FAULT_MEMORY] = MEMORY_FIXES,   [FAULT_DEPENDENCY] = DEPENDENCY_FIXES,
        [FAULT_DIVIDER] = DIVIDER_FIXES, [FAULT_CALL] = CALL_FIXES,
        [FAULT_MATH_CALL] = MATH_FIXES,  [FAULT_BRANCH] = BRANCH_FIXES,
        [FAULT_STRIDES] = STRIDE_FIXES,  [FAULT_SCALAR] = SCALAR_FIXES,
        [FAULT_NARROW] = NARROW_FIXES,
    };
    FixCase at = fix_case(run, loop);
    const Fix *fix = first_that_fits(TABLES[fault], &at);
    if (fault == FAULT_SCALAR && fix->fits == makes_calls && calls_math(&at))
        return first_that_fits(MATH_FIXES, &at);
    /* A vector's elements are divided in the time of one, so that comes before changing any formula. */
    if (fault == FAULT_DIVIDER && !fix->fits && at.evidence && is_scalar(&at) && !loop_has_recurrence(loop) &&
        first_that_fits(SCALAR_FIXES, &at)->opens_vectors)
        return first_that_fits(SCALAR_FIXES, &at);
    return fix;
}

char *fix_advice(const Fix *fix, const Run *run, const Row *loop) {
    static const char *const REPORT_FLAGS[] = {
        [COMPILER_UNKNOWN] = "-fopt-info-vec-missed with GCC, -Rpass-analysis=loop-vectorize with Clang",
        [COMPILER_GCC] = "-fopt-info-vec-missed",
        [COMPILER_CLANG] = "-Rpass-analysis=loop-vectorize",
        [COMPILER_INTEL] = "-qopt-report",
        [COMPILER_NATIVE] = "its optimisation report",
    };
    FixCase at = fix_case(run, loop);
    const char *how = at.language == LANGUAGE_FORTRAN ? fix->in_fortran : fix->in_c;
    GString *text = g_string_new(fix->advice);
    if (how)
        g_string_append(text, at.language == LANGUAGE_OTHER ? "." : how);
    if (how && may_be_array_statement(&at) && strstr(how, "!$omp"))
        g_string_append_printf(
            text, " An array statement, or an intrinsic such as SUM, must first be written as a DO loop.%s",
            at.build.compiler == COMPILER_GCC && reduces_in_order(&at) && !picks_in_order(&at)
                ? " Or leave it, and build its file with -fassociative-math -fno-signed-zeros "
                  "-fno-trapping-math."
                : "");
    g_string_replace(text, "{report}", REPORT_FLAGS[at.build.compiler], 0);
    g_string_replace(text, "{vector_math}",
                     could_ask_gcc(&at)     ? " ({o3}{native}-ffast-math)"
                     : could_ask_clang(&at) ? " ({native}-fveclib=libmvec -fno-math-errno)"
                                            : "",
                     0);
    g_string_replace(text, "{o3}", at.build.optimisation == OPTIMISATION_FULL ? "" : "-O3 ", 0);
    g_string_replace(text, "{native}", at.build.generic_target ? "-march=native " : "", 0);
    g_string_replace(text, "{simd}", at.build.reads_simd ? "" : ", and build with -fopenmp-simd", 0);
    if (at.evidence) {
        const char *variable = chain_variable(&at);
        g_autofree char *callee = callee_name(at.evidence);
        g_string_replace(text, "{operator}", chain_operator(at.evidence), 0);
        g_string_replace(text, "{variable}", is_plain_name(variable) ? variable : "…", 1);
        g_string_replace(text, "{callee}", callee ? callee : "…", 1);
    }
    return g_string_free(text, FALSE);
}
