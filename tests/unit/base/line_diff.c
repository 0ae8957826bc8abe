#include "base/line_diff.h"

#include "unit.h"

/* Bars part the lines. The result has each line's index in `to`, or "-". */
static void assert_diff(const char *from, const char *to, const char *wanted) {
    g_autofree char *left = g_strdelimit(g_strdup(from), "|", '\n'),
                    *right = g_strdelimit(g_strdup(to), "|", '\n');
    g_auto(Lines) before = lines_of(left), after = lines_of(right);
    g_autofree guint *same = line_diff(before, after);
    g_autoptr(GString) got = g_string_new(NULL);
    for (guint i = 0; i < before.count; i++)
        g_string_append_printf(got, same[i] == NO_INDEX ? "-" : "%u", same[i]);
    g_assert_cmpstr(got->str, ==, wanted);
}

UNIT_TEST(lines_are_followed_across_edits) {
    assert_diff("a|b|c", "a|b|c", "012");
    assert_diff("a|b|c", "x|a|y|c|z", "1-3");
    assert_diff("a = 1|b", "\ta=1\r|b", "01");
    assert_diff("", "a", "-");
    assert_diff("a|b|c|d", "c|d|x|b", "--01");
}

UNIT_TEST(repeated_lines_follow_their_neighbours) {
    assert_diff("x|for|a|}|for|b|}|y", "for|n|}|for|a|}|for|b|}", "-345678-");
}
