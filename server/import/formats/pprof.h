/* pprof's profile.proto: the numbers of the fields that we read and write. PPROF_IMPORTER reads it. */
#pragma once

#include "model/stacks.h"

typedef enum {
    WIRE_VARINT = 0,
    WIRE_64_BITS = 1,
    WIRE_BYTES = 2,
    WIRE_32_BITS = 5,
} WireType;

enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_TIME_NANOS = 9,
    PROFILE_DURATION_NANOS = 10,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14,
    PROFILE_LAST_FIELD = 15,

    VALUE_TYPE_NAME = 1,
    VALUE_TYPE_UNIT = 2,

    SAMPLE_LOCATIONS = 1, /* innermost first */
    SAMPLE_VALUES = 2,

    PPROF_ID = 1, /* of a mapping, location or function */

    MAPPING_FILE = 5,
    MAPPING_HAS_FUNCTIONS = 7,

    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4, /* innermost first; all but the last are inlined */

    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,

    FUNCTION_NAME = 2,
    FUNCTION_SYSTEM_NAME = 3,
    FUNCTION_FILE = 4,
    FUNCTION_START_LINE = 5,
};

/* Writes the stacks of a source view to `out` as a gzipped profile, without loops or threads. Each call of
 * pprof_write_more appends a part, and it returns FALSE after the last. */
typedef struct PprofWriter PprofWriter;

PprofWriter *pprof_begin(const Run *view, GString *out);
gboolean pprof_write_more(gpointer state, GError **error);
void pprof_writer_free(gpointer state);
