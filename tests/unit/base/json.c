#include "base/json.h"

#include "unit.h"

static char *printed(double number) {
    GString *out = g_string_new("");
    json_append_number(out, number);
    return g_string_free(out, FALSE);
}

UNIT_TEST(numbers_print_short) {
    const struct {
        double number;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-0.0, "0"},
        {0.1 + 0.2, "0.3"},
        {-12.5, "-12.5"},
        {100, "100"},
        {0.00001, "0.00001"},
        {9.99999999999, "10"},
        {123456789012345, "123456789012345"},
        {1e-12, "1e-12"},
        {2.0 / 3, "0.6666666667"},
        {-1.234567891e-9, "-0.000000001234567891"},
        {-999999999999999, "-999999999999999"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = printed(cases[i].number);
        g_assert_cmpstr(text, ==, cases[i].text);
    }
}

UNIT_TEST(numbers_of_every_size_keep_ten_digits) {
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int i = 0; i < 20000; i++) {
        double number = g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -14, 20));
        g_autofree char *text = printed(number);
        g_autoptr(cJSON) parsed = cJSON_Parse(text);
        g_assert_cmpfloat(fabs(parsed->valuedouble - number), <=, fabs(number) * 6e-10);
    }
}
