#include "query/request.h"

#include "unit.h"

static guint edits_to_come;

static gboolean query_beside_edits(Request *request, GError **error) {
    g_string_append(request->out, "reply");
    if (edits_to_come == 0)
        return TRUE;
    edits_to_come--;
    return fail(error, ERROR_CHANGED, "changed");
}

UNIT_TEST(a_query_is_asked_again_after_an_edit_but_not_for_ever) {
    g_autoptr(Request) request = request_new(NULL);
    g_autoptr(GError) error = NULL;
    edits_to_come = 3;
    g_assert_true(request_answer(request, query_beside_edits, &error));
    g_assert_cmpstr(request->out->str, ==, "reply");

    edits_to_come = 100;
    g_assert_false(request_answer(request, query_beside_edits, &error));
    g_assert_error(error, LOOPSCOPE_ERROR, ERROR_CHANGED);
}
