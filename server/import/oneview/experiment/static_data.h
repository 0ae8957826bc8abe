/* The files about the binary, which all runs of an experiment share. */
#pragma once

#include "import/oneview/experiment/files.h"

/* Gives the loops their true nesting. */
void read_nests(RunReading *reading);

/* Gives the rows the static analyser's figures and advice, their source, assembly and compile options. */
void read_static_data(RunReading *reading);
