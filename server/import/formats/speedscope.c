/* speedscope's JSON, sampled and evented. Its profiles become threads. A parsed tree of the whole file would
 * take twenty times its size, so the long lists are stepped through and parsed an element at a time. */
#include <string.h>

#include "base/error.h"
#include "base/json.h"
#include "import/formats/common.h"
#include "import/importer.h"
#include "model/stated_limits.h"

#define BLANKS " \t\r\n"

static const char *skip_blanks(const char *at) {
    return at + strspn(at, BLANKS);
}

/* Returns what follows the JSON value at `at`, or NULL if the text ends within it. */
static const char *skip_value(const char *at) {
    JsonExtent extent = json_extent(at, FALSE);
    return extent.is_cut || !*at ? NULL : extent.end;
}

/* These return NULL where there is no further element or no such member. */
static const char *first_element(const char *list) {
    const char *first = list && *list == '[' ? skip_blanks(list + 1) : NULL;
    return first && *first != ']' ? first : NULL;
}

static const char *next_element(const char *element) {
    const char *after = skip_value(element);
    return after && *(after = skip_blanks(after)) == ',' ? skip_blanks(after + 1) : NULL;
}

static const char *member(const char *object, const char *key) {
    gsize length = strlen(key);
    for (const char *name = object && *object == '{' ? skip_blanks(object + 1) : NULL;
         name && *name == '"';) {
        const char *colon = skip_value(name);
        if (!colon || *(colon = skip_blanks(colon)) != ':')
            return NULL;
        const char *value = skip_blanks(colon + 1);
        if (strncmp(name + 1, key, length) == 0 && name[length + 1] == '"')
            return value;
        name = next_element(value);
    }
    return NULL;
}

static double number_at(const char *value) {
    return value && (g_ascii_isdigit(*value) || *value == '-') ? g_ascii_strtod(value, NULL) : MISSING;
}

/* The caller frees it. */
static char *text_at(const char *value) {
    const char *end = value && *value == '"' ? skip_value(value) : NULL;
    g_autoptr(cJSON) text = end ? cJSON_ParseWithLength(value, (size_t)(end - value)) : NULL;
    return g_strdup(cJSON_GetStringValue(text));
}

typedef struct {
    Stacks *stacks;
    GArray *sites; /* guint, by frame */
    guint thread;
    double samples;
} SpeedscopeReading;

static gboolean read_frames(SpeedscopeReading *reading, const char *root, GError **error) {
    for (const char *frame = first_element(member(member(root, "shared"), "frames")); frame;
         frame = next_element(frame)) {
        g_autofree char *name = text_at(member(frame, "name")), *file = text_at(member(frame, "file"));
        int line = (int)CLAMP(known_or(number_at(member(frame, "line")), 0), 0, G_MAXINT);
        guint site = named_site(reading->stacks, NULL, name, file, line);
        g_array_append_val(reading->sites, site);
        if (!may_read_on(reading->stacks, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean site_of_frame(const SpeedscopeReading *reading, const char *value, guint *site,
                              GError **error) {
    double frame = number_at(value);
    if (!(frame >= 0 && frame < reading->sites->len))
        return fail(error, ERROR_MALFORMED, "a profile names a frame that \"shared\" does not list.");
    *site = g_array_index(reading->sites, guint, (guint)frame);
    return may_read_on(reading->stacks, error);
}

static gboolean read_sampled(SpeedscopeReading *reading, const char *profile, GError **error) {
    Stacks *stacks = reading->stacks;
    const char *weight = first_element(member(profile, "weights"));
    for (const char *sample = first_element(member(profile, "samples")); sample;
         sample = next_element(sample)) {
        if (!(number_at(weight) >= 0))
            return fail(error, ERROR_MALFORMED,
                        "a profile has a sample whose weight is missing or negative.");
        guint node = ROOT_NODE, site = 0;
        for (const char *frame = first_element(sample); frame; frame = next_element(frame)) {
            if (!site_of_frame(reading, frame, &site, error))
                return FALSE;
            node = stacks_node(stacks, node, site);
        }
        node = node == ROOT_NODE ? stacks_node(stacks, ROOT_NODE, frameless_site(stacks)) : node;
        stacks_add_at(stacks, node, reading->thread, number_at(weight));
        weight = next_element(weight);
        reading->samples++;
    }
    return TRUE;
}

static gboolean read_evented(SpeedscopeReading *reading, const char *profile, GError **error) {
    Stacks *stacks = reading->stacks;
    guint node = ROOT_NODE, site = 0;
    double now = -INFINITY;
    reading->samples = MISSING;
    for (const char *event = first_element(member(profile, "events")); event; event = next_element(event)) {
        const char *type = member(event, "type");
        double at = number_at(member(event, "at"));
        if (!type || !(at >= now))
            return fail(error, ERROR_MALFORMED,
                        "a profile has an event without a type, or out of the order of time.");
        if (!site_of_frame(reading, member(event, "frame"), &site, error))
            return FALSE;
        if (node != ROOT_NODE)
            stacks_add_at(stacks, node, reading->thread, at - now);
        now = at;
        if (g_str_has_prefix(type, "\"O\""))
            node = stacks_node(stacks, node, site);
        else if (node != ROOT_NODE && g_array_index(stacks->nodes, StackNode, node).site == site)
            node = node_parent(stacks, node);
        else
            return fail(error, ERROR_MALFORMED,
                        "a profile closes a frame at %g that is not the innermost open one.", at);
    }
    if (node != ROOT_NODE)
        stacks_add_at(stacks, node, reading->thread, number_at(member(profile, "endValue")) - now);
    return TRUE;
}

static char *unit_of(const char *profile) {
    g_autofree char *unit = text_at(member(profile, "unit"));
    return g_strdup(unit && *unit && strcmp(unit, "none") != 0 ? unit : "samples");
}

/* Profiles in another unit are another measure. */
static const char *choose_unit(const char *profiles, Report *report, Run *run, GError **error) {
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(g_free);
    for (const char *profile = first_element(profiles); profile && units->len < LIMIT_TAGS;
         profile = next_element(profile)) {
        g_autofree char *unit = unit_of(profile);
        if (!g_ptr_array_find_with_equal_func(units, unit, g_str_equal, NULL))
            g_ptr_array_add(units, g_steal_pointer(&unit));
    }
    if (units->len == 0)
        fail(error, ERROR_MALFORMED, "\"profiles\" is empty or missing.");
    return units->len && choose_measure(report, run, units, 0, error) != NO_INDEX ? run->measure : NULL;
}

static gboolean read_profiles(SpeedscopeReading *reading, const char *profiles, Run *run, GError **error) {
    for (const char *profile = first_element(profiles); profile; profile = next_element(profile)) {
        g_autofree char *unit = unit_of(profile), *type = text_at(member(profile, "type"));
        g_autofree char *name = text_at(member(profile, "name"));
        if (strcmp(unit, run->measure) != 0)
            continue;
        gboolean is_evented = g_strcmp0(type, "evented") == 0;
        if (!is_evented && g_strcmp0(type, "sampled") != 0)
            return fail(error, ERROR_MALFORMED, "a profile's type must be \"sampled\" or \"evented\".");
        reading->thread = run->unit ? NO_THREAD : run->thread_list->len;
        if (!run->unit && run->thread_list->len <= LIMIT_THREADS_PER_RUN)
            run_add_thread(run, NULL, NULL, name);
        if (!(is_evented ? read_evented : read_sampled)(reading, profile, error))
            return FALSE;
    }
    run->samples = g_strcmp0(run->unit, "bytes") == 0 ? MISSING : reading->samples;
    return TRUE;
}

static gboolean read_speedscope(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autofree char *text = bundle_read_text(bundle, file, report, error);
    if (!text)
        return FALSE;
    const char *root = skip_blanks(text), *profiles = member(root, "profiles");
    if (!skip_value(root))
        return fail(error, ERROR_MALFORMED, "the speedscope file is cut off. Save or copy it again.");
    Run *run = report_add_run(report, NULL);
    g_autofree char *exporter = text_at(member(root, "exporter"));
    run->tool = exporter && *exporter ? run_text(run, exporter) : "speedscope";
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(guint));
    SpeedscopeReading reading = {run_begin_stacks(run, STACKS_SYMBOLS), sites};
    const char *unit = choose_unit(profiles, report, run, error);
    if (!unit)
        return FALSE;
    set_stacks_unit(run, unit);
    return read_frames(&reading, root, error) && read_profiles(&reading, profiles, run, error);
}

static gboolean recognise_speedscope(Bundle *bundle, BundleFile *file) {
    return g_str_has_suffix(file->path, ".speedscope.json") ||
           g_regex_match_simple(
               "^\\s*\\{[\\s\\S]*(speedscope\\.app\\\\?/file-format|\"shared\"\\s*:\\s*\\{\\s*\"frames\""
               "|\"type\"\\s*:\\s*\"(sampled|evented)\")",
               bundle_head(bundle, file), 0, 0);
}

static const char *const WANTED[] = {"\\.speedscope\\.json$", "^([^/]+/){0,2}[^/]+\\.json$", NULL};

const Importer SPEEDSCOPE_IMPORTER = {"speedscope", WANTED, recognise_speedscope, read_speedscope};
