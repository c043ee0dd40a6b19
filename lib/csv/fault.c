#include "csv/fault.h"

#include "base/diag.h"

static const char *explain_field_count(size_t found, size_t wanted, const struct layout *layout)
{
    if (layout->widths.count)
        return format("%s", found < wanted
                                ? "the line ends before its last field starts\n"
                                  "check --widths; if this is a trailer, give --trailer"
                                : "the line is longer than --widths add up to\n"
                                  "check them; if the last field is ragged, leave out its width");
    const char *advice = "quote any value that holds the delimiter, or give the right --delimiter";
    if (found < wanted)
        advice = "quote any value that holds a line break; if this is a trailer, give --trailer";
    else if (wanted == 1)
        advice = "if a title stands above the header, give --skip; else check the --delimiter";
    return format("the row has %zu field%s, but %s has %zu\n%s", found, found == 1 ? "" : "s",
                  layout->columns.count ? "--columns" : "the header", wanted, advice);
}

const char *fault_explain(struct record record, const struct columns *columns,
                          const struct layout *layout)
{
    const char *where = columns && record.fields < columns->names.count
                            ? format("column %s", quoted(columns->names.items[record.fields]))
                            : format("field %zu", record.fields + 1);
    switch (record.fault) {
    case RECORD_OPEN_QUOTE:
        return format(
            "%s opens a quote that is never closed\n"
            "close it, or give --no-quote if this file does not use quoting",
            where);
    case RECORD_TEXT_AFTER_QUOTE:
        return format(
            "%s has text after its closing quote\n"
            "close an open quote, double any quote inside a value, or give --escape or --no-quote",
            where);
    case RECORD_STRAY_RETURN:
        return format(
            "%s has a carriage return outside quotes\n"
            "quote the value, or give --record-end if that is how rows end",
            where);
    case RECORD_NOT_UTF8:
        return format("%s is not %s text\nname the file's encoding, as in --encoding windows-1252",
                      where, layout->encoding ? layout->encoding : "UTF-8");
    case RECORD_FIELD_COUNT:
        return explain_field_count(record.fields, columns ? columns->names.count : 0, layout);
    case RECORD_UNKNOWN_ESCAPE:
        return format(
            "a letter or digit that has no meaning there follows the escape %c\n"
            "if the file does not double that character in its values, leave out --escape",
            layout->escape);
    case RECORD_WIDTH_IN_BYTES:
        return format(
            "the line has as many bytes as --widths add up to, but fewer characters\n"
            "widths count characters; if the last field is just short, leave out its width");
    case RECORD_VALUE_WITHOUT_NAME:
        return format(
            "%s has a value, but no name in the header\n"
            "if a title stands above the header, give --skip; else give --skip 1 and name every "
            "column with --columns",
            where);
    default:
        return format(
            "the record is longer than the limit of %zu MiB\n"
            "if rows end in some other way, give --record-end",
            MAX_RECORD_BYTES / MIB);
    }
}

const char *fault_explain_padded_count(size_t found, size_t wanted)
{
    return format(
        "the row has %zu field%s, but those before it have %zu, with the empty ones at "
        "their end\nquote any value that holds the delimiter or a line break; if this is a "
        "trailer, give --trailer",
        found, found == 1 ? "" : "s", wanted);
}
