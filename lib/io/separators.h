#ifndef DL_SEPARATORS_H
#define DL_SEPARATORS_H

#include "io/stream.h"

/* The text, with separators of any length replaced by the two stand-in bytes in decode.h, so that
 * the scanner has only single bytes to look for. Either may be NULL. */
struct stream *separators_open(struct stream *text, const char *field_end, const char *record_end);

#endif
