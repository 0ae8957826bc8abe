#include "cli/command.h"

const Command DELETE_COMMAND = {.name = "delete"};
