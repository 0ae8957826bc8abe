/* How a loop walks through memory: its accesses, grouped by the array that they go through. */
#pragma once

#include "binary/evidence/trace.h"
#include "model/metric.h"

enum {
    CACHE_LINE_BYTES = 64
};

typedef struct {
    guint position; /* in the path */
    gint64 offset;  /* from the address of its walk's first access; 0 if that is not known */
} Access;

/* Where a stream's address goes between one sample and the next. */
typedef enum {
    REACH_UNKNOWN,
    REACH_ROAMS,  /* anywhere in its range */
    REACH_SWEEPS, /* a little further on */
    REACH_DWELLS, /* nearby, either way: it reuses a small part of its range */
} Reach;

/* What sampled registers say of a stream. Figures are MISSING if they say nothing. */
typedef struct {
    guint64 instruction; /* the address of its first access's */
    guint64 joins;       /* that of the stream that it is part of, or 0 */
    gint64 offset;       /* from that one */
    double stride_bytes, range_bytes;
    double drift; /* bytes a second, if it sweeps */
    guint32 reach;
    guint32 reserved;
} StreamMeasure;

typedef struct {
    GArray *accesses; /* Access */
    Movement movement;
    StreamMeasure measure; /* its stride is known without samples where it is a constant */
} MemoryWalk;

/* Returns the path's streams (MemoryWalk), as far as its code tells. The caller frees them. */
GArray *streams_find(const LoopTrace *trace, const Code *code);

/* Adds `measures` (StreamMeasure), and joins the streams that they show to be one. */
void streams_add_measures(GArray *walks, const GArray *measures);

static inline MemoryWalk *walk_at(const GArray *walks, guint index) {
    return &g_array_index(walks, MemoryWalk, index);
}

static inline const Access *walk_access(const MemoryWalk *walk, guint index) {
    return &g_array_index(walk->accesses, Access, index);
}

/* Returns METRIC_STRIDE_0 or one of its siblings. */
MetricId walk_kind(const MemoryWalk *walk, const GArray *path);

/* Returns the bytes that an iteration touches, in whole blocks of `grain`, and no more than its stride. */
double walk_bytes(const MemoryWalk *walk, const GArray *path, guint grain);

gboolean walk_is_written(const MemoryWalk *walk, const GArray *path);
gboolean walk_is_read(const MemoryWalk *walk, const GArray *path);
