#include "io/listing.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <sys/stat.h>

#include "base/diag.h"

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A URL has a message of its own, which does not show it. */
static bool is_pattern(const char *path)
{
    struct stat status;
    return strpbrk(path, "*?[") && !strstr(path, "://") && lstat(path, &status) != 0;
}

bool listing_is_needed(const char *path)
{
    return is_folder(path) || is_pattern(path);
}

bool listing_passes_over(const char *name)
{
    return name[0] == '.' || strcmp(name, "_SUCCESS") == 0;
}

static void add_folder(struct strings *files, const char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, versionsort);
    if (count < 0)
        fail_system("could not read the folder %s", quoted(path));
    size_t before = files->count;
    const char *slash = span_ends_with(span_of(path), span_of("/")) ? "" : "/";
    for (int i = 0; i < count; i++) {
        if (!listing_passes_over(entries[i]->d_name))
            APPEND(files, format("%s%s%s", path, slash, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    if (files->count == before)
        fail("%s is a folder with no files", quoted(path));
    for (size_t i = before; i < files->count; i++)
        if (is_folder(files->items[i]))
            fail(
                "%s is a folder inside %s\nsay which files to read with a pattern in quotes, "
                "such as 'drop/*.csv' or 'drop/*/*.csv'",
                quoted(files->items[i]), quoted(path));
}

static void add_path(struct strings *files, const char *path)
{
    if (is_folder(path))
        add_folder(files, path);
    else
        APPEND(files, path);
}

static int compare_naturally(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* The rows in a folder that cannot be read would pass for deletes. */
static int refuse_unreadable(const char *folder, int reason)
{
    if (reason != ENOENT && reason != ENOTDIR)
        fail("could not read the folder %s: %s", quoted(folder), strerror(reason));
    return 0;
}

static void add_matches(struct strings *files, const char *pattern)
{
    glob_t matches;
    if (glob(pattern, GLOB_NOSORT, refuse_unreadable, &matches) != 0)
        fail("no file matches %s", quoted(pattern));
    qsort(matches.gl_pathv, matches.gl_pathc, sizeof *matches.gl_pathv, compare_naturally);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        add_path(files, format("%s", matches.gl_pathv[i]));
    globfree(&matches);
}

void listing_add(struct strings *files, const char *path)
{
    if (is_pattern(path))
        add_matches(files, path);
    else
        add_path(files, path);
    if (files->count > MAX_FILES)
        fail("%s takes the input past the limit of %d files", quoted(path), MAX_FILES);
}
