#include "model/metric.h"

#include <string.h>

#include "base/pattern.h"

const Metric METRICS[METRIC_COUNT] = {
#define METRIC(id, ...) {__VA_ARGS__},
#include "model/metrics.def"
#undef METRIC
};

MetricId metric_by_key(const char *key) {
    MetricId id = 0;
    while (id < METRIC_COUNT && (*METRICS[id].key != *key || strcmp(METRICS[id].key, key) != 0))
        id++;
    return id;
}

static gboolean has_title(const Metric *metric, const char *title) {
    return is_one_of(metric->titles, title, strlen(title)) || g_ascii_strcasecmp(metric->key, title) == 0 ||
           g_ascii_strcasecmp(metric->label, title) == 0;
}

MetricId metric_by_title(const char *title) {
    MetricId id = 0;
    while (id < METRIC_COUNT && !has_title(&METRICS[id], title))
        id++;
    return id;
}

MetricId metric_own(MetricId metric) {
    return metric <= METRIC_LONGEST_TIME ? metric + (METRIC_SELF_COVERAGE - METRIC_COVERAGE) : metric;
}

double stride_efficiency(const double metrics[METRIC_COUNT], MetricId first) {
    static const double WEIGHTS[METRIC_COUNT] = {[METRIC_STRIDE_0] = 100,
                                                 [METRIC_STRIDE_1] = 100,
                                                 [METRIC_STRIDE_N] = 75,
                                                 [METRIC_STRIDE_UNKNOWN] = 50};
    double streams = 0, weighted = 0;
    for (MetricId stride = first; stride <= METRIC_STRIDE_INDIRECT; stride++) {
        streams += metrics[stride];
        weighted += metrics[stride] * WEIGHTS[stride];
    }
    return streams > 0 ? weighted / streams : MISSING;
}
