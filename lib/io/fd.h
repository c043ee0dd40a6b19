/* Descriptor chores shared by inputs, outputs and spill files. */
#ifndef DL_FD_H
#define DL_FD_H

#include <sys/types.h>

#include "base/span.h"

/* False, with errno set, if not all of it was written. Safe in a signal handler. */
bool fd_write_all(int fd, struct span data);
/* Likewise for two runs, which go in one call if the file takes them. */
bool fd_write_both(int fd, struct span first, struct span second);
/* read(2), without its interruptions. */
ssize_t fd_read(int fd, char *to, size_t room);
/* Whether a small write would succeed, as far as can be told without making one; if not, errno says
 * why. In a regular file, room for it is set aside. */
bool fd_takes_more(int fd);
/* fsync(2), which a pipe or a device passes. */
bool fd_sync(int fd);

/* Fills any of descriptors 0 to 2 that is closed with one that cannot be used. Otherwise the next
 * file to be opened would take its number, and be sent rows or messages. */
void fd_reserve_standard(void);
/* close(2), but 0 to 2 stay reserved. */
bool fd_close(int fd);
/* The descriptor that an output's path, such as "-" or /dev/fd/3, stands for, or -1. */
int fd_named(const char *path);

/* Gives a pipe the largest buffer allowed; returns false for any other file. */
bool fd_widen_pipe(int fd);
/* A private file in `directory` that has no name, or has the name put in *name where the file
 * system cannot do without one. Returns -1, with errno set, on failure. */
int fd_open_temporary(const char *directory, char **name);

#endif
