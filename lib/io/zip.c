#include "io/zip.h"

#include <locale.h>
#include <stdio.h>

#include "base/diag.h"
#include "base/progress.h"
#include "io/libarchive.h"
#include "io/listing.h"

struct zip {
    struct archive *archive;
    struct spool spool;
    const char *name;
    locale_t utf8; /* libarchive gives no name that the locale cannot spell */
    size_t position, entries, members;
    char bytes[64 * KIB];
};

struct member {
    struct stream stream;
    struct archive *archive;
    const char *name;
};

bool zip_is_one(struct stream *bytes)
{
    return stream_starts_with(bytes, span_of("PK\3\4")) ||
           stream_starts_with(bytes, span_of("PK\5\6"));
}

static la_ssize_t give(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct zip *zip = context;
    size_t size = spool_read(&zip->spool, zip->position, zip->bytes, sizeof zip->bytes);
    zip->position += size;
    progress_advance(size);
    *bytes = zip->bytes;
    return (la_ssize_t)size;
}

static la_int64_t seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct zip *zip = context;
    size_t base = whence == SEEK_SET ? 0 : whence == SEEK_END ? zip->spool.end : zip->position;
    if (base + (size_t)offset > zip->spool.end)
        return ARCHIVE_FATAL;
    zip->position = base + (size_t)offset;
    return (la_int64_t)zip->position;
}

static noreturn void refuse(const struct zip *zip)
{
    fail("%s is a zip archive that is damaged or was cut short (%s)\nfetch it again", zip->name,
         libarchive_error(zip->archive));
}

struct zip *zip_open(struct spool spool, const char *name)
{
    struct zip *zip = NEW(struct zip);
    zip->archive = libarchive_new();
    zip->spool = spool;
    zip->name = name;
    zip->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    libarchive.archive_read_support_format_zip_seekable(zip->archive);
    libarchive.archive_read_set_seek_callback(zip->archive, seek);
    if (libarchive.archive_read_open(zip->archive, zip, NULL, give, NULL) != ARCHIVE_OK)
        refuse(zip);
    return zip;
}

static size_t expand(struct stream *stream, char *to, size_t room)
{
    const struct member *member = (struct member *)stream;
    la_ssize_t size = libarchive.archive_read_data(member->archive, to, room);
    if (size < 0)
        fail(
            "%s is damaged, encrypted or packed in a way that cannot be read (%s)\n"
            "fetch it again, or unzip it",
            member->name, libarchive_error(member->archive));
    return (size_t)size;
}

/* NULL after the last. A warning is about the name's spelling, or is met again in the data. */
static const char *next_path(struct zip *zip, struct archive_entry **entry)
{
    locale_t own = uselocale(zip->utf8);
    int status = libarchive.archive_read_next_header(zip->archive, entry);
    bool has_entry = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    const char *path = has_entry ? libarchive.archive_entry_pathname(*entry) : NULL;
    uselocale(own);
    if (!has_entry && status != ARCHIVE_EOF)
        refuse(zip);
    if (has_entry && ++zip->entries > MAX_FILES)
        fail("%s has more than the limit of %d members", zip->name, MAX_FILES);
    return has_entry && !path ? "?" : path;
}

static bool belongs_to_workbook(const char *path)
{
    static const char *const marks[] = {
        "[Content_Types].xml", "_rels/", "docProps/", "xl/", "mimetype", "META-INF/"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_starts_with(span_of(path), span_of(marks[i])) && !strstr(path, ".csv"))
            return true;
    return false;
}

struct stream *zip_next(struct zip *zip, const char **name)
{
    struct archive_entry *entry;
    for (const char *path; (path = next_path(zip, &entry));) {
        unsigned type = libarchive.archive_entry_filetype(entry);
        if (type == AE_IFDIR)
            continue;
        if (belongs_to_workbook(path))
            fail(
                "%s is a workbook (xlsx or ods), not CSV\nsave the sheet as CSV, or convert it "
                "with soffice --headless --convert-to csv",
                zip->name);
        if (listing_passes_over(basename(path)))
            continue;
        *name = format("%s in %s", quoted(path), zip->name);
        if (type != AE_IFREG)
            fail("%s is a link, not a file", *name);
        zip->members++;
        struct member *member = NEW(struct member);
        *member = (struct member){{.fill = expand}, zip->archive, *name};
        return &member->stream;
    }
    if (!zip->members)
        fail("%s is a zip archive with no files", zip->name);
    return NULL;
}

void zip_close(struct zip *zip)
{
    libarchive.archive_read_free(zip->archive);
    if (zip->utf8)
        freelocale(zip->utf8);
    spool_free(&zip->spool);
    free(zip);
}
