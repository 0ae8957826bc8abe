#include "binary/sorted.h"

#include "base/containers.h"
#include "base/sort.h"

static int compare_addresses(gconstpointer a, gconstpointer b) {
    guint64 left = *(const guint64 *)a, right = *(const guint64 *)b;
    return COMPARE(left, right);
}

void sort_by_address(GArray *array) {
    g_array_sort(array, compare_addresses);
}

guint count_below(GArray *array, guint64 address) {
    return count_before(&address, array->data, array->len, g_array_get_element_size(array),
                        compare_addresses);
}

gpointer last_at_or_before(GArray *array, guint64 address) {
    guint count = count_below(array, address + 1);
    return count ? array_element(array, count - 1) : NULL;
}
