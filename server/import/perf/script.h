/* Reads the output of `perf script`, a line at a time. It opens no file. */
#pragma once

#include "import/perf/mappings.h"
#include "import/perf/profile.h"
#include "import/perf/tasks.h"

/* A sample whose call chain may yet say where it was taken. */
typedef struct {
    Profile *profile; /* NULL if there is none */
    ScriptLine line;  /* with the ids of its seat: see tasks.h */
    int process;      /* its own */
    char *inlined;    /* the outermost inlined frame so far, or NULL */
    guint64 address;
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
    Mappings *mappings; /* NULL unless offsets in files are wanted */
    GHashTable *profile_index;
    RecentPlace *recent;
    guint64 side_events;
    OpenSample open;
    gboolean in_sample;
} Script;

Script *script_new(gboolean with_offsets);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* Reads one line, which it may change. Fails with ERROR_LIMIT. */
gboolean script_read_line(Script *script, char *text, GError **error);

/* Ends the input and closes the profiles. */
void script_close(Script *script);
