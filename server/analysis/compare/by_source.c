#include "analysis/compare/by_source.h"

#include "base/error.h"

static gboolean has_stacks(const Run *run) {
    return run->stacks != NULL;
}

static const Run *first_without(const Comparison *comparison, gboolean (*has)(const Run *)) {
    for (guint position = 0; position < comparison->runs->len; position++)
        if (!has(comparison_run(comparison, position)))
            return comparison_run(comparison, position);
    return NULL;
}

gboolean comparison_has_inlining(const Comparison *comparison) {
    return !first_without(comparison, run_has_inlining);
}

gboolean comparison_has_callers(const Comparison *comparison) {
    return !first_without(comparison, run_has_callers);
}

static gboolean has_call_paths(const Run *run) {
    return run_has_callers(run) && !g_str_equal(run->stacks, STACKS_EDGES);
}

gboolean comparison_has_call_paths(const Comparison *comparison) {
    return comparison->columns->len > 1 && !first_without(comparison, has_call_paths);
}

static gboolean check_options(const Comparison *comparison, GError **error) {
    const CompareOptions *options = &comparison->options;
    if (options->total && (options->by != COMPARE_FUNCTIONS || options->functions == FUNCTIONS_SYMBOLS))
        return fail(error, ERROR_INVALID,
                    "Only source functions have a total time. Compare those, or own time.");
    const Run *lacking = options->total ? first_without(comparison, run_has_callers) : NULL;
    if (lacking)
        return fail(
            error, ERROR_INVALID,
            "%s has no callers, so its total times are not known. Compare own time, or record it with "
            "call stacks.",
            lacking->name);
    gboolean needs_stacks = options->functions == FUNCTIONS_SOURCE && options->by == COMPARE_FUNCTIONS;
    lacking = needs_stacks ? first_without(comparison, has_stacks) : NULL;
    return !lacking ||
           fail(error, ERROR_INVALID,
                "%s has no call stacks, so it has no source functions. Compare symbols.", lacking->name);
}

/* Stacks of mere symbols do not say which loop a sample was in. */
static gboolean is_by_source(const Comparison *comparison) {
    const CompareOptions *options = &comparison->options;
    if (options->by > COMPARE_LOOPS || options->functions == FUNCTIONS_SYMBOLS)
        return FALSE;
    if (options->functions == FUNCTIONS_SOURCE)
        return options->by == COMPARE_FUNCTIONS || comparison_has_inlining(comparison);
    return options->total || (!options->exact && comparison_has_inlining(comparison));
}

gboolean comparison_choose_functions(Comparison *comparison, ViewSource source, gpointer data,
                                     GError **error) {
    if (!check_options(comparison, error))
        return FALSE;
    gboolean by_source = is_by_source(comparison);
    comparison->options.functions = by_source ? FUNCTIONS_SOURCE : FUNCTIONS_SYMBOLS;
    SourceFigures figures = comparison->options.total                 ? SOURCE_TOTAL
                            : comparison->options.by == COMPARE_LOOPS ? SOURCE_LOOPS
                                                                      : SOURCE_OWN;
    for (guint position = 0; by_source && position < comparison->runs->len; position++) {
        const Run *run = comparison_run(comparison, position);
        g_autoptr(Run) view = run->call_stacks ? source_view_new(run, run->call_stacks, figures)
                                               : source(run, figures, data, error);
        if (!view)
            return FALSE;
        comparison_replace_run(comparison, position, view);
    }
    return TRUE;
}
