/* The layout is that of tools/perf/Documentation/perf.data-file-format.txt in the kernel's source. */
#include "import/perf/exec_marks.h"

#include <glib/gstdio.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/stat.h>

#include "import/perf/perf_tool.h"
#include "import/perf/script_line.h"
#include "model/row.h"

enum {
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE = 71, /* has data beyond its size */
};

typedef struct {
    guint64 offset, size;
} FileSection;

typedef struct {
    guint64 magic, size, event_size;
    FileSection events, records, unused;
    guint64 features[4]; /* a bit for each section in the table that follows the records */
} PerfFileHeader;

/* perf sorts records by time, a round or two at once, so a mark must lie in the round of its exec. */
typedef struct {
    guint round;
    guint32 process;
    guint64 nanoseconds;
} ExecMark;

/* The records may be compressed, so perf is asked. */
static GArray *find_execs(const char *path) {
    const char *argv[] = {"perf",
                          "script",
                          "--force",
                          "--input",
                          path,
                          "--hide-call-graph",
                          "--show-round-events",
                          "--show-task-events",
                          "--ns",
                          "--fields",
                          "pid,tid,time",
                          NULL};
    GArray *execs = g_array_new(FALSE, FALSE, sizeof(ExecMark));
    g_autoptr(PerfOutput) output = perf_output_open(argv, NULL);
    guint round = 0;
    ScriptLine line;
    for (char *text; output && (text = perf_output_line(output));) {
        round += g_str_has_prefix(text, SIDE_EVENT_PREFIX "FINISHED_ROUND") ? 1 : 0;
        if (!strstr(text, SIDE_EVENT_PREFIX "COMM exec"))
            continue;
        /* A double would lose the nanoseconds of a machine that has been up for months. */
        const char *point = strchr(text, '.');
        guint64 fraction = point ? g_ascii_strtoull(point + 1, NULL, 10) : 0;
        if (script_line_parse(text, &line))
            g_array_append_vals(
                execs,
                &(ExecMark){round, (guint32)line.process,
                            (guint64)(line.time_s - (double)fraction / 1e9 + 0.5) * 1000000000 + fraction},
                1);
    }
    return execs;
}

static void write_mark(FILE *copy, const ExecMark *exec, guint64 sample_type) {
    struct {
        struct perf_event_header header;
        guint32 process, thread;
        guint64 start, size, offset;
        char name[16];
        guint32 sample_process, sample_thread;
        guint64 time, rest[4]; /* an id of 0 means the first event */
    } mark = {{PERF_RECORD_MMAP, PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_DATA,
               sizeof mark - sizeof mark.rest},
              exec->process,
              exec->process,
              0,
              1ULL << 56,
              0,
              UNKNOWN_SYMBOL,
              exec->process,
              exec->process,
              exec->nanoseconds};
    guint64 rest =
        sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
    mark.header.size += (guint16)(sizeof *mark.rest * (guint)__builtin_popcountll(rest));
    (void)fwrite(&mark, mark.header.size, 1, copy);
}

static gboolean copy_bytes(FILE *file, FILE *copy, guint64 count) {
    char buffer[1 << 16];
    for (size_t size; count && (size = fread(buffer, 1, MIN(count, sizeof buffer), file)); count -= size)
        (void)fwrite(buffer, 1, size, copy);
    return count == 0;
}

static gboolean copy_records(FILE *file, FILE *copy, guint64 size, const GArray *execs, guint64 sample_type) {
    struct perf_event_header record;
    for (guint round = 0, next = 0; size; size -= record.size) {
        if (fread(&record, sizeof record, 1, file) != 1 || record.size < sizeof record ||
            record.size > size || record.type == RECORD_AUXTRACE)
            return FALSE;
        round += record.type == RECORD_FINISHED_ROUND;
        for (; next < execs->len && g_array_index(execs, ExecMark, next).round < round; next++)
            write_mark(copy, &g_array_index(execs, ExecMark, next), sample_type);
        (void)fwrite(&record, sizeof record, 1, copy);
        if (!copy_bytes(file, copy, record.size - sizeof record))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_copy(FILE *file, FILE *copy, PerfFileHeader header, const GArray *execs,
                           guint64 sample_type) {
    if (fseek(file, 0, SEEK_SET) != 0 || !copy_bytes(file, copy, header.records.offset) ||
        !copy_records(file, copy, header.records.size, execs, sample_type))
        return FALSE;
    guint64 growth = (guint64)(ftell(copy) - ftell(file));
    FileSection feature;
    for (guint bit = 0; bit < 8 * sizeof header.features; bit++) {
        if ((header.features[bit / 64] >> bit % 64 & 1) && fread(&feature, sizeof feature, 1, file) == 1) {
            feature.offset += growth;
            (void)fwrite(&feature, sizeof feature, 1, copy);
        }
    }
    copy_bytes(file, copy, G_MAXUINT64);
    header.records.size += growth;
    return fseek(copy, 0, SEEK_SET) == 0 && fwrite(&header, sizeof header, 1, copy) == 1 &&
           fflush(copy) == 0 && !ferror(copy);
}

/* Returns 0 for a folder, a pipe's output and another byte order. */
static guint64 first_sample_type(FILE *file, PerfFileHeader *header) {
    struct perf_event_attr event = {0};
    gboolean is_read = fread(header, sizeof *header, 1, file) == 1 && header->size == sizeof *header &&
                       fseek(file, (long)header->events.offset, SEEK_SET) == 0 &&
                       fread(&event, PERF_ATTR_SIZE_VER0, 1, file) == 1;
    return is_read && event.sample_id_all ? event.sample_type : 0;
}

static int copy_if_needed(FILE *file, const char *path) {
    const guint64 needed = PERF_SAMPLE_STACK_USER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    PerfFileHeader header;
    guint64 sample_type = first_sample_type(file, &header);
    g_autoptr(GArray) execs = (sample_type & needed) == needed ? find_execs(path) : NULL;
    if (!execs || !execs->len)
        return -1;
    g_autofree char *name = NULL;
    int descriptor = g_file_open_tmp("loopscope-XXXXXX", &name, NULL);
    if (descriptor < 0)
        return -1;
    g_unlink(name);
    FILE *copy = fdopen(descriptor, "wb");
    descriptor = write_copy(file, copy, header, execs, sample_type) ? dup(descriptor) : -1;
    (void)fclose(copy);
    /* perf gives the file's time as that of the recording. */
    struct stat original;
    if (descriptor >= 0 && fstat(fileno(file), &original) == 0)
        futimens(descriptor, (struct timespec[]){original.st_atim, original.st_mtim});
    return descriptor;
}

int exec_marks_copy(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return -1;
    int descriptor = copy_if_needed(file, path);
    (void)fclose(file);
    return descriptor;
}
