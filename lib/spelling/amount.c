#include "spelling/amount.h"

#include <unictype.h>
#include <unistr.h>

#include "base/ascii.h"

static bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static size_t size_of_any(struct span text, const char *const *choices)
{
    for (; *choices; choices++)
        if (span_starts_with(text, span_of(*choices)))
            return strlen(*choices);
    return 0;
}

static size_t space_size(struct span text)
{
    static const char *const spaces[] = {" ", "\u00a0", "\u202f", "\u2009", NULL};
    return size_of_any(text, spaces);
}

static size_t minus_size(struct span text)
{
    static const char *const minuses[] = {"-", "\u2212", NULL};
    return size_of_any(text, minuses);
}

/* A sign such as € or R$, or a common code. Any three capitals could be a unit, or CR for credit.
 */
static size_t currency_size(struct span text)
{
    /* "kr." goes before "kr", or the point in kr.100 would be a decimal point. */
    static const char *const codes[] = {"EUR", "USD", "GBP", "CHF", "JPY", "CNY", "CAD",
                                        "AUD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF",
                                        "INR", "BRL", "kr.", "kr",  "zł",  "Kč",  NULL};
    size_t letters = 0;
    while (letters < MIN(text.size, 2) && is_capital(text.data[letters]))
        letters++;
    ucs4_t sign = 0;
    int size = letters < text.size
                   ? u8_mbtouc(&sign, (const uint8_t *)text.data + letters, text.size - letters)
                   : 0;
    bool is_cent = sign == 0xa2 || sign == 0xffe0; /* a hundredth of the others */
    if (sign == '$' || sign == 0x20ac ||
        (sign > 0x7f && !is_cent && uc_is_general_category(sign, UC_CURRENCY_SYMBOL)))
        return letters + (size_t)size;
    return size_of_any(text, codes);
}

struct marks {
    size_t signs, opened, closed;
};

/* Takes all that may stand before the digits, or after them. */
static struct span take_marks(struct span text, struct amount *amount, struct marks *marks,
                              bool is_before)
{
    for (size_t size; text.size && !ascii_is_digit(*text.data); text = span_from(text, size)) {
        if (*text.data == (is_before ? '(' : ')')) {
            size = 1;
            marks->opened += is_before;
            marks->closed += !is_before;
        } else if (*text.data == ' ' || *text.data == '+') {
            size = 1;
            marks->signs += *text.data == '+';
        } else if (*text.data != '-' && !amount->currency && (size = currency_size(text))) {
            memcpy(&amount->currency, text.data, size);
        } else if ((size = minus_size(text))) {
            amount->is_negative = true;
            marks->signs++;
        } else if (!(size = space_size(text))) {
            break;
        }
    }
    return text;
}

bool amount_split(struct span text, struct amount *amount)
{
    *amount = (struct amount){text};
    if (!text.size)
        return false;
    if (ascii_is_digit(text.data[text.size - 1]) && ascii_is_digit(*text.data))
        return true;
    struct marks marks = {0};
    struct span digits = text = take_marks(text, amount, &marks, true);
    while (digits.size && !ascii_is_digit(digits.data[digits.size - 1]))
        digits.size--;
    amount->digits = digits;
    if (!digits.size || take_marks(span_from(text, digits.size), amount, &marks, false).size)
        return false;
    amount->is_negative |= marks.opened;
    return marks.opened == marks.closed && marks.opened + marks.signs <= 1;
}

static size_t group_mark_size(struct span text, char decimal)
{
    static const char *const apostrophes[] = {"'", "\u2019", NULL};
    if (*text.data == '.' || *text.data == ',')
        return *text.data != decimal;
    return space_size(text) + size_of_any(text, apostrophes);
}

static inline size_t copy_digits(char **to, struct span *text)
{
    size_t count = 0;
    for (; count < text->size && ascii_is_digit(text->data[count]); count++)
        (*to)[count] = text->data[count];
    *to += count;
    *text = span_from(*text, count);
    return count;
}

/* The last group has three digits. Those before it have three, or two as in India. */
static bool copy_groups(char **to, struct span *text, size_t first_size, char decimal)
{
    struct span mark = {text->data, group_mark_size(*text, decimal)};
    size_t inner = 0, last = 0;
    while (mark.size && text->size >= mark.size &&
           (mark.size == 1 ? *text->data == *mark.data : span_starts_with(*text, mark))) {
        if (inner && last != inner)
            return false;
        inner = last;
        *text = span_from(*text, mark.size);
        if ((last = copy_digits(to, text)) != 3 && (last != 2 || *mark.data != ','))
            return false;
    }
    return last == 3 && first_size <= (inner ? inner : 3);
}

char *amount_put(char *to, const struct amount *amount, char decimal)
{
    struct span text = amount->digits;
    *to = '-';
    to += amount->is_negative;
    size_t whole = copy_digits(&to, &text);
    bool is_grouped = text.size && *text.data != decimal && (*text.data | ' ') != 'e';
    if (is_grouped &&
        (!whole || *amount->digits.data == '0' || !copy_groups(&to, &text, whole, decimal)))
        return NULL;
    if (text.size && *text.data == decimal) {
        *to++ = '.';
        text = span_from(text, 1);
        if (!copy_digits(&to, &text))
            return NULL;
    } else if (!whole) {
        return NULL;
    }
    if (!is_grouped && text.size > 1 && (*text.data | ' ') == 'e') {
        size_t size = 1 + (text.data[1] == '+' || text.data[1] == '-');
        to = mempcpy(to, text.data, size);
        text = span_from(text, size);
        copy_digits(&to, &text);
    }
    return text.size ? NULL : to;
}
