#include "base/date.h"

#include "unit.h"

UNIT_TEST(dates_are_read_as_people_write_them) {
    static const char *const CASES[][2] = {
        {"2026-03-01", "2026-03-01T00:00:00"},
        {" 2026/3/1 9:05 ", "2026-03-01T09:05:00"},
        {"20260301", "2026-03-01T00:00:00"},
        {"2026-03-01T14:05:00.250Z", "2026-03-01T14:05:00Z"},
        {"2026-03-01T00:30:00+01:00", "2026-02-28T23:30:00Z"},
        {"2026-03-01 14:05:00 -0500", "2026-03-01T19:05:00Z"},
        {"Sun Mar 1 14:05:00 2026 +0100", "2026-03-01T13:05:00Z"},
        {"Sun Mar  1 14:05:00 UTC 2026", "2026-03-01T14:05:00Z"},
        {"March 1st, 2026 2:05 PM", "2026-03-01T14:05:00"},
        {"1.3.2026", "2026-03-01T00:00:00"},
        {"25/03/2026", "2026-03-25T00:00:00"},
        {"03/25/2026", "2026-03-25T00:00:00"},
        {"@1704110400", "2024-01-01T12:00:00Z"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *date = date_parse(CASES[i][0], NULL);
        g_assert_cmpstr(date, ==, CASES[i][1]);
    }
}

UNIT_TEST(unclear_dates_are_refused_with_the_cause) {
    static const char *const CASES[][2] = {
        {"03/01/2026", "day or the month first"},
        {"2026-02-30", "not a date"},
        {"soon", "not a date"},
        {"", "not a date"},
        {"1/3/26", "not a date"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(date_parse(CASES[i][0], &error));
        assert_contains(error->message, CASES[i][1]);
    }
}
