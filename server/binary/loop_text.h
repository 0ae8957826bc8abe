/* What the text of C, C++ or Fortran says of a loop's place, where the debug data leaves it open. Each
 * returns the line that the place has already if the text says nothing. */
#pragma once

#include "binary/source_files.h"
#include "model/row.h"

/* For a place that starts with no loop statement: that of the nearest OpenMP loop around it, or else of the
 * loop whose whole body it is, from line `top` on. */
int loop_text_statement(SourceFiles *sources, Region place, int top);

/* For a loop that holds others, and may have only their lines: the OpenMP loop whose whole body it is. */
int loop_text_shared_around(SourceFiles *sources, Region place, int top);

/* For a place that starts with a loop statement: the last of its lines that the indentation puts in the loop.
 */
int loop_text_last_line(SourceFiles *sources, Region place);
