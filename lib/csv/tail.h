/* What a file may have after its last row: a trailer, sqlcmd's count, or rows to pass over. */
#ifndef DL_TAIL_H
#define DL_TAIL_H

#include "csv/part.h"

/* How many records at the end are not rows, so that a block must not take them before it is known
 * whether they are the last. */
size_t tail_records(const struct file_part *part);
/* The bytes of `text`, which is whole records up to the part's end, that are rows. Sets *failure if
 * the trailer is missing. */
size_t tail_find(const struct file_part *part, struct span text, const char **failure);

/* Whether the part's unread text ends as in "(3 rows affected)", with that number. */
bool tail_read_count(struct file_part *part, uint64_t *rows);

#endif
