/* Where a program's results go.
 *
 * A named file appears when outputs_finish runs, and not at all otherwise. Standard output, a FIFO
 * or a device is written in place, and gets an ending that marks it as cut if the program fails.
 * While that ending is CUT_MARK the output is a table, and is paced (pace.h), so even a flush keeps
 * back the end of its last row. Any other output's writes pass through as they are. */
#ifndef DL_OUTPUT_H
#define DL_OUTPUT_H

#include "base/buf.h"
#include "io/pace.h"
#include "io/replacement.h"
#include "io/requote.h"

#define OUTPUT_CHUNK (128 * KIB)

struct output {
    struct buf pending; /* append whole rows here, then call output_drain */
    const char *ending; /* written on failure; CUT_MARK unless changed, NULL for nothing */
    const char *name;   /* for messages */
    void (*consume)(void *context, struct span rows);
    void *context;
    int fd;
    bool is_terminal, is_pipe;
    struct lender lender;
    struct pacer pacer;
    struct requoter requoter;
    struct replacement *file; /* NULL if it is written in place */
    struct output *next;
};

/* NULL or "-" is standard output, which may be opened many times. Open outputs before reading, so
 * that a FIFO's reader learns of a failure. */
struct output *output_open(const char *path);
/* Makes a named file readable by its owner alone, before anything is written to it. */
void output_make_private(struct output *out);
/* Takes over a descriptor, such as a pipe to a child. */
struct output *output_adopt(int fd, const char *name);
/* An output inside the process. `consume` is handed whole rows, padded and in order, one call at a
 * time but on any thread; output_finish, and not outputs_finish, hands over the last. */
struct output *output_to(void (*consume)(void *context, struct span rows), void *context);
bool output_is_standard(const struct output *out);
/* A usage failure if a named output or --stats is this database's file, now or when opened later.
 */
void output_refuse_overwriting(const char *path);

/* Writes what is pending, then `data`. Calls on one output must not overlap. */
void output_write(struct output *out, struct span data);
void output_flush(struct output *out);

static inline void output_drain(struct output *out)
{
    if (out->pending.size >= OUTPUT_CHUNK)
        output_flush(out);
}

/* Before a commit: does all that can fail, for every output, short of renaming the named files.
 * Those take no more rows, but a little may still be added to one that is written in place. */
void outputs_prepare(void);
/* Declares one output whole and closes it. */
void output_finish(struct output *out);
/* Writes everything, and only then declares each output whole. */
void outputs_finish(void);
/* For a forked child: its parent's outputs are not its own. */
void outputs_forget(void);

#endif
