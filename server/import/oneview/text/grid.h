/* A compare page's header, whose second row names the runs. */
#pragma once

#include "import/table/sheet.h"

/* If the sheet has such a header, replaces the one that was read from its first row alone. */
void grid_recognise(Sheet *sheet);
