#include "io/compressed.h"

#include "base/diag.h"
#include "io/gzip.h"
#include "io/libarchive.h"

static const struct method {
    const char *name, *signature; /* in which ? is any byte */
    int filter;
} methods[] = {
    {"gzip", "\x1f\x8b", ARCHIVE_FILTER_GZIP}, {"zstd", "\x28\xb5\x2f\xfd", ARCHIVE_FILTER_ZSTD},
    {"zstd", "P*M\x18", ARCHIVE_FILTER_ZSTD}, /* pzstd starts with a frame to skip */
    {"xz", "\3757zXZ", ARCHIVE_FILTER_XZ},     {"bzip2", "BZh?1AY&SY", ARCHIVE_FILTER_BZIP2},
};

static const struct method *recognise(struct stream *bytes)
{
    for (const struct method *method = methods; method < methods + COUNT_OF(methods); method++) {
        size_t size = strlen(method->signature), at = 0;
        for (struct span seen; at < size && (seen = stream_peek(bytes, at + 1)).size > at; at++)
            if (method->signature[at] != '?' && method->signature[at] != seen.data[at])
                break;
        /* bzip2's is long enough for a file to be cut within it, and still read as a header. */
        if (at == size || (at >= 4 && stream_peek(bytes, at + 1).size == at))
            return method;
    }
    return NULL;
}

bool compressed_is_one(struct stream *bytes)
{
    return recognise(bytes);
}

struct filtered {
    struct stream stream;
    const struct method *method;
    const char *name;
    struct archive *archive;
    int64_t given_bytes;
};

static noreturn void refuse(const struct filtered *it, const char *reason)
{
    fail("%s is a%s %s file that is damaged or was cut short (%s)\nfetch it again", it->name,
         it->method->filter == ARCHIVE_FILTER_XZ ? "n" : "", it->method->name, reason);
}

static la_ssize_t give(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct filtered *it = context;
    struct span seen = stream_peek(it->stream.from, 1);
    stream_skip(it->stream.from, seen.size);
    it->given_bytes += (int64_t)seen.size;
    *bytes = seen.data;
    return (la_ssize_t)seen.size;
}

static size_t expand(struct stream *stream, char *to, size_t room)
{
    struct filtered *it = (struct filtered *)stream;
    la_ssize_t size = libarchive.archive_read_data(it->archive, to, room);
    if (size < 0)
        refuse(it, libarchive_error(it->archive));
    /* libarchive takes a bzip2 stream that is cut within its signature for padding. */
    if (!size && (libarchive.archive_filter_bytes(it->archive, -1) < it->given_bytes ||
                  stream_peek(stream->from, 1).size))
        refuse(it, "other bytes follow its end");
    return (size_t)size;
}

static void release(struct stream *stream)
{
    libarchive.archive_read_free(((struct filtered *)stream)->archive);
}

static struct stream *open_filter(struct stream *bytes, const char *name,
                                  const struct method *method)
{
    struct filtered *it = NEW(struct filtered);
    *it = (struct filtered){
        {.fill = expand, .release = release, .from = bytes}, method, name, libarchive_new()};
    /* A warning means that it would run some program instead. */
    if (libarchive.archive_read_support_filter_by_code(it->archive, method->filter) != ARCHIVE_OK)
        fail("%s is compressed with %s, which this libarchive was built without", name,
             method->name);
    libarchive.archive_read_support_format_raw(it->archive);
    libarchive.archive_read_support_format_empty(it->archive);
    struct archive_entry *entry;
    int status = libarchive.archive_read_open(it->archive, it, NULL, give, NULL);
    if (status == ARCHIVE_OK)
        status = libarchive.archive_read_next_header(it->archive, &entry);
    if (status < ARCHIVE_OK)
        refuse(it, libarchive_error(it->archive));
    if (libarchive.archive_filter_code(it->archive, 0) != method->filter)
        refuse(it, "its header is not whole");
    it->stream.ended = status == ARCHIVE_EOF;
    return &it->stream;
}

struct stream *compressed_open(struct stream *bytes, const char *name)
{
    const struct method *method = recognise(bytes);
    if (!method)
        return bytes;
    return method->filter == ARCHIVE_FILTER_GZIP ? gzip_open(bytes, name)
                                                 : open_filter(bytes, name, method);
}
