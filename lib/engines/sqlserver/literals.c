/* JSON is the one way to write any character in ASCII that both SQL Server and Babelfish read. */
#include <unistr.h>

#include "engines/sqlserver/sqlserver.h"

/* JSON_VALUE gives at most 4000 characters. */
enum { LONGEST_PIECE = 3000, SHORTEST_PIECE = LONGEST_PIECE / 6, LONGEST_LINE = 3500 };
enum { BRANCHES = 32 };
/* Compiling slows sharply past this many. */
enum { VALUES_PER_INSERT = 1000 };

static bool is_control(unsigned char byte)
{
    return byte < ' ' || byte == 0x7f;
}

/* Babelfish hands these back still escaped. */
static bool upsets_json(unsigned char byte)
{
    return is_control(byte) || byte == '"' || byte == '\\';
}

/* Appends the start of the value as the inside of a literal, until about `most` bytes are written.
 * Returns the rest. Unless it is plain, the literal is a JSON string. */
static struct span add_inside(struct buf *out, struct span value, size_t most, bool is_plain)
{
    for (size_t end = out->size + most; value.size && out->size < end;) {
        ucs4_t code = (unsigned char)*value.data;
        size_t size =
            code < 0x80 ? 1 : (size_t)u8_mbtouc(&code, (const uint8_t *)value.data, value.size);
        if (code == '\'')
            buf_add_text(out, "''");
        else if (code < 0x80 && (code != '$' || is_plain))
            buf_add_byte(out, (char)code);
        else if (code < 0x10000)
            buf_printf(out, "\\u%04x", code);
        else
            buf_printf(out, "\\u%04x\\u%04x", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff));
        value = span_from(value, size);
    }
    return value;
}

/* The ways to write a piece of a value. */
static const struct form {
    const char *before, *after;
} as_plain = {"N'", "'"}, as_json = {"JSON_VALUE(N'[\"", "\"]', '$[0]')"};

static void add_piece(struct buf *out, struct span *rest, const struct form *form)
{
    buf_add_text(out, form->before);
    *rest = add_inside(out, *rest, LONGEST_PIECE, form != &as_json);
    buf_add_text(out, form->after);
}

/* A tree, since a long chain of + nests too deeply. */
static void add_pieces(struct buf *out, struct span *rest, const struct form *form, int depth)
{
    buf_add_text(out, "(CAST(N'' AS nvarchar(max))"); /* else the sum is silently cut */
    for (int i = 0; i < BRANCHES && rest->size; i++) {
        buf_add_text(out, "\n+ ");
        if (depth)
            add_pieces(out, rest, form, depth - 1);
        else
            add_piece(out, rest, form);
    }
    buf_add_byte(out, ')');
}

static void add_printable(struct buf *out, struct span text, const struct form *form, bool is_short)
{
    int depth = 0;
    for (size_t held = (size_t)SHORTEST_PIECE * BRANCHES; held < text.size; held *= BRANCHES)
        depth++;
    if (is_short)
        add_piece(out, &text, form);
    else
        add_pieces(out, &text, form, depth);
}

static void break_long_line(struct buf *out)
{
    size_t longest = LONGEST_LINE - LONGEST_PIECE;
    if (out->size > longest && !memchr(out->data + out->size - longest, '\n', longest))
        buf_add_byte(out, '\n');
}

void sqlserver_add_binary(struct buf *out, struct span digits)
{
    break_long_line(out);
    /* Not as a sum of pieces, which Babelfish would add up as numbers. */
    buf_add_text(out, "0x");
    for (; digits.size > LONGEST_PIECE; digits = span_from(digits, LONGEST_PIECE))
        buf_printf(out, "%.*s" SQLSERVER_CONTINUATION, LONGEST_PIECE, digits.data);
    buf_add_span(out, digits);
}

/* A byte that cannot be written goes as ~ and its code, and is put back by REPLACE. */
static void add_with_stand_ins(struct buf *out, struct span value, bool is_plain)
{
    struct buf text = {0};
    bool is_used[0x80] = {0};
    for (size_t i = 0; i < value.size; i++) {
        unsigned char byte = (unsigned char)value.data[i];
        if (byte == '~' || (is_plain ? is_control(byte) : upsets_json(byte))) {
            buf_add_text(out, is_used[byte] ? "" : "REPLACE(");
            buf_printf(&text, "~%03d", byte);
            is_used[byte] = true;
        } else {
            buf_add_byte(&text, (char)byte);
        }
    }
    add_printable(out, buf_span(&text), is_plain ? &as_plain : &as_json, false);
    buf_add_text(out, " COLLATE Latin1_General_100_BIN2");
    for (int i = 0; i < 0x80; i++) {
        int byte = (i + '~' + 1) % 0x80; /* ~ itself comes last */
        if (is_used[byte])
            buf_printf(out, ",\nN'~%03d', NCHAR(%d))", byte, byte);
    }
    buf_add_text(out, " COLLATE DATABASE_DEFAULT");
    buf_free(&text);
}

void sqlserver_add_literal(struct buf *out, struct span value)
{
    bool is_plain = !memmem(value.data, value.size, "$(", 2), has_control = false, upsets = false;
    for (size_t i = 0; i < value.size; i++) {
        is_plain &= (unsigned char)value.data[i] < 0x80;
        has_control |= is_control((unsigned char)value.data[i]);
        upsets |= upsets_json((unsigned char)value.data[i]);
    }
    break_long_line(out);
    if (is_plain ? has_control : upsets)
        add_with_stand_ins(out, value, is_plain);
    else
        add_printable(out, value, is_plain ? &as_plain : &as_json, value.size < SHORTEST_PIECE);
}

/* Nor does Babelfish's OPENJSON read bytes. */
static bool suits_json(const struct cell *row, size_t width)
{
    for (const struct cell *cell = row; cell < row + width; cell++) {
        bool is_awkward = cell->kind == CELL_BINARY || cell->size > LONGEST_LINE;
        for (size_t i = 0; i < cell->size && !is_awkward; i++)
            is_awkward = upsets_json((unsigned char)cell->data[i]);
        if (is_awkward)
            return false;
    }
    return true;
}

/* False, with nothing added, if a value would not fit on a line. */
static bool add_json_row(struct buf *out, const struct cell *row, size_t width, bool is_first)
{
    size_t start = out->size, line = start;
    buf_add_text(out, is_first ? "\n[" : ",\n[");
    for (size_t i = 0; i < width; i++) {
        if (out->size - line > LONGEST_LINE - LONGEST_PIECE) {
            line = out->size;
            buf_add_byte(out, '\n');
        }
        buf_add_text(out, row[i].kind == CELL_NULL ? "null" : "\"");
        if (add_inside(out, cell_span(row[i]), LONGEST_PIECE, false).size) {
            out->size = start;
            return false;
        }
        buf_add_text(out, row[i].kind == CELL_NULL ? "," : "\",");
    }
    out->data[out->size - 1] = ']';
    return true;
}

static void add_json_columns(struct buf *out, const struct destination *to, bool with_paths)
{
    for (size_t i = 0; i < to->width; i++) {
        buf_printf(out, "%s%sc%zu", i ? "," : "", i % 16 ? " " : "\n  ", i);
        if (with_paths)
            buf_printf(out, " %s '$[%zu]'",
                       to->types[i].kind == TYPE_BINARY ? "varbinary(1)" : "nvarchar(max)", i);
    }
}

/* Returns the rows that could not go so. */
static struct rowset add_as_json(struct buf *out, const struct destination *to,
                                 const struct rowset *batch)
{
    struct rowset others = {to->width};
    size_t start = out->size, sent = 0;
    rowset_reset(&others, batch->count);
    buf_printf(out, "%s SELECT", to->insert);
    add_json_columns(out, to, false);
    buf_add_text(out, " FROM OPENJSON(N'[");
    for (size_t i = 0; i < batch->count; i++) {
        const struct cell *row = rowset_row(batch, i);
        if (suits_json(row, to->width) && add_json_row(out, row, to->width, !sent))
            sent++;
        else
            memcpy(rowset_row(&others, others.count++), row, to->width * sizeof *row);
    }
    buf_add_text(out, "]') WITH (");
    add_json_columns(out, to, true);
    buf_add_text(out, ");\n");
    out->size = sent ? out->size : start;
    return others;
}

void sqlserver_add_inserts(struct buf *out, const struct destination *to,
                           const struct rowset *batch)
{
    struct rowset others = add_as_json(out, to, batch);
    for (size_t row = 0; row < others.count;) {
        size_t most = MIN(MAX(VALUES_PER_INSERT / to->width, 1), others.count - row);
        struct rowset rest = rowset_part(&others, row, most);
        row += rowset_add_as_insert(out, &sqlserver_dialect, to, &rest, 128 * KIB);
        buf_add_text(out, ";\n");
    }
    rowset_free(&others);
}
