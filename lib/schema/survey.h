/* Reads a source's rows, to give each column of a design the first type that all its values fit. */
#ifndef DL_SURVEY_H
#define DL_SURVEY_H

#include "schema/design.h"

bool survey_is_needed(const struct design *design);
/* False if a type was widened after some rows had passed. They are then to be surveyed again, since
 * a wider type may not take all that a narrower one did: `true` is a boolean, but no integer. */
bool survey_rows(struct design *design, struct reader *rows, size_t threads);

#endif
