/* What differs between the columns besides their times. */
#include <string.h>

#include "analysis/compare/story.h"
#include "base/pattern.h"

static const char *const FIELDS[][2] = {
    {"compiler", "Compiler"},
    {"flags", "Flags"},
    {"threads", "Threads"},
    {"processes", "Processes"},
    {"nodes", "Nodes"},
    {"host", "Host"},
    {"cpu", "CPU"},
    {"architecture", "Architecture"},
    {"microarchitecture", "Microarchitecture"},
    {"os", "Operating system"},
    {"executable", "Executable"},
    {"command", "Command"},
    {"commit_id", "Commit"},
    {"branch", "Branch"},
    {"tool", "Profiler"},
    {"tool_version", "Profiler version"},
};

static char *field_text(const Run *run, const char *key) {
    const RunField *field = RUN_FIELDS;
    while (!g_str_equal(field->key, key))
        field++;
    if (field->is_text)
        return g_strdup(RUN_TEXT(run, field));
    return is_known(RUN_NUMBER(run, field)) ? g_strdup_printf("%.0f", RUN_NUMBER(run, field)) : NULL;
}

/* Repeats ought to agree. Where they do not, the column shows each value that they have. */
static char *column_text(const Comparison *comparison, const Column *column, const char *key) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (guint run = column->first; run < column->first + column->count; run++) {
        g_autofree char *text = field_text(comparison_run(comparison, run), key);
        if (text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
            g_ptr_array_add(texts, g_steal_pointer(&text));
    }
    g_ptr_array_add(texts, NULL);
    return texts->len > 1 ? g_strjoinv(" / ", (char **)texts->pdata) : NULL;
}

static gboolean takes_argument(const char *flag) {
    static const char *const FLAGS[] = {"-o",      "-I",      "-D",     "-L",       "-x",
                                        "-J",      "-module", "-mllvm", "-include", "-isystem",
                                        "--param", "-MF",     "-MT",    "-Xclang",  NULL};
    return g_strv_contains(FLAGS, flag);
}

/* Flags about files and logs say nothing of the code. */
static gboolean is_bookkeeping(const char *flag) {
    static const char *const PATTERNS[] = {"-o",
                                           "-c",
                                           "-I*",
                                           "-L*",
                                           "-J*",
                                           "-module",
                                           "-isystem",
                                           "-M",
                                           "-MD",
                                           "-MMD",
                                           "-MF",
                                           "-MP",
                                           "-MT",
                                           "-Minfo*",
                                           "-W*",
                                           "-grecord*",
                                           "-frecord*",
                                           "--driver-mode*",
                                           "--gcc-toolchain*",
                                           NULL};
    return any_pattern_matches(PATTERNS, flag);
}

/* GCC records -march=native as the processor's name, and then every feature that it has or lacks. */
static gboolean describes_processor(const char *flag) {
    return pattern_matches("--param*l#-cache*", flag, NULL) ||
           (g_str_has_prefix(flag, "-m") && !strchr(flag, '='));
}

static gboolean expands_native(const char *text) {
    return strstr(text, "l1-cache-line-size=") != NULL;
}

static gboolean names_processor(const char *flag) {
    return g_str_has_prefix(flag, "-march=") || g_str_has_prefix(flag, "-mtune=");
}

/* Returns the flags that matter, in order, each with its argument. `fold` leaves out what -march stands for.
 */
static GPtrArray *split_flags(const char *text, gboolean fold) {
    GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
    gboolean is_native = fold && expands_native(text);
    g_auto(GStrv) words = g_strsplit_set(text, " \t\n'", -1);
    for (char **word = words; *word; word++) {
        if (**word != '-')
            continue;
        const char *flag = *word;
        const char *argument = takes_argument(flag) && word[1] ? *++word : NULL;
        g_autofree char *whole = g_strjoin(" ", flag, argument, NULL);
        if (!is_bookkeeping(flag) && !(is_native && describes_processor(whole)))
            g_ptr_array_add(flags, g_steal_pointer(&whole));
    }
    return flags;
}

/* Returns the flags of `text` that `other` lacks; none if either is unknown. */
static cJSON *flags_missing_from(const char *text, const char *other) {
    cJSON *list = cJSON_CreateArray();
    if (!text || !other)
        return list;
    g_autoptr(GPtrArray) flags = split_flags(text, TRUE), others = split_flags(other, FALSE);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < others->len; i++)
        g_hash_table_add(known, others->pdata[i]);
    gboolean both_native = expands_native(text) && g_hash_table_contains(known, "-march=native");
    if (expands_native(other))
        g_hash_table_add(known, (gpointer) "-march=native");
    for (guint i = 0; i < flags->len; i++)
        if (!(both_native && names_processor(flags->pdata[i])) && g_hash_table_add(known, flags->pdata[i]))
            cJSON_AddItemToArray(list, cJSON_CreateString(flags->pdata[i]));
    return list;
}

static void add_flag_changes(cJSON *difference, const GPtrArray *texts, guint baseline) {
    cJSON *added = cJSON_AddArrayToObject(difference, "added"),
          *removed = cJSON_AddArrayToObject(difference, "removed");
    for (guint i = 0; i < texts->len; i++) {
        cJSON_AddItemToArray(added, flags_missing_from(texts->pdata[i], texts->pdata[baseline]));
        cJSON_AddItemToArray(removed, flags_missing_from(texts->pdata[baseline], texts->pdata[i]));
    }
}

/* A value that one report gives and another does not is no known difference. */
static gboolean known_values_differ(const GPtrArray *texts) {
    const char *first = NULL;
    for (guint i = 0; i < texts->len; i++) {
        first = first ? first : texts->pdata[i];
        if (texts->pdata[i] && !g_str_equal(first, texts->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

cJSON *comparison_differences(const Comparison *comparison) {
    cJSON *differences = cJSON_CreateArray();
    for (size_t field = 0; field < G_N_ELEMENTS(FIELDS); field++) {
        g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
        for (guint i = 0; i < comparison->columns->len; i++)
            g_ptr_array_add(texts,
                            column_text(comparison, comparison_column(comparison, i), FIELDS[field][0]));
        if (!known_values_differ(texts))
            continue;
        cJSON *difference = json_append_object(differences);
        json_add_text(difference, "key", FIELDS[field][0]);
        json_add_text(difference, "label", FIELDS[field][1]);
        cJSON *values = cJSON_AddArrayToObject(difference, "values");
        for (guint i = 0; i < texts->len; i++)
            cJSON_AddItemToArray(values,
                                 texts->pdata[i] ? cJSON_CreateString(texts->pdata[i]) : cJSON_CreateNull());
        if (g_str_equal(FIELDS[field][0], "flags"))
            add_flag_changes(difference, texts, comparison->options.baseline);
    }
    return differences;
}
