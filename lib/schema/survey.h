/* Reads a source's rows, to give each column of a design the first type that all its values fit. */
#ifndef DL_SURVEY_H
#define DL_SURVEY_H

#include "schema/design.h"

bool survey_is_needed(const struct design *design);
/* Whether the surveyed design rests on something that survey_guard cannot watch. */
bool survey_needs_every_row(const struct design *design);
/* False if a type was widened after some rows had passed. They are then to be surveyed again, since
 * a wider type may not take all that a narrower one did: `true` is a boolean, but no integer. */
bool survey_rows(struct design *design, struct reader *rows, size_t threads);

/* For a design that was surveyed from only some of these rows. Call it before their first block.
 * If one of them would have changed the design, *is_outgrown is set, and the run fails. */
void survey_guard(const struct design *design, struct reader *rows, bool *is_outgrown);

#endif
