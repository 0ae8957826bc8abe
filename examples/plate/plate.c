/* Heat spreads through a plate, whose rows are shared out among MPI ranks. Each rank has as many rows, but
 * the top of the plate glows, and radiation is costly to compute: so rank 0 holds the others up.
 *
 *   mpicc -O2 -g plate.c -o plate -lm
 *   mpirun -n 4 loopscope record -o job/ -- ./plate
 *   loopscope import job/
 *
 * The Threads page shows the imbalance, and the findings name the line at which the other ranks wait.
 * Usage: plate [STEPS] */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 512,
    COLUMNS = 1024,
    GLOWING_ROWS = ROWS / 8,
};

/* A rank's rows are 1 to `rows`. Rows 0 and `rows` + 1 are copies of its neighbours' edges. */
typedef struct {
    int first_row, rows;
    int above, below; /* ranks */
    double (*now)[COLUMNS], (*next)[COLUMNS];
} Strip;

static void exchange_edges(const Strip *strip) {
    MPI_Sendrecv(strip->now[1], COLUMNS, MPI_DOUBLE, strip->above, 0, strip->now[strip->rows + 1], COLUMNS,
                 MPI_DOUBLE, strip->below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(strip->now[strip->rows], COLUMNS, MPI_DOUBLE, strip->below, 1, strip->now[0], COLUMNS,
                 MPI_DOUBLE, strip->above, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void conduct(const Strip *strip) {
    for (int i = 1; i <= strip->rows; i++)
        for (int j = 1; j < COLUMNS - 1; j++)
            strip->next[i][j] = 0.25 * (strip->now[i - 1][j] + strip->now[i + 1][j] + strip->now[i][j - 1] +
                                        strip->now[i][j + 1]);
}

static void radiate(const Strip *strip) {
    for (int i = 1; i <= strip->rows && strip->first_row + i <= GLOWING_ROWS; i++)
        for (int j = 1; j < COLUMNS - 1; j++)
            strip->next[i][j] += 1 - 1e-11 * pow(strip->next[i][j], 4.1);
}

static double hottest(const Strip *strip) {
    double own = 0, all;
    for (int i = 1; i <= strip->rows; i++)
        own = fmax(own, strip->now[i][COLUMNS / 2]);
    MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return all;
}

static void *warm_rows(int rows) {
    double(*cells)[COLUMNS] = malloc((size_t)rows * sizeof *cells);
    if (!cells)
        exit(MPI_Abort(MPI_COMM_WORLD, 1));
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < COLUMNS; j++)
            cells[i][j] = 293;
    return cells;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int first_row = rank * ROWS / size, rows = (rank + 1) * ROWS / size - first_row;
    Strip strip = {first_row,
                   rows,
                   rank > 0 ? rank - 1 : MPI_PROC_NULL,
                   rank + 1 < size ? rank + 1 : MPI_PROC_NULL,
                   warm_rows(rows + 2),
                   warm_rows(rows + 2)};

    double peak = 0;
    for (long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 2000; steps > 0; steps--) {
        exchange_edges(&strip);
        conduct(&strip);
        radiate(&strip);
        double(*old)[COLUMNS] = strip.now;
        strip.now = strip.next;
        strip.next = old;
        peak = hottest(&strip);
    }
    if (rank == 0)
        printf("The hottest point is at %.1f K.\n", peak);
    free(strip.now);
    free(strip.next);
    MPI_Finalize();
    return 0;
}
