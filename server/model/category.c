#include "model/category.h"

#include <string.h>

#include "base/containers.h"
#include "model/metric.h"

static const char *const ALIASES[][2] = {
    {"Exe", CATEGORY_APPLICATION},
    {"Binary", CATEGORY_APPLICATION},
    {"OMP", CATEGORY_OPENMP},
    {"I/O", CATEGORY_IO},
};

static const char *canonical_name(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(ALIASES); i++)
        if (g_ascii_strcasecmp(name, ALIASES[i][0]) == 0)
            return ALIASES[i][1];
    const char *slash = strrchr(name, '/');
    return slash && slash[1] ? slash + 1 : name;
}

static void clear_share(gpointer share) {
    g_free(((CategoryShare *)share)->name);
}

static int largest_first(gconstpointer a, gconstpointer b) {
    const CategoryShare *left = a, *right = b;
    if (left->percent != right->percent)
        return left->percent < right->percent ? 1 : -1;
    return strcmp(left->name, right->name);
}

static CategoryShare *find_share(const Categories *categories, const char *name) {
    for (guint i = 0; i < categories->len; i++)
        if (strcmp(category_at(categories, i)->name, name) == 0)
            return category_at(categories, i);
    return NULL;
}

void categories_add(Categories **categories, const char *name, double percent) {
    /* A report has a dozen categories. The rest of a longer list is pooled, so that adding stays cheap. */
    enum {
        MOST_CATEGORIES = 64
    };
    if (!isfinite(percent) || percent <= 0)
        return;
    if (!*categories)
        *categories = array_new_with_clear(sizeof(CategoryShare), clear_share);
    g_autofree char *text = g_utf8_make_valid(canonical_name(name), -1);
    const char *kept =
        find_share(*categories, text) || (*categories)->len < MOST_CATEGORIES ? text : CATEGORY_OTHERS;
    CategoryShare *share = find_share(*categories, kept);
    if (share) {
        share->percent += percent;
    } else {
        CategoryShare added = {g_strdup(kept), percent};
        g_array_append_val(*categories, added);
    }
    g_array_sort(*categories, largest_first);
}

void categories_add_all(Categories **sum, const Categories *categories, double factor) {
    for (guint i = 0; categories && i < categories->len; i++)
        categories_add(sum, category_at(categories, i)->name, category_at(categories, i)->percent * factor);
}

Categories *categories_copy(const Categories *categories) {
    Categories *copy = NULL;
    categories_add_all(&copy, categories, 1);
    return copy;
}

double categories_percent(const Categories *categories, const char *name) {
    if (!categories)
        return MISSING;
    const CategoryShare *share = find_share(categories, name);
    return share ? share->percent : 0;
}

void categories_write(const Categories *categories, Writer *writer, const char *key,
                      WriteNumber write_share) {
    write_object(writer, key);
    for (guint i = 0; i < categories->len; i++)
        write_share(writer, category_at(categories, i)->name, category_at(categories, i)->percent);
    write_object_end(writer);
}

Categories *categories_from_json(const cJSON *object) {
    Categories *categories = NULL;
    const cJSON *member;
    if (!cJSON_IsObject(object))
        return NULL;
    cJSON_ArrayForEach(member, object) {
        categories_add(&categories, member->string, member->valuedouble);
    }
    return categories;
}
