/* The files within a .cubex, and the numbers in a metric's pair of them. */
#pragma once

#include <glib.h>

/* Returns the tar's files, from name to GBytes, or NULL if it is cut off. The caller frees the table.
 * Cube 4.8 writes wrong checksums, which libarchive refuses. */
GHashTable *cube_untar(GBytes *tar, GError **error);

/* A metric's values for some rows, which stand for nodes of the call tree, on every location. */
typedef struct CubeValues CubeValues;

/* Whether values of this "dtype" are plain numbers that add up. */
gboolean cube_type_adds_up(const char *type);

/* `index` and `data` are the files N.index and N.data. */
CubeValues *cube_values_new(GBytes *index, GBytes *data, const char *type, guint rows, guint locations,
                            GError **error);
void cube_values_free(CubeValues *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CubeValues, cube_values_free)

/* Adds `factor` times a row's value on each location to `sums`. A row that the file leaves out is zero. */
void cube_add_row(const CubeValues *values, guint row, double factor, double *sums);
