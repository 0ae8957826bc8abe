#include "base/cache.h"

#include "unit.h"

enum {
    VALUE_BYTES = 1 << 20
};

static Cache *cache_for(guint values) {
    return cache_new(values * VALUE_BYTES + VALUE_BYTES / 2, (GBoxedCopyFunc)g_bytes_ref,
                     (GDestroyNotify)g_bytes_unref);
}

static void put(Cache *cache, gint64 key, gint64 version, gsize bytes) {
    g_autoptr(GBytes) value = g_bytes_new(&key, sizeof key);
    cache_put(cache, key, version, value, bytes);
}

static gboolean holds(Cache *cache, gint64 key, gint64 version) {
    g_autoptr(GBytes) value = cache_get(cache, key, version);
    return value && *(const gint64 *)g_bytes_get_data(value, NULL) == key;
}

UNIT_TEST(the_least_recently_used_value_goes_first) {
    Cache *cache = cache_for(2);
    put(cache, 1, 1, VALUE_BYTES);
    put(cache, 2, 1, VALUE_BYTES);
    g_assert_true(holds(cache, 1, 1));
    put(cache, 3, 1, VALUE_BYTES);
    g_assert_true(holds(cache, 1, 1) && !holds(cache, 2, 1) && holds(cache, 3, 1));
    put(cache, 4, 1, (gsize)10 * VALUE_BYTES);
    g_assert_true(!holds(cache, 1, 1) && !holds(cache, 3, 1) && holds(cache, 4, 1));
    cache_free(cache);
}

UNIT_TEST(a_new_version_takes_the_room_of_the_old) {
    Cache *cache = cache_for(2);
    put(cache, 1, 1, VALUE_BYTES);
    put(cache, 2, 1, VALUE_BYTES);
    put(cache, 2, 2, VALUE_BYTES);
    g_assert_true(holds(cache, 1, 1) && !holds(cache, 2, 1) && holds(cache, 2, 2));
    cache_free(cache);
}
