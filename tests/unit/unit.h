/* Unit tests register themselves: UNIT_TEST(keys_survive_reordering) { ... } in tests/unit/model/keys.c
 * runs as /model/keys/keys_survive_reordering. */
#pragma once

#include "model/run.h"

void unit_register(const char *file, const char *name, GTestFunc test);

#define UNIT_TEST(name)                                                                                      \
    static void name(void);                                                                                  \
    __attribute__((constructor)) static void register_##name(void) {                                         \
        unit_register(__FILE__, #name, name);                                                                \
    }                                                                                                        \
    static void name(void)

#define assert_near(got, wanted) g_assert_cmpfloat_with_epsilon(got, wanted, 1e-6)
#define assert_missing(value) g_assert_false(is_known(value))
#define assert_contains(text, part) unit_assert_contains(text, part, G_STRLOC)

void unit_assert_contains(const char *text, const char *part, const char *where);

/* Returns the path of a file under tests/fixtures. It lives until the test ends. */
const char *fixture_path(const char *name);
