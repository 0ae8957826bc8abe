/* ONE View writes its trees as Lua tables up to 2.18, and since then as JSON with trailing commas, missing
 * commas and raw tabs. One reader takes both, and runs nothing. */
#pragma once

#include "base/json.h"

/* Reads one value, or a series of `name = value` statements as an object. A Lua table becomes an object if
 * its first entry has a key, else an array. Fails with ERROR_MALFORMED and "line N: cause". The caller frees
 * it. */
cJSON *literal_parse(const char *text, GError **error);
