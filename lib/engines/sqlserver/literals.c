/* JSON is the one way to write any character in ASCII that both SQL Server and Babelfish read. */
#include <unistr.h>

#include "engines/sqlserver/sqlserver.h"

/* JSON_VALUE gives at most 4000 characters. */
enum { LONGEST_PIECE = 3000, LONGEST_LINE = 3500 };
/* Compiling slows sharply past this many. */
enum { VALUES_PER_INSERT = 1000 };

static bool is_plain(unsigned char byte)
{
    return byte >= ' ' && byte < 0x7f && byte != '$' && byte != '"' && byte != '\\';
}

/* Appends the start of the value as the inside of a JSON string in a literal, until about `most`
 * bytes are written. Returns the rest. */
static struct span add_json(struct buf *out, struct span value, size_t most)
{
    for (size_t end = out->size + most; value.size && out->size < end;) {
        ucs4_t code = (unsigned char)*value.data;
        size_t size =
            code < 0x80 ? 1 : (size_t)u8_mbtouc(&code, (const uint8_t *)value.data, value.size);
        if (code == '\'')
            buf_add_text(out, "''");
        else if (code < 0x80 && is_plain((unsigned char)code))
            buf_add_byte(out, (char)code);
        else if (code < 0x10000)
            buf_printf(out, "\\u%04x", code);
        else
            buf_printf(out, "\\u%04x\\u%04x", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff));
        value = span_from(value, size);
    }
    return value;
}

static void add_piece(struct buf *out, struct span *rest)
{
    buf_add_text(out, "JSON_VALUE(N'[\"");
    *rest = add_json(out, *rest, LONGEST_PIECE);
    buf_add_text(out, "\"]', '$[0]')");
}

/* A tree, since a long chain of + nests too deeply. Unless its first piece is of unlimited length,
 * a sum is silently cut. */
static void add_pieces(struct buf *out, struct span *rest, int depth)
{
    enum { BRANCHES = 32 };
    buf_add_text(out, "(CAST(N'' AS nvarchar(max))");
    for (int i = 0; i < BRANCHES && rest->size; i++) {
        buf_add_text(out, "\n+ ");
        if (depth)
            add_pieces(out, rest, depth - 1);
        else
            add_piece(out, rest);
    }
    buf_add_byte(out, ')');
}

static size_t line_so_far(const struct buf *out)
{
    size_t looked_at = MIN(out->size, 2 * LONGEST_LINE);
    const char *end = buf_span(out).data + out->size,
               *start = memrchr(end - looked_at, '\n', looked_at);
    return start ? (size_t)(end - start) : looked_at;
}

void sqlserver_add_literal(struct buf *out, struct span value)
{
    bool is_ascii = !memmem(value.data, value.size, "$(", 2);
    for (size_t i = 0; i < value.size; i++)
        is_ascii &= (unsigned char)(value.data[i] - ' ') < 0x5f;
    if (line_so_far(out) > LONGEST_LINE - LONGEST_PIECE)
        buf_add_byte(out, '\n');
    if (is_ascii && value.size < LONGEST_PIECE / 2)
        quote_add_escaped(out, "N'", value, quote_doubled, "'");
    else if (value.size < LONGEST_PIECE / 6)
        add_piece(out, &value);
    else /* a piece has at least 500 bytes, so four levels hold 500 MB */
        add_pieces(out, &value, value.size < 16000 ? 0 : 3);
}

/* Babelfish's OPENJSON leaves escapes in what it returns, and reads no bytes. */
static bool suits_json(const struct cell *row, size_t width)
{
    for (const struct cell *cell = row; cell < row + width; cell++) {
        bool is_awkward = cell->kind == CELL_BINARY || cell->size > LONGEST_LINE;
        for (size_t i = 0; i < cell->size && !is_awkward; i++)
            is_awkward =
                (unsigned char)cell->data[i] < ' ' || cell->data[i] == '"' || cell->data[i] == '\\';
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
        if (add_json(out, cell_span(row[i]), LONGEST_PIECE).size) {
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
