#include "db/spell.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "csv/field.h"

void spell_text(struct buf *out, struct span value)
{
    char *to = buf_room(out, value.size);
    unsigned char awkward = !value.size;
    for (size_t i = 0; i < value.size; i++) {
        unsigned char byte = (unsigned char)(to[i] = value.data[i]);
        awkward |= (byte < ' ') | (byte == ',') | (byte == '"');
    }
    if (awkward)
        field_add_quoted(out, value);
    else
        out->size += value.size;
}

void spell_binary(struct buf *out, struct span bytes)
{
    char *to = mempcpy(buf_room(out, 2 * bytes.size + 2), "\\x", 2);
    for (size_t i = 0; i < bytes.size; i++) {
        *to++ = "0123456789abcdef"[(unsigned char)bytes.data[i] >> 4];
        *to++ = "0123456789abcdef"[bytes.data[i] & 15];
    }
    buf_end_at(out, to);
}

void spell_integer(struct buf *out, int64_t value)
{
    buf_add(out, "-", value < 0);
    buf_add_number(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* Most doubles in tables were typed as short decimals. Both operands of the division are exact, so
 * it gives the double that the decimal reads as. */
static bool spell_short_decimal(struct buf *out, double value)
{
    double size = fabs(value), unit = 1;
    for (size_t places = 0; size >= 1e-4 && size * unit < 1e15; places++, unit *= 10) {
        uint64_t digits = (uint64_t)(size * unit + 0.5), whole = digits / (uint64_t)unit;
        if ((double)digits / unit != size)
            continue;
        buf_add(out, "-", value < 0);
        buf_add_number(out, whole);
        if (places) {
            buf_add_number(out, digits - whole * (uint64_t)unit + (uint64_t)unit);
            out->data[out->size - places - 1] = '.';
        }
        return true;
    }
    return false;
}

void spell_float(struct buf *out, double value, int bits)
{
    if (bits == 64 && spell_short_decimal(out, value))
        return;
    char text[40];
    for (int digits = bits == 32 ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((bits == 32 ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    buf_add_text(out, text);
}
