/* What a table's unique indexes mean for its staged rows, where the steps are run. As with
 * screens.h, this may miss a case, and only indexes whose columns are all staged are looked at. */
#ifndef DL_UNIQUE_H
#define DL_UNIQUE_H

#include "load/waits.h"

/* Sorted: each row that wants a value which the holder is to give up, or keeps if that is 0. */
struct waits unique_waits(struct load *load);

/* Blames each row that wants a value which another keeps. */
void unique_screen_held_values(struct load *load);
/* Parks, or suspects, each row that wants a value which an earlier line wants. */
void unique_screen_clashes(struct load *load);

#endif
