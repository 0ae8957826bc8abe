/* Runs side by side: paired rows, with a figure for each column. A column is a run, or several repeats. */
#pragma once

#include "analysis/compare/noise.h"
#include "analysis/pair/pairing.h"

typedef enum {
    COMPARE_FUNCTIONS,
    COMPARE_LOOPS,
    COMPARE_MODULES,
    COMPARE_CATEGORIES,
} CompareBy;

typedef enum {
    BASIS_SHARE,
    BASIS_LONGEST,
    BASIS_AUTO,
} Basis;

typedef enum {
    FUNCTIONS_SYMBOLS,
    FUNCTIONS_SOURCE,
    FUNCTIONS_AUTO, /* by source if every run saw through inlining */
} Functions;

/* The API's words, each list ending with NULL. A pairing's index is CompareOptions.exact, and a time's is
 * `total`. */
extern const char *const BY_NAMES[], *const BASIS_NAMES[], *const PAIRING_NAMES[], *const FUNCTIONS_NAMES[],
                                                                                       *const TIME_NAMES[];

#define DEFAULT_MARGIN_PERCENT 2.0
#define MOST_MARGIN_PERCENT 1000
#define MOVERS 20

typedef struct {
    CompareBy by;
    gboolean exact;
    Basis basis;
    gboolean nested; /* loops: with their inner loops, for a tree. The rows then do not add up to the run */
    Functions functions; /* see by_source.h */
    gboolean total;      /* source functions with their callees. The rows then overlap */
    double margin_percent;
    guint baseline; /* a column */
    guint focus;    /* a column, or NO_INDEX for the one whose total differs most */
} CompareOptions;

#define DEFAULT_COMPARE_OPTIONS                                                                              \
    ((CompareOptions){.margin_percent = DEFAULT_MARGIN_PERCENT, .focus = NO_INDEX})

typedef struct {
    guint first, count; /* its runs, in Comparison.runs */
    char *name;
    double *values;    /* by row: the mean over the runs; MISSING where none of them has the row */
    double *variances; /* by row; NULL without repeats */
    double sample;     /* what one sample adds to a value, or MISSING */
    Measure total;
    Measure wall; /* its mean is MISSING unless each of its runs has a wall time, and the unit is seconds */
    double thread_samples; /* what a run's total rests on: those of its longest thread; or MISSING */
    double in_rows, remainder;
    double paired_percent;
    NoiseSource noise; /* these four are against the baseline */
    Change change, wall_change;
    double highest_p;
} Column;

/* See crowd.h. */
typedef struct {
    char *label;     /* "143 kernel functions" */
    double delta;    /* in the focus column */
    guint8 *has_row; /* by row; NULL without a crowd */
} Crowd;

/* See culprit.h. */
typedef struct {
    guint callee; /* a row, or NO_INDEX for the crowd */
    char *label;  /* the caller's; NULL without one */
    guint row;    /* the caller's; NO_INDEX if it is no sampled symbol */
    double share; /* of the callee's change */
} Culprit;

typedef struct {
    CompareOptions options; /* once computed, with the basis and the focus decided */
    GPtrArray *runs;        /* Run, column after column */
    GPtrArray *digests;     /* Digest, by run: of its functions, loops or categories */
    GPtrArray *joins;       /* Join, or NULL */
    GArray *columns;        /* Column */
    SymbolTable *symbols;
    Pairing *pairing;
    guint8 *paired; /* by row: whether every column has it */
    /* By run and then row, or NULL: its source has the function, but no sample fell in it. */
    guint8 *unsampled;
    guint8 *lacks_maximum;   /* by row, where maxima are compared: it shows shares, since one is not known */
    double *row_sums;        /* by row: over the columns */
    double *largest_changes; /* by row: the size of the largest change in any column */
    GArray *movers;          /* guint: the MOVERS rows that changed most in the focus, the largest first */
    guint32 absorbed; /* a bit for each mover that is, or takes in, a function or loop that one run lacks */
    guint inlined, inliner; /* rows, or NO_INDEX: see inlining.h */
    Crowd crowd;
    Culprit culprit;
    const char *unit; /* of all figures: "s"; what every run counted; or else "%", for points of coverage */
    gboolean in_seconds;         /* whether it is the first, */
    gboolean in_counts;          /* or the second */
    gboolean is_exact;           /* the counts have no noise */
    gboolean has_thread_times;   /* every run has */
    gboolean refused_maxima;     /* BASIS_LONGEST was asked for, but would have added maxima */
    gboolean guessed_categories; /* they were told from modules */
} Comparison;

/* To compare: add the runs, set `joins` if there are any, and call comparison_compute once. */
Comparison *comparison_new(const CompareOptions *options);
Comparison *comparison_ref(Comparison *comparison);
void comparison_unref(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_unref)

/* Whether the runs must come with their rows. Otherwise a summary and the digest of its functions will do. */
gboolean comparison_needs_rows(const CompareOptions *options);

/* Whether another run may be added; if not, ERROR_LIMIT. */
gboolean comparison_has_room(const Comparison *comparison, GError **error);

/* Adds a run as a new column, or as a repeat of the last. It keeps references of its own. `digest` is NULL if
 * the run has its rows. */
void comparison_add_run(Comparison *comparison, Run *run, Digest *digest, gboolean is_repeat);

/* Puts another view of the same execution, which has its rows, in a run's place. */
void comparison_replace_run(Comparison *comparison, guint position, Run *run);

/* Adds the symbols with these ids (guint64) to the table. */
typedef gboolean (*SymbolSource)(const GArray *ids, SymbolTable *table, gpointer data, GError **error);

/* Pairs and measures. `source` supplies the names behind digests, and may be NULL if no run came with one. */
gboolean comparison_compute(Comparison *comparison, SymbolSource source, gpointer data, GError **error);

static inline gboolean comparison_has_totals(const Comparison *comparison) {
    return comparison->in_seconds || comparison->in_counts;
}

/* Valgrind counts every instruction, and simulates the rest. */
gboolean run_counts_exactly(const Run *run);

/* The whole of a run, in the comparison's unit. */
double comparison_run_total(const Comparison *comparison, guint position);

static inline Column *comparison_column(const Comparison *comparison, guint column) {
    return &g_array_index(comparison->columns, Column, column);
}

static inline Run *comparison_run(const Comparison *comparison, guint position) {
    return g_ptr_array_index(comparison->runs, position);
}

static inline Digest *comparison_digest(const Comparison *comparison, guint position) {
    return g_ptr_array_index(comparison->digests, position);
}

/* A report may list no functions, or no loops. Beside it, no row is new or gone, and none is a cause. */
static inline gboolean column_lists_rows(const Comparison *comparison, guint column) {
    return comparison_digest(comparison, comparison_column(comparison, column)->first)->count > 0;
}

static inline gboolean rows_are_comparable(const Comparison *comparison, guint column) {
    return column_lists_rows(comparison, column) &&
           column_lists_rows(comparison, comparison->options.baseline);
}

static inline double comparison_value(const Comparison *comparison, guint row, guint column) {
    return comparison_column(comparison, column)->values[row];
}

static inline gboolean comparison_lacks_maximum(const Comparison *comparison, guint row) {
    return comparison->lacks_maximum && comparison->lacks_maximum[row];
}

/* An absent row counts as 0. */
static inline double comparison_delta(const Comparison *comparison, guint row, guint column) {
    return known_or(comparison_value(comparison, row, column), 0) -
           known_or(comparison_value(comparison, row, comparison->options.baseline), 0);
}

/* Returns MISSING rather than an infinity. */
static inline double ratio_of(double value, double reference) {
    return isfinite(value / reference) ? value / reference : MISSING;
}

/* A row's change against the baseline, judged with regard to how many rows there are. */
Change comparison_change(const Comparison *comparison, guint row, guint column);

/* The same for the sum of some rows in the focus column. `has_row` is by row. */
Change comparison_sum_change(const Comparison *comparison, const guint8 *has_row);

/* Whether a loop is inside another of its own row, which then holds its figures in a nested comparison. */
gboolean comparison_holds_twice(const Comparison *comparison, guint position, guint entry);

/* The maxima over threads of a row's members in one run. They may be those of different threads, so they
 * cannot be added: the row's maximum is known only if it is nearly all one member's. */
typedef struct {
    double largest, sum;
} Maxima;

static inline void maxima_add(Maxima *maxima, double maximum) {
    maxima->largest = fmax(maxima->largest, maximum);
    maxima->sum += maximum;
}

static inline double maxima_result(const Maxima *maxima) {
    return maxima->largest >= 0.9 * maxima->sum ? maxima->largest : MISSING;
}

/* What an entry of a run's digest adds to its row in that run. */
double comparison_entry_value(const Comparison *comparison, guint position, guint entry);

/* Whether maxima over threads stand in for the longest thread's times. */
gboolean comparison_shows_maxima(const Comparison *comparison);

/* Whether the rows and the remainder make up each run: not so with maxima, or with total times. */
gboolean comparison_adds_up(const Comparison *comparison);

/* Returns, by row, the largest absolute delta in `column`, or in any if that is NO_INDEX. With one column
 * there is none, and the row's figure stands in. The caller frees the array. */
double *comparison_change_sizes(const Comparison *comparison, guint column);

/* Returns the rows (guint) with the largest `figures` above zero, at most `count`, in order. The caller frees
 * them. */
GArray *comparison_top(const Comparison *comparison, const double *figures, guint count);

/* Returns a short name for each of the rows (guint), no two alike. The caller frees the array. */
GPtrArray *comparison_labels(const Comparison *comparison, const GArray *rows);
