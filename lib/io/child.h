/* Other programs. A child does not outlive its parent, however the parent ends. */
#ifndef DL_CHILD_H
#define DL_CHILD_H

#include "io/input.h"

struct child_setup {
    char *const *argv;
    int in, out, err;             /* -1 to inherit */
    const char *variable, *value; /* added to its environment, if `value` is set */
    int inherited;                /* one more descriptor for it to keep, or -1 */
};

/* fork, for work that goes on in this program. Returns 0 in the child, which starts with no outputs
 * and no failure hooks. */
pid_t child_fork(void);
/* Zeroed memory that stays shared with the children forked later. */
void *child_share(size_t size);
/* Returns -1, with errno set, if the program cannot be run. */
pid_t child_start(const struct child_setup *setup);
/* NULL if it succeeded; else how it ended, as in "exited with status 3". */
const char *child_wait(pid_t child);
const char *child_describe_end(int status);

void child_make_pipe(int ends[2]);

/* A shell command's output, which ends whole only if the command succeeds. */
struct input *child_read_command(const char *command);

#endif
