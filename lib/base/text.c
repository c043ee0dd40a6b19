#include "base/text.h"

#include <unicase.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#include "base/diag.h"

const char *text_find_invalid(struct span text)
{
    return (const char *)u8_check((const uint8_t *)text.data, text.size);
}

struct span text_prefix(struct span text, size_t bytes)
{
    if (text.size <= bytes)
        return text;
    while (bytes && (text.data[bytes] & 0xc0) == 0x80)
        bytes--;
    return (struct span){text.data, bytes};
}

struct span text_first(struct span text, size_t count)
{
    size_t size = 0;
    while (count-- && size < text.size)
        size += (size_t)MAX(u8_mblen((const uint8_t *)text.data + size, text.size - size), 1);
    return (struct span){text.data, size};
}

size_t text_utf16_units(struct span text)
{
    size_t units = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        bool starts_character = (byte & 0xc0) != 0x80, needs_a_pair = byte >= 0xf0;
        units += starts_character + needs_a_pair;
    }
    return units;
}

size_t text_width(struct span text)
{
    return (size_t)u8_width((const uint8_t *)text.data, text.size, "UTF-8");
}

void text_add_folded(struct buf *out, struct span text)
{
    /* ASCII is folded here because this runs per row, and the call costs 40 times more. */
    char *to = buf_room(out, text.size * 3), seen = 0;
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        seen = (char)(seen | byte);
        to[i] = (char)(byte + ((unsigned char)(byte - 'A') < 26) * ('a' - 'A'));
    }
    size_t size = text.size;
    if (seen & 0x80) {
        size *= 3; /* the most that folding can add */
        if (u8_casefold((const uint8_t *)text.data, text.size, NULL, NULL, (uint8_t *)to, &size) !=
            (uint8_t *)to)
            fail_out_of_memory();
    }
    out->size += size;
}

static bool steers_a_terminal(ucs4_t character)
{
    return uc_is_cntrl(character) || uc_is_property_bidi_control(character);
}

void text_add_visible(struct buf *out, struct span text)
{
    while (text.size) {
        ucs4_t character;
        int size = u8_mbtoucr(&character, (const uint8_t *)text.data, text.size);
        if (size < 0)
            buf_printf(out, "\\x%02x", (unsigned char)text.data[0]);
        else if (character == '\n' || character == '\r' || character == '\t')
            buf_printf(out, "\\%c", character == '\n' ? 'n' : character == '\r' ? 'r' : 't');
        else if (steers_a_terminal(character))
            buf_printf(out, character < 0x80 ? "\\x%02x" : "\\u%04x", character);
        else
            buf_add(out, text.data, (size_t)size);
        text = span_from(text, (size_t)MAX(size, 1));
    }
}

void text_add_quoted(struct buf *out, struct span text)
{
    enum { MOST_BYTES = 200 };
    struct span start = text_prefix(text, MOST_BYTES);
    buf_add_byte(out, '"');
    text_add_visible(out, start);
    buf_add_text(out, start.size < text.size ? "...\"" : "\"");
}

char *text_put_json_byte(char *to, char byte)
{
    static const char hex[] = "0123456789abcdef";
    if (byte == '"' || byte == '\\' || byte == '\n') {
        *to++ = '\\';
        *to++ = byte == '\n' ? 'n' : byte;
    } else if ((unsigned char)byte < ' ' || byte == '<' || byte == 0x7f) {
        to = mempcpy(to, "\\u00", 4);
        *to++ = hex[byte >> 4];
        *to++ = hex[byte & 15];
    } else {
        *to++ = byte;
    }
    return to;
}

void text_add_json(struct buf *out, struct span text)
{
    char *to = buf_room(out, text.size * 6 + 2);
    *to++ = '"';
    for (size_t i = 0; i < text.size; i++)
        to = text_put_json_byte(to, text.data[i]);
    *to++ = '"';
    buf_end_at(out, to);
}

void text_add_shell_word(struct buf *out, const char *text)
{
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_,:./%=-";
    if (!text[strspn(text, safe)]) {
        buf_add_text(out, text);
        return;
    }
    buf_add_byte(out, '\'');
    for (const char *at = text; *at; at++)
        if (*at == '\'')
            buf_add_text(out, "'\\''");
        else
            buf_add_byte(out, *at);
    buf_add_byte(out, '\'');
}
