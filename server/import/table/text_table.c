#include "import/importer.h"

const Importer TEXT_TABLE_IMPORTER = {.name = "text-table"};
