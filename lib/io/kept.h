/* An input that can be read again, by any number of processes at once. */
#ifndef DL_KEPT_H
#define DL_KEPT_H

#include "io/input.h"
#include "io/spill.h"

struct kept_input {
    const char *name;
    struct strings files; /* if it is read from these; else it is a copy */
    const struct spill *spill;
    struct extent extent;
};

/* Copies the input's bytes and closes it. Of many files, only the list is kept. */
struct kept_input kept_copy(struct input *input, struct spill *spill);
struct input *kept_open(const struct kept_input *kept);

#endif
