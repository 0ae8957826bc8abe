#include "cli/command.h"

const Command IMPORT_COMMAND = {.name = "import"};
