/* The cells in which ONE View's pages pack several facts. Texts that come back belong to `run`. */
#pragma once

#include "import/table/record.h"

typedef struct {
    gint64 number;      /* NO_NUMBER where the cell has none */
    const char *module; /* or NULL */
    Region place;       /* `file` is NULL without debug data; it spans a list of regions */
} LoopPlace;

/* Reads "Loop 7 - mg.c:21-28 - exe [...]", without the tree's marks. The middle part may be empty, and
 * both later parts may be missing. Returns FALSE for a cell that is no loop's. */
gboolean cell_loop_label(const char *cell, Run *run, LoopPlace *loop);

/* Reads "exe - mg.c:21-28 [...]" or "exe - ". */
LoopPlace cell_source_location(const char *cell, Run *run);

/* Reads "mg.c:21-28", "/src/mg.c: 21-28" or "mg.c:21". Other text is a file without lines. */
Region cell_region(const char *cell, Run *run);

/* Gives a row without a place the regions of "mg.c:21-28,rand.c:5-9". Its own file is taken to be the one
 * with the most lines, and a header only if there is nothing else. */
void cell_add_regions(const char *cell, Run *run, Row *row);

/* Adds the shares of "System (%): 95.26 Pthread (%): 4.74", with any white space or none between them. */
void cell_add_categories(const char *cell, Categories **categories);

/* Returns the record's Categories cell, or "". */
const char *record_categories(const Record *record);
