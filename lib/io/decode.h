/* Turns a file's bytes into UTF-8 text. */
#ifndef DL_DECODE_H
#define DL_DECODE_H

#include "io/stream.h"

/* Bytes that UTF-8 never uses, and so can stand for something else inside the reader. */
#define DECODE_NO_QUOTE '\xfc'
#define DECODE_FIELD_END '\xfd'
#define DECODE_RECORD_END '\xfe'
/* Stands for bytes that the encoding does not allow, so that the reader can name their line. */
#define DECODE_INVALID '\xff'

/* Drops a byte-order mark and converts from `encoding` (NULL for UTF-8; a mark overrides it).
 * Returns `bytes` itself if there is nothing to convert. Fails if the input is plainly not text. */
struct stream *decode_encoding(struct stream *bytes, const char *name, const char *encoding);
/* Likewise, but undoes any compression first. */
struct stream *decode_text(struct stream *bytes, const char *name, const char *encoding);

#endif
