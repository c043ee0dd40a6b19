/* The files of a state: rows, each with the marks that the database gave it.
 *
 *   chunk ...   count (4)  bytes (4)  count marks  the rows, as canonical CSV, filled out to 8
 *   bits        which rows of another file are gone
 *   trailer     ends with a checksum of all that is before it
 *
 * A state is a cache, so nothing here ends the process, and nothing is synced. */
#ifndef DL_STORE_H
#define DL_STORE_H

#include "base/buf.h"

struct mark {
    uint64_t token;  /* stands for the row's values */
    uint32_t bucket; /* a hash of its key */
    uint32_t size;   /* of its text, with the line end */
};

struct chunk {
    const struct mark *marks;
    size_t count;
    struct span text;
};

struct trailer {
    uint64_t identity; /* of what the tokens and the rows mean */
    uint64_t salt;
    uint64_t base;        /* for a patch: the checksum of the file that it amends */
    uint64_t was_changed; /* by others, before the run that wrote it */
    uint64_t chunk_bytes, checksum;
};

/* A file, mapped. */
struct stored {
    struct span bytes, gone;
    struct trailer trailer;
    struct {
        struct chunk *items;
        size_t count, capacity;
    } chunks;
};

/* Returns why it cannot be used, or NULL. That is "" if there is no such file. */
const char *store_open(const char *path, struct stored *file);
/* Reads all of it. Its chunks are known only after this. */
bool store_verify(struct stored *file);
void store_close(struct stored *file);

struct store_writer *store_begin(const char *folder);
/* `row` has no line end. */
void store_add(struct store_writer *writer, uint64_t token, uint32_t bucket, struct span row);
/* Frees the writer. The file gets the name `path` unless that is NULL, and is mapped into *file
 * unless that is. False, with errno set, if it could not be written. */
bool store_finish(struct store_writer *writer, struct span gone, struct trailer trailer,
                  const char *path, struct stored *file);

#endif
