/* The little of perf.data that is read without perf: enough to copy it with other records. The layout is that
 * of tools/perf/Documentation/perf.data-file-format.txt in the kernel's source. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>
#include <stdio.h>

enum {
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE = 71, /* has data beyond its size */
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_ALIGNED = 83, /* its data follows a count of its bytes */
};

typedef struct {
    struct perf_event_header header;
    char data[G_MAXUINT16 - sizeof(struct perf_event_header)];
} PerfRecord;

/* Returns the PERF_SAMPLE_ flags of the first event, or 0 unless all records have its ids. */
guint64 perf_file_sample_type(const char *path);

/* Writes to `copy` what takes the record's place. Returns FALSE to give up. */
typedef gboolean (*RecordRewriter)(FILE *copy, const PerfRecord *record, gpointer data);

/* Returns the descriptor of a temporary file that has no name; -1 if none can be made, as for a folder, a
 * pipe's output and another byte order. */
int perf_file_copy(const char *path, RecordRewriter rewrite, gpointer data);

/* Returns a copy in which every compressed record holds the end of a block. perf compresses blocks of 128 KiB
 * into records of 64 KiB, yet stops reading at a record that gives it nothing. That befalls any program with
 * arrays of numbers on its stack. */
int perf_file_copy_in_small_blocks(const char *path);
