/* The samples of one event, added up by function, instruction, call path and thread. */
#pragma once

#include "binary/function.h"
#include "import/perf/register_log.h"
#include "import/perf/script_line.h"
#include "model/code_kind.h"

#define NO_OFFSET 0 /* no code lies at the start of an ELF file */

typedef struct {
    const char *module; /* as perf prints it: a path, mostly */
    const char *symbol;
    guint64 start; /* its offset in the file, which tells namesakes apart; or NO_OFFSET */
    CodeKind kind;
    double weight;       /* 0 for a mere caller */
    GHashTable *pending; /* AddressTally, until the profile is closed */
    GArray *hits;        /* then AddressTally, by thread and offset */
    GArray *calls;       /* and the weight of the stacks through each of its calls */
    RegisterLog registers;
    CompiledFunction *code; /* or NULL; not owned */
    Row *row;               /* once the run has one */
} ProfileFunction;

typedef struct {
    int process;
    int id;
    guint index;
    double last_time_s;
    guint64 last_period;
    double weight;
    guint samples; /* so far, while they are read */
} ProfileThread;

typedef struct FrameTree FrameTree;

typedef struct {
    char *event;
    GPtrArray *functions; /* ProfileFunction; heaviest first once closed */
    GPtrArray *threads;   /* ProfileThread */
    FrameTree *tree;
    guint64 samples;
    double weight;
    double seconds_per_weight; /* set on closing; MISSING for an event that does not measure time */
    gboolean is_time_estimated;
    gboolean has_periods;
    gboolean counts_other_things; /* than time or cycles, such as page faults; set on closing */
    guint absurd_periods;         /* that closing replaced */
    GArray *rates;                /* double: seconds per weight between some successive samples of a thread */
    GArray *heaviest;             /* the few samples with the longest periods */
    GHashTable *function_index, *thread_index;
    GStringChunk *texts;
} Profile;

Profile *profile_new(const char *event);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* Each returns what it is asked for, which is added if need be. */
ProfileThread *profile_thread(Profile *profile, int process, int id);
ProfileFunction *profile_function(Profile *profile, const char *module, const char *symbol, guint64 start);

/* `offset` is where the place's address lies in its module's file, or NO_OFFSET. */
ProfileFunction *profile_function_at(Profile *profile, const PrintedPlace *place, guint64 offset);

/* Whether the samples name their threads. If not, the profile has one that stands for all. */
static inline gboolean profile_has_threads(const Profile *profile) {
    return profile->threads->len > 1 ||
           ((ProfileThread *)g_ptr_array_index(profile->threads, 0))->id != NO_THREAD_ID;
}

/* Where the samples of one thread at one place are counted, until the profile is closed. */
typedef struct {
    Profile *profile;
    ProfileThread *thread;
    ProfileFunction *function;
    AddressTally *hit;
    guint stack; /* a tally of the tree, or NONE */
} Counter;

Counter profile_counter(Profile *profile, ProfileThread *thread, ProfileFunction *function, guint64 offset);

/* Adds one sample; or several at once, which were counted before. */
void counter_add(const Counter *counter, const ScriptLine *line);
void counter_add_many(const Counter *counter, guint samples, double weight);

/* Adds the registers of the sample that was just added, as `perf script` prints them. */
void counter_add_registers(const Counter *counter, const ScriptLine *line, const char *text);

/* Orders what was added. Nothing may be added afterwards. */
void profile_close(Profile *profile);
