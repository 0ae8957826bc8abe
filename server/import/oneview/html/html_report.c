#include "import/importer.h"

const Importer ONEVIEW_HTML_IMPORTER = {.name = "oneview-html"};
