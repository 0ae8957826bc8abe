#include "import/table/perf_report.h"

#include <string.h>

#include "base/containers.h"
#include "base/error.h"
#include "base/pattern.h"
#include "import/table/sheet.h"
#include "model/stated_limits.h"

enum {
    LONGEST_HEADER = 4 * LIMIT_NAME_BYTES, /* a title is padded to its longest cell */
    MOST_COLUMNS = 64,
    MOST_SECTIONS = 256,
};

/* Up to FIELD_SAMPLES, from the best source of a share to the worst. */
typedef enum {
    FIELD_SHARE,
    FIELD_PERIOD,
    FIELD_SAMPLES,
    FIELD_OTHER_FIGURE,
    FIELD_MODULE,
    FIELD_SYMBOL,
    FIELD_OTHER_TEXT,
} ReportField;

static const char *const TITLES[] = {
    [FIELD_SHARE] = "Overhead|Self",  [FIELD_PERIOD] = "Period",
    [FIELD_SAMPLES] = "Samples",      [FIELD_OTHER_FIGURE] = "Children|Latency|sys|usr|guest sys|guest usr",
    [FIELD_MODULE] = "Shared Object", [FIELD_SYMBOL] = "Symbol",
};

typedef struct {
    ReportField fields[MOST_COLUMNS];
    guint count;
    char separator; /* that of `perf report -t`, or 0 */
} ReportColumns;

/* The rows under one line of titles: those of one event, or of one group of events. */
typedef struct {
    ReportColumns columns;
    const char *rows;
    guint line;         /* of the titles */
    char *event;        /* the one that is read; NULL where the text names none */
    guint event_index;  /* in its group */
    guint group_size;   /* each column of figures has one for each event */
    double event_count; /* MISSING for a group, whose count is a sum */
} ReportSection;

/* Returns the line with two spaces between its cells, as perf prints by default. The caller frees it. */
static char *spaced(const char *line, char separator) {
    GString *out = g_string_new(NULL);
    for (gboolean is_quoted = FALSE; *line; line++) {
        if (separator && *line == '"')
            is_quoted = !is_quoted;
        else if (*line == separator && !is_quoted)
            g_string_append(out, "  ");
        else
            g_string_append_c(out, *line);
    }
    return g_string_free(out, FALSE);
}

/* Returns the length of the cell that `text` starts with. A copy may have left one space between cells. */
static gsize cell_length(const char *text, gboolean is_squeezed) {
    const char *gap = strstr(text, is_squeezed ? " " : "  ");
    return gap ? (gsize)(gap - text) : strlen(text);
}

static gboolean has_field(const ReportColumns *columns, ReportField field) {
    for (guint i = 0; i < columns->count; i++)
        if (columns->fields[i] == field)
            return TRUE;
    return FALSE;
}

static ReportField field_titled(const char *title, gsize length) {
    ReportField field = 0;
    while (field < FIELD_OTHER_TEXT && !is_one_of(TITLES[field], title, length))
        field++;
    return field;
}

/* Returns whether `line` is a line of titles. Those copied from perf's own browser have no "#". */
static gboolean read_titles(const char *line, ReportColumns *columns) {
    if (strlen(line) > LONGEST_HEADER || (line[0] != '#' && !strstr(line, "  Shared Object  ")))
        return FALSE;
    *columns = (ReportColumns){.separator = line[strcspn(line, ",;|\t")]};
    g_autofree char *titles = spaced(line, columns->separator);
    const char *at = titles + strspn(titles, "# ");
    gboolean is_squeezed = !strstr(at, "  ");
    while (*at && columns->count < MOST_COLUMNS) {
        gsize length = g_str_has_prefix(at, TITLES[FIELD_MODULE]) ? strlen(TITLES[FIELD_MODULE])
                                                                  : cell_length(at, is_squeezed);
        columns->fields[columns->count++] = field_titled(at, length);
        at += length + strspn(at + length, " ");
    }
    guint figures = 0;
    for (guint i = 0; i < columns->count; i++)
        figures += columns->fields[i] <= FIELD_OTHER_FIGURE;
    /* "# Total Lost Samples: 0" and the tip at the end are no titles. */
    return figures > 0 && (!is_squeezed || has_field(columns, FIELD_SYMBOL)) && columns->count > 1;
}

/* Returns the "[.] " or "[k] " that stands before a symbol, or NULL. */
static const char *find_symbol_mark(const char *text) {
    for (const char *at = strchr(text, '['); at; at = strchr(at + 1, '['))
        if (at[1] && strchr(".kguH", at[1]) && at[2] == ']' && at[3] == ' ')
            return at;
    return NULL;
}

gboolean is_perf_report(const char *text) {
    g_autofree char *head = g_strndup(text, strnlen(text, SHEET_SEARCHED_BYTES));
    if (!strstr(head, "# Event count") && !find_symbol_mark(head))
        return FALSE;
    ReportColumns columns;
    for (const char *at = head; *at;) {
        g_autofree char *line = text_take_line(&at);
        if (read_titles(line, &columns))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_time(const char *event) {
    return !event || g_regex_match_simple("(^|/)((cpu|task)-clock|(cpu-|ref-)?cycles)\\b", event, 0, 0);
}

/* Reads "of event 'cycles'", "of events 'a, b'" and "of events 'anon group { a, b }'". */
static void read_events(const char *line, ReportSection *section) {
    const char *open = strchr(line, '{') ? strchr(line, '{') : strchr(line, '\'');
    g_autofree char *list = open ? g_strndup(open + 1, strcspn(open + 1, "}'")) : NULL;
    g_auto(GStrv) events = g_strsplit(list ? g_strstrip(list) : "", ", ", MOST_COLUMNS);
    section->group_size = MAX(g_strv_length(events), 1);
    section->event_index = 0;
    for (guint i = g_strv_length(events); i-- > 0;)
        section->event_index = is_time(events[i]) ? i : section->event_index;
    g_free(section->event);
    section->event = g_strdup(events[section->event_index]);
}

static double number_after(const char *line, const char *label) {
    return g_str_has_prefix(line, label) ? cell_number(line + strlen(label)) : MISSING;
}

static void section_clear(gpointer section) {
    g_free(((ReportSection *)section)->event);
}

static GArray *find_sections(const char *text, Run *run) {
    static const ReportSection UNNAMED = {.group_size = 1, .event_count = MISSING};
    GArray *sections = array_new_with_clear(sizeof(ReportSection), section_clear);
    ReportSection next = UNNAMED;
    for (guint number = 1; *text && sections->len < MOST_SECTIONS; number++) {
        g_autofree char *line = text_take_line(&text);
        double lost = number_after(line, "# Total Lost Samples:");
        if (lost > 0)
            run_warn(
                run,
                "perf lost %.0f samples, so the shares may be off. Record with a lower -F or a larger -m.",
                lost);
        if (next.group_size == 1)
            next.event_count = known_or(number_after(line, "# Event count (approx.):"), next.event_count);
        if (g_str_has_prefix(line, "# Samples:")) {
            read_events(line, &next);
        } else if (read_titles(line, &next.columns)) {
            next.rows = text;
            next.line = number;
            g_array_append_val(sections, next);
            next = UNNAMED;
        }
    }
    section_clear(&next);
    return sections;
}

typedef struct {
    double figures[FIELD_OTHER_FIGURE + 1];
    char *module, *name;
} ReportEntry;

static void entry_clear(ReportEntry *entry) {
    g_free(entry->module);
    g_free(entry->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReportEntry, entry_clear)

/* These return what follows the column, or NULL where the row does not have it. */
static const char *take_figures(const char *at, const ReportSection *section, double *figure) {
    for (guint i = 0; i < section->group_size; i++) {
        at += strspn(at, " ");
        g_autofree char *word = g_strdelimit(g_strndup(at, strcspn(at, "% ")), ",", '.');
        if (!(cell_number(word) >= 0) && strcmp(word, "N/A") != 0)
            return NULL;
        *figure = i == section->event_index ? cell_number(word) : *figure;
        at += strcspn(at, " ");
    }
    return at;
}

/* With -v, an address stands before the mark. */
static const char *take_symbol(const char *at, gboolean is_last, gboolean is_squeezed, ReportEntry *entry) {
    const char *mark = find_symbol_mark(at);
    if (!mark || entry->name || (mark != at && !g_str_has_prefix(at, "0")))
        return NULL;
    at = mark + strlen("[.] ");
    entry->name = g_strndup(at, is_last ? strlen(at) : cell_length(at, is_squeezed));
    return at + strlen(entry->name);
}

static gboolean read_entry(const char *line, const ReportSection *section, ReportEntry *entry) {
    const ReportColumns *columns = &section->columns;
    g_autofree char *cells = spaced(line, columns->separator);
    const char *at = cells + strspn(cells, "+-");
    gboolean is_squeezed = !strstr(at, "  ");
    for (guint i = 0; at && i < columns->count; i++) {
        ReportField field = columns->fields[i];
        at += strspn(at, " ");
        gsize length = cell_length(at, is_squeezed);
        if (field <= FIELD_OTHER_FIGURE) {
            at = take_figures(at, section, &entry->figures[field]);
        } else if (field == FIELD_SYMBOL) {
            at = take_symbol(at, i + 1 == columns->count, is_squeezed, entry);
        } else {
            if (field == FIELD_MODULE && !entry->module)
                entry->module = length ? g_strndup(at, length) : NULL;
            /* A share here is that of a group whose events the text does not name. */
            at = length && at[length - 1] == '%' && !entry->name ? NULL : at + length;
        }
    }
    return at != NULL;
}

typedef struct {
    const char *path;
    Run *run;
    GHashTable *functions; /* Row by module and name: perf has a row for each thread name, line and so on */
} ReportReading;

static Row *function_of(const ReportReading *reading, const ReportEntry *entry) {
    const char *module = entry->module ? entry->module : "";
    module = module[0] == '/' ? strrchr(module, '/') + 1 : module;
    g_autofree char *key = g_strconcat(module, "\n", entry->name, NULL);
    Row *function = g_hash_table_lookup(reading->functions, key);
    if (!function) {
        function = run_add_function(reading->run, module, entry->name);
        g_hash_table_insert(reading->functions, g_steal_pointer(&key), function);
    }
    return function;
}

static void add_to(Row *row, MetricId metric, double value) {
    if (is_known(value))
        row_set(row, metric, known_or(row_get(row, metric), 0) + value);
}

typedef struct {
    Row *function;
    double amount;
} RowAmount;

/* Adds the section's rows, whose shares are together `weight` of the run. */
static gboolean read_section(const ReportReading *reading, const ReportSection *section, double weight,
                             GError **error) {
    ReportField source = FIELD_SHARE;
    while (source <= FIELD_SAMPLES && !has_field(&section->columns, source))
        source++;
    if (source > FIELD_SAMPLES || !has_field(&section->columns, FIELD_SYMBOL))
        return fail(
            error, ERROR_MALFORMED,
            "%s, line %u: this report lacks a column of symbols, or of their own shares. Print it with "
            "\"perf report --stdio --no-children --sort dso,symbol\".",
            reading->path, section->line);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(RowAmount));
    double sum = 0;
    const char *text = section->rows;
    for (guint number = section->line + 1; *text; number++) {
        g_autofree char *line = text_take_line(&text);
        ReportColumns next;
        if (read_titles(line, &next))
            break;
        if (line[0] == '#' || !find_symbol_mark(line)) /* a comment or a call graph */
            continue;
        g_auto(ReportEntry) entry = {{MISSING, MISSING, MISSING, MISSING}};
        if (!read_entry(line, section, &entry) || entry.figures[FIELD_SHARE] > 100)
            return fail(
                error, ERROR_MALFORMED,
                "%s, line %u: this row does not fit the titles. Import the report whole, as perf printed it.",
                reading->path, number);
        if (parts->len == LIMIT_ROWS_PER_RUN)
            return fail(error, ERROR_LIMIT, "%s: it is past the limit on rows per run, %d.", reading->path,
                        LIMIT_ROWS_PER_RUN);
        RowAmount part = {function_of(reading, &entry), known_or(entry.figures[source], 0)};
        add_to(part.function, METRIC_SAMPLES, entry.figures[FIELD_SAMPLES]);
        g_array_append_val(parts, part);
        sum += part.amount;
    }
    double whole = source == FIELD_SHARE    ? 100
                   : source == FIELD_PERIOD ? fmax(section->event_count, sum)
                                            : sum;
    for (guint i = 0; i < parts->len; i++) {
        const RowAmount *part = &g_array_index(parts, RowAmount, i);
        add_to(part->function, METRIC_COVERAGE, part->amount * (weight * 100 / whole));
    }
    return TRUE;
}

/* A hybrid processor has an event for each kind of core: "cpu_core/cycles/" and "cpu_atom/cycles/". */
static gboolean is_same_execution(const ReportSection *a, const ReportSection *b) {
    const char *left = strchr(a->event, '/'), *right = strchr(b->event, '/');
    return left && right && g_str_equal(left, right) && a->event_count > 0 && b->event_count > 0;
}

/* Returns the section of the first event that stands for time, or else the first; NULL where events repeat.
 */
static const ReportSection *choose_section(const GArray *sections) {
    const ReportSection *chosen = &g_array_index(sections, ReportSection, 0);
    g_autoptr(GHashTable) events = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = sections->len; sections->len > 1 && i-- > 0;) {
        const ReportSection *section = &g_array_index(sections, ReportSection, i);
        if (!section->event || !g_hash_table_add(events, section->event))
            return NULL;
        chosen = is_time(section->event) ? section : chosen;
    }
    return chosen;
}

gboolean perf_report_read(const char *path, const char *text, Report *report, GError **error) {
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const ReportReading reading = {path, report_add_run(report, NULL), functions};
    g_autoptr(GArray) sections = find_sections(text, reading.run);
    const ReportSection *chosen = sections->len > 0 ? choose_section(sections) : NULL;
    if (!chosen)
        return fail(error, ERROR_MALFORMED, "%s: it holds several profiles. Import one at a time.", path);
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    double events = 0;
    for (guint i = 0; i < sections->len; i++) {
        ReportSection *section = &g_array_index(sections, ReportSection, i);
        if (section == chosen || is_same_execution(section, chosen)) {
            g_ptr_array_add(read, section);
            events += section->event_count;
        }
    }
    for (guint i = 0; i < read->len; i++) {
        const ReportSection *section = g_ptr_array_index(read, i);
        if (!read_section(&reading, section, read->len > 1 ? section->event_count / events : 1, error))
            return FALSE;
    }
    if (!is_time(chosen->event))
        run_warn(reading.run, "The shares are of %.100s, not of time.", chosen->event);
    else if (read->len < sections->len || chosen->group_size > 1)
        run_warn(reading.run, "The report has several events. Only %.100s was read.", chosen->event);
    return TRUE;
}
