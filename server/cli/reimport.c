#include "cli/command.h"

const Command REIMPORT_COMMAND = {.name = "reimport"};
