#include "import/perf/mappings.h"

#include <string.h>

#include "import/perf/profile.h"

/* A process's mappings of one file, newest first. A forked child shares the list as it then was. */
typedef struct Mapping Mapping;
struct Mapping {
    guint64 start, size, offset;
    const Mapping *older;
    char *path;
};

struct Mappings {
    GHashTable *processes; /* process id -> path -> Mapping */
    GPtrArray *all;
    GRegex *mmap;
};

static void free_mapping(gpointer mapping) {
    g_free(((Mapping *)mapping)->path);
    g_free(mapping);
}

Mappings *mappings_new(void) {
    Mappings *mappings = g_new(Mappings, 1);
    *mappings = (Mappings){
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
        g_ptr_array_new_with_free_func(free_mapping),
        g_regex_new("^(\\d+)/\\d+: \\[(\\w+)\\((\\w+)\\) @ (\\w+)[^]]*\\]: \\S+ (/[^/].*)", G_REGEX_RAW, 0,
                    NULL),
    };
    return mappings;
}

void mappings_free(Mappings *mappings) {
    g_hash_table_unref(mappings->processes);
    g_ptr_array_unref(mappings->all);
    g_regex_unref(mappings->mmap);
    g_free(mappings);
}

static guint64 number_at(const GMatchInfo *match, int group) {
    g_autofree char *text = g_match_info_fetch(match, group);
    return g_ascii_strtoull(text, NULL, 0);
}

static GHashTable *files_of(Mappings *mappings, int process) {
    GHashTable *files = g_hash_table_lookup(mappings->processes, GINT_TO_POINTER(process));
    if (!files) {
        files = g_hash_table_new(g_str_hash, g_str_equal);
        g_hash_table_insert(mappings->processes, GINT_TO_POINTER(process), files);
    }
    return files;
}

static void add_mapping(Mappings *mappings, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(mappings->mmap, text, 0, &match))
        return;
    GHashTable *files = files_of(mappings, (int)number_at(match, 1));
    char *path = g_match_info_fetch(match, 5);
    script_trim_deleted(path);
    Mapping *mapping = g_new(Mapping, 1);
    *mapping = (Mapping){number_at(match, 2), number_at(match, 3), number_at(match, 4),
                         g_hash_table_lookup(files, path), path};
    g_ptr_array_add(mappings->all, mapping);
    g_hash_table_insert(files, path, mapping);
}

static void inherit_mappings(Mappings *mappings, const Fork *fork) {
    GHashTable *child = files_of(mappings, fork->process), *parent = files_of(mappings, fork->parent_process);
    GHashTableIter each;
    gpointer path, mapping;
    g_hash_table_iter_init(&each, parent);
    while (child != parent && g_hash_table_iter_next(&each, &path, &mapping))
        g_hash_table_insert(child, path, mapping);
}

void mappings_update(Mappings *mappings, const ScriptLine *line) {
    Fork fork;
    if (g_str_has_prefix(line->event, "PERF_RECORD_MMAP"))
        add_mapping(mappings, line->rest);
    else if (script_fork_parse(line, &fork))
        inherit_mappings(mappings, &fork);
}

gboolean mappings_hold(const Mappings *mappings, int process, const char *path) {
    GHashTable *files = g_hash_table_lookup(mappings->processes, GINT_TO_POINTER(process));
    return files && g_hash_table_contains(files, path);
}

guint64 mappings_offset(const Mappings *mappings, int process, const PrintedPlace *place) {
    GHashTable *files = g_hash_table_lookup(mappings->processes, GINT_TO_POINTER(process));
    for (const Mapping *at = files ? g_hash_table_lookup(files, place->module) : NULL; at; at = at->older)
        if (place->address - at->start < at->size)
            return place->address - at->start + at->offset;
    return NO_OFFSET;
}
