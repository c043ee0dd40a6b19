/* For a database that takes rows best as text, or where it is to round or cut them: they go into a
 * table of their own, and from there into the stage. */
#ifndef DL_TEXT_STAGE_H
#define DL_TEXT_STAGE_H

#include "load/load.h"

/* Also creates the stage, if the database always takes rows so. */
void text_stage_create(struct load *load);
void text_stage_convert(struct load *load);

#endif
