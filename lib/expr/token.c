#include "expr/token.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <unictype.h>
#include <unistr.h>

static const char *copy(struct expr *expr, struct span text)
{
    return pool_copy(&expr->memory, text).data;
}

static bool starts_name(ucs4_t letter)
{
    return uc_is_property_id_start(letter) || letter == '_';
}

static bool continues_name(ucs4_t letter)
{
    return starts_name(letter) || uc_is_property_id_continue(letter) || letter == '@' ||
           letter == '$' || letter == '#';
}

const char *token_name(struct expr *expr, const char **at)
{
    const char *start = *at, *end = start;
    if (*start == '[') {
        if (!(end = strchr(start, ']')) || end == start + 1)
            expr_fail(expr, start, "this bracket needs a name and then a ]");
        *at = end + 1;
        return copy(expr, span_between(start + 1, end));
    }
    ucs4_t letter;
    for (const char *next; (next = (const char *)u8_next(&letter, (const uint8_t *)end));
         end = next)
        if (!(end == start ? starts_name(letter) : continues_name(letter)))
            break;
    *at = end;
    return end > start ? copy(expr, span_between(start, end)) : NULL;
}

static bool take_letter(const char **at, char lower)
{
    bool found = tolower((unsigned char)**at) == lower;
    *at += found;
    return found;
}

static void read_integer(struct expr *expr, struct node *node, const char **at, int base)
{
    errno = 0;
    node->constant.exact.digits = strtoull(node->at, (char **)at, base);
    bool too_large = errno, is_unsigned = take_letter(at, 'u'), is_long = take_letter(at, 'l');
    is_unsigned = is_unsigned || take_letter(at, 'u');
    node->type = type_plain(is_unsigned ? (is_long ? DT_UI8 : DT_UI4) : (is_long ? DT_I8 : DT_I4));
    if (too_large || !type_holds_integer(node->type.id, node->constant.exact.digits))
        expr_fail(expr, node->at, "this number is too large for %s; end it with %s",
                  type_facts[node->type.id].name, is_long || too_large ? "a point" : "L");
}

static const char *past_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

struct node *token_number(struct expr *expr, const char **at)
{
    const char *start = *at, *whole_end = past_digits(start), *end = whole_end;
    if (whole_end == start && !(*start == '.' && isdigit((unsigned char)start[1])))
        return NULL;
    struct node *node = node_new(expr, NODE_CONSTANT, start);
    if (*end == '.')
        end = past_digits(end + 1);
    const char *exponent =
        tolower((unsigned char)*end) == 'e' ? end + 1 + (end[1] == '-' || end[1] == '+') : end;
    bool has_exponent = exponent > end && isdigit((unsigned char)*exponent);
    *at = end = has_exponent ? past_digits(exponent) : end;

    bool is_single = take_letter(at, 'f');
    if (!is_single && end == whole_end) {
        read_integer(expr, node, at, strncasecmp(start, "0x", 2) == 0 ? 16 : 10);
    } else if (is_single || take_letter(at, 'l') || has_exponent) {
        const char *digits = copy(expr, span_between(start, end));
        node->type = type_plain(is_single ? DT_R4 : DT_R8);
        if (isinf(node->constant.real = is_single ? strtof(digits, NULL) : strtod(digits, NULL)))
            expr_fail(expr, start, "this number is too large");
    } else {
        node->type = type_plain(DT_NUMERIC);
        if (!exact_parse(span_between(start, end), &node->constant.exact))
            expr_fail(expr, start, "this number has more than %d digits", EXACT_DIGITS);
    }
    return node;
}

/* The value of \xhhhh, or 0. */
static ucs4_t take_unit(const char **at)
{
    char digits[5] = "";
    if (strncmp(*at, "\\x", 2) != 0 || strspn(*at + 2, "0123456789abcdefABCDEF") < 4)
        return 0;
    memcpy(digits, *at + 2, 4);
    *at += strlen("\\xhhhh");
    return (ucs4_t)strtoul(digits, NULL, 16);
}

static void add_escape(struct expr *expr, const char **at)
{
    static const char letters[] = "abfnrtv\"\\", meanings[] = "\a\b\f\n\r\t\v\"\\";
    const char *start = *at, *letter = start[1] ? strchr(letters, start[1]) : NULL;
    ucs4_t character = letter ? (ucs4_t)meanings[letter - letters] : take_unit(at);
    *at += letter ? 2 : 0;
    bool starts_pair = character >= 0xd800 && character < 0xdc00;
    if (starts_pair) {
        uint16_t pair[] = {(uint16_t)character, (uint16_t)take_unit(at)};
        character = u16_mbtoucr(&character, pair, 2) == 2 ? character : 0;
    }
    uint8_t bytes[4];
    int size = character ? u8_uctomb(bytes, character, sizeof bytes) : -1;
    if (size < 0)
        expr_fail(expr, start, "this escape is not one; write \\\\ for a backslash");
    buf_add(&expr->literal, bytes, (size_t)size);
}

struct node *token_string(struct expr *expr, const char **at)
{
    if (**at != '"')
        return NULL;
    struct node *node = node_new(expr, NODE_CONSTANT, (*at)++);
    while (**at != '"') {
        if (!**at)
            expr_fail(expr, node->at, "this string is never closed");
        if (**at == '\\')
            add_escape(expr, at);
        else
            buf_add_byte(&expr->literal, *(*at)++);
    }
    ++*at;
    node->type = type_plain(DT_WSTR);
    node->constant.text = pool_copy(&expr->memory, buf_span(&expr->literal));
    expr->literal.size = 0;
    return node;
}
