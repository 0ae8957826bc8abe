/* The stated limits. Input past one is refused with ERROR_LIMIT and the limit's name. */
#pragma once

#define LIMIT_UPLOAD_BYTES_DEFAULT (2ULL << 30)
#define LIMIT_UNPACKED_BYTES (32ULL << 30)
#define LIMIT_FILE_BYTES (512ULL << 20) /* one file that is read whole */
/* What one import may hold in memory, and again in temporary files: so much, and more by its own size. */
#define LIMIT_IMPORT_BYTES (384ULL << 20)
#define LIMIT_IMPORT_BYTES_PER_BYTE 16
#define LIMIT_IMPORT_MEMORY_BYTES (4ULL << 30)
#define LIMIT_ENTRIES 1000000
#define LIMIT_ROWS_PER_RUN 1000000
#define LIMIT_ROWS_PER_REPORT 4000000 /* in all its runs together */
#define LIMIT_TABLE_COLUMNS 16384
#define LIMIT_TABLE_CELLS 32000000
#define LIMIT_FILE_ITEMS 10000000 /* a run file's values; a page's elements and attributes */
#define LIMIT_THREADS_PER_RUN 1000000
#define LIMIT_STACK_NODES 10000000 /* of a run's call tree; also its sites, values and call edges */
#define LIMIT_RUNS_PER_REPORT 1000
#define LIMIT_NAME_BYTES 65536 /* a function, module or file, and any text without a limit of its own */
#define LIMIT_LONG_TEXT_BYTES (2 << 20) /* a command, a run's warnings together, or a line of a listing */
#define LIMIT_RUN_TEXT_BYTES                                                                                 \
    (512ULL << 20)                /* the texts of a run's rows and threads, each time that one is used */
#define LIMIT_REMARKS 2000000     /* different ones in a build's log */
#define LIMIT_LOOP_REMARKS 200000 /* on all the loops of a run */
#define LIMIT_ROW_ITEMS 4000000   /* a run file's values in one row, or outside all rows */
#define LIMIT_CHAIN_FRAMES 100000
#define LIMIT_LABEL_BYTES 1000 /* a run's name, project, tag, commit or branch */
#define LIMIT_NOTES_BYTES 100000
#define LIMIT_TAGS 100
#define LIMIT_NESTING 100
#define LIMIT_RUNS_PER_COMPARISON 200
#define LIMIT_PAGE_ROWS 20000 /* of a JSON list; CSV has no limit */
#define LIMIT_CONNECTIONS 512
#define LIMIT_IDLE_SECONDS 60
