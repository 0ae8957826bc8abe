#include "binary/processor.h"

#include <string.h>
#include <time.h>

#include "model/metric.h"

static char *read_text(const char *path) {
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

gboolean processor_is_here(const char *description) {
    if (!description)
        return FALSE;
    g_autofree char *processors = read_text("/proc/cpuinfo"),
                    *escaped = g_regex_escape_string(description, -1);
    g_auto(GStrv) words = g_strsplit(escaped, " ", -1);
    g_autofree char *loosely_spaced = g_strjoinv(" +", words);
    return g_regex_match_simple(loosely_spaced, processors, 0, 0);
}

Processor processor_unknown(void) {
    return (Processor){MISSING, MISSING, MISSING, MISSING};
}

static char *cache_fact(guint index, const char *name) {
    g_autofree char *path = g_strdup_printf("/sys/devices/system/cpu/cpu0/cache/index%u/%s", index, name);
    return read_text(path);
}

static double cache_bytes(char level) {
    for (guint index = 0;; index++) {
        g_autofree char *found = cache_fact(index, "level"), *type = cache_fact(index, "type"),
                        *kibibytes = cache_fact(index, "size");
        if (!*found || !*kibibytes)
            return MISSING;
        if (*found == level && !g_str_has_prefix(type, "Instruction"))
            return 1024 * g_ascii_strtod(kibibytes, NULL);
    }
}

#ifdef __x86_64__
static double cpu_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The rate that the kernel reports leaves out turbo. A 32-bit multiply takes three cycles on every core since
 * Nehalem and Zen, so a chain of them is a clock. The fastest try was disturbed least. */
static double measure_hertz(void) {
    enum {
        TRIES = 20,
        ROUNDS = 4000,
        CYCLES_PER_ROUND = 3 * 64
    };
    double least_s = INFINITY;
    for (int try = 0; try < TRIES; try++) {
        double start_s = cpu_seconds();
        unsigned value = 3;
        for (int round = 0; round < ROUNDS; round++)
            __asm__ volatile(".rept 64\n\timul %0, %0\n\t.endr" : "+r"(value) : : "cc");
        least_s = fmin(least_s, cpu_seconds() - start_s);
    }
    return least_s > 0 ? (double)ROUNDS * CYCLES_PER_ROUND / least_s : MISSING;
}
#else
static double measure_hertz(void) {
    return MISSING;
}
#endif

Processor processor_here(void) {
    g_autofree char *processors = read_text("/proc/cpuinfo");
    guint bits = strstr(processors, " avx512f ") ? 512 : strstr(processors, " avx ") ? 256 : 128;
    return (Processor){cache_bytes('1'), cache_bytes('2'), cache_bytes('3'), measure_hertz(), bits};
}
