/* A file or pipe to read, which knows whether it ended whole. */
#ifndef DL_INPUT_H
#define DL_INPUT_H

#include <sys/stat.h>

#include "io/stream.h"

struct input {
    struct stream stream;
    const char *name; /* for messages */
    int fd;
    struct stat opened;
    void (*at_end)(void *context); /* optional: vouches for whatever wrote the input */
    void *context;
    char *mapping;
    size_t bytes_read;
    bool is_file;          /* a regular one, or a list of them */
    struct strings listed; /* its files, if it has many; it has no bytes then: see unpack.h */
};

/* NULL or "-" is standard input, and a folder or a pattern is listed. Nothing is read yet: open all
 * of a program's inputs first, since one writer may be opening several FIFOs. */
struct input *input_open(const char *path);
/* One input from any number of such paths. */
struct input *input_open_all(char *const *paths, size_t count);
/* One of the files that an input lists. */
struct input *input_open_listed(const char *path);
struct input *input_adopt(int fd, const char *name);
void input_close(struct input *input);

/* The size of a regular file, else 0. */
size_t input_size(const struct input *input);
/* How many of a regular file's bytes have been taken from its stream. */
size_t input_position(struct input *input);
/* Fails if a file has been written to since it was opened. */
void input_check_unchanged(const struct input *input);
/* The unread rest of a regular file, mapped and padded. Its data is NULL if it cannot be mapped. */
struct span input_map_rest(struct input *input);
/* Call with each piece of the mapping as it is reached. Pages are then mapped in bulk, and by all
 * the threads, before they are needed. */
void input_map_ahead(const struct input *input, struct span reached);
/* Fails if the file has been written to since it was opened, as reading to its end does. */
void input_unmap(struct input *input, size_t threads);

#endif
