#include "import/importer.h"

const Importer ONEVIEW_EXPERIMENT_IMPORTER = {.name = "oneview-experiment"};
