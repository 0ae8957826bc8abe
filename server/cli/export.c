#include "cli/command.h"

const Command EXPORT_COMMAND = {.name = "export"};
