#include "import/bundle/originals.h"
