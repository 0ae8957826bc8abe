#include "import/perf/script.h"

#include <string.h>
#include <xxhash.h>

#include "base/error.h"
#include "import/perf/frame_tree.h"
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

/* Most frames do too. */
typedef struct {
    PrintedPlace place;
    const Profile *profile; /* it was last seen there, at this offset, as this frame of the call tree */
    guint64 offset;
    gboolean was_return;
    guint frame;
    char text[]; /* as printed, then cut up for `place` */
} PrintedFrame;

Script *script_new(gboolean with_offsets) {
    Script *script = g_new0(Script, 1);
    script->profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    script->profile_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    script->header = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    script->build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    script->command = g_string_new("");
    script->mappings = with_offsets ? mappings_new() : NULL;
    script->recent = g_new0(RecentPlace, RECENT_PLACES);
    script->tasks = tasks_new();
    script->chain = g_ptr_array_new();
    script->frames = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    script->stack = index_list_new();
    script->first_sample_s = script->last_sample_s = MISSING;
    script->outcome = UNKNOWN_OUTCOME;
    return script;
}

void script_free(Script *script) {
    g_hash_table_unref(script->profile_index);
    g_ptr_array_unref(script->profiles);
    g_hash_table_unref(script->header);
    g_hash_table_unref(script->build_ids);
    g_string_free(script->command, TRUE);
    g_clear_pointer(&script->mappings, mappings_free);
    for (guint i = 0; i < RECENT_PLACES; i++)
        g_free(script->recent[i].text);
    g_free(script->recent);
    g_ptr_array_unref(script->chain);
    g_hash_table_unref(script->frames);
    g_array_unref(script->stack);
    tasks_free(script->tasks);
    g_free(script);
}

static guint64 mapped_offset(const Script *script, const PrintedPlace *place) {
    return script->mappings ? mappings_offset(script->mappings, script->open.process, place) : NO_OFFSET;
}

static ProfileThread *open_thread(const Script *script) {
    return profile_thread(script->open.profile, script->open.line.process, script->open.line.thread);
}

/* Ends the open sample, which has no call chain. */
static Counter place_sample(Script *script, const PrintedPlace *place) {
    Profile *profile = script->open.profile;
    guint64 offset = mapped_offset(script, place);
    Counter counter =
        profile_counter(profile, open_thread(script), profile_function_at(profile, place, offset), offset);
    counter.stack = frame_tree_place_alone(profile->tree, (TreeFrame){counter.function, counter.hit->offset},
                                           counter.thread);
    counter_add(&counter, &script->open.line);
    script->open.profile = NULL;
    return counter;
}

static PrintedFrame *chain_frame(const Script *script, guint index) {
    return g_ptr_array_index(script->chain, index);
}

static gboolean is_in_file(const PrintedPlace *place) {
    return place->module[0] == '/' && place->module[1] != '/' && place->address >> 63 == 0 &&
           !g_str_has_suffix(place->module, ".map");
}

/* An address that lies outside its file's mappings shows that this perf prints offsets. */
static void learn_addressing(Script *script) {
    for (guint i = 0; script->mappings && !script->frames_are_offsets && i < script->chain->len; i++) {
        const PrintedPlace *place = &chain_frame(script, i)->place;
        script->frames_are_offsets = is_in_file(place) &&
                                     mappings_hold(script->mappings, script->open.process, place->module) &&
                                     mapped_offset(script, place) == NO_OFFSET;
    }
}

/* A return address lies just past its call, and so perhaps in another line, inlined function or loop. */
static guint tree_frame_of(const Script *script, PrintedFrame *printed, gboolean is_return) {
    Profile *profile = script->open.profile;
    const PrintedPlace *place = &printed->place;
    guint64 offset = !script->frames_are_offsets ? mapped_offset(script, place)
                     : is_in_file(place)         ? place->address
                                                 : NO_OFFSET;
    if (printed->profile != profile || printed->offset != offset || printed->was_return != is_return) {
        ProfileFunction *function = profile_function_at(profile, place, offset);
        TreeFrame frame = {function,
                           function->start == NO_OFFSET ? NO_OFFSET : offset - (is_return && place->offset)};
        printed->frame = frame_tree_frame(profile->tree, frame);
        printed->profile = profile;
        printed->offset = offset;
        printed->was_return = is_return;
    }
    return printed->frame;
}

/* Fills `script->stack`, outermost first, and returns the frame of the sampled symbol.
 *
 * Inlined frames come first and share the address of the function that holds them. Where that function's name
 * differs from its symbol, perf marks it too as inlined, and its module is unknown. */
static guint read_chain(Script *script) {
    Profile *profile = script->open.profile;
    guint count = script->chain->len, holder = NONE;
    g_array_set_size(script->stack, count);
    for (guint i = count; i-- > 0;) {
        PrintedFrame *printed = chain_frame(script, i);
        const PrintedPlace *place = &printed->place;
        guint *frame = &g_array_index(script->stack, guint, count - 1 - i);
        if (place->is_inlined && i + 1 < count &&
            chain_frame(script, i + 1)->place.address == place->address) {
            const char *module = tree_frame(profile->tree, holder)->function->module;
            *frame = frame_tree_frame(
                profile->tree,
                (TreeFrame){profile_function(profile, module, place->symbol, NO_OFFSET), NO_OFFSET, TRUE});
        } else {
            /* The frame that the kernel interrupted is at its own instruction. */
            holder = *frame =
                tree_frame_of(script, printed, i > 0 && chain_frame(script, i - 1)->place.address >> 63 == 0);
        }
    }
    return holder;
}

static Counter place_without_chain(Script *script) {
    const OpenSample *open = &script->open;
    /* The search costs a third of the reading, which a stray sample is not worth. */
    const guint64 stray = 2 + script->samples / 1000;
    char *text = ++script->placeless_samples > stray && script->find_place && is_known(open->line.time_s)
                     ? script->find_place(script->finder, open->process, open->line.time_s)
                     : NULL;
    PrintedPlace place;
    if (!text || !script_place_parse(text, &place))
        place = (PrintedPlace){.symbol = UNKNOWN_SYMBOL, .module = ""};
    return place_sample(script, &place);
}

/* Registers are of use only with the binaries, and so only where offsets are. `text` may be NULL. */
static void add_registers(const Script *script, const Counter *counter, const char *text) {
    if (text && counter->profile && script->mappings)
        counter_add_registers(counter, &script->open.line, text);
}

/* Returns where the open sample was counted: nowhere if there is none. */
static Counter close_sample(Script *script) {
    Profile *profile = script->open.profile;
    Counter counter = {0};
    if (profile && !script->chain->len) {
        counter = place_without_chain(script);
    } else if (profile) {
        learn_addressing(script);
        guint sampled = read_chain(script);
        TreeFrame leaf = *tree_frame(profile->tree, sampled);
        script->moduleless_samples += !*leaf.function->module && chain_frame(script, 0)->place.is_inlined;
        counter = profile_counter(profile, open_thread(script), leaf.function, leaf.offset);
        counter.stack = frame_tree_place(profile->tree, &g_array_index(script->stack, guint, 0),
                                         script->stack->len, counter.thread);
        counter_add(&counter, &script->open.line);
    }
    script->open.profile = NULL;
    g_ptr_array_set_size(script->chain, 0);
    return counter;
}

static void add_frame(Script *script, PrintedFrame *printed) {
    script->has_addresses = TRUE;
    g_ptr_array_add(script->chain, printed);
}

static void read_frame(Script *script, const char *text) {
    PrintedFrame *printed = g_hash_table_lookup(script->frames, text);
    if (printed) {
        add_frame(script, printed);
        return;
    }
    size_t size = strlen(text) + 1;
    printed = g_malloc0(sizeof(PrintedFrame) + 2 * size);
    memcpy(printed->text, text, size);
    if (script_place_parse(memcpy(printed->text + size, text, size), &printed->place)) {
        g_hash_table_insert(script->frames, printed->text, printed);
        add_frame(script, printed);
    } else {
        g_free(printed);
    }
}

/* Reads the place on a sample's own line, if it has one. */
static void read_place(Script *script, ScriptLine line) {
    enum {
        ADDRESS_DIGITS = 16
    };
    char *registers = strstr(line.rest, REGISTERS_MARK);
    if (registers)
        *registers++ = '\0';
    g_strchomp(line.rest);
    guint64 slot = XXH3_64bits_withSeed(line.rest, strnlen(line.rest, ADDRESS_DIGITS), (guint)line.thread);
    RecentPlace *recent = &script->recent[slot % RECENT_PLACES];
    const Counter *counter = &recent->counter;
    if (counter->profile == script->open.profile && recent->side_events == script->side_events &&
        counter->thread->id == line.thread && counter->thread->process == line.process &&
        strcmp(recent->text, line.rest) == 0) {
        counter_add(counter, &line);
        add_registers(script, counter, registers);
        script->open.profile = NULL;
        return;
    }
    g_autofree char *text = g_strdup(line.rest);
    PrintedPlace place;
    if (!script_place_parse(line.rest, &place))
        return;
    /* A bare number may be the data address of `-F +addr`, before a call chain. */
    if (!*place.module && strcmp(place.symbol, UNKNOWN_SYMBOL) == 0)
        return;
    script->has_addresses = TRUE;
    g_free(recent->text);
    *recent = (RecentPlace){g_steal_pointer(&text), script->side_events, place_sample(script, &place)};
    add_registers(script, counter, registers);
}

static void read_side_event(Script *script, const ScriptLine *line) {
    if (g_str_has_prefix(line->event, SIDE_EVENT_PREFIX "LOST") && g_str_has_prefix(line->rest, "lost "))
        script->lost_events += g_ascii_strtoull(line->rest + strlen("lost "), NULL, 10);
    tasks_update(script->tasks, line);
    script->side_events++;
    script->lacks_build_ids &= !strstr(line->rest, ">]: ");
    script->execs +=
        g_str_equal(line->event, SIDE_EVENT_PREFIX "COMM") && g_str_has_prefix(line->rest, "exec");
    if (script->mappings)
        mappings_update(script->mappings, line);
}

static gboolean check_limit(guint count, guint limit, const char *name, GError **error) {
    return count <= limit || fail(error, ERROR_LIMIT, "it is past the limit on %s, %u.", name, limit);
}

/* The two kinds of core of a hybrid processor each have their own event for one execution, as have the rates
 * that `record` steps through. Returns the name that they share, which the caller frees. */
static char *shared_event_name(const char *event) {
    g_autoptr(GRegex) hybrid = g_regex_new("^(?:cpu_(?:core|atom|lowpower)|armv[89]_\\w+|apple_\\w+_pmu)/([^/"
                                           ",:]+)[^/]*/.*|^(cpu-clock)\\.\\d+(?::?u)?$",
                                           G_REGEX_RAW, 0, NULL);
    return g_regex_replace(hybrid, event, -1, 0, "\\1\\2", 0, NULL);
}

static Profile *profile_of(Script *script, const char *event) {
    Profile *profile = g_hash_table_lookup(script->profile_index, event);
    if (profile)
        return profile;
    script->excludes_kernel |= g_regex_match_simple("([:/]|\\.\\d)[pP]*u[HpP]*$", event, G_REGEX_RAW, 0);
    g_autofree char *name = shared_event_name(event);
    profile = g_hash_table_lookup(script->profile_index, name);
    if (!profile) {
        profile = profile_new(name);
        g_ptr_array_add(script->profiles, profile);
        g_hash_table_insert(script->profile_index, g_steal_pointer(&name), profile);
    }
    g_hash_table_insert(script->profile_index, g_strdup(event), profile);
    return profile;
}

/* `record` has an event for each rate. Where two were on at once, the faster has counted that time already.
 */
static gboolean repeats_faster_rate(const Script *script) {
    const ScriptLine *line = &script->open.line;
    if (!g_str_has_prefix(line->event, RATE_EVENT_PREFIX))
        return FALSE;
    if ((guint)g_ascii_digit_value(line->event[strlen(RATE_EVENT_PREFIX)]) > script->outcome.last_rate)
        return TRUE;
    const ProfileThread *thread = open_thread(script);
    return line->period > 2 * thread->last_period &&
           line->time_s - thread->last_time_s < (double)line->period / 2e9;
}

static gboolean read_sample(Script *script, const ScriptLine *line, GError **error) {
    script->in_sample = TRUE;
    script->samples++;
    if (line->is_idle || tasks_is_launcher(script->tasks, line->thread))
        return TRUE;
    Profile *profile = profile_of(script, line->event);
    script->open = (OpenSample){profile, *line, line->process};
    tasks_seat_sample(script->tasks, &script->open.line);
    script->first_sample_s = fmin(script->first_sample_s, line->time_s);
    script->last_sample_s = fmax(script->last_sample_s, line->time_s);
    if (repeats_faster_rate(script))
        script->open.profile = NULL;
    else
        read_place(script, script->open.line);
    return check_limit(g_hash_table_size(script->profile_index), LIMIT_RUNS_PER_REPORT, "runs per report",
                       error) &&
           check_limit(profile->functions->len, LIMIT_ROWS_PER_RUN, "rows per run", error) &&
           check_limit(profile->tree->nodes->len, LIMIT_STACK_NODES, "nodes of a call tree", error) &&
           check_limit(profile->threads->len, LIMIT_THREADS_PER_RUN, "threads per run", error);
}

static void read_header(Script *script, char *text) {
    static const char *const KEPT[] = {"captured on", "hostname", "os release", "perf version",
                                       "arch",        "cpudesc",  NULL};
    char *colon = strchr(text, ':');
    script->is_command_open = FALSE;
    if (!colon)
        return;
    *colon = '\0';
    script->is_command_open = strcmp(g_strstrip(text), "cmdline") == 0;
    script->lacks_build_ids |= strcmp(text, "missing features") == 0 && strstr(colon + 1, " BUILD_ID");
    if (script->is_command_open)
        g_string_assign(script->command, g_strchug(colon + 1));
    else if (g_strv_contains(KEPT, text))
        g_hash_table_insert(script->header, g_strdup(text), g_strdup(g_strchug(colon + 1)));
}

/* The header gives the command with its line breaks, such as those of a script after `python3 -c`. */
static gboolean continue_command(Script *script, char *text) {
    if (!script->is_command_open)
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

void script_read_complaint(Script *script, const char *text) {
    const char *lost = strstr(text, " samples and lost ");
    if (lost)
        script->lost_percent = g_ascii_strtod(lost + strlen(" samples and lost "), NULL);
}

static void pass_over(Script *script, const char *text) {
    script_read_complaint(script, text);
    if (script->unread_lines++ == 0)
        script->first_unread_line = script->lines;
}

static gboolean read_event_line(Script *script, const ScriptLine *line, GError **error) {
    close_sample(script);
    if (!is_side_event(line->event))
        return read_sample(script, line, error);
    read_side_event(script, line);
    return TRUE;
}

/* Without times, perf may print little or nothing before a call chain, so its first frame opens the sample.
 */
static gboolean open_untimed_chain(Script *script, GError **error) {
    ScriptLine head = {NO_PROCESS, NO_THREAD_ID, MISSING, .event = ""};
    if (script->head_number + 1 == script->lines && script->head_number) {
        head = script->head;
        script->unread_lines--;
    }
    head.rest = (char[]){""};
    return read_sample(script, &head, error);
}

/* Reads a line that is no sample with a thread and a time. */
static gboolean read_other_line(Script *script, char *text, GError **error) {
    ScriptLine line;
    gboolean is_chain_open = script->open.profile || (script->in_sample && script->head.is_idle);
    gboolean is_frame =
        is_part_of_sample(text) && (script->has_times ? script->in_sample : is_chain_open || *text == '\t');
    if (is_frame) {
        if (!script->has_times && !is_chain_open && !open_untimed_chain(script, error))
            return FALSE;
        if (script->open.profile)
            read_frame(script, text);
        return TRUE;
    }
    if (continue_command(script, text))
        return TRUE;
    if (!script->has_times && script_line_parse_untimed(text, &line)) {
        script->head = line;
        if (*line.event || *line.rest)
            return read_event_line(script, &line, error);
        close_sample(script);
        script->head_number = script->lines;
    }
    pass_over(script, text);
    return TRUE;
}

gboolean script_read_line(Script *script, char *text, GError **error) {
    ScriptLine line;
    script->lines++;
    if (!check_limit(script->chain->len, LIMIT_CHAIN_FRAMES, "frames of a call chain", error))
        return FALSE;
    if (!*g_strchomp(text)) {
        if (!script->has_times) {
            close_sample(script);
            script->head.is_idle = FALSE;
        }
        return TRUE;
    }
    if (*text == '\t' && script->open.profile && is_part_of_sample(text)) {
        read_frame(script, text);
    } else if (g_str_has_prefix(text, REGISTERS_MARK)) {
        Counter counter = close_sample(script);
        add_registers(script, &counter, text);
    } else if (text[0] == '#' && (text[1] == ' ' || !text[1])) {
        read_header(script, text + 1);
    } else if (script_line_parse(text, &line)) {
        script->has_times = TRUE;
        script->is_command_open = FALSE;
        return read_event_line(script, &line, error);
    } else {
        return read_other_line(script, text, error);
    }
    return TRUE;
}

void script_close(Script *script) {
    close_sample(script);
    for (guint i = 0; i < script->profiles->len; i++)
        profile_close(g_ptr_array_index(script->profiles, i));
}
