#include <string.h>

#include "import/oneview/experiment/profile_table.h"
#include "import/oneview/experiment/static_files.h"
#include "import/oneview/facts.h"
#include "model/detail.h"

BundleFile *static_file(const Experiment *experiment, const Row *row, const char *part,
                        const char *const *endings) {
    /* What stands before and after the module in a file's name. */
    static const char *const AFFIXES[][3][2] = {
        [ROW_FUNCTION] = {{"fct_", ""}, {"", "_fct"}, {"src_", "_fct"}},
        [ROW_LOOP] = {{"", ""}, {"src_", ""}},
    };
    static const char *const FOLDERS[] = {"static_data/", "", "shared/"};
    if (row->number == NO_NUMBER)
        return NULL;
    for (gsize folder = 0; folder < G_N_ELEMENTS(FOLDERS); folder++)
        for (gsize form = 0; form < G_N_ELEMENTS(AFFIXES[0]) && AFFIXES[row->kind][form][0]; form++)
            for (const char *const *ending = endings; *ending; ending++) {
                const char *const *affixes = AFFIXES[row->kind][form];
                BundleFile *file =
                    experiment_find(experiment, "%s%s/%s%s%s_%" G_GINT64_FORMAT "%s", FOLDERS[folder], part,
                                    affixes[0], row->module, affixes[1], row->number, *ending);
                if (file)
                    return file;
            }
    return NULL;
}

/* `location` reads "path:line", or ":0". Both texts are changed. */
static void add_instruction(cJSON *assembly, const char *address, char *location, char *text) {
    char *colon = location ? strrchr(location, ':') : NULL;
    int line = colon ? (int)MAX(profile_id(colon + 1), 0) : 0;
    if (colon)
        *colon = '\0';
    detail_add_instruction(assembly, address, line ? base_name(location) : NULL, line,
                           g_strchomp(g_strdelimit(text, "\t", ' ')), MISSING);
}

/* Reads "0x12d0::driver.c:25::Insn: CALL 1150::", the form before 2.14. */
static void add_marked_line(cJSON *assembly, char *line, char *mark) {
    char *text = g_strchomp(mark + strlen("::Insn: "));
    if (g_str_has_suffix(text, "::"))
        text[strlen(text) - 2] = '\0';
    *mark = '\0';
    char *location = strstr(line, "::");
    if (location)
        *location = '\0';
    add_instruction(assembly, line, location ? location + 2 : NULL, text);
}

static void read_assembly(RunReading *reading, Row *row) {
    static const char *const ENDINGS[] = {".csv", ".asm", NULL};
    g_autofree char *text = optional_text(reading, static_file(reading->experiment, row, "asm", ENDINGS));
    g_autoptr(cJSON) assembly = cJSON_CreateArray();
    char *rest = text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (!g_str_has_prefix(line, "0x"))
            continue;
        char *mark = strstr(line, "::Insn: ");
        if (mark) {
            add_marked_line(assembly, line, mark);
            continue;
        }
        const char *address = strsep(&line, ";");
        char *location = strsep(&line, ";");
        if (line)
            add_instruction(assembly, address, location, strsep(&line, ";"));
    }
    row_set_detail(row, DETAIL_ASSEMBLY, assembly);
}

static void read_source(RunReading *reading, Row *row) {
    g_autofree char *listing = optional_text(
        reading, static_file(reading->experiment, row, "sources", (const char *[]){".txt", NULL}));
    if (listing)
        oneview_set_source(row, listing);
}

static void copy_static_data(Run *run, Row *row, const Row *from) {
    for (MetricId metric = FUNCTION_METRIC_COUNT; metric < METRIC_COUNT; metric++)
        row_set(row, metric, row_get(from, metric));
    row->bottlenecks = run_text(run, from->bottlenecks);
    row->compile_options = run_text(run, from->compile_options);
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        if (part != DETAIL_CALLERS && row_detail(from, part))
            row_set_detail_text(row, part, row_detail(from, part));
}

static void read_row(RunReading *reading, Row *row) {
    if (row->number == NO_NUMBER)
        return;
    g_autofree char *key =
        function_key(row->module, row->number, row->kind == ROW_LOOP ? "loop" : "function");
    const Row *earlier = g_hash_table_lookup(reading->experiment->statics, key);
    if (earlier) {
        copy_static_data(reading->run, row, earlier);
        return;
    }
    g_hash_table_insert(reading->experiment->statics, g_steal_pointer(&key), row);
    if (row->kind == ROW_LOOP)
        read_cqa(reading, row);
    read_advice(reading, row);
    read_source(reading, row);
    read_assembly(reading, row);
}

static void set_options_by_file(Run *run, Row *function, GHashTable *by_file) {
    for (guint i = 0; i < row_region_count(function) && !function->compile_options; i++) {
        g_autofree char *key = g_strjoin("\n", function->module, row_region(function, i)->file, NULL);
        function->compile_options = run_text(run, g_hash_table_lookup(by_file, key));
    }
}

static void read_compile_options(RunReading *reading) {
    g_autoptr(Table) table = optional_table(
        reading, experiment_find(reading->experiment, "static_data/sources/compilation_options.csv"), "opts");
    if (!table)
        return;
    g_autoptr(GHashTable) by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    int module = table_column(table, "module");
    int file = table_column(table, "src_file");
    int options = table_column(table, "opts");
    for (guint i = 1; i < table->rows->len; i++)
        if (*table_cell(table, i, options))
            g_hash_table_insert(
                by_file, g_strjoin("\n", table_cell(table, i, module), table_cell(table, i, file), NULL),
                g_strstrip(g_strdup(table_cell(table, i, options))));
    for (guint i = 0; i < reading->run->functions->len; i++)
        set_options_by_file(reading->run, run_function(reading->run, i), by_file);
}

/* A function and its loops were compiled together. The CQA file's account is the older and the shorter. */
static void share_compile_options(const Run *run) {
    for (guint i = 0; i < run->loops->len; i++) {
        Row *loop = run_loop(run, i);
        if (loop->function && !loop->function->compile_options)
            loop->function->compile_options = loop->compile_options;
    }
    for (guint i = 0; i < run->loops->len; i++)
        if (run_loop(run, i)->function)
            run_loop(run, i)->compile_options = run_loop(run, i)->function->compile_options;
}

void read_static_data(RunReading *reading) {
    const Run *run = reading->run;
    for (guint i = 0; i < run->functions->len; i++)
        read_row(reading, run_function(run, i));
    for (guint i = 0; i < run->loops->len; i++)
        read_row(reading, run_loop(run, i));
    read_expert_loops(reading);
    read_compile_options(reading);
    share_compile_options(run);
}
