/* A recording's samples by address, with the code, debug data and source lines of their functions: all that
 * the analysis needs to run again, without perf or the binaries. It holds no stack bytes and no register
 * values.
 *
 * The file is a little-endian GVariant dictionary. Later versions may add keys, and must read it as it is. */
#pragma once

#include "import/perf/binaries.h"

/* Call it after the analysis, which chooses the source lines. The caller frees the result. */
GBytes *kept_samples_write(const Profile *profile, const Binaries *binaries);

/* Returns the closed profile, and fills `binaries`, which is new; or NULL if the content is damaged. */
Profile *kept_samples_read(GBytes *content, Binaries *binaries);
