#include "binary/evidence/mca.h"

#include <glib/gstdio.h>
#include <string.h>

#include "base/containers.h"
#include "base/json.h"
#include "base/path.h"
#include "base/sort.h"
#include "binary/x86/assembler.h"

#define REGION_BEGIN "# LLVM-MCA-BEGIN "
#define REGION_END "# LLVM-MCA-END\n"

enum {
    OLDEST_VERSION = 13, /* the first that prints regions as JSON */
    NEWEST_VERSION = 40,
    MOST_CALLS = 12,         /* each takes 30 ms to start */
    MOST_SIMULATED = 120000, /* instructions: half a second */
    MOST_RESOURCES = 128,
};

/* One call simulates all its loops equally often. A short loop needs many rounds to fill the pipeline. */
static const struct { guint most_instructions, iterations; } SIZES[] = {{24, 100}, {160, 24}, {3000, 6}};

typedef struct {
    McaQuestion question;
    GArray *positions; /* guint: of the path's operations that are modelled */
    guint size;        /* in SIZES */
} ModelledLoop;

/* Debian installs each version under a name of its own, and the plain name is often an old one. */
static char *find_program(void) {
    const char *chosen = g_getenv(MCA_VARIABLE);
    if (chosen)
        return *chosen ? g_find_program_in_path(chosen) : NULL;
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
        g_autofree char *name = g_strdup_printf("llvm-mca-%d", version);
        char *path = g_find_program_in_path(name);
        if (path)
            return path;
    }
    return g_find_program_in_path("llvm-mca");
}

/* llvm-mca starts no load before the instruction's other operands are on their way, as a processor does. That
 * would lengthen a chain, so its arithmetic is given without loads. */
static void append_region(GString *text, const ModelledLoop *loop, guint number, gboolean is_chain) {
    const GArray *positions = is_chain ? loop->question.chain->positions : loop->positions;
    g_string_append_printf(text, REGION_BEGIN "%s%u\n", is_chain ? "chain" : "loop", number);
    for (guint i = 0; i < positions->len; i++) {
        const Operation *operation = path_operation(loop->question.path, index_at(positions, i));
        gboolean computes =
            is_float_arithmetic(operation) || (operation->is_float && uses_divider(operation));
        append_for_assembler(text, loop->question.code, operation->instruction, is_chain && computes);
    }
    g_string_append(text, REGION_END);
}

static cJSON *run_mca(char *program, const char *input, guint iterations) {
    g_autofree char *path = NULL, *output = NULL;
    int file = g_file_open_tmp("loopscope-XXXXXX.s", &path, NULL), status = 1;
    if (file < 0)
        return NULL;
    g_autofree char *count = g_strdup_printf("--iterations=%u", iterations);
    char *argv[] = {program, "--json", "--mcpu=native", "--instruction-info=false", count, path, NULL};
    if (write(file, input, strlen(input)) == (ssize_t)strlen(input))
        g_spawn_sync(NULL, argv, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, &status, NULL);
    g_close(file, NULL);
    g_unlink(path);
    return status == 0 ? cJSON_Parse(output) : NULL;
}

static const cJSON *region_of(const cJSON *report, const char *sort, guint number) {
    g_autofree char *name = g_strdup_printf("%s%u", sort, number);
    const cJSON *region;
    cJSON_ArrayForEach(region, json_get(report, "CodeRegions")) {
        if (g_strcmp0(json_get_text(region, "Name"), name) == 0)
            return region;
    }
    return NULL;
}

static double per_iteration(const cJSON *region, const char *key) {
    const cJSON *summary = json_get(region, "SummaryView");
    return json_get_number(summary, key) / json_get_number(summary, "Iterations");
}

typedef struct {
    double all[MOST_RESOURCES], dividing[MOST_RESOURCES];
} Pressure;

/* The last "instruction" of the view is the sum of the others. `path` may be NULL. */
static Pressure read_pressure(const cJSON *region, const GArray *path, const GArray *positions) {
    Pressure pressure = {0};
    double count = per_iteration(region, "Instructions");
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(json_get(region, "ResourcePressureView"), "ResourcePressureInfo")) {
        double instruction = json_get_number(item, "InstructionIndex"),
               resource = json_get_number(item, "ResourceIndex"),
               usage = json_get_number(item, "ResourceUsage");
        if (!(instruction >= 0 && instruction < count && resource >= 0 && resource < MOST_RESOURCES))
            continue;
        pressure.all[(int)resource] += usage;
        if (path && uses_divider(path_operation(path, index_at(positions, (guint)instruction))))
            pressure.dividing[(int)resource] += usage;
    }
    return pressure;
}

/* Each processor names its resources in its own way. Those that plain loads and stores use are theirs. */
static int share_out(Cycles *cycles, const Pressure *loop, const Pressure *accesses) {
    int busiest = 0;
    for (int i = 0; i < MOST_RESOURCES; i++) {
        if (accesses->all[i] > 0) {
            cycles->load_store = fmax(cycles->load_store, loop->all[i]);
        } else {
            cycles->divider = fmax(cycles->divider, loop->dividing[i]);
            cycles->arithmetic = fmax(cycles->arithmetic, loop->all[i] - loop->dividing[i]);
        }
        busiest = loop->all[i] > loop->all[busiest] ? i : busiest;
    }
    return busiest;
}

static Cycles *read_cycles(const char *program, const cJSON *report, const ModelledLoop *asked,
                           guint number) {
    const GArray *path = asked->question.path, *positions = asked->positions;
    const Chain *chain = asked->question.chain;
    const cJSON *loop = region_of(report, "loop", number), *target = json_get(report, "TargetInfo");
    const char *processor = json_get_text(target, "CPUName");
    /* Old versions drop what they cannot read, and model an unknown processor as one of 2011. */
    if (per_iteration(loop, "Instructions") != positions->len || !processor ||
        g_strv_contains((const char *const[]){"generic", "x86-64", NULL}, processor))
        return NULL;
    Cycles *cycles = g_new0(Cycles, 1);
    Pressure pressure = read_pressure(loop, path, positions),
             accesses = read_pressure(region_of(report, "accesses", 0), NULL, NULL);
    const char *busiest = cJSON_GetStringValue(
        cJSON_GetArrayItem(json_get(target, "Resources"), share_out(cycles, &pressure, &accesses)));
    if (busiest)
        g_snprintf(cycles->busiest, sizeof cycles->busiest, "%.*s", (int)strcspn(busiest, "."), busiest);
    g_snprintf(cycles->model, sizeof cycles->model, "%s, %s", base_name(program), processor);
    cycles->front_end =
        per_iteration(loop, "TotaluOps") / json_get_number(json_get(loop, "SummaryView"), "DispatchWidth");
    cycles->dependency = known_or(per_iteration(region_of(report, "chain", number), "TotalCycles"),
                                  chain->positions->len ? chain->cycles : MISSING);
    if (chain->positions->len && !chain->iterations)
        cycles->dependency = per_iteration(loop, "TotalCycles");
    double parts =
        fmax(fmax(cycles->divider, cycles->arithmetic), fmax(cycles->load_store, cycles->front_end));
    cycles->total = cycles->dependency > 2 * parts
                        ? cycles->dependency
                        : fmax(per_iteration(loop, "TotalCycles"), cycles->dependency);
    return cycles;
}

/* Returns whether llvm-mca ran to its end. The loops are of one size. */
static gboolean ask(char *program, const ModelledLoop *loops, guint count) {
    g_autoptr(GString) input =
        g_string_new(ASSEMBLER_PREAMBLE REGION_BEGIN "accesses0\n" PLAIN_ACCESSES REGION_END);
    for (guint i = 0; i < count; i++) {
        append_region(input, &loops[i], i, FALSE);
        /* It takes no load to depend on a store. */
        if (loops[i].question.chain->iterations && !loops[i].question.chain->through_memory)
            append_region(input, &loops[i], i, TRUE);
    }
    g_autoptr(cJSON) report = run_mca(program, input->str, SIZES[loops->size].iterations);
    for (guint i = 0; i < count; i++) {
        Cycles *cycles = read_cycles(program, report, &loops[i], i);
        if (cycles) {
            g_free(*loops[i].question.cycles);
            *loops[i].question.cycles = cycles;
        }
    }
    return report != NULL;
}

static ModelledLoop prepare(McaQuestion question) {
    ModelledLoop loop = {question, index_list_new()};
    for (guint i = 0; i < question.path->len; i++) {
        Work work = path_operation(question.path, i)->work;
        if (work != WORK_NONE && work != WORK_CALL && work != WORK_INNER_LOOP)
            g_array_append_val(loop.positions, i);
    }
    while (loop.size < G_N_ELEMENTS(SIZES) && loop.positions->len > SIZES[loop.size].most_instructions)
        loop.size++;
    return loop;
}

static void clear_loop(gpointer loop) {
    g_array_unref(((ModelledLoop *)loop)->positions);
}

DEFINE_RISING_ORDER(smallest_first, ModelledLoop, size)

/* Returns those (ModelledLoop) that there is time for, by size. */
static GArray *choose_loops(const McaQuestion *questions, guint count) {
    GArray *loops = array_new_with_clear(sizeof(ModelledLoop), clear_loop);
    for (guint i = 0, simulated = 0; i < count && simulated < MOST_SIMULATED; i++) {
        ModelledLoop loop = prepare(questions[i]);
        if (!loop.positions->len || loop.size == G_N_ELEMENTS(SIZES)) {
            clear_loop(&loop);
            continue;
        }
        simulated += (loop.positions->len + questions[i].chain->positions->len) * SIZES[loop.size].iterations;
        g_array_append_val(loops, loop);
    }
    g_array_sort(loops, smallest_first);
    return loops;
}

typedef struct {
    guint first, count;
} McaCall;

/* One unknown instruction fails a whole call, whose halves are then asked apart. */
void mca_answer(const McaQuestion *questions, guint count) {
    g_autofree char *program = count ? find_program() : NULL;
    if (!program)
        return;
    g_autoptr(GArray) chosen = choose_loops(questions, count);
    const ModelledLoop *loops = &g_array_index(chosen, ModelledLoop, 0);
    McaCall calls[G_N_ELEMENTS(SIZES) + 2 * MOST_CALLS];
    guint planned = 0;
    for (guint i = 0; i < chosen->len; i++) {
        if (i == 0 || loops[i].size != loops[i - 1].size)
            calls[planned++] = (McaCall){i, 0};
        calls[planned - 1].count++;
    }
    for (guint i = 0; i < MIN(planned, MOST_CALLS); i++) {
        guint half = calls[i].count / 2;
        if (!ask(program, loops + calls[i].first, calls[i].count) && half) {
            calls[planned++] = (McaCall){calls[i].first, half};
            calls[planned++] = (McaCall){calls[i].first + half, calls[i].count - half};
        }
    }
}
