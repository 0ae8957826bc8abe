/* A toy model of rain. Each of its six kernels is slow for another reason, which a patch in fixes/ removes.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DROPS = 1 << 23,
    CELLS = 1000,
    GAUGES = 16,
    MINUTES = 128,
    FIELDS = 1 << 19
};

static double height[DROPS], fall[DROPS];
static double water[CELLS], density[CELLS], radius[CELLS], mass[CELLS];
static double east[CELLS], north[CELLS], wind[CELLS];
static float rain[GAUGES][MINUTES], mean_rain[GAUGES][MINUTES];
static unsigned char soak[FIELDS], flooded[FIELDS + 1];

#define KERNEL __attribute__((noinline)) static

KERNEL void move_drops(double step) {
    for (int drop = 0; drop < DROPS; drop++)
        fall[drop] += 9.8 * step;
    for (int drop = 0; drop < DROPS; drop++)
        fall[drop] *= 0.99;
    for (int drop = 0; drop < DROPS; drop++)
        height[drop] -= fall[drop] * step;
}

KERNEL void find_density(double volume) {
    for (int cell = 0; cell < CELLS; cell++)
        density[cell] = water[cell] / volume;
}

KERNEL void weigh_drops(void) {
    for (int cell = 0; cell < CELLS; cell++)
        mass[cell] = 4.19 * pow(radius[cell], 3);
}

KERNEL void measure_wind(void) {
    for (int cell = 0; cell < CELLS; cell++)
        wind[cell] = sqrt(east[cell] * east[cell] + north[cell] * north[cell]);
}

KERNEL void smooth_gauges(void) {
    for (int gauge = 0; gauge < GAUGES; gauge++) {
        float mean = 0;
        for (int minute = 0; minute < MINUTES; minute++) {
            mean = 0.9f * mean + rain[gauge][minute];
            mean_rain[gauge][minute] = mean;
        }
    }
}

KERNEL int list_flooded(long level) {
    int count = 0;
    for (int field = 0; field < FIELDS; field++) {
        if (soak[field] > level)
            flooded[count++] = soak[field];
    }
    return count;
}

static int next_random(void) {
    static unsigned state;
    state = state * 1664525u + 1013904223u;
    return (int)(state >> 22);
}

int main(int argc, char **argv) {
    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 60, floods = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        water[cell] = next_random(), radius[cell] = 1 + next_random();
        east[cell] = next_random(), north[cell] = next_random();
        rain[cell % GAUGES][cell / GAUGES] = (float)next_random();
    }
    for (int field = 0; field < FIELDS; field++)
        soak[field] = next_random() % 256;
    for (long step = 0; step < steps; step++) {
        move_drops(0.01);
        for (int part = 0; part < 5000; part++)
            find_density(3 + part);
        floods += list_flooded(100 + step % 8);
        for (int part = 0; part < 300; part++)
            weigh_drops();
        floods += list_flooded(120 + step % 8);
        for (int part = 0; part < 2000; part++)
            measure_wind();
        for (int part = 0; part < 2000; part++)
            smooth_gauges();
        floods += list_flooded(140 + step % 8);
    }
    printf("height %.0f, density %.3f, mass %.0f, wind %.0f, rain %.0f, floods %ld from %d\n", height[0],
           density[0], mass[0], wind[0], mean_rain[0][9], floods, flooded[0]);
    return 0;
}
