#include "import/oneview/experiment/literal.h"

#include "base/error.h"
#include "unit.h"

static void assert_reads_as(const char *text, const char *json) {
    g_autoptr(cJSON) value = literal_parse(text, NULL);
    g_autofree char *printed = cJSON_PrintUnformatted(value);
    g_assert_cmpstr(printed, ==, json);
}

static void assert_refused(const char *text, const char *part) {
    g_autoptr(GError) error = NULL;
    g_assert_null(literal_parse(text, &error));
    g_assert_error(error, LOOPSCOPE_ERROR, ERROR_MALFORMED);
    assert_contains(error->message, part);
}

UNIT_TEST(lua_tables) {
    assert_reads_as("-- note\na = { b = {{1, 2}, 'x\\n'}, [\"c d\"] = true, e = nil }\nf = -1.5e2",
                    "{\"a\":{\"b\":[[1,2],\"x\\n\"],\"c d\":true,\"e\":null},\"f\":-150}");
}

UNIT_TEST(json_with_extra_and_missing_commas) {
    assert_reads_as("{\"a\": [1, 2,], \"b\": \"x\ty\\u00e9\" \"c\": {\"d\": 1,},}",
                    "{\"a\":[1,2],\"b\":\"x\\tyé\",\"c\":{\"d\":1}}");
}

UNIT_TEST(code_and_deep_nesting_are_refused) {
    assert_refused("a = 1\nb = os.exit(1)", "line 2");
    g_autofree char *deep = g_strnfill(100000, '[');
    assert_refused(deep, "limit on nesting");
}

UNIT_TEST(every_cut_is_noticed) {
    const char *whole = "{\"a\": [1, {\"b\": \"x\\\"y\"}], \"c\": {\"d\": true}}";
    for (gsize length = 0; whole[length]; length++) {
        g_autofree char *start = g_strndup(whole, length);
        assert_refused(start, "cut off");
    }
}
