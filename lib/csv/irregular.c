#include "csv/irregular.h"

#include <csv.h>

#include "base/diag.h"
#include "base/text.h"
#include "csv/field.h"
#include "io/decode.h"

struct reading {
    const struct syntax *syntax;
    struct buf *out, restored;
    struct record record;
    size_t line;
    bool field_was_quoted, ended;
};

void irregular_restore(struct buf *out, struct span text, const struct syntax *syntax)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == DECODE_FIELD_END && syntax->field_end)
            buf_add_text(out, syntax->field_end);
        else if (text.data[i] == DECODE_RECORD_END && syntax->record_end)
            buf_add_text(out, syntax->record_end);
        else
            buf_add_byte(out, text.data[i]);
    }
}

static bool is_white(struct span value)
{
    for (size_t i = 0; i < value.size; i++)
        if (!syntax_is_white(value.data[i]))
            return false;
    return true;
}

static void on_field(void *data, size_t size, void *context)
{
    struct reading *reading = context;
    struct record *record = &reading->record;
    struct span value = {data ? data : "", size};
    if (record->fault)
        return;
    if (reading->syntax->field_end || reading->syntax->record_end) {
        reading->restored.size = 0;
        irregular_restore(&reading->restored, value, reading->syntax);
        value = buf_span(&reading->restored);
    }
    if (data && text_find_invalid(value)) {
        record->fault = RECORD_NOT_UTF8;
        return;
    }
    if (record->fields++)
        buf_add_byte(reading->out, ',');
    if (reading->field_was_quoted)
        field_add_quoted(reading->out, value);
    else if (data)
        field_add(reading->out, value);
    record->is_blank &= !reading->field_was_quoted && is_white(value);
    record->fault_line = reading->line;
}

static void on_record(int terminator, void *context)
{
    (void)terminator;
    ((struct reading *)context)->ended = true;
}

/* libcsv's tests take no context, and one thread reads one record at a time. */
static _Thread_local char terminator;

static int is_terminator(unsigned char byte)
{
    return (char)byte == terminator;
}

static int is_never(unsigned char byte)
{
    (void)byte;
    return 0;
}

static void feed(struct csv_parser *parser, struct span piece, struct reading *reading)
{
    while (!reading->record.fault) {
        piece = span_from(piece,
                          csv_parse(parser, piece.data, piece.size, on_field, on_record, reading));
        if (!piece.size)
            return;
        if (csv_error(parser) != CSV_EPARSE)
            fail_out_of_memory();
        if (reading->field_was_quoted) {
            reading->record.fault = RECORD_TEXT_AFTER_QUOTE;
            return;
        }
        /* Strict mode also refuses the quote in 5" disk, so that one byte goes in without it. */
        int options = csv_get_opts(parser);
        csv_set_opts(parser, (unsigned char)(options & ~CSV_STRICT));
        piece = span_from(piece, csv_parse(parser, piece.data, 1, on_field, on_record, reading));
        csv_set_opts(parser, (unsigned char)options);
    }
}

/* Feeds libcsv up to one separator at a time, since it reports neither where a record ended nor
 * whether a field was quoted. */
static void read_record(struct csv_parser *parser, struct span text, struct reading *reading)
{
    const struct syntax *syntax = reading->syntax;
    struct record *record = &reading->record;
    bool at_field_start = true, inside = false;
    while (!reading->ended && !record->fault && record->size < text.size) {
        struct span rest = span_from(text, record->size), piece = {rest.data, 0};
        if (at_field_start)
            reading->field_was_quoted = *rest.data == syntax->quote;
        for (; piece.size < rest.size; piece.size++) {
            char byte = rest.data[piece.size];
            inside ^= reading->field_was_quoted && byte == syntax->quote;
            if (byte == syntax->terminator || (byte == syntax->delimiter && !inside))
                break;
        }
        struct span separator = {rest.data + piece.size, piece.size < rest.size};
        record->size += piece.size + separator.size;
        bool ends_line = span_has(separator, syntax->terminator);
        while (ends_line && !inside && syntax->terminator == '\n' &&
               span_ends_with(piece, span_of("\r")))
            piece.size--;
        feed(parser, piece, reading);
        if (!reading->field_was_quoted && syntax->quote == '"' && syntax->terminator == '\n' &&
            span_has(piece, '\r'))
            record->fault = RECORD_STRAY_RETURN;
        size_t fields = record->fields;
        feed(parser, separator, reading);
        at_field_start = record->fields > fields;
        reading->line += ends_line;
    }
    if (!record->fault && !reading->ended)
        record->fault = inside ? RECORD_OPEN_QUOTE : RECORD_UNFINISHED;
}

struct record irregular_read(struct span text, const struct syntax *syntax, struct buf *out)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_EMPTY_IS_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)syntax->delimiter);
    csv_set_quote(&parser, (unsigned char)syntax->quote);
    csv_set_space_func(&parser, is_never);
    csv_set_term_func(&parser, is_terminator);
    csv_set_blk_size(&parser, 64 * KIB);
    terminator = syntax->terminator;

    struct reading reading = {.syntax = syntax, .out = out, .record.is_blank = true};
    read_record(&parser, text, &reading);
    csv_free(&parser);
    buf_free(&reading.restored);
    if (!reading.record.fault && !reading.record.fields) /* libcsv gives an empty line no field */
        reading.record.fields = 1;
    /* Where there are no quotes, the stand-in for one can only be a stray byte. */
    if (syntax->quote == DECODE_NO_QUOTE && memchr(text.data, DECODE_NO_QUOTE, reading.record.size))
        reading.record.fault = RECORD_NOT_UTF8;
    return reading.record;
}
