#include <locale.h>
#include <string.h>

#include "unit.h"

typedef struct {
    char *path;
    GTestFunc test;
} Registered;

static GArray *registered;

void unit_register(const char *file, const char *name, GTestFunc test) {
    const char *area = strstr(file, "tests/unit/") + strlen("tests/unit");
    Registered entry = {g_strdup_printf("%.*s/%s", (int)(strlen(area) - strlen(".c")), area, name), test};
    if (!registered)
        registered = g_array_new(FALSE, FALSE, sizeof(Registered));
    g_array_append_val(registered, entry);
}

void unit_assert_contains(const char *text, const char *part, const char *where) {
    if (!text || !strstr(text, part))
        g_error("%s: \"%s\" does not contain \"%s\"", where, text ? text : "(null)", part);
}

const char *fixture_path(const char *name) {
    return g_test_get_filename(G_TEST_DIST, "fixtures", name, NULL);
}

/* These exist under LeakSanitizer. NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* GLib leaks the names of each test's folders on purpose, so only the tests' own allocations count. */
static void count_leaks(gboolean on) {
    if (__lsan_enable)
        (on ? __lsan_enable : __lsan_disable)();
}

static void run_test(gconstpointer entry) {
    count_leaks(TRUE);
    ((const Registered *)entry)->test();
    count_leaks(FALSE);
}

int main(int argc, char **argv) {
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    for (guint i = 0; registered && i < registered->len; i++) {
        const Registered *entry = &g_array_index(registered, Registered, i);
        g_test_add_data_func(entry->path, entry, run_test);
    }
    count_leaks(FALSE);
    int status = g_test_run();
    count_leaks(TRUE);
    return status;
}
