#include "import/bundle/bundle.h"
