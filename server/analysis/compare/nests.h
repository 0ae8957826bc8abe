/* Compared functions that open into their paired loops, flattened to the lines that are on show. */
#pragma once

#include "analysis/compare/ranking.h"

#define NEST_KEY_SIZE (2 * PAIRED_KEY_SIZE - 1)

typedef struct {
    guint function; /* a row of the functions' comparison */
    guint loop;     /* a row of the loops' comparison, or NO_INDEX on the function's own line */
    guint depth;
    gboolean has_children, is_open;
} NestLine;

/* Returns the lines (NestLine) of `rows`, which are rows of `functions`, in their order. `loops` orders
 * siblings, and its comparison is a nested one of the same runs. `open` lists, between commas, the keys of
 * open lines, or "all" and
 * "-KEY" for the exceptions. A loop that one compiler inlined elsewhere is under both functions. The caller
 * frees the array. */
GArray *nest_lines(const Comparison *functions, const GArray *rows, const Ranking *loops, const char *open);

/* The same with nothing open, which needs no loops. */
GArray *closed_lines(const Comparison *functions, const GArray *rows);

/* A line's key is its function's, followed by its loop's if it has one. `loops` may otherwise be NULL. */
void nest_key_write(const Comparison *functions, const Comparison *loops, const NestLine *line,
                    char key[NEST_KEY_SIZE]);
