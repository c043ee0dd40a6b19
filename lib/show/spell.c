#include "show/spell.h"

#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include "base/diag.h"
#include "base/text.h"

enum { FIRST_NOT_ASCII = 0x80, LAST_OF_FOUR_DIGITS = 0xffff };

/* Removes the first character, and returns it. */
static ucs4_t take_character(struct span *text)
{
    ucs4_t character;
    *text =
        span_from(*text, (size_t)u8_mbtouc(&character, (const uint8_t *)text->data, text->size));
    return character;
}

/* Whether it is drawn as nothing, or as a space that it is not. */
static bool is_unseen(ucs4_t character)
{
    if (character < FIRST_NOT_ASCII)
        return uc_is_cntrl(character);
    return uc_is_cntrl(character) || uc_is_property_white_space(character) ||
           uc_is_property_default_ignorable_code_point(character) ||
           uc_is_general_category(character, UC_FORMAT);
}

static bool is_ascii(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] >= FIRST_NOT_ASCII)
            return false;
    return true;
}

/* Of all the texts that Unicode draws alike, just one is in the composed form, NFC. */
static bool is_composed(struct span text)
{
    if (is_ascii(text))
        return true;
    size_t size = 0;
    uint8_t *composed =
        u8_normalize(UNINORM_NFC, (const uint8_t *)text.data, text.size, NULL, &size);
    if (!composed)
        fail_out_of_memory();
    bool is_same = span_equal(text, (struct span){(const char *)composed, size});
    free(composed);
    return is_same;
}

/* Whether composing could merge, move or replace the character, whose bytes are given too. */
static bool may_compose(ucs4_t previous, ucs4_t character, struct span bytes)
{
    return uc_combining_class(character) != UC_CCC_NR || uc_composition(previous, character) ||
           !is_composed(bytes);
}

bool spell_is_plain(struct span value)
{
    if (!value.size || value.data[0] == '"' || span_trim(value).size < value.size ||
        span_is(value, "NULL"))
        return false;
    for (struct span rest = value; rest.size;)
        if (is_unseen(take_character(&rest)))
            return false;
    return is_composed(value);
}

void spell_add_quoted(struct buf *out, struct span value)
{
    bool has_composed_twin = !is_composed(value);
    buf_add_byte(out, '"');
    for (ucs4_t previous = 0; value.size;) {
        const char *start = value.data;
        ucs4_t character = take_character(&value);
        struct span bytes = span_between(start, value.data);
        if (character == '"' || character == '\\')
            buf_printf(out, "\\%c", (char)character);
        else if (character < FIRST_NOT_ASCII)
            text_add_visible(out, bytes);
        else if (is_unseen(character) ||
                 (has_composed_twin && may_compose(previous, character, bytes)))
            buf_printf(out, character <= LAST_OF_FOUR_DIGITS ? "\\u%04x" : "\\U%08x", character);
        else
            buf_add_span(out, bytes);
        /* A Korean syllable composes from three letters, one after another. */
        ucs4_t merged = uc_composition(previous, character);
        previous = merged ? merged : character;
    }
    buf_add_byte(out, '"');
}
