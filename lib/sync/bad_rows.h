/* A sync's rejects, from the first row of the source to the file that they are written to. */
#ifndef DL_BAD_ROWS_H
#define DL_BAD_ROWS_H

#include "sync/sync.h"

/* Before the source is read. If that is itself a file of rejects, it is only some of the rows. */
void bad_rows_begin(struct sync *sync);
/* Once it has been read: fails if there are more than are allowed, which may be none. */
void bad_rows_check(const struct sync *sync);
/* Once it is staged: has the database say which rows of the table the rejected ones stand for. */
void bad_rows_spare_keys(struct sync *sync);
void bad_rows_write(const struct sync *sync);
void bad_rows_notice(const struct sync *sync);

#endif
