#include "import/ranks/launch.h"

#include <stdlib.h>
#include <string.h>

/* The first that is set decides: mpirun's ranks inherit the variables of the Slurm job around them. */
static const struct {
    const char *rank, *size;
} LAUNCHERS[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}, {"PMI_RANK", "PMI_SIZE"}, /* MPICH and Intel MPI */
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},   {"PALS_RANKID", "PMI_SIZE"}, {"PMIX_RANK", "PMI_SIZE"},
};

static const char *const BATCH_IDS[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", NULL};
static const char *const LAUNCH_IDS[] = {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "I_MPI_HYDRA_UUID",
                                         "PALS_APID", NULL};

/* Returns -1 unless the variable is a whole number from 0. */
static int number_in(char **environment, const char *name) {
    const char *text = g_environ_getenv(environment, name);
    gint64 number;
    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT - 1, &number, NULL) ? (int)number : -1;
}

/* Slurm also sets SLURM_PROCID for a batch script and an interactive shell, which are no ranks. The first has
 * no step; the second has a terminal, or a step number from the top of the unsigned range. */
static int slurm_rank(char **environment) {
    gboolean is_step = !g_environ_getenv(environment, "SLURM_STEP_ID")
                           ? !g_environ_getenv(environment, "SLURM_SUBMIT_DIR")
                           : number_in(environment, "SLURM_STEP_ID") >= 0;
    return is_step && !g_environ_getenv(environment, "SLURM_PTY_PORT")
               ? number_in(environment, "SLURM_PROCID")
               : -1;
}

static int slurm_size(char **environment) {
    int size = number_in(environment, "SLURM_STEP_NUM_TASKS");
    return size > 0 ? size : number_in(environment, "SLURM_NTASKS");
}

static const char *first_set(char **environment, const char *const *names) {
    while (*names && !g_environ_getenv(environment, *names))
        names++;
    return *names ? g_environ_getenv(environment, *names) : NULL;
}

/* Under mpirun, Slurm's step is that of a daemon, which the ranks on mpirun's own node do not have. */
static void name_job(char **environment, gboolean is_slurm_task, Launch *launch) {
    const char *batch = first_set(environment, BATCH_IDS), *own = first_set(environment, LAUNCH_IDS);
    if (is_slurm_task)
        own = g_environ_getenv(environment, "SLURM_STEP_ID");
    g_snprintf(launch->job, sizeof launch->job, "%.40s%s%.50s", batch ? batch : "", batch && own ? "." : "",
               own ? own : "");
    g_strcanon(launch->job, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-", '_');
}

gboolean launch_read(char **environment, Launch *launch) {
    *launch = (Launch){-1, -1};
    for (size_t i = 0; launch->rank < 0 && i < G_N_ELEMENTS(LAUNCHERS); i++) {
        launch->rank = number_in(environment, LAUNCHERS[i].rank);
        launch->size = launch->rank < 0 ? -1 : number_in(environment, LAUNCHERS[i].size);
    }
    int task = slurm_rank(environment);
    gboolean is_slurm_task = task >= 0 && (launch->rank < 0 || (launch->rank == task && launch->size < 0));
    if (is_slurm_task)
        *launch = (Launch){task, slurm_size(environment)};
    if (launch->size <= launch->rank)
        launch->size = 0;
    name_job(environment, is_slurm_task, launch);
    return launch->rank >= 0;
}

gboolean is_launcher(const char *path) {
    return g_regex_match_simple(
        "(^|/)((mpirun|mpiexec)(\\.\\w+|_rsh|_mpt)*|orterun|orted|prterun|prted?|prun|srun|aprun|jsrun|"
        "(hydra_)?pmi_proxy|hydra_bstrap_proxy)$",
        path, G_REGEX_RAW, 0);
}

char *absent_ranks_phrase(const GArray *ranks, int size) {
    enum {
        MOST_RANGES = 12
    };
    g_autoptr(GString) list = g_string_new(NULL);
    int next = 0, absent = 0, ranges = 0;
    for (guint i = 0; i <= ranks->len; i++) {
        int present = i < ranks->len ? g_array_index(ranks, int, i) : size;
        if (present > next && ++ranges <= MOST_RANGES) {
            g_string_append_printf(list, "%s%d", absent ? ", " : "", next);
            if (present > next + 1)
                g_string_append_printf(list, "-%d", present - 1);
        }
        absent += MAX(present - next, 0);
        next = MIN(present, G_MAXINT - 1) + 1;
    }
    if (ranges > MOST_RANGES)
        g_string_append_printf(list, " and others, %d in all,", absent);
    if (size)
        g_string_append_printf(list, " of %d", size);
    return absent ? g_strdup_printf(absent == 1 ? "rank %s is" : "ranks %s are", list->str) : NULL;
}

static gboolean read_process(int process, Launch *launch) {
    g_autofree char *path = g_strdup_printf("/proc/%d/environ", process), *content = NULL;
    gsize length = 0;
    g_file_get_contents(path, &content, &length, NULL);
    g_autoptr(GPtrArray) environment = g_ptr_array_new();
    for (gsize at = 0; at < length; at += strlen(content + at) + 1)
        g_ptr_array_add(environment, content + at);
    g_ptr_array_add(environment, NULL);
    return launch_read((char **)environment->pdata, launch);
}

/* The kernel lists each thread's children apart. */
static void append_children(GArray *processes, int process) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", process);
    g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *path = g_build_filename(folder, thread, "children", NULL), *children = NULL;
        g_file_get_contents(path, &children, NULL, NULL);
        int child;
        for (char *at = children; at && (child = (int)strtol(at, &at, 10)) > 0;)
            g_array_append_val(processes, child);
    }
}

void local_ranks_look(LocalRanks *found, GPid ancestor) {
    Launch inherited, launch;
    read_process(ancestor, &inherited);
    g_autoptr(GArray) processes = g_array_new(FALSE, FALSE, sizeof(int));
    append_children(processes, ancestor);
    for (guint i = 0; i < processes->len; i++) {
        int process = g_array_index(processes, int, i);
        if (found->ranks && g_hash_table_contains(found->ranks, GINT_TO_POINTER(process)))
            continue;
        if (!read_process(process, &launch) ||
            (launch.rank == inherited.rank && launch.size == inherited.size)) {
            append_children(processes, process);
            continue;
        }
        found->ranks = found->ranks ? found->ranks : g_hash_table_new(NULL, NULL);
        g_hash_table_insert(found->ranks, GINT_TO_POINTER(process), GINT_TO_POINTER(launch.rank + 1));
        found->size = MAX(found->size, launch.size);
    }
}
