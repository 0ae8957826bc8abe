#include "cli/command.h"

const Command COMPARE_COMMAND = {.name = "compare"};
