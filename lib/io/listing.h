/* The files that folders and patterns stand for. */
#ifndef DL_LISTING_H
#define DL_LISTING_H

#include "base/alloc.h"

enum { MAX_FILES = 100000 };

/* Whether the path is a folder, or a pattern that is not itself the name of a file. */
bool listing_is_needed(const char *path);
/* Appends the files that the path stands for, with part-2 before part-10. Fails if there are none.
 */
void listing_add(struct strings *files, const char *path);
/* Whether a file in a folder or an archive is only some tool's note, and no part of the table. */
bool listing_passes_over(const char *name);

#endif
