/* Accounts for everything that was handed over, so that nothing is skipped silently. */
#pragma once

#include "import/import.h"

/* Adds a failure for each input that no importer knew, and gathers the warnings. Fails if there is no report.
 */
gboolean outcome_settle(Import *import, Bundle *bundle, GError **error);
