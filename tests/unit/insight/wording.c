#include "analysis/insight/wording.h"
#include "../unit.h"

UNIT_TEST(figures_never_have_an_exponent) {
    static const struct {
        double value;
        const char *seconds, *percent;
    } CASES[] = {
        {0.00004, "0 s", "0%"},      {0.007384, "0.0074 s", "0.0074%"}, {4.994999, "4.99 s", "5%"},
        {9.96, "9.96 s", "10%"},     {12.5, "12.5 s", "13%"},           {99.96, "100 s", "100%"},
        {1840.2, "1840 s", "1840%"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Phrase seconds = seconds_phrase(CASES[i].value), percent = percent_phrase(CASES[i].value);
        g_assert_cmpstr(seconds.text, ==, CASES[i].seconds);
        g_assert_cmpstr(percent.text, ==, CASES[i].percent);
    }
}
