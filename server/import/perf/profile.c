#include "import/perf/profile.h"

#include <string.h>

#include "base/sort.h"
#include "import/perf/frame_tree.h"

enum {
    MOST_RATES = 65536,
    MOST_ABSURD_PERIODS = 16,
};

typedef struct {
    Counter counter;
    double weight;
} HeavySample;

static guint hash_function(gconstpointer key) {
    const ProfileFunction *function = key;
    return g_str_hash(function->symbol) * 31 + g_str_hash(function->module) + (guint)function->start;
}

static int compare_names(const ProfileFunction *left, const ProfileFunction *right) {
    int order = strcmp(left->symbol, right->symbol);
    if (!order)
        order = strcmp(left->module, right->module);
    return order ? order : COMPARE(left->start, right->start);
}

static gboolean same_function(gconstpointer a, gconstpointer b) {
    return compare_names(a, b) == 0;
}

static int heaviest_first(gconstpointer a, gconstpointer b) {
    const ProfileFunction *left = *(ProfileFunction *const *)a, *right = *(ProfileFunction *const *)b;
    int order = COMPARE(right->weight, left->weight);
    return order ? order : compare_names(left, right);
}

static guint hash_hit(gconstpointer key) {
    const AddressTally *hit = key;
    return (guint)hit->offset + hit->thread * 2654435761U;
}

static int compare_hits(gconstpointer a, gconstpointer b) {
    const AddressTally *left = a, *right = b;
    return left->thread != right->thread ? COMPARE(left->thread, right->thread)
                                         : COMPARE(left->offset, right->offset);
}

static gboolean same_hit(gconstpointer a, gconstpointer b) {
    return compare_hits(a, b) == 0;
}

static guint hash_thread(gconstpointer key) {
    const ProfileThread *thread = key;
    return (guint)thread->id + (guint)thread->process * 2654435761U;
}

static gboolean same_thread(gconstpointer a, gconstpointer b) {
    const ProfileThread *left = a, *right = b;
    return left->id == right->id && left->process == right->process;
}

static void free_function(gpointer data) {
    ProfileFunction *function = data;
    g_clear_pointer(&function->pending, g_hash_table_unref);
    g_clear_pointer(&function->hits, g_array_unref);
    g_array_unref(function->calls);
    g_clear_pointer(&function->registers.samples, g_array_unref);
    g_free(function);
}

Profile *profile_new(const char *event) {
    Profile *profile = g_new0(Profile, 1);
    profile->event = g_strdup(event);
    profile->functions = g_ptr_array_new_with_free_func(free_function);
    profile->threads = g_ptr_array_new_with_free_func(g_free);
    profile->tree = frame_tree_new();
    profile->heaviest = g_array_new(FALSE, FALSE, sizeof(HeavySample));
    profile->rates = g_array_new(FALSE, FALSE, sizeof(double));
    profile->function_index = g_hash_table_new(hash_function, same_function);
    profile->thread_index = g_hash_table_new(hash_thread, same_thread);
    profile->texts = g_string_chunk_new(4096);
    return profile;
}

void profile_free(Profile *profile) {
    g_hash_table_unref(profile->function_index);
    g_hash_table_unref(profile->thread_index);
    g_ptr_array_unref(profile->functions);
    g_ptr_array_unref(profile->threads);
    g_array_unref(profile->rates);
    g_array_unref(profile->heaviest);
    frame_tree_free(profile->tree);
    g_string_chunk_free(profile->texts);
    g_free(profile->event);
    g_free(profile);
}

ProfileThread *profile_thread(Profile *profile, int process, int id) {
    ProfileThread wanted = {process, id, profile->threads->len, MISSING};
    ProfileThread *thread = g_hash_table_lookup(profile->thread_index, &wanted);
    if (!thread) {
        thread = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(profile->threads, thread);
        g_hash_table_add(profile->thread_index, thread);
    }
    return thread;
}

ProfileFunction *profile_function(Profile *profile, const char *module, const char *symbol, guint64 start) {
    ProfileFunction wanted = {module, symbol, start};
    ProfileFunction *function = g_hash_table_lookup(profile->function_index, &wanted);
    if (!function) {
        function = g_memdup2(&wanted, sizeof wanted);
        function->module = g_string_chunk_insert_const(profile->texts, module);
        function->symbol = g_string_chunk_insert(profile->texts, symbol);
        function->kind = code_kind(module, symbol);
        function->pending = g_hash_table_new_full(hash_hit, same_hit, g_free, NULL);
        function->calls = g_array_new(FALSE, FALSE, sizeof(AddressTally));
        g_ptr_array_add(profile->functions, function);
        g_hash_table_add(profile->function_index, function);
    }
    return function;
}

ProfileFunction *profile_function_at(Profile *profile, const PrintedPlace *place, guint64 offset) {
    gboolean is_placed = offset != NO_OFFSET && strcmp(place->symbol, UNKNOWN_SYMBOL) != 0;
    return profile_function(profile, place->module, place->symbol,
                            is_placed ? offset - place->offset : NO_OFFSET);
}

Counter profile_counter(Profile *profile, ProfileThread *thread, ProfileFunction *function, guint64 offset) {
    AddressTally wanted = {function->start == NO_OFFSET ? NO_OFFSET : offset, thread->index};
    AddressTally *hit = g_hash_table_lookup(function->pending, &wanted);
    if (!hit) {
        hit = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(function->pending, hit);
    }
    return (Counter){profile, thread, function, hit, NONE};
}

void counter_add_many(const Counter *counter, guint samples, double weight) {
    counter->hit->samples += samples;
    counter->hit->weight += weight;
    counter->function->weight += weight;
    counter->thread->weight += weight;
    counter->profile->weight += weight;
    counter->profile->samples += samples;
    if (counter->stack != NONE)
        tree_tally(counter->profile->tree, counter->stack)->weight += weight;
}

/* The heaviest samples so far are held back, heaviest first: an absurd one would swallow the digits of a sum.
 */
static void add_or_hold(const Counter *counter, double weight) {
    GArray *heaviest = counter->profile->heaviest;
    guint place = heaviest->len;
    while (place > 0 && g_array_index(heaviest, HeavySample, place - 1).weight < weight)
        place--;
    if (place > MOST_ABSURD_PERIODS) {
        counter_add_many(counter, 1, weight);
        return;
    }
    g_array_insert_vals(heaviest, place, &(HeavySample){*counter, weight}, 1);
    if (heaviest->len > MOST_ABSURD_PERIODS + 1) {
        const HeavySample *last = &g_array_index(heaviest, HeavySample, heaviest->len - 1);
        counter_add_many(&last->counter, 1, last->weight);
        g_array_set_size(heaviest, heaviest->len - 1);
    }
}

/* Periods of time differ little, so a few that are a hundred times all the others are faults, and count as
 * ordinary ones. */
static void add_held(Profile *profile, gboolean measures_time) {
    const double absurd_ratio = 100;
    const HeavySample *held = (const HeavySample *)(void *)profile->heaviest->data;
    guint count = profile->heaviest->len;
    for (guint i = 1; measures_time && i < count && 4 * i < profile->samples + count; i++)
        if (held[i - 1].weight > absurd_ratio * held[i].weight)
            profile->absurd_periods = i;
    for (guint i = 0; i < count; i++)
        counter_add_many(&held[i].counter, 1, held[MAX(i, profile->absurd_periods)].weight);
}

void counter_add(const Counter *counter, const ScriptLine *line) {
    Profile *profile = counter->profile;
    double weight = line->period ? (double)line->period : 1;
    add_or_hold(counter, weight);
    profile->has_periods |= line->period > 0;

    double rate = (line->time_s - counter->thread->last_time_s) / weight;
    if (rate > 0 && profile->rates->len < MOST_RATES)
        g_array_append_val(profile->rates, rate);
    counter->thread->last_time_s = line->time_s;
    counter->thread->last_period = line->period;
    /* The kernel's time is not the loop's, and only some users may sample it. */
    counter->thread->samples += counter->function->kind != CODE_KERNEL;
}

static gboolean counts_nanoseconds(const Profile *profile) {
    return g_str_has_prefix(profile->event, "cpu-clock") || g_str_has_prefix(profile->event, "task-clock");
}

void counter_add_registers(const Counter *counter, const ScriptLine *line, const char *text) {
    double period_s =
        line->period && counts_nanoseconds(counter->profile) ? (double)line->period / 1e9 : MISSING;
    if (counter->hit->offset != NO_OFFSET)
        register_log_add(&counter->function->registers,
                         (RegisterSample){counter->hit->offset, counter->thread->index,
                                          counter->thread->samples, period_s},
                         text);
}

static int compare_rates(gconstpointer a, gconstpointer b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* The clocks count nanoseconds. Cycles become time by the usual gap between a thread's samples, a median
 * that the thread's waits do not move. */
static void find_time_scale(Profile *profile, gboolean is_clock, gboolean is_cycles) {
    profile->seconds_per_weight = is_clock && profile->has_periods ? 1e-9 : MISSING;
    if (is_known(profile->seconds_per_weight) || !(is_clock || is_cycles) || profile->rates->len == 0)
        return;
    g_array_sort(profile->rates, compare_rates);
    profile->seconds_per_weight = g_array_index(profile->rates, double, profile->rates->len / 2);
    profile->is_time_estimated = TRUE;
}

static void close_function(ProfileFunction *function) {
    function->hits =
        g_array_sized_new(FALSE, FALSE, sizeof(AddressTally), g_hash_table_size(function->pending));
    GHashTableIter each;
    gpointer hit;
    for (g_hash_table_iter_init(&each, function->pending); g_hash_table_iter_next(&each, &hit, NULL);)
        g_array_append_vals(function->hits, hit, 1);
    g_clear_pointer(&function->pending, g_hash_table_unref);
    g_array_sort(function->hits, compare_hits);
    register_log_close(&function->registers);
}

void profile_close(Profile *profile) {
    gboolean is_clock = counts_nanoseconds(profile);
    gboolean is_cycles =
        g_regex_match_simple("(^|/)(cpu-|ref-)?cycles($|[:/,])", profile->event, G_REGEX_RAW, 0);
    profile->counts_other_things = *profile->event && !is_clock && !is_cycles;
    add_held(profile, is_clock || is_cycles);
    for (guint i = 0; i < profile->functions->len; i++)
        close_function(g_ptr_array_index(profile->functions, i));
    g_ptr_array_sort(profile->functions, heaviest_first);
    frame_tree_close(profile->tree);
    find_time_scale(profile, is_clock, is_cycles);
}
