#include "binary/evidence/mca.h"

#include <glib/gstdio.h>
#include <string.h>

#include "base/json.h"
#include "binary/x86/assembler.h"

#define REGION_BEGIN "# LLVM-MCA-BEGIN\n"
#define REGION_END "# LLVM-MCA-END\n"

enum {
    OLDEST_VERSION = 13, /* the first that prints regions as JSON */
    NEWEST_VERSION = 40,
    MOST_CALLS = 20, /* each takes 40 ms, most of it to start */
    MOST_INSTRUCTIONS = 3000,
    SIMULATED_INSTRUCTIONS = 3000,
    LEAST_ITERATIONS = 8,
    MOST_RESOURCES = 128,
};

enum {
    REGION_LOOP,
    REGION_ACCESSES,
    REGION_CHAIN,
};

struct Mca {
    char *program;
    guint calls;
};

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

Mca *mca_find(void) {
    char *program = find_program();
    return program ? g_memdup2(&(Mca){program}, sizeof(Mca)) : NULL;
}

void mca_free(Mca *mca) {
    g_free(mca->program);
    g_free(mca);
}

/* llvm-mca starts no load before the instruction's other operands are on their way, as a processor does. That
 * would lengthen a chain, so its arithmetic is given without loads. */
static void append_region(GString *text, const Code *code, const GArray *path, const GArray *positions,
                          gboolean is_chain) {
    g_string_append(text, REGION_BEGIN);
    for (guint i = 0; i < positions->len; i++) {
        const Operation *operation = path_operation(path, index_at(positions, i));
        gboolean computes =
            is_float_arithmetic(operation) || (operation->is_float && uses_divider(operation));
        append_for_assembler(text, code, operation->instruction, is_chain && computes);
    }
    g_string_append(text, REGION_END);
}

static cJSON *run_mca(const Mca *mca, const char *input, guint iterations) {
    g_autofree char *path = NULL, *output = NULL;
    int file = g_file_open_tmp("loopscope-XXXXXX.s", &path, NULL), status = 1;
    if (file < 0)
        return NULL;
    g_autofree char *count = g_strdup_printf("--iterations=%u", iterations);
    char *argv[] = {mca->program, "--json", "--mcpu=native", "--instruction-info=false", count, path, NULL};
    if (write(file, input, strlen(input)) == (ssize_t)strlen(input))
        g_spawn_sync(NULL, argv, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, &status, NULL);
    g_close(file, NULL);
    g_unlink(path);
    return status == 0 ? cJSON_Parse(output) : NULL;
}

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const cJSON *region_of(const cJSON *report, int index) {
    return cJSON_GetArrayItem(member(report, "CodeRegions"), index);
}

static double per_iteration(const cJSON *region, const char *key) {
    const cJSON *summary = member(region, "SummaryView");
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
    cJSON_ArrayForEach(item, member(member(region, "ResourcePressureView"), "ResourcePressureInfo")) {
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

static Cycles *read_cycles(const Mca *mca, const cJSON *report, const GArray *path, const GArray *positions,
                           const Chain *chain) {
    const cJSON *loop = region_of(report, REGION_LOOP), *target = member(report, "TargetInfo");
    const char *processor = json_get_text(target, "CPUName");
    /* Old versions drop what they cannot read, and model an unknown processor as one of 2011. */
    if (per_iteration(loop, "Instructions") != positions->len || !processor ||
        g_strv_contains((const char *const[]){"generic", "x86-64", NULL}, processor))
        return NULL;
    Cycles *cycles = g_new0(Cycles, 1);
    Pressure pressure = read_pressure(loop, path, positions),
             accesses = read_pressure(region_of(report, REGION_ACCESSES), NULL, NULL);
    const char *busiest = cJSON_GetStringValue(
        cJSON_GetArrayItem(member(target, "Resources"), share_out(cycles, &pressure, &accesses)));
    if (busiest)
        g_snprintf(cycles->busiest, sizeof cycles->busiest, "%.*s", (int)strcspn(busiest, "."), busiest);
    g_snprintf(cycles->model, sizeof cycles->model, "%s, %s", strrchr(mca->program, '/') + 1, processor);
    cycles->front_end =
        per_iteration(loop, "TotaluOps") / json_get_number(member(loop, "SummaryView"), "DispatchWidth");
    cycles->dependency = known_or(per_iteration(region_of(report, REGION_CHAIN), "TotalCycles"),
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

Cycles *mca_model(Mca *mca, const Code *code, const GArray *path, const Chain *chain) {
    g_autoptr(GArray) positions = index_list_new();
    for (guint i = 0; i < path->len; i++) {
        Work work = path_operation(path, i)->work;
        if (work != WORK_NONE && work != WORK_CALL && work != WORK_INNER_LOOP)
            g_array_append_val(positions, i);
    }
    if (!positions->len || positions->len > MOST_INSTRUCTIONS || mca->calls++ >= MOST_CALLS)
        return NULL;
    g_autoptr(GString) input = g_string_new(ASSEMBLER_PREAMBLE);
    append_region(input, code, path, positions, FALSE);
    g_string_append(input, REGION_BEGIN PLAIN_ACCESSES REGION_END);
    /* It takes no load to depend on a store. */
    if (chain->iterations && !chain->through_memory)
        append_region(input, code, path, chain->positions, TRUE);
    g_autoptr(cJSON) report =
        run_mca(mca, input->str, MAX(SIMULATED_INSTRUCTIONS / positions->len, LEAST_ITERATIONS));
    return read_cycles(mca, report, path, positions, chain);
}
