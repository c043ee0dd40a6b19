/* Positions and lengths count characters, from 1. */
#include <inttypes.h>
#include <unicase.h>
#include <unistr.h>

#include "base/text.h"
#include "expr/function.h"

static struct span argument(const struct call *call, size_t index)
{
    return call->arguments[index].text;
}

static bool give(struct call *call, struct span text)
{
    call->result->text = text;
    return true;
}

static size_t characters(struct span text)
{
    return u8_mbsnlen((const uint8_t *)text.data, text.size);
}

static struct span after(struct span text, size_t count)
{
    return span_from(text, text_first(text, count).size);
}

static bool length(struct call *call)
{
    bool is_bytes = family_of(call->node->operands[0]->type) == FAMILY_BYTES;
    struct span text = argument(call, 0);
    return give_integer(call, is_bytes ? (text.size - strlen("\\x")) / 2 : characters(text));
}

/* Letter for letter, as SSIS does it: ß stays ß. */
static bool map_letters(struct call *call, ucs4_t (*map)(ucs4_t))
{
    struct span text = argument(call, 0);
    /* A letter of two bytes may become one of three. */
    char *start = evaluator_room(call->evaluator, text.size + text.size / 2), *to = start;
    for (size_t at = 0; start && at < text.size;) {
        ucs4_t letter;
        at += (size_t)u8_mbtouc(&letter, (const uint8_t *)text.data + at, text.size - at);
        to += u8_uctomb((uint8_t *)to, map(letter), 4);
    }
    return start && give(call, span_between(start, to));
}

static bool upper(struct call *call)
{
    return map_letters(call, uc_toupper);
}

static bool lower(struct call *call)
{
    return map_letters(call, uc_tolower);
}

static bool reverse(struct call *call)
{
    struct span text = argument(call, 0);
    char *start = evaluator_room(call->evaluator, text.size);
    for (struct span rest = text; start && rest.size;) {
        struct span letter = text_first(rest, 1);
        rest = span_from(rest, letter.size);
        memcpy(start + rest.size, letter.data, letter.size);
    }
    return start && give(call, (struct span){start, text.size});
}

static bool trim(struct call *call)
{
    return give(call, span_trim(argument(call, 0)));
}

static bool trim_start(struct call *call)
{
    return give(call, span_trim_start(argument(call, 0)));
}

static bool trim_end(struct call *call)
{
    return give(call, span_trim_end(argument(call, 0)));
}

static bool left(struct call *call)
{
    size_t count;
    return take_count(call, 1, 0, &count) && give(call, text_first(argument(call, 0), count));
}

static bool right(struct call *call)
{
    size_t count, all = characters(argument(call, 0));
    return take_count(call, 1, 0, &count) &&
           give(call, after(argument(call, 0), all - MIN(count, all)));
}

static bool substring(struct call *call)
{
    size_t position, count;
    return take_count(call, 1, 1, &position) && take_count(call, 2, 0, &count) &&
           give(call, text_first(after(argument(call, 0), position - 1), count));
}

static const char *find(struct span text, const char *from, struct span wanted)
{
    return wanted.size
               ? memmem(from, (size_t)(text.data + text.size - from), wanted.data, wanted.size)
               : NULL;
}

static bool find_string(struct call *call)
{
    struct span text = argument(call, 0), wanted = argument(call, 1);
    size_t occurrence;
    if (!take_count(call, 2, 1, &occurrence))
        return false;
    const char *found = find(text, text.data, wanted);
    while (found && --occurrence)
        found = find(text, found + 1, wanted);
    return give_integer(call, found ? characters(span_between(text.data, found)) + 1 : 0);
}

static bool replace(struct call *call)
{
    struct span text = argument(call, 0), old = argument(call, 1), new = argument(call, 2);
    if (!old.size)
        return evaluator_fail(call->evaluator, "REPLACE cannot search for an empty string");
    size_t size = text.size;
    for (const char *at = text.data; (at = find(text, at, old)); at += old.size)
        size += new.size - old.size;
    char *start = evaluator_room(call->evaluator, size), *to = start;
    if (!start)
        return false;
    const char *done = text.data;
    for (const char *at; (at = find(text, done, old)); done = at + old.size)
        to = mempcpy(mempcpy(to, done, (size_t)(at - done)), new.data, new.size);
    memcpy(to, done, (size_t)(text.data + text.size - done));
    return give(call, (struct span){start, size});
}

static bool replicate(struct call *call)
{
    struct span text = argument(call, 0);
    size_t times;
    char *start =
        take_count(call, 1, 0, &times) ? evaluator_room(call->evaluator, text.size * times) : NULL;
    for (size_t i = 0; start && text.size && i < times; i++)
        memcpy(start + i * text.size, text.data, text.size);
    return start && give(call, (struct span){start, text.size * times});
}

/* Takes characters for as long as each is, or is not, one of the delimiters. */
static struct span take_while(struct span *text, struct span delimiters, bool is_delimiter)
{
    const char *start = text->data;
    for (struct span letter; (letter = text_first(*text, 1)).size;
         *text = span_from(*text, letter.size))
        if (!!find(delimiters, delimiters.data, letter) != is_delimiter)
            break;
    return span_between(start, text->data);
}

static struct span take_token(struct span *text, struct span delimiters)
{
    take_while(text, delimiters, true);
    return take_while(text, delimiters, false);
}

static bool token(struct call *call)
{
    struct span rest = argument(call, 0), found;
    size_t occurrence;
    if (!take_count(call, 2, 1, &occurrence))
        return false;
    do
        found = take_token(&rest, argument(call, 1));
    while (found.size && --occurrence);
    return give(call, found);
}

static bool token_count(struct call *call)
{
    size_t count = 0;
    call->result->is_null = !call->arguments[0].is_null && call->arguments[1].is_null;
    if (!call->arguments[0].is_null && !call->arguments[1].is_null)
        for (struct span rest = argument(call, 0); take_token(&rest, argument(call, 1)).size;)
            count++;
    return give_integer(call, count);
}

static bool code_point(struct call *call)
{
    struct span text = argument(call, 0);
    ucs4_t letter = 0;
    uint16_t units[2] = {0};
    if (!(call->result->is_null = !text.size)) {
        u8_mbtouc(&letter, (const uint8_t *)text.data, text.size);
        u16_uctomb(units, letter, 2);
    }
    return give_integer(call, units[0]);
}

static bool hex(struct call *call)
{
    int unused_bits = 64 - call->node->operands[0]->type.length;
    struct buf *text = &call->evaluator->scratch;
    text->size = 0;
    buf_printf(text, "%" PRIX64,
               (uint64_t)call->arguments[0].exact.digits << unused_bits >> unused_bits);
    return give(call, evaluator_keep(call->evaluator, buf_span(text)));
}

const struct function text_functions[] = {
    {"LEN", "l", DT_I4, length},
    {"UPPER", "s", DT_WSTR, upper},
    {"LOWER", "s", DT_WSTR, lower},
    {"REVERSE", "s", DT_WSTR, reverse},
    {"TRIM", "s", DT_WSTR, trim},
    {"LTRIM", "s", DT_WSTR, trim_start},
    {"RTRIM", "s", DT_WSTR, trim_end},
    {"LEFT", "si", DT_WSTR, left},
    {"RIGHT", "si", DT_WSTR, right},
    {"SUBSTRING", "sii", DT_WSTR, substring},
    {"FINDSTRING", "ssi", DT_I4, find_string},
    {"REPLACE", "sss", DT_WSTR, replace},
    {"REPLICATE", "si", DT_WSTR, replicate},
    {"TOKEN", "ssi", DT_WSTR, token},
    {"TOKENCOUNT", "ss", DT_I4, token_count, true},
    {"CODEPOINT", "s", DT_UI2, code_point},
    {"HEX", "i", DT_WSTR, hex},
    {0},
};
