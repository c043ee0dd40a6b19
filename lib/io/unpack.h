/* The files of an input, one after another: those that it lists, the members of any that is a zip
 * archive, and the contents of any that is compressed. */
#ifndef DL_UNPACK_H
#define DL_UNPACK_H

#include "io/input.h"

struct unpacked {
    const char *name;
    struct input *input;  /* the file or pipe that it came in */
    struct stream *bytes; /* streams stacked on this and stored here are closed with it */
};

/* `temp_dir` may be NULL. */
struct unpacker *unpack_open(struct input *input, const char *temp_dir);
/* Closes the last file. NULL if there are no more; there is always a first. */
struct unpacked *unpack_next(struct unpacker *unpacker);
/* Whether the first file is sure to be the last. */
bool unpack_is_single(const struct unpacker *unpacker);
/* Leaves the input itself open. */
void unpack_close(struct unpacker *unpacker);

#endif
