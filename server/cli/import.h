#pragma once

#include "cli/command.h"
#include "import/import.h"

/* Reads a file, a folder or a perf recording without storing it. Fails if any report in it cannot be read. */
Import *read_whole_path(char *path, GError **error);
