/* How a stream that was cut short says so. See deltaload-streams(5). */
#ifndef DL_CUT_H
#define DL_CUT_H

#include <stdbool.h>

/* Broken CSV wherever the stream stood: outside quotes, text follows a closing quote; inside them,
 * the first quote closes and text follows that. There is no final newline. */
#define CUT_MARK ",\"deltaload: this stream was cut\"!\""

/* A writer that is killed has no time for the mark. So it flags its pipe's inode before the first
 * byte and clears the flag after the last, and the reader looks when the input ends. That
 * serves a table of any shape, but only between neighbours; pace.h covers the rest. */
void cut_flag_pipe(int fd, bool unfinished);
bool cut_pipe_is_flagged(int fd);

/* Writes a failing program's last words without waiting for a stalled reader. Safe in a signal
 * handler. */
void cut_write_ending(int fd, const char *ending);

#endif
