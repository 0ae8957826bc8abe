#include "import/importer.h"

const Importer PERF_SCRIPT_IMPORTER = {.name = "perf-script"};
