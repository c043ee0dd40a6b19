/* Messages, and the one way to die. */
#ifndef DL_DIAG_H
#define DL_DIAG_H

#include <stdnoreturn.h>

#include "base/alloc.h"

enum { EXIT_USAGE = 2, EXIT_UNKNOWN = 4 };

/* Names the program in messages, and turns the signals that can be caught into failures. */
void diag_start(const char *program);
const char *diag_program(void);

/* Registers work for every failure, last registered first. It may run in a signal handler, so it
 * must not allocate or lock. */
void diag_on_failure(void (*hook)(const char *message));
/* For a forked child, which must not clean up after its parent, and has no part in its commit. */
void diag_forget_hooks(void);
/* For a hook: whether it may have interrupted code that holds a lock. */
bool diag_is_signalled(void);
/* Never returns if another thread is already failing. */
void diag_stop_if_failing(void);

/* A commit changes what a failure means, and the exit status must stay true. */
enum commit_state { COMMIT_NONE, COMMIT_UNKNOWN, COMMIT_DONE };

/* From here a failure or a caught signal says that the outcome is unknown, and exits with
 * EXIT_UNKNOWN. Prepared outputs are kept under their temporary names, since they may be the only
 * copy of deleted rows. */
void diag_commit_begins(void);
/* The database said no, so failures are ordinary again. */
void diag_commit_refused(void);
/* From here signals are ignored. A failure is a warning that says that the load was committed; it
 * loses no prepared output, and exits with `status`. */
void diag_commit_done(int status);
enum commit_state diag_commit_state(void);
/* The status that a failure now exits with, bad usage aside. */
int diag_failure_status(void);

/* Advice goes after a "\n". Pass users' text through quoted(). */
noreturn void fail(const char *text, ...) PRINTF_LIKE(1, 2);
/* Appends the reason in errno. */
noreturn void fail_system(const char *text, ...) PRINTF_LIKE(1, 2);
noreturn void fail_usage(const char *text, ...) PRINTF_LIKE(1, 2);
/* `file` and `line` are as a reader has them; see location.h. */
noreturn void fail_at(const char *file, uint64_t line, const char *text, ...) PRINTF_LIKE(3, 4);
noreturn void fail_out_of_memory(void);
/* Dies as the signal would have it, after the hooks. */
noreturn void fail_by_signal(int number);

void notice(const char *text, ...) PRINTF_LIKE(1, 2);
/* A notice for a failure hook: it allocates nothing. */
void notice_parts(const struct strings *parts);

/* Text in quotes, shortened if long, and safe to show on a terminal. */
const char *quoted(const char *text);
const char *quoted_span(struct span text);

#endif
