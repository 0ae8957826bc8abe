#include "analysis/calls/compared.h"

#include <string.h>

#include "analysis/calls/neighbours.h"
#include "analysis/compare/by_source.h"
#include "analysis/compare/source_rows.h"
#include "analysis/insight/origins.h"
#include "base/containers.h"
#include "base/line_diff.h"
#include "base/sort.h"

enum {
    MOST_ROUTINES = 16, /* of one row, whose lines are added up */
};

/* Counted calls give their callees' totals, which stand for own time only where the two agree this well. */
#define LEAST_OWN_SHARE 0.98

gboolean comparison_knows_callers(const Comparison *comparison) {
    const CompareOptions *options = &comparison->options;
    return options->by == COMPARE_FUNCTIONS && options->functions == FUNCTIONS_SOURCE &&
           options->focus != options->baseline && comparison_has_callers(comparison);
}

static const Column *column_of_slot(const Comparison *comparison, guint slot) {
    return comparison_column(comparison, slot ? comparison->options.focus : comparison->options.baseline);
}

static CallSide side_of(const Comparison *comparison, guint slot, guint position) {
    const Run *view = comparison_run(comparison, position);
    const Stacks *stacks = view->call_stacks;
    int longest = comparison->options.basis == BASIS_LONGEST ? run_longest_thread(view) : NO_NUMBER;
    gboolean by_thread = longest != NO_NUMBER && stacks_have_threads(stacks);
    double weight = by_thread ? stacks->value_s : comparison_run_total(comparison, position) / stacks->whole;
    return (CallSide){view, by_thread ? (guint)longest : NO_THREAD, slot,
                      weight / column_of_slot(comparison, slot)->count, position};
}

/* The row of a whole runtime would hide which of its functions was called. */
static guint64 *routine_identities(const Comparison *comparison, guint position) {
    const Stacks *stacks = comparison_run(comparison, position)->call_stacks;
    g_autofree guint32 *rows = comparison_routine_rows(comparison, position);
    guint64 *identities = g_new(guint64, stacks->routines->len + 1);
    for (guint i = 0; i < stacks->routines->len; i++) {
        const PairedRow *row = rows[i] == NO_INDEX ? NULL : &comparison->pairing->rows[rows[i]];
        identities[i] =
            row && !(row->reasons & REASON_RUNTIME) ? row->key : hash_text(routine_at(stacks, i)->name ?: "");
    }
    return identities;
}

static void clear_side(gpointer side) {
    g_free(((CallSide *)side)->identities);
}

GArray *compared_call_sides(const Comparison *comparison) {
    GArray *sides = array_new_with_clear(sizeof(CallSide), clear_side);
    for (guint slot = 0; slot < CALL_SLOTS; slot++) {
        const Column *column = column_of_slot(comparison, slot);
        for (guint position = column->first; position < column->first + column->count; position++) {
            CallSide side = side_of(comparison, slot, position);
            side.identities = routine_identities(comparison, position);
            g_array_append_val(sides, side);
        }
    }
    return sides;
}

Change compared_part_change(const Comparison *comparison, const double values[CALL_SLOTS]) {
    Measure measures[CALL_SLOTS];
    for (guint slot = 0; slot < CALL_SLOTS; slot++) {
        const Column *column = column_of_slot(comparison, slot);
        double share = known_or(ratio_of(values[slot], column->total.mean), 0);
        measures[slot] = (Measure){values[slot], column->count, share * share * column->total.variance,
                                   values[slot] * column->sample};
    }
    Difference difference = measure_difference(&measures[0], &measures[1]);
    return judge_difference(&difference, comparison->options.margin_percent / 100 * values[0],
                            difference.from_repeats ? FALSE_ALARM_RATE
                                                    : column_of_slot(comparison, 1)->highest_p);
}

/* One run on its way into the callers' sums. */
typedef struct {
    const Comparison *comparison;
    CallSide side;
    const guint32 *rows;     /* by routine */
    const guint8 *is_wanted; /* by row */
    double *sums;            /* by row, and one more for unknown callers */
} Split;

static gboolean wants(const Split *split, guint routine) {
    return split->rows[routine] != NO_INDEX && split->is_wanted[split->rows[routine]];
}

static void credit(const Split *split, guint caller, double value) {
    guint row = caller == NO_INDEX ? NO_INDEX : split->rows[caller];
    split->sums[MIN(row, split->comparison->pairing->row_count)] += value * split->side.weight;
}

/* What lies on the way to a node, outside the wanted rows. */
typedef struct {
    guint32 user, direct; /* routines, or NO_INDEX */
    gboolean is_within;   /* under a wanted row */
} Approach;

static void split_stacks(const Split *split) {
    const Stacks *stacks = split->side.view->call_stacks;
    gboolean by_total = split->comparison->options.total;
    g_autoptr(Origins) origins = origins_new(split->side.view);
    g_autofree guint32 *sources = stacks_source_nodes(stacks);
    g_autofree double *values =
        (by_total ? stacks_total_values : stacks_own_values)(stacks, split->side.thread);
    g_autofree Approach *ways = g_new0(Approach, stacks->nodes->len);
    ways[ROOT_NODE] = (Approach){NO_INDEX, NO_INDEX};
    for (guint node = 1; node < stacks->nodes->len; node++) {
        Approach way = ways[node_parent(stacks, node)];
        guint routine = node_site(stacks, sources[node])->routine;
        if (!wants(split, routine)) {
            way.direct = routine;
            way.user = origins_is_user_code(origins, node) ? routine : way.user;
        } else {
            if (!by_total || !way.is_within)
                credit(split, way.user == NO_INDEX ? way.direct : way.user, values[node]);
            way.is_within = TRUE;
        }
        ways[node] = way;
    }
}

static void split_edges(const Split *split) {
    const Stacks *stacks = split->side.view->call_stacks;
    double own = 0, total = 0;
    for (guint i = 0; i < stacks->values->len; i++)
        own += wants(split, node_site(stacks, value_at(stacks, i)->node)->routine)
                   ? value_at(stacks, i)->value
                   : 0;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (guint i = 0; i < stacks->calls->len; i++) {
        CallEdge *call = &g_array_index(stacks->calls, CallEdge, i);
        if (wants(split, call->callee) && !wants(split, site_at(stacks, call->site)->routine) &&
            !call->is_recursive) {
            g_ptr_array_add(calls, call);
            total += call->value;
        }
    }
    if (!split->comparison->options.total && own < LEAST_OWN_SHARE * total) {
        credit(split, NO_INDEX, own);
        return;
    }
    for (guint i = 0; i < calls->len; i++) {
        const CallEdge *call = calls->pdata[i];
        credit(split, site_at(stacks, call->site)->routine, call->value);
    }
}

static int by_falling_change(gconstpointer a, gconstpointer b) {
    const ComparedCaller *left = a, *right = b;
    double one = fabs(left->values[1] - left->values[0]), other = fabs(right->values[1] - right->values[0]);
    return COMPARE(other, one);
}

GArray *compared_callers(const Comparison *comparison, const guint8 *is_wanted) {
    gsize row_count = comparison->pairing->row_count;
    g_autofree double *sums = g_new0(double, CALL_SLOTS *(row_count + 1));
    for (guint slot = 0; slot < CALL_SLOTS; slot++) {
        const Column *column = column_of_slot(comparison, slot);
        for (guint position = column->first; position < column->first + column->count; position++) {
            g_autofree guint32 *rows = comparison_routine_rows(comparison, position);
            Split split = {comparison, side_of(comparison, slot, position), rows, is_wanted,
                           sums + slot * (row_count + 1)};
            (g_str_equal(split.side.view->stacks, STACKS_EDGES) ? split_edges : split_stacks)(&split);
        }
    }
    GArray *callers = g_array_new(FALSE, FALSE, sizeof(ComparedCaller));
    for (guint row = 0; row <= row_count; row++) {
        ComparedCaller caller = {row < row_count ? row : NO_INDEX, {sums[row], sums[row_count + 1 + row]}};
        if (caller.values[0] > 0 || caller.values[1] > 0)
            g_array_append_val(callers, caller);
    }
    g_array_sort(callers, by_falling_change);
    return callers;
}

/* A row's source in one column. */
typedef struct {
    const Routine *routine; /* whose text it is, or NULL */
    GStrv texts;
    Lines lines;
    double *values;
} ColumnSource;

static void listing_clear(ColumnSource *listing) {
    g_strfreev(listing->texts);
    lines_clear(&listing->lines);
    g_free(listing->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ColumnSource, listing_clear)

/* The longest text holds those of the function's parallel regions too. */
static const Routine *fullest_routine(const Comparison *comparison, guint position, guint row) {
    const Stacks *stacks = comparison_run(comparison, position)->call_stacks;
    g_autofree guint32 *rows = comparison_routine_rows(comparison, position);
    const Routine *fullest = NULL;
    for (guint i = 0; i < stacks->routines->len; i++) {
        const Routine *routine = routine_at(stacks, i);
        if (rows[i] == row && routine->text && (!fullest || strlen(routine->text) > strlen(fullest->text)))
            fullest = routine;
    }
    return fullest;
}

static void add_line_values(ColumnSource *listing, const Comparison *comparison, guint slot, guint position,
                            guint row) {
    CallSide side = side_of(comparison, slot, position);
    const Stacks *stacks = side.view->call_stacks;
    g_autofree guint32 *rows = comparison_routine_rows(comparison, position);
    for (guint routine = 0, seen = 0; routine < stacks->routines->len && seen < MOST_ROUTINES; routine++) {
        if (rows[routine] != row)
            continue;
        seen++;
        g_autoptr(Neighbours) neighbours = neighbours_of(stacks, routine, side.thread);
        for (guint i = 0; i < neighbours->lines->len; i++) {
            const LineCost *cost = &g_array_index(neighbours->lines, LineCost, i);
            gint64 at = (gint64)cost->line - listing->routine->text_line;
            if (at >= 0 && at < listing->lines.count && g_strcmp0(cost->file, listing->routine->file) == 0)
                listing->values[at] += side.weight * (comparison->options.total ? cost->total : cost->own);
        }
    }
}

static ColumnSource listing_of(const Comparison *comparison, guint slot, guint row) {
    const Column *column = column_of_slot(comparison, slot);
    ColumnSource listing = {NULL};
    for (guint i = 0; !listing.routine && i < column->count; i++)
        listing.routine = fullest_routine(comparison, column->first + i, row);
    if (!listing.routine || !*listing.routine->text)
        return (ColumnSource){NULL};
    listing.texts = g_strsplit(listing.routine->text, "\n", -1);
    listing.lines = lines_of(listing.routine->text);
    listing.values = g_new0(double, listing.lines.count);
    for (guint i = 0; i < column->count; i++)
        add_line_values(&listing, comparison, slot, column->first + i, row);
    return listing;
}

static void clear_line(gpointer line) {
    g_free(((ComparedLine *)line)->text);
}

/* Either index may be NO_INDEX. */
static void append_line(GArray *lines, const ColumnSource *const listings[CALL_SLOTS], guint before,
                        guint after) {
    const guint at[CALL_SLOTS] = {before, after};
    ComparedLine line = {
        .text = g_strdup(after == NO_INDEX ? listings[0]->texts[before] : listings[1]->texts[after])};
    for (guint slot = 0; slot < CALL_SLOTS; slot++) {
        gboolean is_there = at[slot] != NO_INDEX;
        line.numbers[slot] =
            is_there ? (int)MIN((gint64)listings[slot]->routine->text_line + at[slot], G_MAXINT) : 0;
        line.values[slot] = is_there ? listings[slot]->values[at[slot]] : MISSING;
    }
    g_array_append_val(lines, line);
}

GArray *compared_lines(const Comparison *comparison, guint row) {
    GArray *lines = array_new_with_clear(sizeof(ComparedLine), clear_line);
    g_auto(ColumnSource) before = listing_of(comparison, 0, row), after = listing_of(comparison, 1, row);
    const ColumnSource *const listings[CALL_SLOTS] = {&before, &after};
    for (guint slot = 0; slot < CALL_SLOTS; slot++)
        if (!listings[slot]->routine && is_known(column_of_slot(comparison, slot)->values[row]))
            return lines;
    g_autofree guint *same = before.routine && after.routine ? line_diff(before.lines, after.lines) : NULL;
    guint next = 0;
    for (guint i = 0; i < before.lines.count; i++) {
        guint match = same ? same[i] : NO_INDEX;
        for (; match != NO_INDEX && next < match; next++)
            append_line(lines, listings, NO_INDEX, next);
        append_line(lines, listings, i, match);
        next += match != NO_INDEX;
    }
    for (; next < after.lines.count; next++)
        append_line(lines, listings, NO_INDEX, next);
    return lines;
}
