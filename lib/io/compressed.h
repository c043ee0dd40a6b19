#ifndef DL_COMPRESSED_H
#define DL_COMPRESSED_H

#include "io/stream.h"

/* Whether the bytes start as gzip, zstd, xz or bzip2 do. */
bool compressed_is_one(struct stream *bytes);
/* The contents, or `bytes` itself if it is none of those. A damaged or shortened one ends the
 * process. */
struct stream *compressed_open(struct stream *bytes, const char *name);

#endif
