/* A flag or a time that we cannot read would pass for a closed or deleted row. */
#ifndef DL_LEGIBLE_H
#define DL_LEGIBLE_H

#include "load/load.h"

/* Refuses a staged key whose rows hold a flag or a time that is spelled unlike those we write. */
void legible_check(const struct load *load);

#endif
