/* Sends a delta's rows to the database in bulk. */
#ifndef DL_STAGE_H
#define DL_STAGE_H

#include "load/load.h"

/* Creates the stage, for a delta with this many fields. */
void stage_begin(struct load *load, size_t fields);
/* For the {line_index} of a statement that makes a stage. */
const char *stage_line_index(const struct load *load);
/* Whether the rows are sent while the session's zone is UTC. */
bool stage_shifts_zone(const struct load *load);
/* Assigns to the staged rows that meet the condition. */
void stage_update(const struct load *load, const char *assignments, const char *condition);
/* Gives those rows another of the STAGED_ roles. */
void stage_set_role(const struct load *load, const char *role, const char *condition);
/* Asks how many staged rows are one of `ops`. */
const char *stage_count(const struct load *load, const char *ops);

#endif
