#include "import/ranks/rank_file.h"

#include <string.h>

#include "base/id_map.h"
#include "base/sort.h"
#include "import/importer.h"
#include "import/ranks/merge.h"
#include "import/run_file/read.h"
#include "import/run_file/write.h"
#include "model/finish.h"

#define JOBS_NOTE "jobs"

enum {
    MOST_PARSERS = 8,
    BATCH_BYTES = 32 << 20,      /* of the files that are in memory at once */
    LEAST_FILE_BYTES = 16 << 10, /* what even an empty run takes there */
};

GBytes *rank_file_write(const Run *run, const Launch *launch, double started_s) {
    g_autoptr(cJSON) rank = cJSON_CreateObject();
    json_add_number(rank, "number", launch->rank);
    json_add_number(rank, "count", launch->size ? launch->size : MISSING);
    json_add_text(rank, "job", *launch->job ? launch->job : NULL);
    cJSON_AddNumberToObject(rank, "started_s", started_s);
    g_autofree char *text = cJSON_PrintUnformatted(rank);
    return run_file_write_rank(run, text);
}

typedef struct {
    BundleFile *file;
    Launch launch;
    double started_s;
    guint64 family; /* equal for the files that may be of one job */
} RankFile;

static gboolean is_count(double number) {
    return number >= 0 && number < G_MAXINT && number == trunc(number);
}

static gboolean read_head(Bundle *bundle, BundleFile *file, RankFile *found) {
    if (!RUN_FILE_IMPORTER.recognise(bundle, file))
        return FALSE;
    const char *head = bundle_head(bundle, file), *key = strstr(head, "\"rank\""),
               *runs = strstr(head, "\"runs\"");
    const char *colon = key && (!runs || key < runs) ? strchr(key, ':') : NULL;
    g_autoptr(cJSON) rank = colon ? cJSON_Parse(colon + 1) : NULL;
    double number = json_get_number(rank, "number"), count = known_or(json_get_number(rank, "count"), 0);
    if (!is_count(number) || !is_count(count))
        return FALSE;
    const char *job = json_get_text(rank, "job");
    *found = (RankFile){file,
                        {(int)number, count > number ? (int)count : 0},
                        known_or(json_get_number(rank, "started_s"), 0)};
    g_strlcpy(found->launch.job, job ? job : "", JOB_ID_SIZE);
    /* Without an id, the folder is all that tells jobs apart which ran at once. */
    g_autofree char *folder = g_path_get_dirname(file->path);
    found->family = hash_mix(hash_text(job ? job : folder), (guint64)found->launch.size);
    return TRUE;
}

static int by_family_and_start(gconstpointer a, gconstpointer b) {
    const RankFile *left = a, *right = b;
    if (left->family != right->family)
        return COMPARE(left->family, right->family);
    return left->started_s != right->started_s ? COMPARE(left->started_s, right->started_s)
                                               : COMPARE(left->launch.rank, right->launch.rank);
}

DEFINE_RISING_ORDER(by_rank, RankFile, launch.rank)

/* Returns how many of `files`, which are by family and start, are the first one's job. Jobs may share an id:
 * one then ends before a rank comes again, at the longest pause between starts since that rank's first. */
static guint job_length(const RankFile *files, guint count) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); /* rank -> its position plus one */
    guint end = 0, first = 0;
    for (; end < count && files[end].family == files->family; end++) {
        gpointer rank = GINT_TO_POINTER(files[end].launch.rank);
        first = GPOINTER_TO_UINT(g_hash_table_lookup(seen, rank));
        if (first && files[first - 1].started_s != files[end].started_s)
            break;
        g_hash_table_insert(seen, rank, GUINT_TO_POINTER(end + 1));
        first = 0;
    }
    guint cut = end;
    for (guint i = first; first && i < end; i++)
        if (files[i].started_s - files[i - 1].started_s > files[cut].started_s - files[cut - 1].started_s)
            cut = i;
    return cut;
}

/* Returns a table from each rank's file (BundleFile) to its job: a GArray of RankFile, by rank. */
static GHashTable *find_jobs(Bundle *bundle) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(RankFile));
    for (guint i = 0; i < bundle_files(bundle)->len; i++) {
        BundleFile *file = g_ptr_array_index(bundle_files(bundle), i);
        RankFile found;
        if (!file->is_claimed && read_head(bundle, file, &found))
            g_array_append_val(all, found);
    }
    g_array_sort(all, by_family_and_start);
    GHashTable *jobs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (guint start = 0; start < all->len;) {
        const RankFile *files = &g_array_index(all, RankFile, start);
        guint count = job_length(files, all->len - start);
        g_autoptr(GArray) job =
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(RankFile)), files, count);
        g_array_sort(job, by_rank);
        for (guint i = 0; i < count; i++)
            g_hash_table_insert(jobs, files[i].file, g_array_ref(job));
        start += count;
    }
    return jobs;
}

static GHashTable *jobs_of(Bundle *bundle) {
    GData **notes = &bundle_yield(bundle)->notes;
    if (!g_datalist_get_data(notes, JOBS_NOTE))
        g_datalist_set_data_full(notes, JOBS_NOTE, find_jobs(bundle), (GDestroyNotify)g_hash_table_unref);
    return g_datalist_get_data(notes, JOBS_NOTE);
}

static gboolean recognise_rank_file(Bundle *bundle, BundleFile *file) {
    return g_hash_table_contains(jobs_of(bundle), file);
}

/* One file on its way into the job's run. */
typedef struct {
    const RankFile *rank;
    Report *report;
    char *text;
    GError *damage;
} RankPart;

static void part_free(gpointer data) {
    RankPart *part = data;
    report_free(part->report);
    g_free(part->text);
    g_clear_error(&part->damage);
    g_free(part);
}

static void parse_part(gpointer data, G_GNUC_UNUSED gpointer unused) {
    RankPart *part = data;
    g_autofree char *text = g_steal_pointer(&part->text);
    if (!text || !run_file_read_rank(part->rank->file->path, text, part->report, &part->damage))
        return;
    Run *run = g_ptr_array_index(part->report->runs, 0);
    if (run_row_count(run) > 0 || run->call_stacks)
        run_finish(run, &part->damage);
}

/* Returns the parts (RankPart) from `*next` on, which it passes. Parsing is most of the work, so threads
 * share it. */
static GPtrArray *read_parts(Bundle *bundle, const GArray *job, guint *next) {
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    GThreadPool *parsers =
        g_thread_pool_new(parse_part, NULL, (int)MIN(g_get_num_processors(), MOST_PARSERS), FALSE, NULL);
    for (gsize bytes = 0; *next < job->len && bytes < BATCH_BYTES; ++*next) {
        const RankFile *rank = &g_array_index(job, RankFile, *next);
        if (*next > 0 && rank[-1].launch.rank == rank->launch.rank)
            continue; /* a copy */
        RankPart *part = g_memdup2(&(RankPart){rank, report_new()}, sizeof(RankPart));
        part->text = bundle_read_text(bundle, rank->file, part->report, &part->damage);
        bytes += MAX(rank->file->size, LEAST_FILE_BYTES);
        g_ptr_array_add(parts, part);
        g_thread_pool_push(parsers, part, NULL);
    }
    g_thread_pool_free(parsers, FALSE, TRUE);
    return parts;
}

/* What grows with each rank: their rows and call trees are mostly the same. */
static gsize thread_time_bytes(const Run *run) {
    gsize bytes = run->thread_list->len * sizeof(Thread);
    for (guint i = 0; i < run_row_count(run); i++)
        bytes += run_row(run, i)->thread_times ? run_row(run, i)->thread_times->len * sizeof(ThreadTime) : 0;
    return bytes;
}

/* A damaged file is a failure of its own, and its rank is missing. */
static gboolean merge_ranks(Bundle *bundle, const GArray *job, Report *report, GArray *ranks,
                            GError **error) {
    g_autoptr(Merge) merge = merge_new(report_add_run(report, NULL));
    gsize bytes = 0;
    for (guint next = 0; next < job->len;) {
        g_autoptr(GPtrArray) parts = read_parts(bundle, job, &next);
        if (!bundle_has_room(bundle, bytes, error))
            return FALSE;
        for (guint i = 0; i < parts->len; i++) {
            RankPart *part = g_ptr_array_index(parts, i);
            if (part->damage && job->len == 1) {
                g_propagate_error(error, g_steal_pointer(&part->damage));
                return FALSE;
            }
            if (part->damage) {
                bundle_add_failure(bundle, part->rank->file->path, g_steal_pointer(&part->damage));
                continue;
            }
            const Run *run = g_ptr_array_index(part->report->runs, 0);
            if (!merge_add(merge, run, part->rank->launch.rank, error))
                return FALSE;
            bytes += thread_time_bytes(run);
            g_array_append_val(ranks, part->rank->launch.rank);
            g_ptr_array_add(report->originals, original_ref(g_ptr_array_index(part->report->originals, 0)));
        }
    }
    merge_finish(merge);
    return TRUE;
}

static gboolean read_job(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    const GArray *job = g_hash_table_lookup(jobs_of(bundle), file);
    for (guint i = 0; i < job->len; i++)
        g_array_index(job, RankFile, i).file->is_claimed = TRUE;
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(int));
    if (!merge_ranks(bundle, job, report, ranks, error))
        return FALSE;
    g_autofree char *absent = absent_ranks_phrase(ranks, g_array_index(job, RankFile, 0).launch.size);
    if (absent)
        report_warn(report, "This is only part of the job: %s missing. Import all of its files together.",
                    absent);
    return TRUE;
}

static const char *const WANTED[] = {"\\.loopscope\\.json$", "^([^/]+/){0,2}[^/]+\\.json$", NULL};

const Importer RANK_FILES_IMPORTER = {"rank-files", WANTED, recognise_rank_file, read_job};
