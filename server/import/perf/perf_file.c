#include "import/perf/perf_file.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zstd.h>

/* No block is larger than the window, so one ends in each record. */
#define SMALL_WINDOW_BITS 15

typedef struct {
    guint64 offset, size;
} FileSection;

typedef struct {
    guint64 magic, size, event_size;
    FileSection events, records, unused;
    guint64 features[4]; /* a bit for each section in the table that follows the records */
} PerfFileHeader;

static FILE *open_recording(const char *path, PerfFileHeader *header) {
    FILE *file = fopen(path, "rb");
    if (!file || (fread(header, sizeof *header, 1, file) == 1 && header->size == sizeof *header))
        return file;
    (void)fclose(file);
    return NULL;
}

guint64 perf_file_sample_type(const char *path) {
    PerfFileHeader header;
    FILE *file = open_recording(path, &header);
    if (!file)
        return 0;
    struct perf_event_attr event = {0};
    gboolean is_read = fseek(file, (long)header.events.offset, SEEK_SET) == 0 &&
                       fread(&event, PERF_ATTR_SIZE_VER0, 1, file) == 1;
    (void)fclose(file);
    return is_read && event.sample_id_all ? event.sample_type : 0;
}

static gboolean copy_bytes(FILE *file, FILE *copy, guint64 count) {
    char buffer[1 << 16];
    for (size_t size; count && (size = fread(buffer, 1, MIN(count, sizeof buffer), file)); count -= size)
        (void)fwrite(buffer, 1, size, copy);
    return count == 0;
}

static gboolean copy_records(FILE *file, FILE *copy, guint64 size, RecordRewriter rewrite, gpointer data) {
    g_autofree PerfRecord *record = g_new(PerfRecord, 1);
    for (struct perf_event_header *header = &record->header; size; size -= header->size) {
        if (fread(header, sizeof *header, 1, file) != 1 || header->size < sizeof *header ||
            header->size > size || header->type == RECORD_AUXTRACE)
            return FALSE;
        size_t rest = header->size - sizeof *header;
        if (fread(record->data, 1, rest, file) != rest || !rewrite(copy, record, data))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_copy(FILE *file, FILE *copy, PerfFileHeader header, RecordRewriter rewrite,
                           gpointer data) {
    if (fseek(file, 0, SEEK_SET) != 0 || !copy_bytes(file, copy, header.records.offset) ||
        !copy_records(file, copy, header.records.size, rewrite, data))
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

int perf_file_copy(const char *path, RecordRewriter rewrite, gpointer data) {
    PerfFileHeader header;
    FILE *file = open_recording(path, &header);
    if (!file)
        return -1;
    g_autofree char *name = NULL;
    int descriptor = g_file_open_tmp("loopscope-XXXXXX", &name, NULL);
    if (descriptor >= 0) {
        g_unlink(name);
        FILE *copy = fdopen(descriptor, "wb");
        descriptor = write_copy(file, copy, header, rewrite, data) ? dup(descriptor) : -1;
        (void)fclose(copy);
    }
    /* perf gives the file's time as that of the recording. */
    struct stat original;
    if (descriptor >= 0 && fstat(fileno(file), &original) == 0)
        futimens(descriptor, (struct timespec[]){original.st_atim, original.st_mtim});
    (void)fclose(file);
    return descriptor;
}

/* All the compressed records of a file are one stream. */
typedef struct {
    ZSTD_DCtx *reader;
    ZSTD_CCtx *writer;
    char plain[ZSTD_BLOCKSIZE_MAX];
    PerfRecord packed;
    ZSTD_outBuffer room; /* in `packed` */
} Repacking;

static gboolean pack(Repacking *at, size_t size, ZSTD_EndDirective directive, FILE *copy) {
    ZSTD_inBuffer plain = {at->plain, size, 0};
    for (gboolean is_done = FALSE; !is_done;) {
        size_t left = ZSTD_compressStream2(at->writer, &at->room, &plain, directive);
        if (ZSTD_isError(left))
            return FALSE;
        is_done = directive == ZSTD_e_flush ? left == 0 : plain.pos == size;
        if (at->room.pos == at->room.size || (at->room.pos && directive == ZSTD_e_flush)) {
            at->packed.header = (struct perf_event_header){
                RECORD_COMPRESSED, 0, (guint16)(sizeof at->packed.header + at->room.pos)};
            (void)fwrite(&at->packed, at->packed.header.size, 1, copy);
            at->room.pos = 0;
        }
    }
    return TRUE;
}

static gboolean repack(FILE *copy, const PerfRecord *record, gpointer data) {
    Repacking *at = data;
    ZSTD_inBuffer packed = {record->data, record->header.size - sizeof record->header, 0};
    if (record->header.type == RECORD_COMPRESSED_ALIGNED) {
        guint64 size;
        memcpy(&size, record->data, sizeof size);
        if (packed.size < sizeof size || size > packed.size - sizeof size)
            return FALSE;
        packed = (ZSTD_inBuffer){record->data + sizeof size, size, 0};
    } else if (record->header.type != RECORD_COMPRESSED) {
        return fwrite(record, record->header.size, 1, copy) == 1;
    }
    ZSTD_outBuffer plain;
    do {
        plain = (ZSTD_outBuffer){at->plain, sizeof at->plain, 0};
        if (ZSTD_isError(ZSTD_decompressStream(at->reader, &plain, &packed)) ||
            !pack(at, plain.pos, ZSTD_e_continue, copy))
            return FALSE;
    } while (packed.pos < packed.size || plain.pos == plain.size);
    return pack(at, 0, ZSTD_e_flush, copy);
}

int perf_file_copy_in_small_blocks(const char *path) {
    g_autofree Repacking *at = g_new(Repacking, 1);
    at->reader = ZSTD_createDCtx();
    at->writer = ZSTD_createCCtx();
    at->room = (ZSTD_outBuffer){at->packed.data, sizeof at->packed.data, 0};
    ZSTD_CCtx_setParameter(at->writer, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(at->writer, ZSTD_c_windowLog, SMALL_WINDOW_BITS);
    int descriptor = perf_file_copy(path, repack, at);
    ZSTD_freeDCtx(at->reader);
    ZSTD_freeCCtx(at->writer);
    return descriptor;
}
