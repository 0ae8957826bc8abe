/* Reads the output of `perf script`, a line at a time. It opens no file. */
#pragma once

#include "import/perf/mappings.h"
#include "import/perf/profile.h"
#include "import/perf/recorder.h"
#include "import/perf/tasks.h"

/* A sample whose call chain may follow. */
typedef struct {
    Profile *profile; /* NULL if there is none */
    ScriptLine line;  /* with the ids of its seat: see tasks.h */
    int process;      /* its own */
} OpenSample;

typedef struct RecentPlace RecentPlace;

typedef struct {
    GPtrArray *profiles; /* Profile: one for each event, in order of appearance */
    GHashTable *header;  /* "hostname" -> "node12", from the lines that --header adds */
    GString *command;    /* perf's own command line, from the same lines */
    Tasks *tasks;
    double first_sample_s, last_sample_s;
    guint64 lines;
    guint64 unread_lines, first_unread_line;
    gboolean has_addresses;
    guint64 moduleless_samples; /* those with nothing but inlined frames at their address */
    guint64 lost_events;
    gboolean excludes_kernel;
    gboolean lacks_build_ids; /* as a compressed recording does, unless its mappings have them */
    GHashTable *build_ids;    /* by path; perf_samples_read fills it */
    RecorderOutcome outcome;
    double lost_percent; /* of the samples, as perf's own warning says */
    Mappings *mappings;  /* NULL unless offsets in files are wanted */
    /* perf prints no place for a sample whose stack it could not copy, as when a large local array leaves the
     * top page untouched. If set, this returns the text of that place, or NULL. */
    char *(*find_place)(gpointer finder, int process, double time_s);
    gpointer finder;
    GHashTable *profile_index;
    RecentPlace *recent;
    guint64 side_events, execs;
    guint64 samples, placeless_samples;
    OpenSample open;
    GPtrArray *chain;            /* the open sample's frames, innermost first */
    GHashTable *frames;          /* the text of a frame -> what it says */
    GArray *stack;               /* guint: room for a sample's frames of the call tree */
    gboolean frames_are_offsets; /* in their files, as some versions of perf print them */
    gboolean in_sample;
    gboolean is_command_open; /* the header's last line was the command */
    gboolean has_times;
    ScriptLine head; /* a line that may be a sample's, if frames follow */
    guint64 head_number;
} Script;

Script *script_new(gboolean with_offsets);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* Reads one line, which it may change. Fails with ERROR_LIMIT. */
gboolean script_read_line(Script *script, char *text, GError **error);

/* Takes what perf printed on its standard error. */
void script_read_complaint(Script *script, const char *text);

/* Ends the input and closes the profiles. */
void script_close(Script *script);
