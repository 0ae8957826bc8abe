#include "import/perf/script.h"

#include <string.h>
#include <xxhash.h>

#include "base/error.h"
#include "model/metric.h"
#include "model/stated_limits.h"

enum {
    RECENT_PLACES = 1 << 15
};

/* Most samples repeat an earlier one, and comparing their text costs less than reading it. */
struct RecentPlace {
    char *text;
    guint64 side_events; /* before it was read: a later one may have changed the mappings */
    Counter counter;
};

Script *script_new(gboolean with_offsets) {
    Script *script = g_new0(Script, 1);
    script->profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    script->profile_index = g_hash_table_new(g_str_hash, g_str_equal);
    script->header = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    script->command = g_string_new("");
    script->mappings = with_offsets ? mappings_new() : NULL;
    script->recent = g_new0(RecentPlace, RECENT_PLACES);
    script->tasks = tasks_new();
    script->first_sample_s = script->last_sample_s = MISSING;
    return script;
}

void script_free(Script *script) {
    g_hash_table_unref(script->profile_index);
    g_ptr_array_unref(script->profiles);
    g_hash_table_unref(script->header);
    g_string_free(script->command, TRUE);
    g_clear_pointer(&script->mappings, mappings_free);
    for (guint i = 0; i < RECENT_PLACES; i++)
        g_free(script->recent[i].text);
    g_free(script->recent);
    g_free(script->open.inlined);
    tasks_free(script->tasks);
    g_free(script);
}

static Counter place_sample(Script *script, const Place *place) {
    OpenSample *open = &script->open;
    guint64 offset = script->mappings ? mappings_offset(script->mappings, open->process, place) : NO_OFFSET;
    Counter counter = profile_add(open->profile, &open->line, place, offset);
    g_free(open->inlined);
    *open = (OpenSample){0};
    return counter;
}

static void close_sample(Script *script) {
    const char *inlined = script->open.inlined;
    if (!script->open.profile)
        return;
    script->moduleless_samples += inlined != NULL;
    place_sample(script, &(Place){.symbol = inlined ? inlined : UNKNOWN_SYMBOL, .module = ""});
}

/* Inlined frames come first and share the address of the function that holds them, which gets the sample.
 * Where that function's name differs from its symbol, perf marks it too as inlined. */
static void read_frame(Script *script, const Place *frame) {
    OpenSample *open = &script->open;
    script->has_addresses = TRUE;
    if (open->inlined && frame->address != open->address) {
        close_sample(script);
    } else if (frame->is_inlined) {
        g_free(open->inlined);
        open->inlined = g_strdup(frame->symbol);
        open->address = frame->address;
    } else {
        place_sample(script, frame);
    }
}

/* Reads the place on a sample's own line, if it has one. */
static void read_place(Script *script, ScriptLine line) {
    enum {
        ADDRESS_DIGITS = 16
    };
    guint64 slot = XXH3_64bits_withSeed(line.rest, strnlen(line.rest, ADDRESS_DIGITS), (guint)line.thread);
    RecentPlace *recent = &script->recent[slot % RECENT_PLACES];
    const Counter *counter = &recent->counter;
    if (counter->profile == script->open.profile && recent->side_events == script->side_events &&
        counter->thread->id == line.thread && counter->thread->process == line.process &&
        strcmp(recent->text, line.rest) == 0) {
        counter_add(counter, &line);
        script->open.profile = NULL;
        return;
    }
    g_autofree char *text = g_strdup(line.rest);
    Place place;
    if (!script_place_parse(line.rest, &place))
        return;
    script->has_addresses = TRUE;
    g_free(recent->text);
    *recent = (RecentPlace){g_steal_pointer(&text), script->side_events, place_sample(script, &place)};
}

static void read_side_event(Script *script, const ScriptLine *line) {
    if (g_str_has_prefix(line->event, SIDE_EVENT_PREFIX "LOST") && g_str_has_prefix(line->rest, "lost "))
        script->lost_events += g_ascii_strtoull(line->rest + strlen("lost "), NULL, 10);
    tasks_update(script->tasks, line);
    script->side_events++;
    if (script->mappings)
        mappings_update(script->mappings, line);
}

static gboolean check_limit(guint count, guint limit, const char *name, GError **error) {
    return count <= limit || fail(error, ERROR_LIMIT, "it is past the limit on %s, %u.", name, limit);
}

static gboolean read_sample(Script *script, const ScriptLine *line, GError **error) {
    Profile *profile = g_hash_table_lookup(script->profile_index, line->event);
    if (!profile) {
        profile = profile_new(line->event);
        g_ptr_array_add(script->profiles, profile);
        g_hash_table_insert(script->profile_index, profile->event, profile);
    }
    script->open = (OpenSample){profile, *line, line->process};
    tasks_seat_sample(script->tasks, &script->open.line);
    script->first_sample_s = fmin(script->first_sample_s, line->time_s);
    script->last_sample_s = fmax(script->last_sample_s, line->time_s);
    script->in_sample = TRUE;
    read_place(script, script->open.line);
    return check_limit(script->profiles->len, LIMIT_RUNS_PER_REPORT, "runs per report", error) &&
           check_limit(profile->functions->len, LIMIT_ROWS_PER_RUN, "rows per run", error) &&
           check_limit(profile->threads->len, LIMIT_THREADS_PER_RUN, "threads per run", error);
}

static void read_header(Script *script, char *text) {
    static const char *const KEPT[] = {"captured on", "hostname", "os release", "perf version",
                                       "arch",        "cpudesc",  NULL};
    char *colon = strchr(text, ':');
    if (!colon)
        return;
    *colon = '\0';
    if (strcmp(g_strstrip(text), "cmdline") == 0)
        g_string_assign(script->command, g_strchug(colon + 1));
    else if (g_strv_contains(KEPT, text))
        g_hash_table_insert(script->header, g_strdup(text), g_strdup(g_strchug(colon + 1)));
}

/* The header gives the command with its line breaks, such as those of a script after `python3 -c`. */
static gboolean continue_command(Script *script, char *text) {
    if (!script->command->len || script->in_sample)
        return FALSE;
    g_string_append_printf(script->command, " %s", g_strchug(text));
    return TRUE;
}

/* A frame, or the source line that `-F +srcline` adds. A sample's line may be indented too, and cut short. */
static gboolean is_part_of_sample(const char *text) {
    const char *word = text + strspn(text, " \t"), *end = word + strspn(word, "0123456789abcdef");
    gboolean is_frame = end > word && (*end == ' ' || !*end);
    return word > text && (is_frame || word == text + 2);
}

gboolean script_read_line(Script *script, char *text, GError **error) {
    ScriptLine line;
    Place frame;
    script->lines++;
    if (!*g_strchomp(text))
        return TRUE;
    if (text[0] == '#' && (text[1] == ' ' || !text[1])) {
        read_header(script, text + 1);
    } else if (script_line_parse(text, &line)) {
        close_sample(script);
        if (!is_side_event(line.event))
            return read_sample(script, &line, error);
        read_side_event(script, &line);
    } else if (script->in_sample && is_part_of_sample(text)) {
        if (script->open.profile && script_place_parse(text, &frame))
            read_frame(script, &frame);
    } else if (!continue_command(script, text) && script->unread_lines++ == 0) {
        script->first_unread_line = script->lines;
    }
    return TRUE;
}

void script_close(Script *script) {
    close_sample(script);
    for (guint i = 0; i < script->profiles->len; i++)
        profile_close(g_ptr_array_index(script->profiles, i));
}
