/* Where a row stands among the others of its run. That time is a function's coverage and a loop's own
 * coverage. */
#pragma once

#include "model/run.h"

typedef struct {
    guint rank; /* from 1, among the rows of its kind */
    guint count;
    const Row *hotter; /* the next in each direction, or NULL */
    const Row *colder;
} HeatRank;

HeatRank heat_rank(const Run *run, const Row *row);

typedef struct {
    const Row *row;
    guint depth; /* from 0 */
} NestEntry;

/* Returns the nest (NestEntry) that `row` is in, in tree order with the hottest sibling first: its function
 * and that function's loops or, without one, its outermost loop and all within. Past `most` entries, only
 * the way to `row` is added. The caller frees the array. */
GArray *nest_around(const Run *run, const Row *row, guint most);
