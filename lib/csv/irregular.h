/* Reads one record with libcsv: a header, or a row that the scanner would not vouch for. */
#ifndef DL_IRREGULAR_H
#define DL_IRREGULAR_H

#include "base/buf.h"
#include "csv/syntax.h"

enum record_fault {
    RECORD_OK,
    RECORD_UNFINISHED,
    RECORD_OPEN_QUOTE,
    RECORD_TEXT_AFTER_QUOTE,
    RECORD_STRAY_RETURN,
    RECORD_NOT_UTF8,
    RECORD_FIELD_COUNT,
    RECORD_VALUE_WITHOUT_NAME,
    RECORD_UNKNOWN_ESCAPE,
    RECORD_WIDTH_IN_BYTES,
};

struct record {
    enum record_fault fault;
    size_t size;       /* of the input that it took, with the line end */
    size_t fields;     /* after a fault, those before the field at fault */
    size_t fault_line; /* where that field began, from 0 */
    bool is_blank;     /* nothing but white space and delimiters */
};

/* Appends the record at the start of `text` to `out` as a canonical row, without a line end. The
 * number of fields is the caller's to check. */
struct record irregular_read(struct span text, const struct syntax *syntax, struct buf *out);

/* Appends text with the syntax's stand-in bytes spelled out again. */
void irregular_restore(struct buf *out, struct span text, const struct syntax *syntax);

#endif
