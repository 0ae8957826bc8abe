/* Works out, from the rows themselves, what holds for all the glued figures of one page. */
#pragma once

#include "import/oneview/text/glued_figures.h"

/* The figures are the header's columns from `first_column` on; `rows` has the text of each row's. */
FigureRules figure_rules_learn(const Header *header, guint first_column, const GPtrArray *rows);
