#include "binary/evidence/measures.h"

#include <string.h>

#include "base/sort.h"

enum {
    LEAST_FOR_RANGE = 6, /* samples that tell an address */
    LEAST_STEPS = 8,     /* from one sample to the next */
    PAGE_BYTES = 4096,
};

/* A form's value at each sample, or MISSING. Addresses have under 53 bits, so doubles hold them exactly. */
typedef GArray Series;

typedef struct {
    Series *address; /* of the walk's first access */
    Series *moving;  /* its part that moves, which is often known where a spilled base is not */
    Series *step;
} WalkSeries;

typedef struct {
    double start, end;
} Interval;

static Series *series_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static double series_at(const Series *series, guint index) {
    return g_array_index(series, double, index);
}

static void series_add(Series *series, double value) {
    g_array_append_val(series, value);
}

static int compare_values(gconstpointer a, gconstpointer b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static Series *sorted_known(const Series *series) {
    Series *sorted = series_new();
    for (guint i = 0; i < series->len; i++)
        if (is_known(series_at(series, i)))
            series_add(sorted, series_at(series, i));
    g_array_sort(sorted, compare_values);
    return sorted;
}

static guint count_known(const Series *series) {
    guint count = 0;
    for (guint i = 0; i < series->len; i++)
        count += is_known(series_at(series, i)) ? 1 : 0;
    return count;
}

static double quantile(const Series *series, double share) {
    g_autoptr(GArray) sorted = sorted_known(series);
    return sorted->len ? series_at(sorted, MIN((guint)(share * sorted->len), sorted->len - 1)) : MISSING;
}

/* Returns the value that most of the series has, or MISSING. */
static double usual_value(const Series *series) {
    return quantile(series, 0.2) == quantile(series, 0.8) ? quantile(series, 0.5) : MISSING;
}

static double value_of(const Valuation *valuation, const Form *form) {
    guint64 value;
    return valuation_get(valuation, form, &value) ? (double)(gint64)value : MISSING;
}

static void observe_walk(const LoopTrace *trace, const Valuation *valuation, const MemoryWalk *walk,
                         WalkSeries *series) {
    double address = MISSING, moving = MISSING;
    guint tries = walk->movement.motion == MOTION_STEADY ? 1 : walk->accesses->len;
    for (guint i = 0; i < tries && !is_known(address); i++) {
        const Form *form = &trace->operations[walk_access(walk, i)->position].address;
        address = value_of(valuation, form);
        if (!is_known(moving)) {
            Form part = trace_part(trace, form, TRUE);
            moving = value_of(valuation, &part);
        }
    }
    series_add(series->address, address);
    series_add(series->moving, moving);
    series_add(series->step,
               walk->movement.motion == MOTION_STEADY ? value_of(valuation, &walk->movement.step) : MISSING);
}

/* Samples fall evenly over an array, so a gap far wider than the others lies between two arrays. Appends each
 * array's interval, widened by the gap that its ends would have had, and returns their length together. */
static double add_intervals(GArray *intervals, const Series *addresses, double stride) {
    const double wide_gap = 25;
    g_autoptr(GArray) sorted = sorted_known(addresses);
    g_autoptr(GArray) gaps = series_new();
    for (guint i = 1; i < sorted->len; i++)
        if (series_at(sorted, i) > series_at(sorted, i - 1))
            series_add(gaps, series_at(sorted, i) - series_at(sorted, i - 1));
    double usual = known_or(quantile(gaps, 0.5), stride), length = 0;
    double widest = fmax(fmax(wide_gap * usual, 2 * stride), PAGE_BYTES);
    for (guint first = 0, last = 0; first < sorted->len; first = ++last) {
        while (last + 1 < sorted->len && series_at(sorted, last + 1) - series_at(sorted, last) <= widest)
            last++;
        Interval interval = {series_at(sorted, first), series_at(sorted, last) + usual};
        g_array_append_val(intervals, interval);
        length += interval.end - interval.start;
    }
    return length;
}

static double united_length(GArray *intervals) {
    g_array_sort(intervals, compare_values);
    double length = 0, end = -INFINITY;
    for (guint i = 0; i < intervals->len; i++) {
        Interval interval = g_array_index(intervals, Interval, i);
        length += fmax(0, interval.end - fmax(interval.start, end));
        end = fmax(end, interval.end);
    }
    return length;
}

/* Returns how many addresses the samples were drawn from, by how often two hit the same; or MISSING. */
static double count_addresses(const Series *addresses) {
    const double least_pairs = 10;
    g_autoptr(GArray) sorted = sorted_known(addresses);
    double pairs = 0, run = 0, count = sorted->len;
    for (guint i = 1; i < sorted->len; i++) {
        run = series_at(sorted, i) == series_at(sorted, i - 1) ? run + 1 : 0;
        pairs += run;
    }
    return pairs >= least_pairs ? count * (count - 1) / 2 / pairs : MISSING;
}

/* Returns the change of `series` over each two samples with no other between them, per second. */
static Series *speeds_of(const Series *series, const GArray *samples) {
    Series *speeds = series_new();
    for (guint i = 1; i < samples->len; i++) {
        const RegisterSample *last = g_array_index(samples, PlacedSample, i - 1).sample,
                             *next = g_array_index(samples, PlacedSample, i).sample;
        double speed = (series_at(series, i) - series_at(series, i - 1)) / next->period_s;
        if (next->number == last->number + 1 && isfinite(speed))
            series_add(speeds, speed);
    }
    return speeds;
}

static double share_rising(const Series *speeds) {
    double rising = 0;
    for (guint i = 0; i < speeds->len; i++)
        rising += series_at(speeds, i) > 0;
    return rising / speeds->len;
}

/* Steps that went back crossed the end of a pass. A few very long ones began a shorter pass. */
static double mean_rise(const Series *speeds) {
    double most = 4 * quantile(speeds, 0.9), sum = 0, count = 0;
    for (guint i = 0; i < speeds->len; i++) {
        if (series_at(speeds, i) >= 0 && series_at(speeds, i) <= most) {
            sum += series_at(speeds, i);
            count++;
        }
    }
    return sum / count;
}

static double period_of(const GArray *samples) {
    return g_array_index(samples, PlacedSample, samples->len / 2).sample->period_s;
}

static void find_reach(StreamMeasure *measure, const Series *addresses, const GArray *samples) {
    const double near_share = 1.0 / 16, one_way = 0.8;
    g_autoptr(GArray) speeds = speeds_of(addresses, samples);
    if (speeds->len < LEAST_STEPS)
        return;
    double rising = share_rising(speeds);
    for (guint i = 0; i < speeds->len; i++)
        g_array_index(speeds, double, i) = fabs(series_at(speeds, i));
    double speed = quantile(speeds, 0.5);
    if (speed * period_of(samples) > near_share * measure->range_bytes) {
        measure->reach = REACH_ROAMS;
    } else if (speed > 0 && fmax(rising, 1 - rising) >= one_way) {
        measure->reach = REACH_SWEEPS;
        measure->drift = speed;
    } else {
        measure->reach = REACH_DWELLS;
    }
}

/* Adds the stream's memory to `intervals` if it is known where that lies; else returns its bytes. */
static double measure_range(StreamMeasure *measure, const WalkSeries *series, double line_bytes,
                            const GArray *samples, GArray *intervals) {
    gboolean is_placed = count_known(series->address) >= LEAST_FOR_RANGE;
    const Series *addresses = is_placed ? series->address : series->moving;
    if (count_known(addresses) < LEAST_FOR_RANGE)
        return 0;
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(Interval));
    measure->range_bytes = add_intervals(own, addresses, known_or(fabs(measure->stride_bytes), 0));
    if (!is_known(measure->range_bytes))
        return 0;
    find_reach(measure, addresses, samples);
    /* A wide stride may leave most of its range alone. */
    double touched =
        fabs(measure->stride_bytes) > 4 * line_bytes ? count_addresses(addresses) * line_bytes : MISSING;
    if (touched < measure->range_bytes / 4)
        return touched;
    if (is_placed)
        g_array_append_vals(intervals, own->data, own->len);
    return is_placed ? 0 : measure->range_bytes;
}

/* Returns how far `part` lies from `whole` if they keep step within one stride of each other, or MISSING. */
static double distance_within(const WalkSeries *whole, const WalkSeries *part, double stride) {
    enum {
        ENOUGH = 16
    };
    g_autoptr(GArray) distances = series_new();
    for (guint i = 0; i < whole->address->len && distances->len < ENOUGH; i++) {
        double distance = series_at(part->address, i) - series_at(whole->address, i);
        if (is_known(distance))
            series_add(distances, distance);
    }
    double distance = usual_value(distances);
    return fabs(distance) <= fmax(fabs(stride), CACHE_LINE_BYTES) ? distance : MISSING;
}

/* Compilers give the parts of an unrolled iteration a register each. */
static void find_joins(GArray *streams, const WalkSeries *series) {
    for (guint part = 1; part < streams->len; part++) {
        StreamMeasure *measure = &g_array_index(streams, StreamMeasure, part);
        for (guint whole = 0; whole < part && !measure->joins && measure->stride_bytes != 0; whole++) {
            const StreamMeasure *other = &g_array_index(streams, StreamMeasure, whole);
            double distance = !other->joins && other->stride_bytes == measure->stride_bytes
                                  ? distance_within(&series[whole], &series[part], measure->stride_bytes)
                                  : MISSING;
            measure->joins = is_known(distance) ? other->instruction : 0;
            measure->offset = (gint64)known_or(distance, 0);
        }
    }
}

static void measure_streams(LoopMeasures *measures, const LoopTrace *trace, const GArray *walks,
                            const WalkSeries *series, const GArray *samples) {
    for (guint i = 0; i < walks->len; i++) {
        StreamMeasure measure = walk_at(walks, i)->measure;
        if (!is_known(measure.stride_bytes))
            measure.stride_bytes = usual_value(series[i].step);
        g_array_append_val(measures->streams, measure);
    }
    find_joins(measures->streams, series);
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    double bytes = 0;
    for (guint i = 0; i < walks->len; i++) {
        StreamMeasure *measure = &g_array_index(measures->streams, StreamMeasure, i);
        if (measure->stride_bytes == 0 || measure->joins)
            continue;
        double lines = walk_bytes(walk_at(walks, i), trace->path, CACHE_LINE_BYTES);
        for (guint j = i + 1; j < walks->len; j++)
            if (g_array_index(measures->streams, StreamMeasure, j).joins == measure->instruction)
                lines += walk_bytes(walk_at(walks, j), trace->path, CACHE_LINE_BYTES);
        bytes += measure_range(measure, &series[i], lines, samples, intervals);
    }
    bytes += united_length(intervals);
    measures->working_set_bytes = bytes > 0 ? round(bytes) : MISSING;
}

/* The loop's count at each sample, in iterations: up to 0 at its end, or else from wherever it starts. */
typedef struct {
    Series *to_end, *from_start;
} Count;

static void observe_count(const LoopTrace *trace, const Valuation *valuation, const Form *test,
                          Count *count) {
    Movement movement = trace_movement(trace, test);
    Form moving = trace_part(trace, test, TRUE);
    double step = movement.motion == MOTION_STEADY ? value_of(valuation, &movement.step) : MISSING;
    double index = value_of(valuation, &moving);
    series_add(count->to_end, step != 0 ? value_of(valuation, test) / step : MISSING);
    /* The span of a pointer may cover many passes. */
    series_add(count->from_start, step != 0 && fabs(index) <= G_MAXINT32 ? index / step : MISSING);
}

/* A counter may go on where the last pass left it, as over the chunks of a mesh. Many passes then look like
 * one slow one, but other code's samples lie among theirs. */
static gboolean is_interleaved(const GArray *samples, double seen, double pass_s) {
    const double least_share = 0.7;
    double followed = 0;
    for (guint i = 1; i < samples->len; i++)
        followed += g_array_index(samples, PlacedSample, i).sample->number ==
                    g_array_index(samples, PlacedSample, i - 1).sample->number + 1;
    return followed / samples->len < least_share * seen * (1 - period_of(samples) / pass_s);
}

static void measure_pace(LoopMeasures *measures, const Count *count, const GArray *samples, double seen) {
    const double most = 0.9;
    gboolean has_end = 2 * count_known(count->to_end) >= count_known(count->from_start);
    const Series *series = has_end ? count->to_end : count->from_start;
    if (count_known(series) < LEAST_FOR_RANGE)
        return;
    /* A few long passes among short ones do not make the typical pass long. */
    double end = has_end ? 0 : quantile(series, 1);
    double longest = end - quantile(series, 0) + 1, typical = (end - quantile(series, 1 - most) + 1) / most;
    double trips = longest * most * most <= typical ? longest : typical;
    if (!(trips >= 1))
        return;
    measures->trip_count = round(trips);
    g_autoptr(GArray) speeds = speeds_of(series, samples);
    if (speeds->len < LEAST_STEPS)
        return;
    measures->forward = share_rising(speeds);
    double speed = mean_rise(speeds);
    if (!(speed > 0))
        return;
    if (!has_end && measures->forward >= LEAST_FORWARD && is_interleaved(samples, seen, trips / speed)) {
        measures->trip_count = measures->forward = MISSING;
        return;
    }
    measures->iteration_s = 1 / speed;
    /* Passes that follow one another show as steps back, one in each pass that the counter seems to make. */
    double passes = speeds->len * speed * period_of(samples) / trips,
           back = speeds->len * (1 - measures->forward);
    gboolean are_apart = passes >= LEAST_STEPS && back < passes / 4;
    measures->lap_s = are_apart ? 0 : 1 / (speed + trips / period_of(samples));
}

LoopMeasures *measures_take(const LoopTrace *trace, const GArray *walks, guint exit_test,
                            const GArray *samples, double seen) {
    LoopMeasures *measures = g_new(LoopMeasures, 1);
    *measures = (LoopMeasures){MISSING, MISSING, MISSING,
                               MISSING, MISSING, g_array_new(FALSE, FALSE, sizeof(StreamMeasure))};
    g_autoptr(Valuation) valuation = valuation_new(trace);
    g_autofree WalkSeries *series = g_new(WalkSeries, walks->len + 1);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < 3 * walks->len + 2; i++)
        g_ptr_array_add(owned, series_new());
    Count count = {owned->pdata[0], owned->pdata[1]};
    for (guint i = 0; i < walks->len; i++)
        series[i] = (WalkSeries){owned->pdata[3 * i + 2], owned->pdata[3 * i + 3], owned->pdata[3 * i + 4]};
    for (guint i = 0; i < samples->len; i++) {
        const PlacedSample *placed = &g_array_index(samples, PlacedSample, i);
        valuation_set(valuation, placed->position, placed->sample->registers);
        for (guint j = 0; j < walks->len; j++)
            if (walk_at(walks, j)->movement.motion != MOTION_NONE)
                observe_walk(trace, valuation, walk_at(walks, j), &series[j]);
        if (exit_test != NONE)
            observe_count(trace, valuation, &trace->operations[exit_test].result, &count);
    }
    measure_streams(measures, trace, walks, series, samples);
    measure_pace(measures, &count, samples, seen);
    return measures;
}

void measures_free(LoopMeasures *measures) {
    g_array_unref(measures->streams);
    g_free(measures);
}
