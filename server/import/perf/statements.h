/* A template from a system or third-party header that was not inlined is still, most often, the code of one
 * statement of the user's. The stacks tell which. */
#pragma once

#include "import/perf/profile.h"

/* Sets SourceMap.used_at for the functions of the closed profile. */
void profile_find_statements(const Profile *profile);
