/* The importer of pprof profiles. Messages are read where they lie: unpacked by a protobuf library, the
 * samples would take several times the file's size. */
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "import/formats/common.h"
#include "import/formats/pprof.h"
#include "import/importer.h"
#include "model/source_name.h"
#include "model/stated_limits.h"

/* The unread part of a message. `at` becomes NULL where it is cut off or not protobuf. */
typedef struct {
    const guint8 *at, *end;
} WireSpan;

typedef struct {
    guint64 number;
    WireType type;
    guint64 value;
    WireSpan bytes;
} WireField;

static guint64 next_varint(WireSpan *span) {
    guint64 value = 0;
    for (guint shift = 0; span->at && span->at < span->end && shift < 64; shift += 7) {
        value |= (guint64)(*span->at & 127) << shift;
        if (*span->at++ < 128)
            return value;
    }
    span->at = NULL;
    return 0;
}

static gboolean next_field(WireSpan *span, WireField *field) {
    if (!span->at || span->at == span->end)
        return FALSE;
    guint64 tag = next_varint(span);
    *field = (WireField){tag >> 3, (WireType)(tag & 7)};
    if (field->type == WIRE_VARINT) {
        field->value = next_varint(span);
        return span->at != NULL;
    }
    guint64 size = field->type == WIRE_BYTES     ? next_varint(span)
                   : field->type == WIRE_64_BITS ? 8
                   : field->type == WIRE_32_BITS ? 4
                                                 : G_MAXUINT64;
    if (!span->at || size > (guint64)(span->end - span->at)) {
        span->at = NULL;
        return FALSE;
    }
    field->bytes = (WireSpan){span->at, span->at + size};
    span->at += size;
    return TRUE;
}

enum {
    NUMBER_FIELDS = PROFILE_LAST_FIELD + 1
};

typedef struct {
    guint64 of[NUMBER_FIELDS]; /* by field; 0 where absent */
} WireNumbers;

static WireNumbers numbers_in(WireSpan message) {
    WireNumbers numbers = {{0}};
    for (WireField field; next_field(&message, &field);)
        if (field.type == WIRE_VARINT && field.number < NUMBER_FIELDS)
            numbers.of[field.number] = field.value;
    return numbers;
}

/* Sets `values` (guint64) to a repeated field, packed or not. */
static void read_repeated(WireSpan message, guint number, GArray *values) {
    g_array_set_size(values, 0);
    for (WireField field; next_field(&message, &field) && values->len <= LIMIT_STACK_NODES;) {
        if (field.number == number && field.type == WIRE_VARINT)
            g_array_append_val(values, field.value);
        while (field.number == number && field.bytes.at && field.bytes.at < field.bytes.end &&
               values->len <= LIMIT_STACK_NODES) {
            guint64 value = next_varint(&field.bytes);
            g_array_append_val(values, value);
        }
    }
}

/* Messages of one kind, by their id. */
typedef struct {
    IdMap ids;
    GArray *messages; /* WireSpan */
} MessageIndex;

typedef struct {
    guint first, count; /* in PprofReading.sites */
} LocationSites;

typedef struct {
    Run *run;
    GStringChunk *texts;
    GPtrArray *strings;
    GArray *sample_types; /* WireSpan */
    MessageIndex mappings, locations, functions;
    LocationSites *resolved; /* by location; filled when a sample first needs it */
    GArray *sites;           /* guint, innermost first */
    IdMap uses;              /* of a function in a module */
    GArray *routines;        /* guint, by use */
    gboolean has_bare_addresses;
} PprofReading;

static void index_init(MessageIndex *index) {
    id_map_init(&index->ids, 0);
    index->messages = g_array_new(FALSE, FALSE, sizeof(WireSpan));
}

static void index_clear(MessageIndex *index) {
    id_map_clear(&index->ids);
    g_array_unref(index->messages);
}

static void index_add(MessageIndex *index, WireSpan message) {
    if (id_map_add(&index->ids, hash_mix(0, numbers_in(message).of[PPROF_ID])) == index->messages->len)
        g_array_append_val(index->messages, message);
}

/* All zero for an id that there is not. */
static WireNumbers numbers_of(const MessageIndex *index, guint64 id) {
    guint found = id_map_find(&index->ids, hash_mix(0, id));
    return numbers_in(found == NO_INDEX ? (WireSpan){0} : g_array_index(index->messages, WireSpan, found));
}

static void reading_clear(PprofReading *reading) {
    g_string_chunk_free(reading->texts);
    g_ptr_array_unref(reading->strings);
    g_array_unref(reading->sample_types);
    index_clear(&reading->mappings);
    index_clear(&reading->locations);
    index_clear(&reading->functions);
    g_free(reading->resolved);
    g_array_unref(reading->sites);
    id_map_clear(&reading->uses);
    g_array_unref(reading->routines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PprofReading, reading_clear)

static const char *string_at(const PprofReading *reading, guint64 index) {
    return index < reading->strings->len ? reading->strings->pdata[index] : "";
}

static gboolean index_profile(PprofReading *reading, WireSpan profile, GError **error) {
    guint count = 0;
    for (WireField field; next_field(&profile, &field);) {
        if (field.type != WIRE_BYTES || field.number == PROFILE_SAMPLE)
            continue;
        if (++count > LIMIT_FILE_ITEMS)
            return fail(error, ERROR_LIMIT, "the profile is past the limit on items, %d.", LIMIT_FILE_ITEMS);
        if (field.number == PROFILE_STRING)
            g_ptr_array_add(reading->strings,
                            g_string_chunk_insert_len(reading->texts, (const char *)field.bytes.at,
                                                      field.bytes.end - field.bytes.at));
        else if (field.number == PROFILE_SAMPLE_TYPE)
            g_array_append_val(reading->sample_types, field.bytes);
        else if (field.number == PROFILE_MAPPING)
            index_add(&reading->mappings, field.bytes);
        else if (field.number == PROFILE_LOCATION)
            index_add(&reading->locations, field.bytes);
        else if (field.number == PROFILE_FUNCTION)
            index_add(&reading->functions, field.bytes);
    }
    reading->resolved = g_new0(LocationSites, reading->locations.messages->len + 1);
    return (profile.at && reading->strings->len && reading->sample_types->len) ||
           fail(error, ERROR_MALFORMED, "the pprof profile is cut off or damaged.");
}

static int as_line(guint64 number) {
    return number <= G_MAXINT ? (int)number : 0;
}

static guint add_routine(const PprofReading *reading, guint64 function_id, const char *module) {
    WireNumbers function = numbers_of(&reading->functions, function_id);
    const char *given = string_at(reading, function.of[FUNCTION_NAME]);
    g_autofree char *name =
        demangled_name(*given ? given : string_at(reading, function.of[FUNCTION_SYSTEM_NAME]));
    Routine routine = {module, *name ? name : UNKNOWN_SYMBOL, string_at(reading, function.of[FUNCTION_FILE]),
                       as_line(function.of[FUNCTION_START_LINE])};
    return stacks_routine(reading->run->call_stacks,
                          strcmp(name, UNKNOWN_CALLERS_LABEL) == 0 ? (Routine){0} : routine);
}

static CallSite site_of_line(PprofReading *reading, WireSpan message, const char *module) {
    WireNumbers line = numbers_in(message);
    guint index = id_map_add(&reading->uses, hash_mix(hash_mix(0, (guintptr)module), line.of[LINE_FUNCTION]));
    if (index == reading->routines->len) {
        guint added = add_routine(reading, line.of[LINE_FUNCTION], module);
        g_array_append_val(reading->routines, added);
    }
    guint routine = g_array_index(reading->routines, guint, index);
    return (CallSite){routine, routine_at(reading->run->call_stacks, routine)->file,
                      as_line(line.of[LINE_NUMBER])};
}

static LocationSites resolve_location(PprofReading *reading, WireSpan location) {
    Stacks *stacks = reading->run->call_stacks;
    WireNumbers mapping = numbers_of(&reading->mappings, numbers_in(location).of[LOCATION_MAPPING]);
    const char *module = base_name(string_at(reading, mapping.of[MAPPING_FILE]));
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(CallSite));
    for (WireField field; next_field(&location, &field) && stacks_check_size(stacks, NULL);) {
        if (field.number == LOCATION_LINE && field.type == WIRE_BYTES) {
            CallSite line = site_of_line(reading, field.bytes, module);
            g_array_append_val(lines, line);
        }
    }
    LocationSites sites = {reading->sites->len, MAX(lines->len, 1)};
    reading->has_bare_addresses |= lines->len == 0;
    for (guint i = 0; i < sites.count; i++) {
        if (i + 1 < lines->len)
            g_array_index(lines, CallSite, i).is_inlined = TRUE;
        guint site = lines->len ? stacks_site(stacks, g_array_index(lines, CallSite, i))
                                : named_site(stacks, module, NULL, NULL, 0);
        g_array_append_val(reading->sites, site);
    }
    return sites;
}

/* Returns the node of a stack of location ids (guint64), or NO_INDEX. */
static guint node_of_locations(PprofReading *reading, const GArray *ids, GError **error) {
    Stacks *stacks = reading->run->call_stacks;
    guint node = ids->len ? ROOT_NODE : stacks_node(stacks, ROOT_NODE, frameless_site(stacks));
    for (guint i = ids->len; i-- > 0;) {
        guint found = id_map_find(&reading->locations.ids, hash_mix(0, g_array_index(ids, guint64, i)));
        if (found == NO_INDEX)
            fail(error, ERROR_MALFORMED,
                 "a sample has a location that the profile does not list: it is cut off or damaged.");
        if (found == NO_INDEX || !stacks_check_size(stacks, error))
            return NO_INDEX;
        LocationSites *sites = &reading->resolved[found];
        if (sites->count == 0)
            *sites = resolve_location(reading, g_array_index(reading->locations.messages, WireSpan, found));
        for (guint j = sites->count; j-- > 0;)
            node = stacks_node(stacks, node, g_array_index(reading->sites, guint, sites->first + j));
    }
    return node;
}

/* `counts` is the column that counts samples, or NO_INDEX. */
static gboolean read_samples(PprofReading *reading, WireSpan profile, guint measure, guint counts,
                             GError **error) {
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
    Run *run = reading->run;
    for (WireField field; next_field(&profile, &field);) {
        if (field.number != PROFILE_SAMPLE || field.type != WIRE_BYTES)
            continue;
        read_repeated(field.bytes, SAMPLE_VALUES, values);
        if (values->len != reading->sample_types->len)
            return fail(error, ERROR_MALFORMED, "a sample has %u values for %u measures.", values->len,
                        reading->sample_types->len);
        gint64 value = g_array_index(values, gint64, measure);
        if (value < 0)
            return fail(error, ERROR_MALFORMED,
                        "it has negative values, as the difference of two profiles does. Import the two, and "
                        "compare them.");
        if (value == 0)
            continue;
        read_repeated(field.bytes, SAMPLE_LOCATIONS, ids);
        guint node = node_of_locations(reading, ids, error);
        if (node == NO_INDEX || !may_read_on(run->call_stacks, error))
            return FALSE;
        stacks_add_at(run->call_stacks, node, NO_THREAD, (double)value);
        if (counts != NO_INDEX)
            run->samples = known_or(run->samples, 0) + (double)g_array_index(values, gint64, counts);
    }
    return TRUE;
}

static void read_facts(const PprofReading *reading, const WireNumbers *facts) {
    const guint64 nanoseconds = 1000000000;
    Run *run = reading->run;
    run->tool = "pprof";
    run->wall_s = (double)facts->of[PROFILE_DURATION_NANOS] / (double)nanoseconds;
    g_autoptr(GDateTime) start =
        g_date_time_new_from_unix_utc((gint64)(facts->of[PROFILE_TIME_NANOS] / nanoseconds));
    g_autofree char *date = facts->of[PROFILE_TIME_NANOS] ? g_date_time_format(start, "%FT%TZ") : NULL;
    run->date = run_text(run, date);
    if (reading->mappings.messages->len) {
        WireNumbers program = numbers_in(g_array_index(reading->mappings.messages, WireSpan, 0));
        run->executable = run_text(run, string_at(reading, program.of[MAPPING_FILE]));
    }
    if (reading->has_bare_addresses)
        run_warn(
            run,
            "Some frames have no function name and are listed as [unknown]. `pprof -proto PROGRAM PROFILE` "
            "writes a copy with names.");
}

static gboolean read_profile(PprofReading *reading, WireSpan profile, Report *report, GError **error) {
    if (!index_profile(reading, profile, error))
        return FALSE;
    WireNumbers facts = numbers_in(profile);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < reading->sample_types->len; i++) {
        WireNumbers type = numbers_in(g_array_index(reading->sample_types, WireSpan, i));
        const char *name = string_at(reading, type.of[VALUE_TYPE_NAME]);
        g_ptr_array_add(names, (gpointer)(*name ? name : "samples"));
    }
    guint usual = names->len - 1, counts = NO_INDEX;
    g_ptr_array_find_with_equal_func(names, string_at(reading, facts.of[PROFILE_DEFAULT_SAMPLE_TYPE]),
                                     g_str_equal, &usual);
    g_ptr_array_find_with_equal_func(names, "samples", g_str_equal, &counts);
    guint measure = choose_measure(report, reading->run, names, usual, error);
    if (measure == NO_INDEX)
        return FALSE;
    WireNumbers type = numbers_in(g_array_index(reading->sample_types, WireSpan, measure));
    const char *unit = string_at(reading, type.of[VALUE_TYPE_UNIT]);
    set_stacks_unit(reading->run, *unit && strcmp(unit, "count") != 0 ? unit : names->pdata[measure]);
    if (!read_samples(reading, profile, measure, counts, error))
        return FALSE;
    read_facts(reading, &facts);
    return TRUE;
}

static WireSpan span_of(GBytes *bytes) {
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    return (WireSpan){data, data ? data + size : NULL};
}

static gboolean read_pprof(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autoptr(GBytes) packed = bundle_read(bundle, file, report, error);
    g_autoptr(GBytes) content = packed ? gunzip_if_packed(packed, error) : NULL;
    if (!content)
        return FALSE;
    g_auto(PprofReading) reading = {report_add_run(report, NULL), g_string_chunk_new(1 << 16),
                                    g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(WireSpan)),
                                    .sites = g_array_new(FALSE, FALSE, sizeof(guint))};
    reading.routines = g_array_new(FALSE, FALSE, sizeof(guint));
    id_map_init(&reading.uses, 0);
    index_init(&reading.mappings);
    index_init(&reading.locations);
    index_init(&reading.functions);
    run_begin_stacks(reading.run, STACKS_SOURCE);
    return read_profile(&reading, span_of(content), report, error);
}

/* The format has no signature, so its first fields must be ones that it has. Writers put the sample types
 * among them. */
static gboolean recognise_pprof(Bundle *bundle, BundleFile *file) {
    enum {
        FIELDS_LOOKED_AT = 16
    };
    if (g_str_has_suffix(file->path, ".pprof"))
        return TRUE;
    g_autoptr(GBytes) head = bundle_head_bytes(bundle, file);
    WireSpan span = head ? span_of(head) : (WireSpan){0};
    gboolean has_sample_type = FALSE;
    WireField field;
    guint count = 0;
    for (; count < FIELDS_LOOKED_AT && next_field(&span, &field); count++) {
        gboolean is_message = field.number <= PROFILE_STRING || field.number == PROFILE_PERIOD_TYPE;
        if (field.number == 0 || field.number > PROFILE_LAST_FIELD ||
            (field.number != PROFILE_COMMENT && field.type != (is_message ? WIRE_BYTES : WIRE_VARINT)))
            return FALSE;
        has_sample_type |= field.number == PROFILE_SAMPLE_TYPE && field.bytes.at < field.bytes.end &&
                           *field.bytes.at == VALUE_TYPE_NAME << 3;
    }
    return has_sample_type && count > 1;
}

static const char *const WANTED[] = {"\\.(?:pprof|prof|pb)(?:\\.gz)?$", NULL};

const Importer PPROF_IMPORTER = {"pprof", WANTED, recognise_pprof, read_pprof};
