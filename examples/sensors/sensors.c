/* Summarises a table of sensor readings. Each of its three kernels has one common fault, which a patch in
 * fixes/ mends. */
#include <stdio.h>
#include <stdlib.h>

enum {
    TIMES = 512,
    SENSORS = 1024,
    SITES = 1024,
    DAYS = 1200
};

static float readings[TIMES][SENSORS];
static float totals[SENSORS];
static float energies[TIMES];
static float gains[SITES];

#define KERNEL __attribute__((noinline)) static

static unsigned next_random(unsigned *state) {
    *state = *state * 1664525u + 1013904223u;
    return *state >> 16;
}

/* Serial: it limits how well the program scales. */
KERNEL void take_readings(unsigned seed) {
    for (int time = 0; time < TIMES; time++)
        for (int sensor = 0; sensor < SENSORS; sensor++)
            readings[time][sensor] = (float)next_random(&seed) / 65536;
}

/* Strided: the inner loop walks down a column, and uses 4 bytes of each cache line that it loads. */
KERNEL void total_by_sensor(int sensors) {
#pragma omp parallel for
    for (int sensor = 0; sensor < sensors; sensor++) {
        for (int time = 0; time < TIMES; time++) {
            totals[sensor] += readings[time][sensor];
        }
    }
}

/* Scalar: the compiler may not reorder a sum of floats, so it adds them one at a time. */
KERNEL void energy_by_time(int sensors, float level) {
#pragma omp parallel for
    for (int time = 0; time < TIMES; time++) {
        float energy = 0;
        for (int sensor = 0; sensor < sensors; sensor++) {
            float swing = readings[time][sensor] - level;
            energy += swing * swing;
        }
        energies[time] += energy;
    }
}

/* Unbalanced: early sites have been in use the longest, and the first thread gets them all. */
KERNEL void age_sites(float wear) {
#pragma omp parallel for schedule(static)
    for (int site = 0; site < SITES; site++) {
        float gain = 1;
        for (int day = 2 * site; day < DAYS; day++) {
            gain -= wear * gain * gain;
        }
        gains[site] += gain;
    }
}

int main(int argc, char **argv) {
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 700;
    long sensors = argc > 2 ? strtol(argv[2], NULL, 10) : SENSORS;
    if (rounds < 1 || sensors < 1 || sensors > SENSORS) {
        fprintf(stderr, "Usage: sensors [ROUNDS [SENSORS]], with up to %d sensors\n", SENSORS);
        return 2;
    }
    for (long round = 0; round < rounds; round++) {
        take_readings((unsigned)round);
        total_by_sensor((int)sensors);
        for (int level = 1; level <= 4; level++)
            energy_by_time((int)sensors, (float)level / 4);
        age_sites(1 / (float)(round + 100));
    }
    printf("total %.0f, energy %.0f, gain %.0f\n", totals[0], energies[0], gains[0]);
    return 0;
}
