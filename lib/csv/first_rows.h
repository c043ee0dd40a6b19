/* What a part's first rows settle. They are looked at, but stay unread. */
#ifndef DL_FIRST_ROWS_H
#define DL_FIRST_ROWS_H

#include "csv/part.h"

enum { SAMPLE_ROWS = 10000 };
#define SAMPLE_BYTES (16 * MIB)

/* Allows for a delimiter that ends every row but not the header, or the reverse, and passes over
 * sqlcmd's underline. Does nothing the second time. */
void first_rows_measure(struct file_part *part);

/* Fills `sample` with the first SAMPLE_ROWS rows, or as many as SAMPLE_BYTES hold. They may lie in
 * `text`. A fault only ends the sample. */
void first_rows_sample(const struct file_part *part, const struct respelling *respelling,
                       struct buf *text, struct canonical *sample);

/* The fields up to the last that has a value in some row of the sample. */
size_t first_rows_used_columns(const struct file_part *part);

#endif
