#include "import/run_file/write.h"
