#include "io/decode.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>

#include "base/diag.h"
#include "io/compressed.h"
#include "io/utf16.h"

struct signature {
    struct span start;
    const char *meaning;
};

#define SIGNATURE(bytes, meaning)                                                                  \
    {                                                                                              \
        {bytes, sizeof(bytes) - 1}, meaning                                                        \
    }

static const struct signature order_marks[] = {
    SIGNATURE("\xef\xbb\xbf", "UTF-8"),    SIGNATURE("\xff\xfe\0\0", "UTF-32LE"),
    SIGNATURE("\0\0\xfe\xff", "UTF-32BE"), SIGNATURE("\xff\xfe", "UTF-16LE"),
    SIGNATURE("\xfe\xff", "UTF-16BE"),
};

static const struct signature other_formats[] = {
    SIGNATURE("\xd0\xcf\x11\xe0",
              "an Excel workbook (xls), not CSV\nsave the sheet as CSV, or convert it with "
              "soffice --headless --convert-to csv"),
    SIGNATURE("SQLite format 3\0", "a SQLite database, not CSV\nread it with dl-export"),
    SIGNATURE("%PDF-", "a PDF document, not CSV"),
    SIGNATURE("7z\xbc\xaf", "a 7-Zip archive\nunpack it first"),
    SIGNATURE("Rar!\x1a", "a RAR archive\nunpack it first"),
};

static bool is_tar(struct span start)
{
    enum { MARK_AT = 257 };
    return start.size > MARK_AT && span_starts_with(span_from(start, MARK_AT), span_of("ustar")) &&
           !start.data[MARK_AT - 1];
}

static const struct signature *recognise(struct span start, const struct signature *known,
                                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_starts_with(start, known[i].start))
            return &known[i];
    return NULL;
}

struct converter {
    struct stream stream;
    iconv_t state;
    bool failed;
};

static size_t convert(struct stream *stream, char *to, size_t room)
{
    struct converter *converter = (struct converter *)stream;
    char *out = to;
    for (size_t wanted = 1; out == to && !converter->failed;) {
        struct span in = stream_peek(stream->from, wanted);
        char *at = (char *)in.data;
        size_t left = in.size;
        /* With no input, iconv gives up any character that it was holding back. */
        size_t result = iconv(converter->state, in.size ? &at : NULL, &left, &out, &room);
        stream_skip(stream->from, in.size - left);
        if (!in.size)
            break;
        if (out == to && result == (size_t)-1 && (errno == EILSEQ || in.size < wanted)) {
            *out++ = DECODE_INVALID;
            converter->failed = true;
        }
        wanted = left + 1;
    }
    return (size_t)(out - to);
}

static void release_converter(struct stream *stream)
{
    iconv_close(((struct converter *)stream)->state);
}

static struct stream *converted(struct stream *from, const char *encoding)
{
    struct converter *converter = NEW(struct converter);
    *converter = (struct converter){{.fill = convert, .release = release_converter, .from = from},
                                    iconv_open("UTF-8", encoding)};
    if ((intptr_t)converter->state == -1 || strchr(encoding, '/'))
        fail_usage("unknown encoding %s\niconv -l lists the names", quoted(encoding));
    return &converter->stream;
}

struct stream *decode_text(struct stream *bytes, const char *name, const char *encoding)
{
    return decode_encoding(compressed_open(bytes, name), name, encoding);
}

struct stream *decode_encoding(struct stream *bytes, const char *name, const char *encoding)
{
    struct span start = stream_peek(bytes, 4);
    const struct signature *found = recognise(start, other_formats, COUNT_OF(other_formats));
    if (found)
        fail("%s is %s", name, found->meaning);
    if (is_tar(start))
        fail("%s is a tar archive\nunpack it into a folder, and read that", name);
    if ((found = recognise(start, order_marks, COUNT_OF(order_marks)))) {
        stream_skip(bytes, found->start.size);
        encoding = found->meaning;
    }
    if (!encoding && span_has((struct span){start.data, MIN(start.size, 2)}, '\0'))
        fail(
            "%s starts with a zero byte, so it is binary, or UTF-16 with no byte-order mark\n"
            "if it is text, give --encoding UTF-16%s",
            name, start.data[0] ? "LE" : "BE");
    if (encoding && strcasecmp(encoding, "UTF-16LE") == 0)
        return utf16_open(bytes);
    return encoding && strcasecmp(encoding, "UTF-8") != 0 ? converted(bytes, encoding) : bytes;
}
