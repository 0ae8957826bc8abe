/* A function or a loop of one run. Rows are made by run_add_function and run_add_loop and belong to
 * their run, as do their texts: set those with run_text. */
#pragma once

#include "model/category.h"
#include "model/metric.h"

#define ROW_KEY_SIZE 14 /* "f" or "l", twelve hex digits, NUL */
#define NO_NUMBER (-1)
#define UNKNOWN_SYMBOL "[unknown]" /* the name of code that has none, as perf writes it */

typedef enum {
    ROW_FUNCTION,
    ROW_LOOP,
} RowKind;

typedef enum {
    LEVEL_UNKNOWN,
    LEVEL_SINGLE,
    LEVEL_INNERMOST,
    LEVEL_IN_BETWEEN,
    LEVEL_OUTERMOST,
} LoopLevel;

typedef enum {
    NESTING_UNKNOWN, /* the source is a flat list: `parent` says nothing */
    NESTING_INFERRED,
    NESTING_KNOWN,
} Nesting;

typedef enum {
    DETAIL_SOURCE,
    DETAIL_ASSEMBLY,
    DETAIL_ADVICE,
    DETAIL_CALLERS,
    DETAIL_REMARKS,
    DETAIL_PART_COUNT,
} DetailPart;

typedef struct {
    const char *file;
    int first_line;
    int last_line;
} Region;

typedef struct {
    guint thread; /* index into Run.threads */
    double time_s;
} ThreadTime;

typedef struct LoopEvidence LoopEvidence;
typedef struct Row Row;
struct Row {
    RowKind kind;
    guint id;               /* position, from 1, among the run's functions or loops */
    char key[ROW_KEY_SIZE]; /* set by run_finish; the same after a reimport */
    guint8 level;           /* loops: a LoopLevel */
    guint8 nesting;         /* loops: a Nesting */
    guint8 limit;           /* loops: a LoopLimit (model/limit.h). Set by run_finish */
    guint8 is_by_source;    /* it belongs to a source view */
    guint8 known_kind;      /* its CodeKind plus one, once the analysis has asked; read and set atomically */
    guint64 symbol_id;      /* a hash of module and name: equal across runs. Set by run_finish */
    const char *module;     /* base name, never NULL; "" if the source names none */
    const char *name;       /* the raw function name. For a loop, that of its function, or NULL */
    const char *link_name;  /* functions: the linker's symbol where it differs from `name` */
    const char *compile_options;
    const char *bottlenecks; /* loops: the analyser's words, comma-separated */
    gint64 number;           /* the profiler's id for the row, or NO_NUMBER */
    Row *function;           /* loops: NULL where the report lists no such function */
    Row *parent;             /* loops: NULL at the top of a nest */
    Region place;            /* the main source region; `file` is NULL and lines are 0 where unknown */
    GArray *regions;         /* Region: all of them, only where there are several */
    LoopEvidence *evidence;  /* hot recorded loops; else NULL. The row holds a reference */
    Categories *categories;
    /* ThreadTime, by rising thread. A function's includes its loops; a loop's is its own. */
    GArray *thread_times;
    char **details; /* NULL, or a JSON text or NULL per DetailPart: see model/detail.h */
    double total_coverage, total_time_s, total_amount; /* with callees; MISSING but in a source view */
    double metrics[];
};

/* The API's words for the two enums. LEVEL_NAMES[LEVEL_UNKNOWN] is NULL. */
extern const char *const LEVEL_NAMES[LEVEL_OUTERMOST + 1];
extern const char *const NESTING_NAMES[NESTING_KNOWN + 1];

/* Any letter case is accepted; NULL and other words give the UNKNOWN value. */
LoopLevel level_by_name(const char *name);
Nesting nesting_by_name(const char *name);

/* A profiler's number or a rank as a figure. */
static inline double number_or_missing(gint64 number) {
    return number == NO_NUMBER ? MISSING : (double)number;
}

/* The same for a line or an id, where 0 is none. */
static inline double positive_or_missing(gint64 number) {
    return number > 0 ? (double)number : MISSING;
}

static inline const char *row_kind_name(RowKind kind) {
    return kind == ROW_LOOP ? "loop" : "function";
}

/* FALSE for a loop of unknown level. */
static inline gboolean loop_is_innermost(const Row *loop) {
    return loop->level == LEVEL_INNERMOST || loop->level == LEVEL_SINGLE;
}

static inline MetricId row_metric_count(RowKind kind) {
    return kind == ROW_LOOP ? METRIC_COUNT : FUNCTION_METRIC_COUNT;
}

/* Returns MISSING for a figure that is not known, and for a loop's metric on a function. */
static inline double row_get(const Row *row, MetricId metric) {
    return metric < row_metric_count(row->kind) ? row->metrics[metric] : MISSING;
}

/* Infinities are stored as MISSING and -0 as 0. A metric that the row's kind lacks is ignored. */
static inline void row_set(Row *row, MetricId metric, double value) {
    if (metric < row_metric_count(row->kind))
        row->metrics[metric] = isfinite(value) ? value + 0.0 : MISSING;
}

/* The first region added becomes the row's place. `region.file` comes from run_text. */
void row_add_region(Row *row, Region region);
guint row_region_count(const Row *row);
const Region *row_region(const Row *row, guint index);

/* Threads may come in any order, and more than once; run_finish sorts and adds them. */
void row_add_thread_time(Row *row, guint thread, double time_s);

/* Returns the row's time on `thread`: 0 if it did not run there. Needs a finished run. */
double row_thread_time(const Row *row, guint thread);

/* How many threads run it together, on average: its time on all of them over that on the busiest. */
double row_threads_at_once(const Row *row);

/* Writes [[thread, seconds], ...] with every digit, for a row that has thread times. */
void row_write_thread_times(const Row *row, Writer *writer, const char *key);

/* For Run alone. */
Row *row_new(RowKind kind, guint id);
void row_free(Row *row);
