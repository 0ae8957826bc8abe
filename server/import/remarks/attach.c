#include "import/remarks/attach.h"

#include <string.h>

#include "base/error.h"
#include "base/sort.h"
#include "import/remarks/files.h"
#include "model/detail.h"
#include "model/stated_limits.h"

enum {
    MOST_PER_LOOP = 100,
    MOST_READ_PER_SPAN = 2000,
    MOST_LINES_TO_STATEMENT = 25,
    MOST_OUTER_LINES = 300,
    MOST_NAMED_FILES = 5,
};

/* Lines of a loop, in the file of its place. */
typedef struct {
    const Row *loop;
    int first, last;
} LoopLines;

typedef struct {
    const Remark *remark;
    int nearest_start;        /* the last first line of the spans that hold it, or 0 */
    gboolean is_in_innermost; /* one of those that start there is an innermost loop's */
    gboolean is_taken;
} Placed;

typedef struct {
    GArray *spans;  /* LoopLines, a loop's together */
    GArray *placed; /* Placed, by line */
} RemarkedFile;

static void remarked_file_free(gpointer data) {
    RemarkedFile *file = data;
    g_array_unref(file->spans);
    g_array_unref(file->placed);
    g_free(file);
}

static Placed *placed_at(const RemarkedFile *file, guint index) {
    return &g_array_index(file->placed, Placed, index);
}

static LoopLines *span_at(const GArray *spans, guint index) {
    return &g_array_index(spans, LoopLines, index);
}

static int line_at(const RemarkedFile *file, guint index) {
    return placed_at(file, index)->remark->about.line;
}

DEFINE_RISING_ORDER(by_line, Placed, remark->about.line)

/* Returns the index of the first remark on `line` or after it. */
static guint first_from(const RemarkedFile *file, int line) {
    Placed key = {&(Remark){.about.line = line}};
    return count_before(&key, file->placed->data, file->placed->len, sizeof key, by_line);
}

/* A place may be stretched over regions far apart. Regions outside it are inlined code, whose remarks are
 * about all its callers. */
static void add_spans(RemarkedFile *file, const Row *loop) {
    const Region place = {loop->place.file, loop->place.first_line,
                          MAX(loop->place.first_line, loop->place.last_line)};
    guint before = file->spans->len;
    for (guint i = 0; i < row_region_count(loop); i++) {
        const Region *region = row_region(loop, i);
        LoopLines span = {loop, region->first_line, MAX(region->first_line, region->last_line)};
        if (g_strcmp0(region->file, place.file) == 0 && span.first >= place.first_line &&
            span.last <= place.last_line)
            g_array_append_val(file->spans, span);
    }
    if (file->spans->len == before)
        g_array_append_vals(file->spans, &(LoopLines){loop, place.first_line, place.last_line}, 1);
}

/* Returns a table from paths to RemarkedFile. */
static GHashTable *files_of_loops(const Run *run) {
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, remarked_file_free);
    for (guint i = 0; i < run->loops->len; i++) {
        const Row *loop = run_loop(run, i);
        if (!loop->place.file || loop->place.first_line < 1)
            continue;
        g_autofree char *path = remark_path(loop->place.file, NULL);
        RemarkedFile *file = g_hash_table_lookup(files, path);
        if (!file) {
            file = g_new(RemarkedFile, 1);
            *file = (RemarkedFile){g_array_new(FALSE, FALSE, sizeof(LoopLines)),
                                   g_array_new(FALSE, FALSE, sizeof(Placed))};
            g_hash_table_insert(files, g_steal_pointer(&path), file);
        }
        add_spans(file, loop);
    }
    return files;
}

static void warn_of_namesakes(GHashTable *unsure, GPtrArray *warnings) {
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(unsure), (GCompareFunc)strcmp);
    guint count = 0;
    for (const GList *name = names; name && count++ < MOST_NAMED_FILES; name = name->next)
        g_ptr_array_add(
            warnings,
            g_strdup_printf("Remarks on %s were left out: several files have that name, and the log or "
                            "the run does not say which is meant. Give the log of one folder's build.",
                            (const char *)name->data));
}

static void deal_out(const RemarkLog *log, GHashTable *files, GPtrArray *warnings) {
    g_autoptr(GHashTable) logged = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unsure = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < log->remarks->len; i++)
        g_hash_table_add(logged, (gpointer)((const Remark *)log->remarks->pdata[i])->about.file);
    g_autoptr(GHashTable) matches = match_files(logged, files, unsure);
    for (guint i = 0; i < log->remarks->len; i++) {
        Placed placed = {log->remarks->pdata[i]};
        const char *path = g_hash_table_lookup(matches, placed.remark->about.file);
        if (path)
            g_array_append_val(((RemarkedFile *)g_hash_table_lookup(files, path))->placed, placed);
    }
    warn_of_namesakes(unsure, warnings);
}

static int by_first_line(gconstpointer a, gconstpointer b) {
    const LoopLines *left = a, *right = b;
    return left->first != right->first ? left->first - right->first
                                       : loop_is_innermost(left->loop) - loop_is_innermost(right->loop);
}

static void find_nearest_starts(RemarkedFile *file) {
    g_autoptr(GArray) spans = g_array_copy(file->spans);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(LoopLines));
    g_array_sort(spans, by_first_line);
    for (guint i = 0, next = 0; i < file->placed->len; i++) {
        for (; next < spans->len && span_at(spans, next)->first <= line_at(file, i); next++)
            g_array_append_vals(open, span_at(spans, next), 1);
        while (open->len && span_at(open, open->len - 1)->last < line_at(file, i))
            g_array_set_size(open, open->len - 1);
        placed_at(file, i)->nearest_start = open->len ? span_at(open, open->len - 1)->first : 0;
        placed_at(file, i)->is_in_innermost =
            open->len && loop_is_innermost(span_at(open, open->len - 1)->loop);
    }
}

static gboolean has_both_verdicts(const RemarkedFile *file) {
    gboolean has_success = FALSE, has_failure = FALSE;
    for (guint i = 0; i < file->placed->len; i++) {
        const Remark *remark = placed_at(file, i)->remark;
        has_success |= remark->is_verdict && g_str_equal(remark->kind, "optimized");
        has_failure |= remark->is_verdict && g_str_equal(remark->kind, "missed");
    }
    return has_success && has_failure;
}

/* A loop's lines may begin after its statement or pragma, where the verdict stands. Where the log has a
 * verdict on every innermost loop, one without any has the last before it, unless another loop begins there.
 */
static void reach_back(const RemarkedFile *file, LoopLines *span, GHashTable *starts) {
    guint from = first_from(file, span->first), end = MIN(file->placed->len, from + MOST_READ_PER_SPAN);
    for (guint i = from; i < end && line_at(file, i) <= span->last; i++)
        if (placed_at(file, i)->remark->is_verdict)
            return;
    for (guint i = from; i-- > 0 && from - i < MOST_READ_PER_SPAN;) {
        const Placed *placed = placed_at(file, i);
        int line = line_at(file, i);
        /* Nor may it lie in a loop that ends before this one. */
        int end_of_holder =
            GPOINTER_TO_INT(g_hash_table_lookup(starts, GINT_TO_POINTER(placed->nearest_start)));
        if (line < span->first - MOST_LINES_TO_STATEMENT || placed->nearest_start == line ||
            (placed->nearest_start && end_of_holder < span->first))
            return;
        if (placed->remark->is_verdict) {
            span->first = line;
            return;
        }
    }
}

static void arrange(RemarkedFile *file, gboolean is_whole) {
    g_array_sort(file->placed, by_line);
    find_nearest_starts(file);
    if (!is_whole || !has_both_verdicts(file))
        return;
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < file->spans->len; i++)
        g_hash_table_insert(starts, GINT_TO_POINTER(span_at(file->spans, i)->first),
                            GINT_TO_POINTER(span_at(file->spans, i)->last));
    for (guint i = 0; i < file->spans->len; i++) {
        LoopLines *span = span_at(file->spans, i);
        if (loop_is_innermost(span->loop) && span->first == span->loop->place.first_line &&
            span->last >= span->loop->place.last_line)
            reach_back(file, span, starts);
    }
    find_nearest_starts(file);
}

/* An outer loop leaves the lines of its inner loops to them, unless they begin on one line. One that is known
 * only by a wide range may be stretched over other code, and is sure of its first line alone. */
static gboolean is_own(const LoopLines *span, const Placed *placed) {
    if (loop_is_innermost(span->loop))
        return TRUE;
    if (span->last - span->first > MOST_OUTER_LINES && placed->remark->about.line != span->first)
        return FALSE;
    return placed->nearest_start == span->first &&
           (!placed->is_in_innermost || span->first == span->loop->place.first_line);
}

static void gather(const RemarkedFile *file, const LoopLines *span, GPtrArray *found) {
    guint from = first_from(file, span->first), end = MIN(file->placed->len, from + MOST_READ_PER_SPAN);
    for (guint i = from; i < end && line_at(file, i) <= span->last; i++)
        if (is_own(span, placed_at(file, i)))
            g_ptr_array_add(found, placed_at(file, i));
}

static int vectorization_first(gconstpointer a, gconstpointer b) {
    const Placed *left = *(Placed *const *)a, *right = *(Placed *const *)b;
    int rank = (g_strcmp0(right->remark->topic, TOPIC_VECTORIZATION) == 0) -
               (g_strcmp0(left->remark->topic, TOPIC_VECTORIZATION) == 0);
    return rank ? rank : COMPARE(left, right);
}

/* A reason may also stand by itself, and a file may be spelled in several ways. */
static gboolean is_among(const Remark *remark, const Remark *const *others, guint count) {
    for (guint i = 0; i < count; i++)
        if (others[i]->text == remark->text && others[i]->place.line == remark->place.line)
            return TRUE;
    return FALSE;
}

/* Returns how many it gave the loop. */
static guint give_to_loop(LoopRemarks *remarks, const Row *loop, GPtrArray *found) {
    g_ptr_array_sort(found, vectorization_first);
    g_autoptr(cJSON) list = cJSON_CreateArray();
    const Remark *given[MOST_PER_LOOP];
    guint count = 0;
    for (guint i = 0; i < found->len && count < MOST_PER_LOOP; i++) {
        Placed *placed = found->pdata[i];
        const Remark *remark = placed->remark;
        if (is_among(remark, given, count))
            continue;
        const char *file = remark->place.file == remark->about.file ? loop->place.file : remark->place.file;
        detail_add_remark(list, file, remark->place.line, remark->kind, remark->topic, remark->text);
        remarks->attached += !placed->is_taken;
        placed->is_taken = TRUE;
        given[count++] = remark;
    }
    if (count)
        g_hash_table_insert(remarks->by_loop, (gpointer)loop, cJSON_PrintUnformatted(list));
    g_ptr_array_set_size(found, 0);
    return count;
}

static gboolean give_to_loops(LoopRemarks *remarks, const RemarkLog *log, GHashTable *files, GError **error) {
    g_autoptr(GList) all = g_hash_table_get_values(files);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    gsize given = 0;
    for (const GList *item = all; item; item = item->next) {
        RemarkedFile *file = item->data;
        arrange(file, !log->is_mixed);
        for (guint i = 0; i < file->spans->len; i++) {
            const LoopLines *span = span_at(file->spans, i);
            if (found->len < MOST_READ_PER_SPAN)
                gather(file, span, found);
            if (i + 1 == file->spans->len || span_at(file->spans, i + 1)->loop != span->loop)
                given += give_to_loop(remarks, span->loop, found);
            if (given > LIMIT_LOOP_REMARKS)
                return fail(
                    error, ERROR_LIMIT,
                    "The run's loops would be past the limit of %d remarks. Ask the compiler for those "
                    "on vectorization alone.",
                    LIMIT_LOOP_REMARKS);
        }
    }
    return TRUE;
}

static void explain_failure(const LoopRemarks *remarks, GHashTable *files, GError **error) {
    if (remarks->warnings->len)
        fail(error, ERROR_INVALID, "%s", (const char *)remarks->warnings->pdata[0]);
    else if (!g_hash_table_size(files))
        fail(error, ERROR_INVALID,
             "The run has no loop with a source line to put remarks on. Compile with -g.");
    else
        fail(error, ERROR_INVALID,
             "No remark in the log is on a line of the run's loops. Is it the log of this program's whole "
             "build?");
}

LoopRemarks *remarks_for_loops(const RemarkLog *log, const Run *run, GError **error) {
    g_autoptr(LoopRemarks) remarks = g_new(LoopRemarks, 1);
    *remarks = (LoopRemarks){g_hash_table_new_full(NULL, NULL, NULL, cJSON_free), 0,
                             g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) files = files_of_loops(run);
    if (log->is_mixed)
        g_ptr_array_add(
            remarks->warnings,
            g_strdup("Compilers wrote to the log at the same time, so the remarks that may be mixed "
                     "up were left out. `make -O` keeps their output apart."));
    deal_out(log, files, remarks->warnings);
    if (!give_to_loops(remarks, log, files, error))
        return NULL;
    if (!remarks->attached) {
        explain_failure(remarks, files, error);
        return NULL;
    }
    return g_steal_pointer(&remarks);
}

void loop_remarks_free(LoopRemarks *remarks) {
    g_hash_table_unref(remarks->by_loop);
    g_ptr_array_unref(remarks->warnings);
    g_free(remarks);
}
