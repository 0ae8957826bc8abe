#include "import/oneview/experiment/static_data.h"

#include <string.h>

#include "base/path.h"
#include "import/oneview/cells.h"
#include "import/oneview/facts.h"
#include "model/detail.h"

/* Returns the row's file in the folder `part` under any version's name for it, or NULL. */
static BundleFile *static_file(const Experiment *experiment, const Row *row, const char *part,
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

static gint64 loop_number(const cJSON *node) {
    return node->string && node->string[0] == '_' ? profile_id(node->string + 1) : NO_NUMBER;
}

static int line_of(const cJSON *number) {
    return cJSON_IsNumber(number) && number->valuedouble > 0 ? number->valueint : 0;
}

static void add_regions(Run *run, Row *loop, const cJSON *node) {
    const cJSON *source;
    cJSON_ArrayForEach(source, json_get(node, "src_regions")) {
        const char *path = json_get_text(source, "path");
        const char *file = run_text(run, path ? base_name(path) : NULL);
        const cJSON *lines;
        cJSON_ArrayForEach(lines, json_get(source, "regions")) {
            row_add_region(loop, (Region){file, line_of(cJSON_GetArrayItem(lines, 0)),
                                          line_of(cJSON_GetArrayItem(lines, 1))});
        }
    }
}

static Row *add_unsampled(RunReading *reading, Row *function, const cJSON *node) {
    Row *loop = run_add_loop(reading->run, function, NULL, loop_number(node));
    row_set(loop, METRIC_SELF_COVERAGE, 0);
    row_set(loop, METRIC_SELF_TIME, 0);
    row_set(loop, METRIC_SELF_MAX_TIME, 0);
    row_set(loop, METRIC_COVERAGE_DEVIATION, 0);
    row_set(loop, METRIC_TIME_DEVIATION, 0);
    add_regions(reading->run, loop, node);
    g_hash_table_insert(reading->loops, loop_key(loop->module, loop->number), loop);
    return loop;
}

/* `src` spans the loop's regions in its own file, and is what ONE View's pages call the loop. */
static void set_place(Run *run, Row *loop, const cJSON *node) {
    const char *source = json_get_text(node, "src");
    Region place = source ? cell_region(source, run) : (Region){NULL};
    if (place.file && place.first_line > 0)
        loop->place = place;
}

/* Places the loops under `node`, and appends to `placed` those that lie directly in it. */
static void place_loops(RunReading *reading, Row *function, const cJSON *node, GHashTable *seen,
                        GPtrArray *placed) {
    const cJSON *child;
    cJSON_ArrayForEach(child, node) {
        if (loop_number(child) == NO_NUMBER)
            continue;
        char *key = loop_key(function->module, loop_number(child));
        Row *loop = g_hash_table_lookup(reading->loops, key);
        gboolean is_own = !loop || loop->function == function ||
                          (!loop->function && g_strcmp0(loop->name, function->name) == 0);
        if (!is_own)
            g_free(key);
        if (!is_own || !g_hash_table_add(seen, key))
            continue;
        g_autoptr(GPtrArray) inner = g_ptr_array_new();
        place_loops(reading, function, child, seen, inner);
        if (!loop && inner->len == 0)
            continue;
        loop = loop ? loop : add_unsampled(reading, function, child);
        loop->function = function;
        loop->nesting = NESTING_KNOWN;
        set_place(reading->run, loop, child);
        for (guint i = 0; i < inner->len; i++)
            ((Row *)g_ptr_array_index(inner, i))->parent = loop;
        g_ptr_array_add(placed, loop);
    }
}

/* Returns the names of the functions that have loops. */
static GHashTable *names_with_loops(const Run *run) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->loops->len; i++)
        if (run_loop(run, i)->name)
            g_hash_table_add(names, (gpointer)run_loop(run, i)->name);
    return names;
}

/* An outer loop's inclusive maximum and mean add up its inner loops' own, which fell on different threads. */
static void drop_summed_figures(const Run *run) {
    for (guint i = 0; i < run->loops->len; i++) {
        Row *parent = run_loop(run, i)->parent;
        if (parent && run_loop(run, i)->thread_times) {
            row_set(parent, METRIC_MAX_TIME, MISSING);
            row_set(parent, METRIC_MEAN_TIME, MISSING);
        }
    }
}

static void warn_of_unplaced_loops(Run *run) {
    guint count = 0;
    for (guint i = 0; i < run->loops->len; i++)
        count += run_loop(run, i)->nesting == NESTING_UNKNOWN;
    if (count > 0)
        run_warn(run,
                 "How %u of the %u loops nest is not known. That is in the experiment's hierarchy/ files and "
                 "in its HTML folder.",
                 count, run->loops->len);
}

/* A function's hierarchy file lists every loop. Those without samples are added only where they hold one that
 * has some. */
void read_nests(RunReading *reading) {
    static const char *const ENDINGS[] = {".json", ".lua", NULL};
    Run *run = reading->run;
    g_autoptr(GHashTable) names = names_with_loops(run);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->functions->len; i++) {
        Row *function = run_function(run, i);
        if (!g_hash_table_contains(names, function->name))
            continue;
        g_autoptr(cJSON) tree =
            optional_literal(reading, static_file(reading->experiment, function, "hierarchy", ENDINGS));
        const cJSON *loops = json_get(json_get(tree, "__fct"), "loops");
        g_autoptr(GPtrArray) outermost = g_ptr_array_new();
        place_loops(reading, function, loops, seen, outermost);
    }
    drop_summed_figures(run);
    warn_of_unplaced_loops(run);
}

typedef struct {
    MetricId metric;
    const char *title;
    const char *expert_title; /* in expert_loops.csv */
} CqaColumn;

static const CqaColumn FIGURES[] = {
    {METRIC_VECTORIZATION_RATIO, "packed ratio all", "Vectorization Ratio (%)"},
    {METRIC_VECTOR_LENGTH_USE, "vec eff ratio all", "Vectorization Efficiency (%)"},
    {METRIC_CYCLES, "cycles L1", "CQA cycles"},
    {METRIC_PATHS, "nb paths", "Number of paths"},
    {METRIC_NONE},
};

/* The CQA file gives these as the cycles that would be left. */
static const CqaColumn SPEEDUPS[] = {
    {METRIC_SPEEDUP_NO_SCALAR_INTEGER, "cycles L1 if clean", "Speedup if no scalar integer"},
    {METRIC_SPEEDUP_FP_VECTORIZED, "cycles L1 if FP arith vectorized", "Speedup if FP arith vectorized"},
    {METRIC_SPEEDUP_FULLY_VECTORIZED, "cycles L1 if fully vectorized", "Speedup if fully vectorized"},
    {METRIC_SPEEDUP_FP_ONLY, "cycles L1 if only FP arith", "Speedup if FP only"},
    {METRIC_NONE},
};

/* The columns are named as our metrics are. Array access efficiency is the mean over the paths that access
 * memory. */
static void read_strides(const Table *table, Row *loop) {
    int columns[METRIC_COUNT];
    for (MetricId stride = METRIC_STRIDE_0; stride <= METRIC_STRIDE_INDIRECT; stride++) {
        columns[stride] = table_column(table, METRICS[stride].key);
        row_set(loop, stride, experiment_number(table_cell(table, table->rows->len - 1, columns[stride])));
    }
    double sum = 0, paths = 0;
    for (guint row = 1; row < MAX(table->rows->len - 1, 2); row++) {
        double streams[METRIC_COUNT];
        for (MetricId stride = METRIC_STRIDE_0; stride <= METRIC_STRIDE_INDIRECT; stride++)
            streams[stride] = experiment_number(table_cell(table, row, columns[stride]));
        double efficiency = stride_efficiency(streams, METRIC_STRIDE_0);
        sum += known_or(efficiency, 0);
        paths += is_known(efficiency);
    }
    row_set(loop, METRIC_ARRAY_ACCESS_EFFICIENCY, paths > 0 ? sum / paths : MISSING);
}

/* Whole rows may lack the last two fields. Without the average, the last row is just one of the paths. */
static gboolean is_cut_off(const Table *table) {
    guint last = table->rows->len - 1;
    return table_row(table, last)->width + 3 < table_row(table, 0)->width ||
           (table_number(table, last, "nb paths") > 1 && is_known(table_number(table, last, "path ID")));
}

/* The file has a row for each path, and last their average. */
static void read_cqa(RunReading *reading, Row *loop) {
    BundleFile *file = static_file(reading->experiment, loop, "cqa", (const char *[]){"_cqa.csv", NULL});
    g_autoptr(Table) table = optional_table(reading, file, "cycles L1");
    if (!table || table->rows->len < 2)
        return;
    guint last = table->rows->len - 1;
    if (is_cut_off(table)) {
        warn_damaged(reading, "%s, line %u: the file is cut off.", file->path, table_row(table, last)->line);
        return;
    }
    for (const CqaColumn *column = FIGURES; column->title; column++)
        row_set(loop, column->metric, table_number(table, last, column->title));
    for (const CqaColumn *column = SPEEDUPS; column->title; column++)
        if (row_get(loop, METRIC_CYCLES) > 0)
            row_set(loop, column->metric,
                    row_get(loop, METRIC_CYCLES) / table_number(table, last, column->title));
    read_strides(table, loop);
    oneview_set_bottlenecks(reading->run, loop, table_cell(table, last, table_column(table, "bottlenecks")));
    const char *options = table_cell(table, last, table_column(table, "comp_str"));
    if (!g_str_equal(options, "NA"))
        loop->compile_options = run_text(reading->run, options);
}

static void fill_from_expert_row(Row *loop, const Table *table, guint row, const CqaColumn *columns) {
    for (; columns->title; columns++)
        row_set(loop, columns->metric, table_number(table, row, columns->expert_title));
}

/* Fills in the loops that have no CQA file. */
static void read_expert_loops(RunReading *reading) {
    g_autoptr(Table) table = optional_table(
        reading, experiment_find(reading->experiment, "shared/run_%u/expert_loops.csv", reading->number),
        "ID");
    if (!table)
        return;
    int id = table_column(table, "ID");
    int module = table_column(table, "Module");
    for (guint i = 1; i < table->rows->len; i++) {
        const char *number = strrchr(table_cell(table, i, id), ' ');
        g_autofree char *key =
            loop_key(table_cell(table, i, module), number ? profile_id(number + 1) : NO_NUMBER);
        Row *loop = g_hash_table_lookup(reading->loops, key);
        if (loop && !is_known(row_get(loop, METRIC_PATHS)) &&
            table_row(table, i)->width == table_row(table, 0)->width) {
            fill_from_expert_row(loop, table, i, FIGURES);
            fill_from_expert_row(loop, table, i, SPEEDUPS);
        }
    }
}

/* Returns the length of a mark such as "<<image_row_maj>>", which stands for a picture or a folded list, or
 * 0. */
static gsize mark_length(const char *text) {
    if (text[0] != '<' || text[1] != '<')
        return 0;
    gsize length = 2;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return memchr(text, '_', length) && text[length] == '>' && text[length + 1] == '>' ? length + 2 : 0;
}

static void add_paragraph(GString *out, const char *heading, const char *text) {
    if (!text || !*text)
        return;
    g_string_append(g_string_append(out, out->len ? "\n\n" : ""), heading);
    while (*text) {
        text += mark_length(text);
        gsize plain = *text && !mark_length(text) ? 1 + strcspn(text + 1, "<") : 0;
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
    }
    while (out->len > 0 && g_ascii_isspace(out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
}

static void add_items(cJSON *advice, const cJSON *path, const char *kind) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(path, kind)) {
        const char *title = json_get_text(item, "title");
        /* This one repeats the assembly, at many times its length. */
        if (g_strcmp0(title, "ASM code") == 0)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        add_paragraph(text, "", json_get_text(item, "txt"));
        add_paragraph(text, "Details:\n", json_get_text(item, "details"));
        add_paragraph(text, "Workaround:\n", json_get_text(item, "workaround"));
        if (text->len > 0)
            detail_add_advice(advice, kind, title, text->str);
    }
}

static void add_headers(GString *text, const cJSON *part) {
    const cJSON *line;
    cJSON_ArrayForEach(line, json_get(part, "header")) {
        add_paragraph(text, "", cJSON_GetStringValue(line));
    }
}

static void read_advice(RunReading *reading, Row *row) {
    static const char *const KINDS[] = {"gain", "potential", "hint", "expert"};
    static const char *const ENDINGS[] = {"_text.json", "_text.lua", NULL};
    g_autoptr(cJSON) file = optional_literal(reading, static_file(reading->experiment, row, "cqa", ENDINGS));
    const cJSON *report = json_get(file, "_cqa_text_report");
    const cJSON *path = json_get(report, "AVG");
    if (!cJSON_IsObject(path))
        path = cJSON_GetArrayItem(json_get(report, "paths"), 0);
    g_autoptr(cJSON) advice = cJSON_CreateArray();
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++)
        add_items(advice, path, KINDS[i]);
    g_autoptr(GString) about = g_string_new(NULL);
    add_headers(about, json_get(report, "common"));
    add_headers(about, path);
    if (about->len > 0)
        detail_add_advice(advice, "expert", "What was analysed", about->str);
    row_set_detail(row, DETAIL_ADVICE, advice);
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
    g_autofree char *key = function_key(row->module, row->number, row_kind_name(row->kind));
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
