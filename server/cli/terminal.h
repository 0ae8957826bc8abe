#pragma once

/* Returns `text` with spaces for its control characters, which could move the cursor or recolour the
 * terminal. The caller frees it. */
char *printable(const char *text);
