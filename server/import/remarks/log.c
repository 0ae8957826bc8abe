#include "import/remarks/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/pattern.h"
#include "base/terminal.h"
#include "model/stated_limits.h"

enum {
    MOST_TEXT_BYTES = 500,
    MOST_PATH_BYTES = 4096,
    MOST_OPEN_FOLDERS = 256,
};

static const char OPTIMIZED[] = "optimized", MISSED[] = "missed", ANALYSIS[] = "analysis";

/* LLVM's passes that only keep count. */
static const char *const BOOKKEEPING[] = {
    "size-info", "asm-printer", "prologepilog", "sdagisel", "stack-frame-layout", "annotation-remarks", NULL};

/* GCC before 9 calls everything a note, as later ones do their inner workings. */
#define OLD_OPTIMIZED                                                                                        \
    PATTERNS("loop vectorized*", "loop versioned for *", "loop peeled for *", "loop unrolled *",             \
             "loop with * completely unrolled*")
#define OLD_MISSED PATTERNS("not vectorized: *")

#define GCC_FAILURE "couldn't vectorize loop"
#define VERDICTS                                                                                             \
    PATTERNS(GCC_FAILURE, "loop vectorized*", "loop not vectorized", "vectorized loop*",                     \
             "interleaved loop*", "the cost-model indicates that vectorization is not beneficial*")

typedef struct {
    RemarkLog *log;
    GHashTable *seen;   /* Remark */
    GPtrArray *folders; /* those that make has entered and not left */
    const char *folder; /* where relative paths start, or NULL while that is in doubt */
    LogPlace failed;    /* the loop that GCC gave up on in the line before; `file` is NULL otherwise */
    Capture path;       /* of the line before, if it had one place */
    Remark *waiting;    /* the remark of that line, if the one before it had the same path */
    GHashTable *sure;   /* Remark: those that no other compiler can have written into */
    gboolean is_mixed;  /* compilers wrote at the same time */
} LogReading;

char *remark_path(const char *path, const char *folder) {
    gboolean is_absolute = *path == '/' || folder;
    g_autofree char *whole = g_canonicalize_filename(path, folder ? folder : "/");
    /* A log's path is found by the space before it, so none may hold one. */
    const char *space = strrchr(whole, ' ');
    return g_strdup(space ? space + 1 : whole + !is_absolute);
}

/* ---- make's folders ---- */

static gboolean is_within(const char *folder, const char *outer) {
    return g_str_has_prefix(folder, outer) && strchr("/", folder[strlen(outer)]);
}

/* Sub-makes side by side leave it open which of them a line comes from. */
static const char *only_folder(const GPtrArray *folders) {
    for (guint i = 1; i < folders->len; i++)
        if (!is_within(folders->pdata[i], folders->pdata[i - 1]))
            return NULL;
    return folders->len ? folders->pdata[folders->len - 1] : NULL;
}

static gboolean follow_make(LogReading *reading, char *line) {
    static const char ENTERING[] = ": Entering directory ", LEAVING[] = ": Leaving directory ";
    char *entering = strstr(line, ENTERING), *leaving = strstr(line, LEAVING);
    char *folder = entering ? strchr(entering, '/') : leaving ? strchr(leaving, '/') : NULL;
    char *end = folder ? strrchr(folder, '\'') : NULL;
    /* Ninja's folder may be relative, and it never says that it leaves. */
    if (!end || end - folder > MOST_PATH_BYTES || !strchr("'`", folder[-1]) ||
        g_str_has_prefix(line, "ninja"))
        return FALSE;
    *end = '\0';
    guint index = reading->folders->len;
    if (entering && index < MOST_OPEN_FOLDERS)
        g_ptr_array_add(reading->folders, g_strdup(folder));
    while (leaving && index-- > 0)
        if (g_str_equal(reading->folders->pdata[index], folder)) {
            g_ptr_array_remove_index(reading->folders, index);
            break;
        }
    reading->folder = only_folder(reading->folders);
    return TRUE;
}

/* ---- One line ---- */

/* Returns the colon of the first ":LINE: " or ":LINE:COLUMN: ", and sets `rest` to what follows; or NULL. */
static char *find_place(char *text, char **rest) {
    for (char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        const char *end = pattern_prefix(":#:#: ", colon);
        if (end || (end = pattern_prefix(":#: ", colon))) {
            *rest = colon + (end - colon);
            return colon;
        }
    }
    return NULL;
}

static gboolean is_by_gcc(const char *line) {
    return strstr(line, "missed: ") || strstr(line, "optimized: ");
}

/* Returns the path of a line's only place; its length is 0 if there is none. GCC writes a remark in pieces,
 * so under make -j two places may share a line. */
static Capture only_path(LogReading *reading, char *line) {
    char *rest, *colon = find_place(line, &rest);
    if (!colon)
        return (Capture){line, 0};
    /* Other tools' messages may name several places too. */
    if (is_by_gcc(rest) && find_place(rest, &rest)) {
        reading->is_mixed = TRUE;
        return (Capture){line, 0};
    }
    const char *space = memrchr(line, ' ', (gsize)(colon - line)), *start = space ? space + 1 : line;
    return (Capture){start, (gsize)(colon - start)};
}

static gboolean skip(char **text, const char *word) {
    gboolean is_there = g_str_has_prefix(*text, word);
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

static const char *keep(const LogReading *reading, const char *text) {
    return g_string_chunk_insert_const(reading->log->texts, text);
}

/* Cuts off the "[-Rpass-missed=loop-vectorize]" that gives kind and topic. Returns FALSE for a remark that is
 * not worth keeping. */
static gboolean read_llvm(const LogReading *reading, char *text, Remark *remark) {
    char *tag = g_str_has_suffix(text, "]") ? g_strrstr(text, " [-Rpass") : NULL;
    if (!tag) {
        gboolean is_done = any_pattern_matches(PATTERNS("vectorized *", "unrolled *", "interleaved *"), text);
        remark->kind = is_done ? OPTIMIZED : strstr(text, "not vectorized") ? MISSED : ANALYSIS;
        remark->topic = strstr(text, "vectoriz") ? TOPIC_VECTORIZATION : NULL;
        return remark->topic || strstr(text, "loop");
    }
    remark->kind = strstr(tag, "-missed") ? MISSED : strstr(tag, "-analysis") ? ANALYSIS : OPTIMIZED;
    text[strlen(text) - 1] = '\0';
    const char *pass = strchr(tag, '=') ? strchr(tag, '=') + 1 : NULL;
    *tag = '\0';
    if (pass ? g_str_equal(pass, "loop-vectorize") : strstr(text, "vectoriz") != NULL)
        remark->topic = TOPIC_VECTORIZATION;
    else if (pass && strlen(pass) < MOST_TEXT_BYTES)
        remark->topic = keep(reading, pass);
    return !pass || !g_strv_contains(BOOKKEEPING, pass);
}

static gboolean read_gcc(const LogReading *reading, char **text, Remark *remark) {
    gboolean is_note = skip(text, "note: ");
    if (is_note ? any_pattern_matches(OLD_OPTIMIZED, *text) : skip(text, "optimized: "))
        remark->kind = OPTIMIZED;
    else if (is_note ? any_pattern_matches(OLD_MISSED, *text) : skip(text, "missed: "))
        remark->kind = MISSED;
    else
        return FALSE;
    g_strchug(*text);
    gboolean is_reason = reading->failed.file && remark->kind == MISSED && !g_str_equal(*text, GCC_FAILURE);
    if (is_reason)
        remark->about = reading->failed;
    /* Its other "not vectorized" lines may be about straight code, but those of an old GCC cannot be told. */
    gboolean is_of_loops = is_note || remark->kind == OPTIMIZED || g_str_equal(*text, GCC_FAILURE);
    if (is_reason || (is_of_loops && strstr(*text, "vectoriz") && !strstr(*text, "basic block")))
        remark->topic = TOPIC_VECTORIZATION;
    return TRUE;
}

/* `before` is what stands before the place, and `text` what follows it. */
static gboolean read_message(const LogReading *reading, const char *before, char **text, Remark *remark) {
    if (skip(text, "remark: ") || g_str_has_suffix(before, "remark:"))
        return read_llvm(reading, *text, remark);
    char *tag = strstr(*text, " [-Wpass-failed");
    if (!tag || !skip(text, "warning: "))
        return read_gcc(reading, text, remark);
    *tag = '\0';
    remark->kind = MISSED;
    remark->topic = strstr(*text, "vectoriz") ? TOPIC_VECTORIZATION : NULL;
    return TRUE;
}

static const char *keep_message(const LogReading *reading, const char *text) {
    if (strlen(text) <= MOST_TEXT_BYTES)
        return keep(reading, text);
    const char *end = g_utf8_find_prev_char(text, text + MOST_TEXT_BYTES);
    g_autofree char *cut = g_strdup_printf("%.*s…", (int)(end - text), text);
    return keep(reading, cut);
}

static gboolean read_remark(const LogReading *reading, char *line, Remark *remark) {
    char *text, *colon = find_place(line, &text);
    long number = strtol(colon + 1, NULL, 10);
    *colon = '\0';
    char *space = strrchr(line, ' '), *path = space ? space + 1 : line;
    if (space)
        *space = '\0';
    if (number < 1 || number > G_MAXINT / 2 || !*path || colon - path > MOST_PATH_BYTES ||
        !read_message(reading, space ? line : "", &text, remark) || !*text)
        return FALSE;
    g_autofree char *file = remark_path(path, reading->folder);
    remark->place = (LogPlace){keep(reading, file), (int)number};
    remark->about = remark->about.file ? remark->about : remark->place;
    remark->text = keep_message(reading, text);
    remark->is_verdict = any_pattern_matches(VERDICTS, remark->text);
    return TRUE;
}

static Remark *keep_remark(const LogReading *reading, const Remark *remark) {
    Remark *kept = g_hash_table_lookup(reading->seen, remark);
    if (!kept) {
        kept = g_memdup2(remark, sizeof *remark);
        g_hash_table_add(reading->seen, kept);
        g_ptr_array_add(reading->log->remarks, kept);
    }
    return kept;
}

/* One of GCC's places may also get another's text, and look whole. Only a line between two of its own file is
 * sure to be one compiler's. */
static void read_line(LogReading *reading, char *line) {
    Capture path = only_path(reading, line);
    gboolean continues = path.length && path.length == reading->path.length &&
                         memcmp(path.start, reading->path.start, path.length) == 0;
    gboolean is_whole = strstr(line, "remark: ") || strstr(line, "warning: ");
    if (continues && reading->waiting)
        g_hash_table_add(reading->sure, reading->waiting);
    Remark remark = {0}, *kept = NULL;
    if (!follow_make(reading, line) && path.length && read_remark(reading, line, &remark))
        kept = keep_remark(reading, &remark);
    if (kept && is_whole)
        g_hash_table_add(reading->sure, kept);
    reading->path = path;
    reading->waiting = continues ? kept : NULL;
    reading->failed = g_strcmp0(remark.text, GCC_FAILURE) == 0 ? remark.place : (LogPlace){0};
}

/* ---- A whole log ---- */

static guint remark_hash(gconstpointer key) {
    const Remark *remark = key;
    guint hash = g_direct_hash(remark->text) * 31 + g_direct_hash(remark->place.file);
    return ((hash * 31 + (guint)remark->place.line) * 31 + g_direct_hash(remark->about.file)) * 65599 +
           (guint)remark->about.line;
}

static gboolean remark_equal(gconstpointer a, gconstpointer b) {
    const Remark *left = a, *right = b;
    return left->text == right->text && left->kind == right->kind && left->place.file == right->place.file &&
           left->place.line == right->place.line && left->about.file == right->about.file &&
           left->about.line == right->about.line;
}

/* Clang's remark on a dependence has two lines, and its tag ends the second. */
static char *end_of_message(char *line) {
    char *end = strchrnul(line, '\n');
    if (!*end || !memmem(line, (gsize)(end - line), "remark: ", strlen("remark: ")))
        return end;
    char *next_end = strchrnul(end + 1, '\n');
    const char *tag = memmem(line, (gsize)(next_end - line), "[-Rpass", strlen("[-Rpass"));
    if (!tag || tag < end || memmem(end, (gsize)(next_end - end), "remark: ", strlen("remark: ")))
        return end;
    *end = ' ';
    return next_end;
}

static gboolean read_text(LogReading *reading, Bundle *bundle, char *text, GError **error) {
    g_ptr_array_set_size(reading->folders, 0);
    reading->folder = NULL;
    reading->path = (Capture){text, 0};
    for (char *line = text, *next; *line; line = next) {
        char *end = end_of_message(line);
        next = end + (*end != '\0');
        *end = '\0';
        strip_colours(line);
        read_line(reading, g_strchomp(g_strdelimit(line, "\r", ' ')));
        if (reading->log->remarks->len > LIMIT_REMARKS)
            return fail(error, ERROR_LIMIT,
                        "The log is past the limit of %d remarks. Ask the compiler for those on "
                        "vectorization alone.",
                        LIMIT_REMARKS);
    }
    return bundle_may_go_on(bundle, error);
}

static gboolean read_files(LogReading *reading, Bundle *bundle, GError **error) {
    bundle_seal(bundle);
    const GPtrArray *failures = bundle_yield(bundle)->failures;
    if (failures->len) {
        g_propagate_error(error, g_error_copy(((Failure *)failures->pdata[0])->error));
        return FALSE;
    }
    for (guint i = 0; i < bundle_files(bundle)->len; i++) {
        g_autofree char *text = bundle_read_text(bundle, bundle_files(bundle)->pdata[i], NULL, error);
        if (!text || !read_text(reading, bundle, text, error))
            return FALSE;
    }
    return reading->log->remarks->len || reading->is_mixed ||
           fail(error, ERROR_UNRECOGNISED,
                "The log holds no compiler's remarks. Build with -fopt-info-vec-optimized-missed (GCC), or "
                "with -Rpass=loop -Rpass-missed=loop -Rpass-analysis=loop (Clang, flang), and keep standard "
                "error: make -O 2>&1 | tee build.log");
}

Bundle *remark_bundle_new(void) {
    g_autoptr(GRegex) wanted = g_regex_new("\\.(log|txt|out|err)$", G_REGEX_CASELESS, 0, NULL);
    return bundle_new(wanted, NULL, NULL);
}

static void keep_only(RemarkLog *log, GHashTable *sure) {
    gsize count;
    g_autofree gpointer *all = g_ptr_array_steal(log->remarks, &count);
    for (gsize i = 0; i < count; i++)
        if (g_hash_table_contains(sure, all[i]))
            g_ptr_array_add(log->remarks, all[i]);
        else
            g_free(all[i]);
    log->is_mixed = TRUE;
}

RemarkLog *remark_log_read(Bundle *bundle, GError **error) {
    g_autoptr(RemarkLog) log = g_new(RemarkLog, 1);
    *log = (RemarkLog){g_ptr_array_new_with_free_func(g_free), FALSE, g_string_chunk_new(BUFSIZ)};
    g_autoptr(GHashTable) seen = g_hash_table_new(remark_hash, remark_equal);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) sure = g_hash_table_new(NULL, NULL);
    LogReading reading = {log, seen, folders, .sure = sure};
    if (!read_files(&reading, bundle, error))
        return NULL;
    if (reading.is_mixed)
        keep_only(log, sure);
    return g_steal_pointer(&log);
}

RemarkLog *remark_log_read_paths(const char *const *paths, GError **error) {
    g_autoptr(Bundle) bundle = remark_bundle_new();
    bundle_add_paths(bundle, paths);
    return remark_log_read(bundle, error);
}

void remark_log_free(RemarkLog *log) {
    g_ptr_array_unref(log->remarks);
    g_string_chunk_free(log->texts);
    g_free(log);
}
