/* The rest of an experiment's folder, which must not be taken for tables of its own. */
#pragma once

#include "import/bundle.h"

/* Claims what ONE View writes under `root`. Other reports that lie there are left alone. */
void claim_experiment_files(Bundle *bundle, const char *root);
