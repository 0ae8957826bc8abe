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

int main(int argc, char **argv) {
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    for (guint i = 0; registered && i < registered->len; i++) {
        const Registered *entry = &g_array_index(registered, Registered, i);
        g_test_add_func(entry->path, entry->test);
    }
    return g_test_run();
}
