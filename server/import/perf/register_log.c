#include "import/perf/register_log.h"

#include <string.h>

#include "base/sort.h"
#include "binary/x86/perf_registers.h"

enum {
    MOST_SAMPLES = 8192,
    BURST = 16,
    MOST_HALVINGS = 24,
};

/* Threads take turns, so that many with few samples each are thinned out too. */
static gboolean is_kept(const RegisterLog *log, const RegisterSample *sample) {
    return (sample->number / BURST + sample->thread) % (1U << log->halvings) == 0;
}

static void halve(RegisterLog *log) {
    RegisterSample *samples = (RegisterSample *)(void *)log->samples->data;
    guint count = 0;
    log->halvings++;
    for (guint i = 0; i < log->samples->len; i++)
        if (is_kept(log, &samples[i]))
            samples[count++] = samples[i];
    g_array_set_size(log->samples, count);
}

static gboolean read_registers(const char *text, guint64 *values) {
    guint found = 0;
    for (const char *colon; (colon = strchr(text, ':'));) {
        text += strspn(text, " ");
        size_t length = (size_t)(colon - text);
        char *end;
        guint64 value = g_ascii_strtoull(colon + 1, &end, 16);
        for (guint i = 0; i < GENERAL_REGISTERS; i++) {
            const char *name = PERF_REGISTER_NAMES[i];
            if (name[0] == text[0] && name[1] == text[1] && strncmp(text, name, length) == 0 &&
                !name[length]) {
                values[i] = value;
                found |= 1U << i;
            }
        }
        text = end;
    }
    return found == (1U << GENERAL_REGISTERS) - 1;
}

void register_log_add(RegisterLog *log, RegisterSample sample, const char *text) {
    if (!is_kept(log, &sample) || !read_registers(text, sample.registers))
        return;
    if (!log->samples)
        log->samples = g_array_new(FALSE, FALSE, sizeof sample);
    g_array_append_val(log->samples, sample);
    if (log->samples->len >= MOST_SAMPLES && log->halvings < MOST_HALVINGS)
        halve(log);
}

static int compare_samples(gconstpointer a, gconstpointer b) {
    const RegisterSample *left = a, *right = b;
    if (left->thread != right->thread)
        return left->thread < right->thread ? -1 : 1;
    return COMPARE(left->number, right->number);
}

void register_log_close(RegisterLog *log) {
    if (log->samples)
        g_array_sort(log->samples, compare_samples);
}
