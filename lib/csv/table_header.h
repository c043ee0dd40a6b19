#ifndef DL_TABLE_HEADER_H
#define DL_TABLE_HEADER_H

#include "io/output.h"

/* Starts a table: writes its header, and has the output quote any row that would be skipped when it
 * is read again. Nothing may have been written yet. */
void table_header_write(struct output *out, const struct strings *names);
/* For rows whose header is written elsewhere. */
void table_header_assume(struct output *out, const struct strings *names);

#endif
