/* Cuts a reader's input into blocks of whole records. This is the one step that threads cannot
 * share, so it parses no more than the top of each file. */
#ifndef DL_TAKE_H
#define DL_TAKE_H

#include "csv/reader.h"

/* Settles what depends on the current part's first rows, unless that is done. */
void take_begin_part(struct reader *reader);
bool take_records(struct reader *reader, struct block *block);

#endif
