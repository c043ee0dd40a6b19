#include "base/diag.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/invariant.h"
#include "base/location.h"
#include "base/progress.h"
#include "base/text.h"

static const char *program_name = "deltaload";
static void (*hooks[8])(const char *);
static size_t hook_count;
static atomic_bool failing, signalled;
static _Atomic enum commit_state commit_state;
static int committed_status;

static const int sent_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,  SIGALRM,
                                   SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM};
static const int crash_signals[] = {SIGABRT, SIGSEGV, SIGFPE};

/* In one write, so that the messages of a pipeline's stages do not mix. */
void notice_parts(const struct strings *parts)
{
    struct iovec pieces[16] = {{(char *)program_name, strlen(program_name)}, {": ", 2}};
    size_t count = 2;
    for (size_t i = 0; i < parts->count && count + 1 < COUNT_OF(pieces); i++)
        pieces[count++] = (struct iovec){(char *)parts->items[i], strlen(parts->items[i])};
    pieces[count++] = (struct iovec){"\n", 1};
    progress_erase();
    (void)!writev(STDERR_FILENO, pieces, (int)count);
}

static void say_failure(const char *message)
{
    if (commit_state == COMMIT_DONE)
        notice_parts(STRINGS("warning: the load was committed, but then: ", message));
    else if (commit_state == COMMIT_UNKNOWN)
        notice_parts(STRINGS(message,
                             "\nthe outcome is unknown: the load may have been committed, "
                             "so look at the table before running it again"));
    else
        notice_parts(STRINGS(message));
}

static noreturn void wait_for_the_end(void)
{
    for (;;)
        pause();
}

static void clean_up(const char *message, bool aloud)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    if (atomic_exchange(&failing, true))
        wait_for_the_end();
    if (aloud)
        say_failure(message);
    while (hook_count)
        hooks[--hook_count](message);
}

static noreturn void die(const char *message, int status)
{
    clean_up(message, true);
    _exit(commit_state == COMMIT_NONE ? status : diag_failure_status());
}

void fail_by_signal(int number)
{
    char message[48] = "stopped by signal ";
    signalled = true;
    strncat(message, sigabbrev_np(number), 16);
    if (commit_state != COMMIT_NONE)
        die(message, EXIT_FAILURE);
    clean_up(message, number != SIGPIPE && number != SIGINT);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    _exit(EXIT_FAILURE);
}

static void on_mapping_lost(int number)
{
    (void)number;
    signalled = true;
    die("an input file shrank or became unreadable while it was being read\n"
        "run again when nothing is writing to it",
        EXIT_FAILURE);
}

static void catch_signals(const int *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct sigaction inherited;
        sigaction(numbers[i], NULL, &inherited);
        if (inherited.sa_handler == SIG_DFL) /* nohup's choice stands */
            sigaction(numbers[i], &(struct sigaction){.sa_handler = fail_by_signal}, NULL);
    }
}

void diag_start(const char *program)
{
    program_name = program;
    catch_signals(sent_signals, COUNT_OF(sent_signals));
    catch_signals(crash_signals, COUNT_OF(crash_signals));
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_mapping_lost}, NULL);
    /* These two are better met as the error of the write that caused them. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

const char *diag_program(void)
{
    return program_name;
}

void diag_on_failure(void (*hook)(const char *))
{
    for (size_t i = 0; i < hook_count; i++)
        if (hooks[i] == hook)
            return;
    INVARIANT(hook_count < COUNT_OF(hooks));
    hooks[hook_count++] = hook;
}

void diag_forget_hooks(void)
{
    hook_count = 0;
    commit_state = COMMIT_NONE;
}

bool diag_is_signalled(void)
{
    return signalled;
}

void diag_stop_if_failing(void)
{
    if (failing)
        wait_for_the_end();
}

void diag_commit_begins(void)
{
    commit_state = COMMIT_UNKNOWN;
    /* A thread that is already failing may have said that nothing changed. */
    diag_stop_if_failing();
}

void diag_commit_refused(void)
{
    commit_state = COMMIT_NONE;
}

void diag_commit_done(int status)
{
    committed_status = status;
    commit_state = COMMIT_DONE;
    for (size_t i = 0; i < COUNT_OF(sent_signals); i++)
        signal(sent_signals[i], SIG_IGN);
}

enum commit_state diag_commit_state(void)
{
    return commit_state;
}

int diag_failure_status(void)
{
    if (commit_state == COMMIT_DONE)
        return committed_status;
    return commit_state == COMMIT_UNKNOWN ? EXIT_UNKNOWN : EXIT_FAILURE;
}

#define FORMAT_ARGUMENTS(message, text)                                                            \
    va_list arguments;                                                                             \
    va_start(arguments, text);                                                                     \
    char *(message) = format_list(text, arguments);                                                \
    va_end(arguments)

void fail(const char *text, ...)
{
    FORMAT_ARGUMENTS(message, text);
    die(message, EXIT_FAILURE);
}

void fail_system(const char *text, ...)
{
    const char *reason = strerror(errno);
    FORMAT_ARGUMENTS(message, text);
    fail("%s: %s", message, reason);
}

void fail_usage(const char *text, ...)
{
    FORMAT_ARGUMENTS(message, text);
    die(format("%s\nsee %.*s --help", message, (int)strcspn(program_name, ":"), program_name),
        EXIT_USAGE);
}

void fail_at(const char *file, uint64_t line, const char *text, ...)
{
    FORMAT_ARGUMENTS(message, text);
    fail("%s: %s", location_text(file, line), message);
}

void fail_out_of_memory(void)
{
    die("out of memory", EXIT_FAILURE);
}

void notice(const char *text, ...)
{
    FORMAT_ARGUMENTS(message, text);
    notice_parts(STRINGS(message));
    free(message);
}

const char *quoted_span(struct span text)
{
    struct buf out = {0};
    text_add_quoted(&out, text);
    return buf_string(&out);
}

const char *quoted(const char *text)
{
    return quoted_span(span_of(text));
}
