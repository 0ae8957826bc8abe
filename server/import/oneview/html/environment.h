/* Multi-run pages describe each run with the environment variables that were set for it. */
#pragma once

#include <glib.h>

/* Returns `page` without those variables, and otherwise unchanged. The caller frees it. */
char *page_without_environment(const char *page);
