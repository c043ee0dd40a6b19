#include "io/separators.h"

#include "io/decode.h"

struct separators {
    struct stream stream;
    struct span field_end, record_end;
};

static size_t replace_separators(struct stream *stream, char *to, size_t room)
{
    struct separators *separators = (struct separators *)stream;
    struct span field = separators->field_end, record = separators->record_end;
    size_t longest = MAX(field.size, record.size), size = 0, at = 0;
    struct span in = stream_peek(stream->from, longest);
    size_t decidable = in.size < longest ? in.size : in.size - longest + 1;
    while (at < decidable && size < room) {
        char byte = in.data[at];
        size_t as_record = 0, as_field = 0;
        if (record.size && byte == *record.data && span_starts_with(span_from(in, at), record))
            as_record = record.size;
        if (field.size && byte == *field.data && span_starts_with(span_from(in, at), field))
            as_field = field.size;
        if (as_record || as_field)
            byte = as_record >= as_field ? DECODE_RECORD_END : DECODE_FIELD_END;
        else if ((unsigned char)byte >= (unsigned char)DECODE_NO_QUOTE)
            byte = DECODE_INVALID;
        to[size++] = byte;
        at += MAX(MAX(as_record, as_field), 1);
    }
    stream_skip(stream->from, at);
    return size;
}

struct stream *separators_open(struct stream *text, const char *field_end, const char *record_end)
{
    struct separators *separators = NEW(struct separators);
    *separators = (struct separators){.stream.fill = replace_separators,
                                      .stream.from = text,
                                      .field_end = span_of(field_end ? field_end : ""),
                                      .record_end = span_of(record_end ? record_end : "")};
    return &separators->stream;
}
