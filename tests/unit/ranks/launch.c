#include "import/ranks/launch.h"

#include "unit.h"

/* `wanted` is "RANK/SIZE JOB", or NULL for a process that is no rank. */
static void assert_launch(const char *variables, const char *wanted) {
    g_auto(GStrv) environment = g_strsplit(variables, " ", -1);
    Launch launch;
    g_autofree char *got = launch_read(environment, &launch)
                               ? g_strdup_printf("%d/%d %s", launch.rank, launch.size, launch.job)
                               : NULL;
    g_assert_cmpstr(got, ==, wanted);
}

#define BATCH "SLURM_JOB_ID=77 SLURM_SUBMIT_DIR=/home SLURM_NTASKS=16 "

UNIT_TEST(each_launcher_gives_a_rank_a_size_and_a_job) {
    assert_launch("OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=4 PMIX_RANK=3 PMIX_NAMESPACE=prterun-a/b@1",
                  "3/4 prterun-a_b_1");
    assert_launch("PMI_RANK=0 PMI_SIZE=2", "0/2 ");
    assert_launch("PMI_RANK=1 PMI_SIZE=2 I_MPI_HYDRA_UUID=9d26 PBS_JOBID=5.head", "1/2 5.head.9d26");
    assert_launch("PMIX_RANK=5", "5/0 ");
    assert_launch(BATCH "SLURM_PROCID=5 SLURM_STEP_ID=2 SLURM_STEP_NUM_TASKS=8", "5/8 77.2");
    assert_launch(BATCH "SLURM_PROCID=5 SLURM_STEP_ID=2 PMIX_RANK=5", "5/16 77.2");
    assert_launch("PMI_RANK=x PMI_SIZE=2", NULL);
}

UNIT_TEST(mpirun_decides_within_a_slurm_job_on_every_node) {
    assert_launch(BATCH "SLURM_PROCID=0 PMI_RANK=0 PMI_SIZE=4", "0/4 77");
    assert_launch(BATCH "SLURM_PROCID=1 SLURM_STEP_ID=0 PMI_RANK=1 PMI_SIZE=4", "1/4 77");
}

UNIT_TEST(a_batch_script_or_interactive_shell_is_no_rank) {
    assert_launch(BATCH "SLURM_PROCID=0", NULL);
    assert_launch(BATCH "SLURM_PROCID=0 SLURM_STEP_ID=4294967290", NULL);
    assert_launch(BATCH "SLURM_PROCID=0 SLURM_STEP_ID=0 SLURM_PTY_PORT=40000", NULL);
}

UNIT_TEST(launchers_are_known_by_their_whole_names) {
    g_assert_true(is_launcher("/opt/mpich/bin/mpiexec.hydra") && is_launcher("srun") &&
                  is_launcher("/bin/orted"));
    g_assert_false(is_launcher("/opt/srun/solver") || is_launcher("physrun") || is_launcher("mpirun_test"));
}

UNIT_TEST(absent_ranks_are_listed_in_ranges_up_to_a_dozen) {
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(int));
    for (int rank = 0; rank < 100; rank += 2)
        g_array_append_val(ranks, rank);
    g_autofree char *many = absent_ranks_phrase(ranks, 100),
                    *one = absent_ranks_phrase(g_array_set_size(ranks, 2), 0);
    g_assert_cmpstr(many, ==,
                    "ranks 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23 and others, 50 in all, of 100 are");
    g_assert_cmpstr(one, ==, "rank 1 is");
    g_assert_null(absent_ranks_phrase(g_array_set_size(ranks, 1), 1));
}
