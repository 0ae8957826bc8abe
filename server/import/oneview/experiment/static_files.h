/* The files about the binary, which all runs of an experiment share. */
#pragma once

#include "import/oneview/experiment/experiment.h"

/* Returns the row's file in the folder `part` ("cqa", "asm", "sources", "hierarchy") under any version's name
 * for it, or NULL. `endings` ends with NULL. */
BundleFile *static_file(const Experiment *experiment, const Row *row, const char *part,
                        const char *const *endings);

/* Sets a loop's figures, bottlenecks and compile options from its CQA file. */
void read_cqa(RunReading *reading, Row *loop);

/* Fills in, from expert_loops.csv, the loops that have no CQA file. */
void read_expert_loops(RunReading *reading);

void read_advice(RunReading *reading, Row *row);
