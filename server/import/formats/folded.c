/* Folded stacks: "outer;inner VALUE" lines, as the FlameGraph scripts and py-spy write them. */
#include <string.h>

#include "base/error.h"
#include "import/formats/common.h"
#include "import/importer.h"

/* Returns the value that ends the line, or MISSING, and cuts it off with the blanks around it. */
static double cut_value(char *line) {
    char *start = g_strchomp(line) + strlen(line), *end;
    while (start > line && !g_ascii_isspace(start[-1]))
        start--;
    double value = g_ascii_strtod(start, &end);
    if (!g_ascii_isdigit(*start) || *end || !isfinite(value))
        return MISSING;
    *start = '\0';
    g_strstrip(line);
    return value;
}

/* Cuts py-spy's " (file.py:12)" off a frame. */
static char *cut_place(char *frame, int *line) {
    char *open = g_str_has_suffix(frame, ")") ? g_strrstr(frame, " (") : NULL;
    char *colon = open ? strrchr(open, ':') : NULL;
    gsize digits = colon ? strspn(colon + 1, "0123456789") : 0;
    gboolean has_line = digits > 0 && digits < 10 && strcmp(colon + 1 + digits, ")") == 0;
    if (!has_line && !(open && g_str_has_suffix(open, ".py)")))
        return NULL;
    *line = has_line ? (int)g_ascii_strtoll(colon + 1, NULL, 10) : 0;
    *(has_line ? colon : strrchr(open, ')')) = *open = '\0';
    return open + 2;
}

/* A frame may be "module`name", and may end with a mark: "_[k]" is in the kernel and "_[i]" inlined. */
static guint site_of_frame(Stacks *stacks, char *frame) {
    if (strcmp(frame, UNKNOWN_CALLERS_LABEL) == 0)
        return stacks_unknown_callers(stacks);
    gsize length = strlen(frame);
    gboolean is_marked = length > 4 && strncmp(frame + length - 4, "_[", 2) == 0 && frame[length - 1] == ']';
    char mark = is_marked ? frame[length - 2] : '\0';
    frame[is_marked ? length - 4 : length] = '\0';
    int line = 0;
    char *file = cut_place(frame, &line), *tick = strchr(frame, '`');
    if (tick)
        *tick = '\0';
    const char *module = tick ? frame : mark == 'k' ? "[kernel.kallsyms]" : NULL;
    guint site = named_site(stacks, module, tick ? tick + 1 : frame, file, line);
    CallSite inlined = *site_at(stacks, site);
    inlined.is_inlined = TRUE;
    return mark == 'i' ? stacks_site(stacks, inlined) : site;
}

typedef struct {
    Stacks *stacks;
    IdMap frames;  /* by the hash of their text */
    GArray *sites; /* guint, by frame */
} FoldedReading;

static guint node_of_stack(FoldedReading *reading, char *stack) {
    Stacks *stacks = reading->stacks;
    guint node = *stack ? ROOT_NODE : stacks_node(stacks, ROOT_NODE, frameless_site(stacks));
    for (char *rest = *stack ? stack : NULL, *frame;
         (frame = strsep(&rest, ";")) && stacks_check_size(stacks, NULL);) {
        guint number = id_map_add(&reading->frames, hash_text(frame));
        if (number == reading->sites->len) {
            guint site = site_of_frame(stacks, frame);
            g_array_append_val(reading->sites, site);
        }
        node = stacks_node(stacks, node, g_array_index(reading->sites, guint, number));
    }
    return node;
}

static gboolean is_remark(const char *line) {
    return line[strspn(line, " \t\r")] == '\0' || g_str_has_prefix(line, "# ") ||
           g_str_has_prefix(line, "// ");
}

static gboolean read_lines(FoldedReading *reading, char *text, const char *path, Run *run, GError **error) {
    double sum = 0, least = INFINITY;
    guint number = 1;
    gboolean has_pairs = TRUE;
    for (char *line; (line = strsep(&text, "\n")); number++) {
        if (is_remark(line))
            continue;
        double value = cut_value(line);
        if (!is_known(value))
            return fail(error, ERROR_MALFORMED,
                        "%s, line %u: a folded stack must end with a space and its count.", path, number);
        g_autofree char *rest = has_pairs ? g_strdup(line) : NULL;
        has_pairs = rest && is_known(cut_value(rest)) && *rest;
        if (value > 0) {
            stacks_add_at(reading->stacks, node_of_stack(reading, line), NO_THREAD, value);
            sum += value;
            least = fmin(least, value);
        }
        if (!may_read_on(reading->stacks, error))
            return FALSE;
    }
    if (sum == 0)
        return fail(error, ERROR_MALFORMED, "no stack has a count above zero.");
    if (has_pairs && reading->sites->len > 1)
        return fail(error, ERROR_MALFORMED,
                    "each stack has two counts, as in a difference of two profiles. Import the two, and "
                    "compare them.");
    /* The values may be weights, which would overstate how exact the figures are. Those are never 1. */
    run->samples = least == 1 ? sum : MISSING;
    return TRUE;
}

static gboolean read_folded(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_autofree char *text = bundle_read_text(bundle, file, report, error);
    if (!text)
        return FALSE;
    Run *run = report_add_run(report, NULL);
    run->tool = "folded stacks";
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(guint));
    FoldedReading reading = {run_begin_stacks(run, STACKS_SYMBOLS), .sites = sites};
    set_stacks_unit(run, "samples");
    id_map_init(&reading.frames, 0);
    gboolean is_read = read_lines(&reading, text, file->path, run, error);
    id_map_clear(&reading.frames);
    return is_read;
}

static gboolean recognise_folded(Bundle *bundle, BundleFile *file) {
    enum {
        LINES_LOOKED_AT = 20
    };
    if (g_str_has_suffix(file->path, ".folded") || g_str_has_suffix(file->path, ".collapsed"))
        return TRUE;
    g_autofree char *head = g_strdup(bundle_head(bundle, file));
    gboolean is_whole = strlen(head) + 3 >= file->size, has_callers = FALSE;
    char *rest = head, *line;
    guint seen = 0, misfits = 0;
    while (seen < LINES_LOOKED_AT && (line = strsep(&rest, "\r\n")) && (rest || is_whole)) {
        if (is_remark(line))
            continue;
        /* A table's last cell is not followed by a count. */
        gboolean fits = is_known(cut_value(line)) && !g_str_has_suffix(line, ";") && !strchr(line, '\t');
        if (!fits && seen == 0)
            return FALSE;
        has_callers |= fits && strchr(line, ';');
        misfits += !fits;
        seen++;
    }
    return has_callers && 3 * misfits < seen;
}

static const char *const WANTED[] = {"\\.(?:folded|collapsed)$", NULL};

const Importer FOLDED_IMPORTER = {"folded", WANTED, recognise_folded, read_folded};
