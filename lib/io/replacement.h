/* A named file that is written elsewhere and then renamed, so that it is whole or absent, after a
 * power cut too. It has no name until it is prepared, so a killed run leaves nothing behind. */
#ifndef DL_REPLACEMENT_H
#define DL_REPLACEMENT_H

#include <sys/stat.h>

#include "base/span.h"

struct replacement {
    const char *name; /* for messages */
    char *final_path, *folder, *temporary_path;
    size_t written_bytes, sent_bytes; /* to the file, and from there towards the disk */
    bool is_prepared, is_placed;
};

/* Sets *fd to where the contents go. `old` is the file that is there now, or NULL. */
struct replacement *replacement_open(const char *path, const struct stat *old, int *fd);
/* Call after each write, so that the disk works while the program does. */
void replacement_note_write(struct replacement *file, int fd, size_t bytes);
/* Puts the contents on disk under a temporary name, and closes `fd`. */
void replacement_prepare(struct replacement *file, int fd);
/* Gives a prepared file its name. */
void replacement_place(struct replacement *file);
/* Puts the names in the file's folder on disk. */
void replacement_sync_folder(const struct replacement *file);

/* For a failure hook. Removes the file, unless it tells of a load that may have been committed. */
void replacement_abandon(struct replacement *file);

#endif
