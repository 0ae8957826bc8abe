/* The metric catalogue. Header matching, the store, the API, CSV export and the browser all read it. */
#pragma once

#include <glib.h>
#include <math.h>

/* A figure that the source did not give. It is NULL in SQL and null in JSON, never 0. */
#define MISSING ((double)NAN)

static inline gboolean is_known(double value) {
    return !isnan(value);
}

static inline double known_or(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

/* For a sum that is MISSING until one of its parts is known. */
static inline void add_known(double *sum, double part) {
    if (is_known(part))
        *sum = known_or(*sum, 0) + part;
}

typedef enum {
#define METRIC(id, ...) METRIC_##id,
#include "model/metrics.def"
#undef METRIC
    METRIC_COUNT,
    METRIC_NONE = METRIC_COUNT,
    FUNCTION_METRIC_COUNT = METRIC_VECTORIZATION_RATIO,
} MetricId;

typedef enum {
    ADDS_UP,
    DOES_NOT_ADD,
} MetricAddition;

typedef struct {
    const char *key;
    const char *label;
    const char *unit;
    MetricAddition adds;
    const char *titles;
    const char *help;
} Metric;

extern const Metric METRICS[METRIC_COUNT];

/* Returns the metric with this API key, or METRIC_NONE. */
MetricId metric_by_key(const char *key);

/* Returns the metric whose key, label or one of whose titles is `title`, in any letter case, or
 * METRIC_NONE. The caller has removed units and run names. */
MetricId metric_by_title(const char *title);

/* Returns the own counterpart of an inclusive metric (SELF_TIME for TIME), or `metric` if it has none. */
MetricId metric_own(MetricId metric);

/* Returns the array access efficiency, in percent, of the memory streams that `metrics` counts from the
 * stride `first` on, or MISSING if there are none. */
double stride_efficiency(const double metrics[METRIC_COUNT], MetricId first);
