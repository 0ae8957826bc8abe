#include "import/importer.h"

const Importer RUN_FILE_IMPORTER = {.name = "run-file"};
