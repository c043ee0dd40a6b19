/* Numbers and dates as people write them. In the columns that rules say are numbers or times, a
 * reader hands over 1.234,50 € as 1234.50 and 23.11.2024 as 2024-11-23. Plain numbers, ISO dates
 * and whatever has no reading at all are left as they are, the last for the rule to refuse.
 *
 * A column has two possible readings: a decimal point or a comma, the day first or the month. Each
 * file's first rows rule out those that some value does not fit:
 *
 *   1,230   12,5     a comma, since 12,5 has no other reading
 *   1,230   4,000    both remain, and they differ, so the run fails at 1,230
 *   1,230   in a later file: as in the files before it
 *
 * A value that only a reading which was ruled out fits ends the process, rejects or not: the rows
 * before it may have been misread. A column whose first rows are plain is not looked at again. */
#ifndef DL_SPELLING_H
#define DL_SPELLING_H

#include "key/key.h"

/* Call before the first block: after it, this does nothing. What the user stated comes from the
 * reader's layout. It does nothing the second time, nor to a database's rows, a delta or a joined
 * stream. side_new calls it.
 *
 * `sets_rows_aside` is for a caller that has rejects of its own, and not the reader's. */
void spelling_watch(struct reader *reader, const struct rules *rules, bool sets_rows_aside);

/* A usage failure if the user stated something that no column of this table is subject to. */
void spelling_require_use(const struct reader *reader, const struct rules *rules);

#endif
