/* For formats that are read from their end, or twice: a stream's bytes in a file. */
#ifndef DL_SPOOL_H
#define DL_SPOOL_H

#include "io/input.h"
#include "io/spill.h"

struct spool {
    int fd;
    size_t start, end; /* of the bytes, in the file */
    struct spill copy; /* unused if the file is the input's own */
};

/* The unread rest of `bytes`, which come from `input`. They are copied unless they are the input's
 * own, and it is a file. `temp_dir` may be NULL. */
struct spool spool_rest(struct stream *bytes, struct input *input, const char *temp_dir);
/* A copy in any case. */
struct spool spool_copy(struct stream *bytes, const char *temp_dir);
/* For a format that must start at the file's start: a copy, unless the bytes are the whole of the
 * input's file. */
struct spool spool_whole(struct stream *bytes, struct input *input, const char *temp_dir);
/* Returns the number of bytes read from `offset` in the file, which is 0 only at its end. */
size_t spool_read(const struct spool *spool, size_t offset, char *to, size_t room);
/* A stream that stands in for `bytes`, whose rest was spooled. It takes over the spool. */
struct stream *spool_resume(struct spool spool, struct stream *bytes);
void spool_free(struct spool *spool);

#endif
