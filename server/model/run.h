/* One profiled execution. An importer fills a run and run_finish (model/finish.h) completes it; from then
 * on nobody changes it, so threads may share it. It knows nothing of its readers. */
#pragma once

#include "base/id_map.h"
#include "model/row.h"

typedef struct Stacks Stacks;

typedef struct {
    const char *node;    /* host name, or NULL */
    const char *process; /* the process id as text, or NULL */
    const char *name;    /* the thread id as text */
    int rank;            /* MPI rank, or NO_NUMBER */
    double time_s;
    double waiting_s; /* how much of that was in a parallel runtime, as far as is known; derived */
    Categories *categories;
} Thread;

typedef struct {
    gint64 id;         /* 0 until stored */
    gint64 revision;   /* rises with each change to the stored run */
    gint64 report_id;  /* runs that were imported together share it */
    guint report_runs; /* how many those are, outside the trash */
    const char *imported_at;
    const char *deleted_at; /* set while in the trash */
#define TEXT(field) const char *field;
#define NUMBER(field) double field;
#include "model/run_fields.def"
#undef TEXT
#undef NUMBER
    gboolean profiled_inferred; /* profiled_s was worked out from the rows, not stated by the source */
    GPtrArray *tags;            /* texts */
    GPtrArray *warnings;        /* texts: what its reader should know about this run's figures */
    Categories *categories;
    GPtrArray *functions;   /* Row */
    GPtrArray *loops;       /* Row */
    GPtrArray *thread_list; /* Thread; empty without per-thread data */
    Stacks *call_stacks;    /* model/stacks.h; NULL without `stacks`, and where they are not loaded */
    guint function_count;   /* these two are right even when the rows are not loaded */
    guint loop_count;
    GStringChunk *texts;
    IdMap text_hashes;       /* of what run_text was given, and ... */
    GPtrArray *shared_texts; /* what it returned */
} Run;

typedef struct {
    const char *key;
    gboolean is_text;
    size_t offset;
} RunField;

/* The fields of run_fields.def, ending with a NULL key. */
extern const RunField RUN_FIELDS[];
/* `key` is one of theirs. */
const RunField *run_field(const char *key);

#define RUN_TEXT(run, field) G_STRUCT_MEMBER(const char *, run, (field)->offset)
#define RUN_NUMBER(run, field) G_STRUCT_MEMBER(double, run, (field)->offset)

/* Runs are counted by reference. A new one has NULL texts and MISSING numbers. */
Run *run_new(void);
Run *run_ref(Run *run);
void run_unref(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_unref)

/* Returns a valid UTF-8 copy of `text` that lives as long as the run; NULL for NULL or "". Equal texts
 * are stored once. */
const char *run_text(Run *run, const char *text);

/* Sets each of RUN_FIELDS to that of `from`. */
void run_copy_fields(Run *run, const Run *from);

/* Adds a row with every metric MISSING. The texts are copied; `module` may be NULL. */
Row *run_add_function(Run *run, const char *module, const char *name);

/* `function` may be NULL; where it is given, `module` may be NULL and is the function's. A loop whose
 * function is named but not listed gets that name in Row.name. */
Row *run_add_loop(Run *run, Row *function, const char *module, gint64 number);

/* Gives `row`, which is the run's and has no regions, those of a row of any run. */
void run_copy_regions(Run *run, Row *row, const Row *from);

/* Its index, for row_add_thread_time, is the length of thread_list before the call. */
Thread *run_add_thread(Run *run, const char *node, const char *process, const char *name);

/* Adds a warning, unless the run has it already. */
void run_warn(Run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline Row *run_function(const Run *run, guint index) {
    return g_ptr_array_index(run->functions, index);
}

static inline Row *run_loop(const Run *run, guint index) {
    return g_ptr_array_index(run->loops, index);
}

static inline GPtrArray *run_rows(const Run *run, RowKind kind) {
    return kind == ROW_LOOP ? run->loops : run->functions;
}

/* The functions, then the loops. */
static inline guint run_row_count(const Run *run) {
    return run->functions->len + run->loops->len;
}

static inline Row *run_row(const Run *run, guint index) {
    return index < run->functions->len ? run_function(run, index)
                                       : run_loop(run, index - run->functions->len);
}

static inline Thread *run_thread(const Run *run, guint index) {
    return g_ptr_array_index(run->thread_list, index);
}

/* Returns the row with this key, or NULL. It scans, so index the rows for many look-ups. */
Row *run_find_row(const Run *run, const char *key);

/* Runs that their report states to be repeats of one measurement share this number. It is MISSING for others,
 * and means nothing between reports that are not stored. */
static inline double run_repeat_group(const Run *run) {
    return is_known(run->repeat) ? (double)run->report_id : MISSING;
}

static inline gboolean runs_are_repeats(const Run *a, const Run *b) {
    return run_repeat_group(a) == run_repeat_group(b);
}

/* The most time that any thread has, or 0. */
double run_most_thread_time(const Run *run);

/* Returns the index of the thread that stands for the run, or NO_NUMBER without per-thread data. It is the
 * one with the most time; but threads that spin while they wait all end together, so among those that nearly
 * tie it is the one that works longest. */
int run_longest_thread(const Run *run);

/* A row's seconds for sums and deltas: coverage times the profiled time, since reports round their times,
 * or else the time as given. `coverage` is METRIC_COVERAGE or METRIC_SELF_COVERAGE. */
double run_row_seconds(const Run *run, const Row *row, MetricId coverage);

/* 0 at the top of a nest. */
guint loop_depth(const Row *loop);

/* Returns the loops (Row) with every loop before its parent. The caller frees the array. */
GPtrArray *run_loops_inner_first(const Run *run);

/* Whether the run lists the loops of its functions, so that a function's own figures are
 * what its loops leave. */
gboolean run_lists_its_loops(const Run *run);
