#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/progress.h"
#include "io/claim.h"
#include "io/cut.h"
#include "io/fd.h"

static struct output *outputs, *standard;

static void abandon_all(const char *message)
{
    (void)message;
    for (struct output *out = outputs; out; out = out->next)
        if (out->file)
            replacement_abandon(out->file);
        else if (diag_commit_state() == COMMIT_DONE && !out->pending.size && !out->pacer.held.size)
            cut_flag_pipe(out->fd, false); /* it is whole, and it is true */
        else if (out->ending && !out->is_terminal)
            cut_write_ending(out->fd, out->ending);
}

static struct output *enlist(struct output fields)
{
    struct output *out = NEW(struct output);
    *out = fields;
    out->next = outputs;
    outputs = out;
    diag_on_failure(abandon_all);
    return out;
}

static void delist(const struct output *out)
{
    struct output **link = &outputs;
    while (*link && *link != out)
        link = &(*link)->next;
    if (*link)
        *link = out->next;
    if (out == standard)
        standard = NULL;
}

struct output *output_adopt(int fd, const char *name)
{
    claim_descriptor(fd, name, CLAIM_OUTPUT);
    cut_flag_pipe(fd, true);
    struct output *out = enlist((struct output){.ending = CUT_MARK,
                                                .name = name,
                                                .fd = fd,
                                                .is_terminal = isatty(fd),
                                                .is_pipe = fd_widen_pipe(fd)});
    out->pacer = (struct pacer){fd, out->is_pipe ? &out->lender : NULL};
    return out;
}

struct output *output_to(void (*consume)(void *context, struct span rows), void *context)
{
    struct output *out = NEW(struct output);
    *out = (struct output){.name = "the rows", .consume = consume, .context = context, .fd = -1};
    return out;
}

struct output *output_open(const char *path)
{
    int fd = path ? fd_named(path) : STDOUT_FILENO;
    if (fd == STDOUT_FILENO) {
        if (!standard)
            standard = output_adopt(fd, "standard output");
        return standard;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (fd < 0 && (!exists || S_ISREG(status.st_mode))) {
        claim_path(path, CLAIM_OUTPUT);
        struct replacement *file = replacement_open(path, exists ? &status : NULL, &fd);
        return enlist((struct output){.name = file->name, .fd = fd, .file = file});
    }
    fd = fd < 0 ? open(path, O_WRONLY | O_CLOEXEC) : fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        fail_system("could not write to %s", quoted(path));
    return output_adopt(fd, quoted(path));
}

void output_make_private(struct output *out)
{
    if (out->file && fchmod(out->fd, S_IRUSR | S_IWUSR) != 0)
        fail_system("could not make %s private", out->name);
}

bool output_is_standard(const struct output *out)
{
    return out == standard;
}

void output_refuse_overwriting(const char *path)
{
    claim_path(path, CLAIM_DATABASE);
}

static noreturn void fail_to_write(const struct output *out)
{
    if (errno == EPIPE && diag_commit_state() == COMMIT_NONE)
        fail_by_signal(SIGPIPE);
    fail_system("could not write to %s", out->name);
}

static bool is_paced(const struct output *out)
{
    return out->ending && !out->is_terminal && strcmp(out->ending, CUT_MARK) == 0;
}

static bool write_unpaced(struct output *out, struct span data)
{
    struct span parts[] = {span_of(""), data};
    if (out->is_pipe)
        lend(&out->lender, out->fd, parts);
    return fd_write_all(out->fd, parts[1]);
}

static void write_through(struct output *out, struct span data)
{
    diag_stop_if_failing();
    if (!data.size)
        return;
    data = requote(&out->requoter, data);
    if (out->consume) {
        out->consume(out->context, data);
        return;
    }
    if (out->is_terminal)
        progress_erase();
    if (!(is_paced(out) ? pacer_write(&out->pacer, data) : write_unpaced(out, data)))
        fail_to_write(out);
    if (out->file)
        replacement_note_write(out->file, out->fd, data.size);
}

void output_flush(struct output *out)
{
    write_through(out, buf_span(&out->pending));
    out->pending.size = 0;
}

void output_write(struct output *out, struct span data)
{
    if (out->pending.size + data.size < OUTPUT_CHUNK / 4) {
        buf_add_span(&out->pending, data);
        return;
    }
    output_flush(out);
    write_through(out, data);
}

/* Everything that can fail for want of space, short of putting the file in its place. */
static void prepare(struct output *out)
{
    output_flush(out);
    if (out->file && !out->file->is_prepared) {
        replacement_prepare(out->file, out->fd);
        out->fd = -1;
    }
    if (!pacer_finish(&out->pacer))
        fail_to_write(out);
}

/* A stream reads as whole once its end is written, so the streams go last. */
static void prepare_all(void)
{
    for (struct output *out = outputs; out; out = out->next)
        if (out->file)
            prepare(out);
    for (struct output *out = outputs; out; out = out->next)
        prepare(out);
}

/* Neighbours mostly share a folder, as dl-partition's thousands of parts do. */
static void sync_folders(void)
{
    const char *synced = "";
    for (const struct output *out = outputs; out; out = out->next)
        if (out->file && strcmp(out->file->folder, synced) != 0) {
            replacement_sync_folder(out->file);
            synced = out->file->folder;
        }
}

void outputs_prepare(void)
{
    prepare_all();
    for (struct output *out = outputs; out; out = out->next)
        if (!out->file && (!fd_takes_more(out->fd) || !fd_sync(out->fd)))
            fail_to_write(out);
    sync_folders();
}

static void release(struct output *out)
{
    delist(out);
    if (out->fd >= 0) {
        cut_flag_pipe(out->fd, false);
        if (!fd_close(out->fd))
            fail_system("could not write to %s", out->name);
        out->fd = -1;
    }
    buf_free(&out->pending);
    pacer_free(&out->pacer);
    requote_free(&out->requoter);
    lender_free(&out->lender);
}

void output_finish(struct output *out)
{
    prepare(out);
    if (out->file) {
        replacement_place(out->file);
        replacement_sync_folder(out->file);
    }
    release(out);
}

void outputs_finish(void)
{
    progress_erase();
    prepare_all();
    for (struct output *out = outputs; out; out = out->next)
        if (out->file)
            replacement_place(out->file);
    sync_folders();
    while (outputs)
        release(outputs);
}

void outputs_forget(void)
{
    outputs = standard = NULL;
}
