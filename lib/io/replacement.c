#include "io/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "io/claim.h"
#include "io/fd.h"

#define WRITEBACK_BYTES (8 * MIB)

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

struct replacement *replacement_open(const char *path, const struct stat *old, int *fd)
{
    struct replacement *file = NEW(struct replacement);
    file->name = quoted(path);
    file->final_path = claim_resolve(path);
    if (!file->final_path || (old && access(path, W_OK) != 0))
        fail_system("could not create %s", file->name);
    file->folder = dirname(format("%s", file->final_path));
    if ((*fd = fd_open_temporary(file->folder, &file->temporary_path)) < 0)
        fail_system("could not create %s", file->name);
    if (old)
        (void)!fchown(*fd, geteuid() == 0 ? old->st_uid : (uid_t)-1, old->st_gid);
    fchmod(*fd, old ? old->st_mode & ACCESSPERMS : new_file_mode());
    return file;
}

void replacement_note_write(struct replacement *file, int fd, size_t bytes)
{
    file->written_bytes += bytes;
    /* Whole stretches only: a page that is on its way to the disk may block the next write. */
    size_t end = file->written_bytes - file->written_bytes % WRITEBACK_BYTES;
    if (end > file->sent_bytes)
        sync_file_range(fd, (off_t)file->sent_bytes, (off_t)(end - file->sent_bytes),
                        SYNC_FILE_RANGE_WRITE);
    file->sent_bytes = end;
}

/* A name may be taken by a file that an earlier process with this number had to keep. */
static void give_temporary_name(struct replacement *file, int fd)
{
    static size_t names_tried;
    const char *open_file = format("/proc/self/fd/%d", fd);
    while (!file->temporary_path) {
        char *path = format("%s/.deltaload-%d-%zu", file->folder, getpid(), ++names_tried);
        if (linkat(AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0)
            file->temporary_path = path;
        else if (errno != EEXIST)
            fail_system("could not create %s", file->name);
    }
}

void replacement_prepare(struct replacement *file, int fd)
{
    /* The long wait comes while the file has no name, so that a kill then leaves nothing. */
    if (!fd_sync(fd))
        fail_system("could not write to %s", file->name);
    give_temporary_name(file, fd);
    /* Again, for the count of its links. */
    if (!fd_sync(fd) || close(fd) != 0)
        fail_system("could not write to %s", file->name);
    file->is_prepared = true;
}

static bool place(struct replacement *file)
{
    return file->is_placed = rename(file->temporary_path, file->final_path) == 0;
}

void replacement_place(struct replacement *file)
{
    if (!file->is_placed && !place(file))
        fail_system("could not create %s", file->name);
}

static bool sync_folder(const struct replacement *file)
{
    int fd = open(file->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return errno == EACCES; /* a drop box can be written to but not opened */
    bool synced = fd_sync(fd);
    close(fd);
    return synced;
}

void replacement_sync_folder(const struct replacement *file)
{
    if (!sync_folder(file))
        fail_system("could not write to the folder of %s", file->name);
}

void replacement_abandon(struct replacement *file)
{
    if (file->is_placed || !file->temporary_path)
        return;
    if (!file->is_prepared || diag_commit_state() == COMMIT_NONE)
        unlink(file->temporary_path);
    else if (diag_commit_state() == COMMIT_DONE && place(file))
        sync_folder(file);
    else
        notice_parts(STRINGS("the rows for ", file->name, " are kept in ", file->temporary_path));
}
