#include <string.h>

#include "base/gzip.h"
#include "base/path.h"
#include "import/formats/pprof.h"

static void put_varint(GString *out, guint64 value) {
    for (; value >= 128; value >>= 7)
        g_string_append_c(out, (char)(value | 128));
    g_string_append_c(out, (char)value);
}

static void put_number(GString *out, guint field, guint64 value) {
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

static void put_bytes(GString *out, guint field, const char *data, gsize size) {
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, size);
    g_string_append_len(out, data, (gssize)size);
}

/* Empties `message`. */
static void put_message(GString *out, guint field, GString *message) {
    put_bytes(out, field, message->str, message->len);
    g_string_truncate(message, 0);
}

/* Fields may come in any order, so strings, mappings and locations are written when they are first used. */
struct PprofWriter {
    const Stacks *stacks;
    GString *out, *packed; /* before and after gzip */
    Gzip *gzip;
    IdMap strings, mappings, locations;
    double *own, scale;
    guint next_node;
};

static guint64 string_number(PprofWriter *writer, const char *text) {
    text = text ? text : "";
    guint known = writer->strings.count, number = id_map_add(&writer->strings, hash_text(text));
    if (number == known)
        put_bytes(writer->out, PROFILE_STRING, text, strlen(text));
    return number;
}

static guint64 mapping_id(PprofWriter *writer, const char *module) {
    guint known = writer->mappings.count, number = id_map_add(&writer->mappings, hash_text(module));
    if (number == known) {
        g_autoptr(GString) mapping = g_string_new(NULL);
        put_number(mapping, PPROF_ID, number + 1);
        put_number(mapping, MAPPING_FILE, string_number(writer, module));
        put_number(mapping, MAPPING_HAS_FUNCTIONS, TRUE);
        put_message(writer->out, PROFILE_MAPPING, mapping);
    }
    return number + 1;
}

static void put_functions(PprofWriter *writer) {
    g_autoptr(GString) function = g_string_new(NULL);
    for (guint i = 0; i < writer->stacks->routines->len; i++) {
        const Routine *routine = routine_at(writer->stacks, i);
        put_number(function, PPROF_ID, i + 1);
        put_number(function, FUNCTION_NAME,
                   string_number(writer, routine->name ? routine->name : UNKNOWN_CALLERS_LABEL));
        put_number(function, FUNCTION_FILE, string_number(writer, routine->file));
        put_number(function, FUNCTION_START_LINE, (guint64)routine->line);
        put_message(writer->out, PROFILE_FUNCTION, function);
    }
}

static guint frame_at_or_above(const Stacks *stacks, guint node) {
    while (node != ROOT_NODE && node_site(stacks, node)->loop && node_parent(stacks, node) != ROOT_NODE)
        node = node_parent(stacks, node);
    return node;
}

/* A location is a frame with those that were inlined into it. Moves `node` to the next one out. */
static guint64 location_id(PprofWriter *writer, guint *node, GString *lines, GString *scratch) {
    const Stacks *stacks = writer->stacks;
    guint64 hash = 0;
    const CallSite *site;
    g_string_truncate(lines, 0);
    do {
        site = node_site(stacks, *node);
        hash = hash_mix(hash, (guint64)site->routine << 32 | (guint)site->line);
        put_number(scratch, LINE_FUNCTION, site->routine + 1);
        put_number(scratch, LINE_NUMBER, (guint64)site->line);
        put_message(lines, LOCATION_LINE, scratch);
        *node = frame_at_or_above(stacks, node_parent(stacks, *node));
    } while (site->is_inlined && *node != ROOT_NODE);
    guint known = writer->locations.count, number = id_map_add(&writer->locations, hash);
    if (number == known) {
        put_number(lines, PPROF_ID, number + 1);
        put_number(lines, LOCATION_MAPPING, mapping_id(writer, routine_at(stacks, site->routine)->module));
        put_message(writer->out, PROFILE_LOCATION, lines);
    }
    return number + 1;
}

static void put_sample(PprofWriter *writer, guint leaf) {
    g_autoptr(GString) sample = g_string_new(NULL), ids = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL), scratch = g_string_new(NULL);
    for (guint node = frame_at_or_above(writer->stacks, leaf); node != ROOT_NODE;)
        put_varint(ids, location_id(writer, &node, lines, scratch));
    put_message(sample, SAMPLE_LOCATIONS, ids);
    put_number(sample, SAMPLE_VALUES, (guint64)CLAMP(round(writer->own[leaf] * writer->scale), 1, 0x1p62));
    put_message(writer->out, PROFILE_SAMPLE, sample);
}

static void put_sample_type(PprofWriter *writer, const char *name, const char *unit) {
    g_autoptr(GString) type = g_string_new(NULL);
    put_number(type, VALUE_TYPE_NAME, string_number(writer, name));
    put_number(type, VALUE_TYPE_UNIT, string_number(writer, unit));
    put_message(writer->out, PROFILE_SAMPLE_TYPE, type);
}

PprofWriter *pprof_begin(const Run *view, GString *out) {
    const double nanoseconds = 1e9;
    PprofWriter *writer = g_new(PprofWriter, 1);
    *writer = (PprofWriter){view->call_stacks,
                            g_string_new(NULL),
                            out,
                            gzip_new(GZIP_QUICK),
                            .own = stacks_own_values(view->call_stacks, NO_THREAD),
                            .scale = known_or(seconds_per_value(view) * nanoseconds, 1)};
    id_map_init(&writer->strings, 0);
    id_map_init(&writer->mappings, 0);
    id_map_init(&writer->locations, 0);

    string_number(writer, "");
    const char *unit = view->unit ? view->unit : "samples";
    if (is_known(seconds_per_value(view)))
        put_sample_type(writer, "cpu", "nanoseconds");
    else
        put_sample_type(writer, unit, strcmp(unit, "bytes") == 0 ? unit : "count");
    if (view->wall_s > 0)
        put_number(writer->out, PROFILE_DURATION_NANOS, (guint64)fmin(view->wall_s * nanoseconds, 0x1p62));
    if (view->executable) /* the first mapping is taken for the program */
        mapping_id(writer, base_name(view->executable));
    put_functions(writer);
    return writer;
}

gboolean pprof_write_more(gpointer state, G_GNUC_UNUSED GError **error) {
    PprofWriter *writer = state;
    guint count = writer->stacks->nodes->len;
    for (; writer->next_node < count && writer->out->len < 1 << 16; writer->next_node++)
        if (writer->own[writer->next_node] > 0)
            put_sample(writer, writer->next_node);
    gzip_append(writer->gzip, writer->packed, writer->out->str, writer->out->len, writer->next_node >= count);
    g_string_truncate(writer->out, 0);
    return writer->next_node < count;
}

void pprof_writer_free(gpointer state) {
    PprofWriter *writer = state;
    gzip_free(writer->gzip);
    g_string_free(writer->out, TRUE);
    id_map_clear(&writer->strings);
    id_map_clear(&writer->mappings);
    id_map_clear(&writer->locations);
    g_free(writer->own);
    g_free(writer);
}
