#include "cli/command.h"

const Command LIST_COMMAND = {.name = "list"};
