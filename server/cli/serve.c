#include "cli/command.h"

const Command SERVE_COMMAND = {.name = "serve"};
