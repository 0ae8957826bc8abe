/* Text from files, made safe to show: a control character could move the cursor or recolour the terminal. */
#pragma once

#include <stdio.h>

/* Returns `text` as one line of valid UTF-8, with spaces for its control characters. The caller frees it. */
char *printable(const char *text);

/* Prints it so, but with its tabs and line breaks. */
void print_safely(FILE *file, const char *text);

/* Takes colours and the like out of what was copied from a terminal. */
void strip_colours(char *text);
