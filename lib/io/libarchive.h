/* libarchive, loaded on first use: it brings libraries that take milliseconds to start. */
#ifndef DL_LIBARCHIVE_H
#define DL_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

#include "base/library.h"

#define LIBARCHIVE_FUNCTIONS(each)                                                                 \
    each(archive_read_new) each(archive_read_free) each(archive_read_open)                         \
        each(archive_read_set_seek_callback) each(archive_read_next_header)                        \
            each(archive_read_data) each(archive_read_support_filter_by_code)                      \
                each(archive_read_support_format_raw) each(archive_read_support_format_empty)      \
                    each(archive_read_support_format_zip_seekable) each(archive_filter_bytes)      \
                        each(archive_filter_code) each(archive_error_string)                       \
                            each(archive_entry_pathname) each(archive_entry_filetype)

extern struct libarchive {
    LIBARCHIVE_FUNCTIONS(LIBRARY_MEMBER)
} libarchive;

/* Loads the library, and makes a reader that supports nothing yet. */
struct archive *libarchive_new(void);
/* The reader's last error, safe to show. */
const char *libarchive_error(struct archive *archive);

#endif
