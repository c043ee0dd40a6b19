#include "io/libarchive.h"

#include <pthread.h>

#include "base/diag.h"
#include "base/text.h"

struct libarchive libarchive;

static void load(void)
{
    static const char *const names[] = {LIBARCHIVE_FUNCTIONS(LIBRARY_NAME) NULL};
    library_load("libarchive.so.13", "libarchive13", names, &libarchive);
}

struct archive *libarchive_new(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    struct archive *archive = libarchive.archive_read_new();
    if (!archive)
        fail_out_of_memory();
    return archive;
}

const char *libarchive_error(struct archive *archive)
{
    const char *error = libarchive.archive_error_string(archive);
    struct buf text = {0};
    text_add_visible(&text, span_of(error ? error : "no reason given"));
    return buf_string(&text);
}
