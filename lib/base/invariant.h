/* Assertions for the builds that the tests shrink. The release compiles them, and emits nothing. */
#ifndef DL_INVARIANT_H
#define DL_INVARIANT_H

#include <assert.h>

#include "base/span.h"

/* For a check that takes a loop of its own. */
#define CHECKS_INVARIANTS (DL_SHRINK > 1)

#define INVARIANT(condition) assert(!CHECKS_INVARIANTS || (condition))

#endif
