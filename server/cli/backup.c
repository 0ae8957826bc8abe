#include "cli/command.h"

const Command BACKUP_COMMAND = {.name = "backup"};
