/* The samples of one event, added up by function, instruction and thread. */
#pragma once

#include "import/perf/script_line.h"

#define NO_OFFSET 0 /* no code lies at the start of an ELF file */

typedef struct {
    guint64 offset; /* of the instruction in its file, or NO_OFFSET */
    guint thread;   /* index into Profile.threads */
    guint samples;
    double weight; /* the sum of the samples' periods */
} Hit;

typedef struct {
    const char *module; /* as perf prints it: a path, mostly */
    const char *symbol;
    guint64 start; /* its offset in the file, which tells namesakes apart; or NO_OFFSET */
    double weight;
    GHashTable *pending; /* Hit, until the profile is closed */
    GArray *hits;        /* then Hit, by thread and offset */
} ProfileFunction;

typedef struct {
    int process;
    int id;
    guint index;
    double last_time_s;
    double weight;
} ProfileThread;

typedef struct {
    char *event;
    GPtrArray *functions; /* ProfileFunction; heaviest first once closed */
    GPtrArray *threads;   /* ProfileThread */
    guint64 samples;
    double weight;
    double seconds_per_weight; /* set on closing; MISSING for an event that does not measure time */
    gboolean is_time_estimated;
    gboolean has_periods;
    GArray *rates; /* double: seconds per weight between some successive samples of a thread */
    GHashTable *function_index, *thread_index;
    GStringChunk *texts;
} Profile;

Profile *profile_new(const char *event);
void profile_free(Profile *profile);

/* Where the samples of one thread at one place are counted, until the profile is closed. */
typedef struct {
    Profile *profile;
    ProfileThread *thread;
    ProfileFunction *function;
    Hit *hit;
} Counter;

/* Adds a sample. `offset` is where the place's address lies in its module's file, or NO_OFFSET. */
Counter profile_add(Profile *profile, const ScriptLine *line, const Place *place, guint64 offset);

/* Adds another sample of the same thread at the same place. */
void counter_add(const Counter *counter, const ScriptLine *line);

/* Orders what was added. Nothing may be added afterwards. */
void profile_close(Profile *profile);
