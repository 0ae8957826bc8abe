#pragma once

#include "import/bundle/bundle.h"

/* `path` is KIND/REPORT/FILE under tests/fixtures. Adds that report's files, with `content` in place of that
 * one. Returns FALSE if there is no such file. */
gboolean add_fixture_report(Bundle *bundle, const char *path, GBytes *content);
