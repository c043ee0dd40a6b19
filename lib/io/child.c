#include "io/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diag.h"
#include "io/fd.h"
#include "io/output.h"

void child_make_pipe(int ends[2])
{
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail_system("could not make a pipe");
}

pid_t child_fork(void)
{
    pid_t parent = getpid();
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, exit statuses would be lost */
    pid_t child = fork();
    if (child < 0)
        fail_system("could not start a process");
    if (child == 0) {
        diag_forget_hooks();
        outputs_forget();
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != parent)
            _exit(EXIT_FAILURE);
    }
    return child;
}

void *child_share(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fail_out_of_memory();
    return memory;
}

static noreturn void become(const struct child_setup *setup, int report)
{
    const int wanted[] = {setup->in, setup->out, setup->err};
    for (int fd = 0; fd < (int)COUNT_OF(wanted); fd++)
        if (wanted[fd] >= 0)
            dup2(wanted[fd], fd);
    fcntl(setup->inherited, F_SETFD, 0);
    if (setup->value)
        setenv(setup->variable, setup->value, 1);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(setup->argv[0], setup->argv);
    int reason = errno;
    (void)!write(report, &reason, sizeof reason);
    _exit(EXIT_FAILURE);
}

pid_t child_start(const struct child_setup *setup)
{
    int report[2], reason = 0;
    child_make_pipe(report);
    pid_t child = child_fork();
    if (child == 0)
        become(setup, report[1]);
    close(report[1]);
    bool failed = fd_read(report[0], (char *)&reason, sizeof reason) > 0;
    close(report[0]);
    if (!failed)
        return child;
    child_wait(child);
    errno = reason;
    return -1;
}

const char *child_describe_end(int status)
{
    if (WIFSIGNALED(status))
        return format("was stopped by signal %s", sigabbrev_np(WTERMSIG(status)));
    return WEXITSTATUS(status) ? format("exited with status %d", WEXITSTATUS(status)) : NULL;
}

const char *child_wait(pid_t child)
{
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            fail_system("could not wait for a process");
    return child_describe_end(status);
}

static void check_command(void *child)
{
    const char *end = child_wait(*(pid_t *)child);
    if (end)
        fail("the command %s, so its output cannot be trusted", end);
}

struct input *child_read_command(const char *command)
{
    int ends[2];
    child_make_pipe(ends);
    /* Bash, for pipefail: a command that is a pipeline has failed if any part of it has. */
    char *argv[] = {"bash", "-o", "pipefail", "-c", (char *)command, NULL};
    pid_t *child = NEW(pid_t);
    if ((*child = child_start(&(struct child_setup){argv, -1, ends[1], -1, .inherited = -1})) < 0)
        fail_system("could not run bash");
    close(ends[1]);
    struct input *input = input_adopt(ends[0], "the command's output");
    input->at_end = check_command;
    input->context = child;
    return input;
}
