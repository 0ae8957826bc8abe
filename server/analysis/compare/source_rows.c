#include "analysis/compare/source_rows.h"

#include "base/line_diff.h"
#include "model/stacks.h"

/* A run's stacks, in the comparison's terms. */
typedef struct {
    const Stacks *stacks;
    guint *entries; /* by routine: of the run's digest, or NO_INDEX */
    guint *rows;    /* by routine, or NO_INDEX */
} Side;

static Side side_of(const Comparison *comparison, guint position) {
    const Run *view = comparison_run(comparison, position);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < view->functions->len; i++)
        g_hash_table_insert(functions, run_function(view, i)->key, run_function(view, i));
    guint count = view->call_stacks->routines->len;
    Side side = {view->call_stacks, g_new0(guint, count), g_new0(guint, count)};
    for (guint i = 0; i < count; i++) {
        const Row *function = g_hash_table_lookup(functions, routine_at(side.stacks, i)->key);
        side.entries[i] = function ? function->id - 1 : NO_INDEX;
        side.rows[i] = function ? comparison->pairing->row_of[position][function->id - 1] : NO_INDEX;
    }
    return side;
}

guint *comparison_routine_rows(const Comparison *comparison, guint position) {
    Side side = side_of(comparison, position);
    g_free(side.entries);
    return side.rows;
}

/* Takes from `figures` (by entry) what a member spends under another member of its row. A stack's value of 1
 * is `scale` of them. */
static void remove_nested(const Side *side, guint row_count, guint thread, double scale, double *figures) {
    const Stacks *stacks = side->stacks;
    g_autofree double *totals = stacks_total_values(stacks, thread);
    g_autofree guint32 *ends = stacks_subtree_ends(stacks);
    g_autofree guint32 *row_ends = g_new0(guint32, row_count),
                       *routine_ends = g_new0(guint32, stacks->routines->len);
    for (guint node = 1; node < stacks->nodes->len; node++) {
        guint routine = node_site(stacks, node)->routine, row = side->rows[routine];
        if (row == NO_INDEX || node < routine_ends[routine])
            continue;
        routine_ends[routine] = ends[node];
        if (node < row_ends[row])
            figures[side->entries[routine]] = MAX(figures[side->entries[routine]] - totals[node] * scale, 0);
        else
            row_ends[row] = ends[node];
    }
    for (guint i = 0; i < stacks->calls->len; i++) {
        const CallEdge *call = &g_array_index(stacks->calls, CallEdge, i);
        guint caller = site_at(stacks, call->site)->routine, entry = side->entries[call->callee];
        if (caller != call->callee && entry != NO_INDEX && side->rows[caller] == side->rows[call->callee])
            figures[entry] = MAX(figures[entry] - call->value * scale, 0);
    }
}

static void count_callees_once(const Comparison *comparison, guint position, const Side *side) {
    const Run *view = comparison_run(comparison, position);
    Digest *digest = comparison_digest(comparison, position);
    guint row_count = comparison->pairing->row_count;
    double scale = known_or(view->profiled_s, 100) / side->stacks->whole;
    remove_nested(side, row_count, NO_THREAD, scale, digest->amounts);
    if (digest->header->has_thread_times)
        remove_nested(side, row_count, (guint)run_longest_thread(view), side->stacks->value_s,
                      digest->longest);
    else
        remove_nested(side, row_count, NO_THREAD, scale, digest->longest);
}

/* A line of the program, as the row of its function and its text. */
static guint64 statement_id(guint row, guint64 text) {
    return hash_mix(text, row);
}

/* That the row `callee` was inlined at a line of `caller`. */
typedef struct {
    guint caller, callee;
    guint64 statement;
} InlinedCall;

/* Adds each of the run's lines to `statements`, and its inlined calls that `known` lacks to `calls`. */
static void read_side(const Side *side, IdMap *statements, IdMap *known, GArray *calls) {
    const Stacks *stacks = side->stacks;
    g_autofree Lines *texts = g_new0(Lines, stacks->routines->len);
    for (guint i = 0; i < stacks->routines->len; i++) {
        if (side->rows[i] != NO_INDEX && routine_at(stacks, i)->text)
            texts[i] = lines_of(routine_at(stacks, i)->text);
        for (guint line = 0; line < texts[i].count; line++)
            id_map_add(statements, statement_id(side->rows[i], texts[i].hashes[line]));
    }
    for (guint node = 1; node < stacks->nodes->len; node++) {
        const CallSite *site = node_site(stacks, node);
        guint caller = node_parent(stacks, node);
        if (!site->is_inlined || site->loop || side->rows[site->routine] == NO_INDEX)
            continue;
        while (caller != ROOT_NODE && node_site(stacks, caller)->loop)
            caller = node_parent(stacks, caller);
        const CallSite *from = caller == ROOT_NODE ? NULL : node_site(stacks, caller);
        gint64 line = from ? (gint64)from->line - routine_at(stacks, from->routine)->text_line : -1;
        if (line < 0 || line >= texts[from->routine].count)
            continue;
        InlinedCall call = {side->rows[from->routine], side->rows[site->routine],
                            statement_id(side->rows[from->routine], texts[from->routine].hashes[line])};
        if (id_map_add(known, hash_mix(call.statement, call.callee)) == calls->len)
            g_array_append_val(calls, call);
    }
    for (guint i = 0; i < stacks->routines->len; i++)
        lines_clear(&texts[i]);
}

/* A compiler may leave a small inlined function no instruction of its own. It is neither new nor gone if the
 * run's source has the line that calls it. Callers come before their callees in `calls`. */
static void mark_unsampled(const Comparison *comparison, guint position, const IdMap *statements,
                           const GArray *calls) {
    guint row_count = comparison->pairing->row_count;
    guint8 *unsampled = comparison->unsampled + (gsize)position * row_count;
    g_autofree guint8 *sampled = g_new0(guint8, row_count);
    for (guint i = 0; i < comparison_digest(comparison, position)->count; i++)
        sampled[comparison->pairing->row_of[position][i]] = TRUE;
    for (guint i = 0; i < calls->len; i++) {
        const InlinedCall *call = &g_array_index(calls, InlinedCall, i);
        if (!sampled[call->callee] &&
            (unsampled[call->caller] || id_map_find(statements, call->statement) != NO_INDEX))
            unsampled[call->callee] = TRUE;
    }
}

void comparison_settle_source_rows(Comparison *comparison) {
    guint run_count = comparison->runs->len;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(InlinedCall));
    g_autofree IdMap *statements = g_new0(IdMap, run_count);
    g_auto(IdMap) known;
    id_map_init(&known, 0);
    for (guint position = 0; position < run_count; position++) {
        Side side = side_of(comparison, position);
        if (comparison->options.total)
            count_callees_once(comparison, position, &side);
        id_map_init(&statements[position], 0);
        read_side(&side, &statements[position], &known, calls);
        g_free(side.entries);
        g_free(side.rows);
    }
    comparison->unsampled = g_new0(guint8, (gsize)run_count * comparison->pairing->row_count);
    for (guint position = 0; position < run_count; position++) {
        mark_unsampled(comparison, position, &statements[position], calls);
        id_map_clear(&statements[position]);
    }
}
