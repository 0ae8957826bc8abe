/* What kind of code time was spent in. A category is one of the names below or a library's name. */
#pragma once

#include "base/writer.h"

#define CATEGORY_APPLICATION "Application"
#define CATEGORY_MPI "MPI"
#define CATEGORY_OPENMP "OpenMP"
#define CATEGORY_TBB "TBB"
#define CATEGORY_PTHREAD "Pthread"
#define CATEGORY_MATH "Math"
#define CATEGORY_SYSTEM "System"
#define CATEGORY_IO "IO"
#define CATEGORY_STRING "String"
#define CATEGORY_MEMORY "Memory"
#define CATEGORY_OTHERS "Others"

typedef struct {
    char *name;
    double percent; /* of the owner's time: a row's, a thread's or the run's */
} CategoryShare;

/* A GArray of CategoryShare, largest first. NULL stands for "not known". */
typedef GArray Categories;

static inline CategoryShare *category_at(const Categories *categories, guint index) {
    return &g_array_index(categories, CategoryShare, index);
}

/* Adds `percent` to the category that a report calls `name` ("OMP", "Exe", "/usr/lib/libm.so"), creating
 * `*categories` on first use. Shares that are missing or not above zero are ignored. */
void categories_add(Categories **categories, const char *name, double percent);

/* Adds each of `categories`, which may be NULL, times `factor`. */
void categories_add_all(Categories **sum, const Categories *categories, double factor);

/* NULL for NULL. Free with g_array_unref. */
Categories *categories_copy(const Categories *categories);

/* Returns the share of `name`: 0 if it has none, MISSING if `categories` is NULL. */
double categories_percent(const Categories *categories, const char *name);

/* Writes {"OpenMP": 97.5, ...}. `categories` is not NULL. */
void categories_write(const Categories *categories, Writer *writer, const char *key, WriteNumber write_share);

/* The reverse; returns NULL for anything but an object with shares. Free with g_array_unref. */
Categories *categories_from_json(const cJSON *object);
