/* The callgrind format, of which cachegrind's is a part. It has each line's own cost and each call's total,
 * but no stacks, and none are made up. */
#include <limits.h>
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "import/formats/common.h"
#include "import/importer.h"
#include "model/stated_limits.h"

/* Past so many lines, only those with this share of the cost so far are told from the rest of their function.
 */
#define MOST_LINES 300000
#define LEAST_LINE_SHARE 1e-5

typedef enum {
    NAMES_OF_OBJECTS,
    NAMES_OF_FILES,
    NAMES_OF_FUNCTIONS,
    NAME_KINDS,
} NameKind;

/* The texts lie in the file's own. */
typedef struct {
    const char *object, *file, *function;
} CodePosition;

typedef struct {
    Report *report;
    Run *run;
    /* From "(12)", and from each name, to the one copy of the name that is used. */
    GHashTable *names[NAME_KINDS];
    IdMap positions;
    GArray *routines; /* guint, by position */
    gboolean has_calls, has_merged_lines;
    guint position_columns, line_column; /* the latter is NO_INDEX without lines */
    char *event;                         /* the chosen one; NULL before "events:" */
    guint event_column;
    CodePosition current, callee;
    const char *line_file; /* differs from the function's within inlined code */
    gint64 line;
    double call_count; /* of the call whose cost is on the next line, or MISSING */
    guint routine;     /* of `current`, or NO_INDEX until it is needed */
    double own_sum, stated_sum;
} CallgrindReading;

static const char *unit_of_event(const char *event, GString *scratch) {
    static const char *const UNITS[][2] = {
        {"Ir", "instructions"},
        {"Dr", "data reads"},
        {"Dw", "data writes"},
        {"I1mr", "L1 instruction misses"},
        {"D1mr", "L1 read misses"},
        {"D1mw", "L1 write misses"},
        {"ILmr", "last-level instruction misses"},
        {"DLmr", "last-level read misses"},
        {"DLmw", "last-level write misses"},
        {"Bc", "conditional branches"},
        {"Bcm", "mispredicted conditional branches"},
        {"Bi", "indirect branches"},
        {"Bim", "mispredicted indirect branches"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (strcmp(event, UNITS[i][0]) == 0)
            return UNITS[i][1];
    /* Xdebug writes "Time_(10ns)". */
    const char *open = g_str_has_suffix(event, ")") ? strchr(event, '(') : NULL;
    return open && open[1] != ')' ? g_string_append_len(scratch, open + 1, (gssize)strlen(open) - 2)->str
                                  : event;
}

static GPtrArray *split_words(char *text) {
    GPtrArray *words = g_ptr_array_new();
    for (char *word; words->len < LIMIT_TABLE_COLUMNS && (word = strsep(&text, " \t"));)
        if (*word)
            g_ptr_array_add(words, word);
    return words;
}

static gboolean read_events(CallgrindReading *reading, char *text, GError **error) {
    g_autoptr(GPtrArray) events = split_words(text);
    if (reading->event)
        return g_ptr_array_find_with_equal_func(events, reading->event, g_str_equal,
                                                &reading->event_column) ||
               fail(error, ERROR_MALFORMED, "this part of the file does not count %.60s.", reading->event);
    if (events->len == 0)
        return fail(error, ERROR_MALFORMED, "\"events:\" names no event.");
    reading->event_column = choose_measure(reading->report, reading->run, events, 0, error);
    if (reading->event_column == NO_INDEX)
        return FALSE;
    reading->event = events->pdata[reading->event_column];
    g_autoptr(GString) scratch = g_string_new(NULL);
    set_stacks_unit(reading->run, unit_of_event(reading->event, scratch));
    return TRUE;
}

static guint64 next_count(char **at) {
    *at += strspn(*at, " \t");
    if (**at == '.' && !g_ascii_isdigit((*at)[1])) /* cachegrind's zero */
        return (*at)++, 0;
    return g_ascii_strtoull(*at, at, g_str_has_prefix(*at, "0x") ? 16 : 10);
}

/* Costs that are left off the end of a line are zero. */
static double chosen_cost(const CallgrindReading *reading, char **at) {
    for (guint column = 0; column < reading->event_column && **at; column++)
        next_count(at);
    return (double)next_count(at);
}

static gboolean read_header(CallgrindReading *reading, const char *key, char *value, GError **error) {
    Run *run = reading->run;
    if (strcmp(key, "events") == 0)
        return read_events(reading, value, error);
    if (strcmp(key, "positions") == 0) {
        g_autoptr(GPtrArray) kinds = split_words(value);
        reading->position_columns = kinds->len;
        if (!g_ptr_array_find_with_equal_func(kinds, "line", g_str_equal, &reading->line_column))
            reading->line_column = NO_INDEX;
    } else if (strcmp(key, "cmd") == 0) {
        run->command = run_text(run, value);
        value[strcspn(value, " ")] = '\0';
        run->executable = run_text(run, value);
    } else if (strcmp(key, "creator") == 0 && *value) {
        char *version = value + strcspn(value, "- ");
        run->tool_version = *version ? run_text(run, version + 1) : NULL;
        *version = '\0';
        run->tool = run_text(run, value);
    } else if (reading->event && strcmp(key, "totals") == 0) {
        reading->stated_sum = known_or(reading->stated_sum, 0) + chosen_cost(reading, &value);
    }
    return TRUE;
}

/* "(12) name" defines a number, and "(12)" uses it. */
static gboolean read_name(CallgrindReading *reading, NameKind kind, char *text, const char **name,
                          GError **error) {
    char *close = text[0] == '(' ? text + 1 + strspn(text + 1, "0123456789") : text;
    GHashTable *names = reading->names[kind];
    gboolean is_numbered = close > text + 1 && *close == ')';
    char *given = is_numbered ? close + 1 + strspn(close + 1, " \t") : text;
    if (is_numbered)
        *close = '\0';
    if (is_numbered && !*given)
        return (*name = g_hash_table_lookup(names, text)) ||
               fail(error, ERROR_MALFORMED, "the name %.20s) is used before it is defined.", text);
    if (kind == NAMES_OF_FILES && strlen(given) > PATH_MAX)
        return fail(error, ERROR_LIMIT, "it is past the limit on the length of a path, %d bytes.", PATH_MAX);
    if (g_hash_table_size(names) > 2 * LIMIT_ROWS_PER_RUN)
        return fail(error, ERROR_LIMIT, "it has more names than the rows per run limit of %d.",
                    LIMIT_ROWS_PER_RUN);
    if (!(*name = g_hash_table_lookup(names, given)))
        g_hash_table_add(names, (gpointer)(*name = given));
    if (is_numbered)
        g_hash_table_insert(names, text, (gpointer)*name);
    return TRUE;
}

static gboolean read_position(CallgrindReading *reading, const char *key, char *value, GError **error) {
    const char *jump_target;
    const struct {
        const char *key;
        NameKind kind;
        const char **name;
    } KEYS[] = {
        {"fn", NAMES_OF_FUNCTIONS, &reading->current.function},
        {"cfn", NAMES_OF_FUNCTIONS, &reading->callee.function},
        {"fl", NAMES_OF_FILES, &reading->current.file},
        {"fi", NAMES_OF_FILES, &reading->line_file},
        {"fe", NAMES_OF_FILES, &reading->line_file},
        {"cfi", NAMES_OF_FILES, &reading->callee.file},
        {"cfl", NAMES_OF_FILES, &reading->callee.file},
        {"ob", NAMES_OF_OBJECTS, &reading->current.object},
        {"cob", NAMES_OF_OBJECTS, &reading->callee.object},
        {"jfi", NAMES_OF_FILES, &jump_target},
        {"jfn", NAMES_OF_FUNCTIONS, &jump_target},
    };
    if (strcmp(key, "calls") == 0) {
        reading->call_count = (double)next_count(&value);
        return reading->callee.function ||
               fail(error, ERROR_MALFORMED, "\"calls=\" comes before any \"cfn=\".");
    }
    for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (strcmp(key, KEYS[i].key) == 0 && !read_name(reading, KEYS[i].kind, value, KEYS[i].name, error))
            return FALSE;
    if (strcmp(key, "fl") == 0 || strcmp(key, "fn") == 0 || strcmp(key, "ob") == 0) {
        reading->line_file = reading->current.file;
        reading->routine = NO_INDEX;
    }
    return TRUE;
}

static const char *known_name(const char *name) {
    return name && strcmp(name, "???") != 0 ? name : NULL;
}

/* Callgrind names the deeper levels of a recursion "f'2". */
static const char *recursion_mark(const char *function) {
    const char *mark = strrchr(function, '\'');
    return mark && mark > function && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")] ? mark : NULL;
}

static guint add_routine(const CallgrindReading *reading, CodePosition position) {
    const char *function =
        known_name(position.function) && *position.function ? position.function : UNKNOWN_SYMBOL;
    const char *mark = recursion_mark(function), *object = known_name(position.object);
    g_autofree char *name = mark ? g_strndup(function, (gsize)(mark - function)) : g_strdup(function);
    const char *module = base_name(object);
    /* Cachegrind lists a function under each file that has lines in it. */
    const char *file = reading->has_calls ? known_name(position.file) : NULL;
    return stacks_routine(reading->run->call_stacks, (Routine){module, name, file});
}

static guint routine_of(CallgrindReading *reading, CodePosition position) {
    guint64 id = hash_mix(hash_mix(0, (guintptr)position.object), (guintptr)position.file);
    guint index = id_map_add(&reading->positions, hash_mix(id, (guintptr)position.function));
    if (index == reading->routines->len) {
        guint routine = add_routine(reading, position);
        g_array_append_val(reading->routines, routine);
    }
    return g_array_index(reading->routines, guint, index);
}

/* "+3" and "-3" count from the line before, and "*" repeats it. */
static void read_subpositions(CallgrindReading *reading, char **at) {
    for (guint column = 0; column < reading->position_columns && **at; column++) {
        *at += strspn(*at, " \t");
        char sign = **at && strchr("+-*", **at) ? *(*at)++ : '\0';
        guint64 number = sign == '*' ? 0 : next_count(at);
        gint64 step = (gint64)MIN(number, G_MAXINT);
        if (column == reading->line_column)
            reading->line = !sign ? step : reading->line + (sign == '-' ? -step : step);
    }
}

static gboolean read_cost(CallgrindReading *reading, char *at, GError **error) {
    if (!reading->event)
        return fail(error, ERROR_MALFORMED, "a cost comes before the line \"events:\".");
    read_subpositions(reading, &at);
    double cost = chosen_cost(reading, &at);
    if (*at && !g_ascii_isspace(*at))
        return fail(error, ERROR_MALFORMED, "\"%.20s\" is not a cost.", at);
    Stacks *stacks = reading->run->call_stacks;
    if (reading->routine == NO_INDEX)
        reading->routine = routine_of(reading, reading->current);
    int line = (int)CLAMP(reading->line, 0, G_MAXINT);
    /* A function's costs begin at its entry. */
    Routine *routine = &g_array_index(stacks->routines, Routine, reading->routine);
    if (!routine->line && routine->file && reading->line_file == reading->current.file)
        routine->line = line;
    gboolean is_merged = stacks->sites->len >= MOST_LINES && cost < LEAST_LINE_SHARE * reading->own_sum;
    reading->has_merged_lines |= is_merged;
    guint site =
        stacks_site(stacks, is_merged ? (CallSite){reading->routine}
                                      : (CallSite){reading->routine, known_name(reading->line_file), line});
    guint node = stacks_node(stacks, ROOT_NODE, site);
    if (!is_known(reading->call_count)) {
        stacks_add_at(stacks, node, NO_THREAD, cost);
        reading->own_sum += cost;
        return TRUE;
    }
    CodePosition callee = reading->callee;
    callee.object = callee.object ? callee.object : reading->current.object;
    callee.file = callee.file ? callee.file : reading->line_file;
    stacks_add_call(stacks, (CallEdge){site, routine_of(reading, callee), reading->call_count, cost,
                                       recursion_mark(callee.function) != NULL});
    reading->callee.object = reading->callee.file = NULL;
    reading->call_count = MISSING;
    return TRUE;
}

static gboolean read_line(CallgrindReading *reading, char *line, GError **error) {
    if (!*g_strchomp(line) || *line == '#')
        return TRUE;
    if (g_ascii_isdigit(*line) || strchr("+-*", *line))
        return read_cost(reading, line, error);
    char *end = line + strcspn(line, "=:"), separator = *end;
    if (!separator)
        return fail(error, ERROR_MALFORMED, "\"%.40s\" is no line of the callgrind format.", line);
    *end = '\0';
    return (separator == '=' ? read_position : read_header)(reading, line, end + 1 + strspn(end + 1, " \t"),
                                                            error);
}

static gboolean read_lines(CallgrindReading *reading, char *text, const char *path, GError **error) {
    /* Valgrind ends a file with its totals. */
    gboolean needs_totals = strstr(text, "\ncreator: callgrind") != NULL;
    gboolean needs_summary = g_str_has_prefix(text, "desc: I1 cache") && !strstr(text, "\nsummary:");
    guint number = 1;
    for (char *line; (line = strsep(&text, "\n")); number++) {
        if (!read_line(reading, line, error) || !may_read_on(reading->run->call_stacks, error)) {
            g_prefix_error(error, "%s, line %u: ", path, number);
            return FALSE;
        }
    }
    if (is_known(reading->call_count) || needs_summary || (needs_totals && !is_known(reading->stated_sum)))
        return fail(error, ERROR_MALFORMED, "%s, line %u: the profile is cut off.", path, number - 1);
    if (fabs(reading->stated_sum - reading->own_sum) > reading->stated_sum / 100)
        run_warn(reading->run,
                 "The file states a total of %.0f, but its lines add up to %.0f. Shares are of the latter.",
                 reading->stated_sum, reading->own_sum);
    if (reading->has_merged_lines)
        run_warn(reading->run,
                 "The file has over %d source lines, so those under %g%% count only towards their function.",
                 MOST_LINES, 100 * LEAST_LINE_SHARE);
    return reading->own_sum > 0 || fail(error, ERROR_MALFORMED, "the profile has no cost in %.60s.",
                                        reading->event ? reading->event : "any event");
}

static gboolean read_callgrind(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autofree char *text = bundle_read_text(bundle, file, report, error);
    if (!text)
        return FALSE;
    CallgrindReading reading = {report,
                                report_add_run(report, NULL),
                                .has_calls = strstr(text, "\ncalls=") != NULL,
                                .position_columns = 1,
                                .call_count = MISSING,
                                .routine = NO_INDEX,
                                .stated_sum = MISSING};
    reading.run->tool = reading.has_calls ? "callgrind" : "cachegrind";
    run_begin_stacks(reading.run, reading.has_calls ? STACKS_EDGES : STACKS_INLINING);
    for (NameKind kind = 0; kind < NAME_KINDS; kind++)
        reading.names[kind] = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) routines = reading.routines = g_array_new(FALSE, FALSE, sizeof(guint));
    id_map_init(&reading.positions, 0);
    gboolean is_read = read_lines(&reading, text, file->path, error);
    id_map_clear(&reading.positions);
    for (NameKind kind = 0; kind < NAME_KINDS; kind++)
        g_hash_table_unref(reading.names[kind]);
    return is_read;
}

static gboolean recognise_callgrind(Bundle *bundle, BundleFile *file) {
    const char *head = bundle_head(bundle, file);
    return g_str_has_prefix(head, "# callgrind format") ||
           (g_regex_match_simple("^events:", head, G_REGEX_MULTILINE, 0) &&
            g_regex_match_simple("^fn=", head, G_REGEX_MULTILINE, 0));
}

static const char *const WANTED[] = {"(?:^|/)c(?:all|ache)grind\\.out[^/]*$", "\\.c(?:all|ache)grind$", NULL};

const Importer CALLGRIND_IMPORTER = {"callgrind", WANTED, recognise_callgrind, read_callgrind};
