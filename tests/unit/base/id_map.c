#include "base/id_map.h"

#include "unit.h"

UNIT_TEST(hashes_are_ordered_as_signed_numbers_and_equal_ones_stay_in_turn) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (guint count = 0; count < 3000; count = 2 * count + 1) {
        g_autofree guint64 *hashes = g_new(guint64, count + 1);
        for (guint i = 0; i < count; i++)
            hashes[i] = hash_mix(0, (guint64)g_rand_int_range(random, 0, (gint32)count));
        g_autofree guint *order = order_of_hashes(hashes, count);
        for (guint i = 1; i < count; i++) {
            g_assert_cmpuint(order[i], <, count);
            g_assert_cmpint((gint64)hashes[order[i - 1]], <=, (gint64)hashes[order[i]]);
            g_assert_true(hashes[order[i - 1]] != hashes[order[i]] || order[i - 1] < order[i]);
        }
    }
}
