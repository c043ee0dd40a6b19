/* How values are written. */
#include <float.h>
#include <stdio.h>

#include "expr/node.h"

/* The fewest digits that read back as the same float. */
static void add_real(struct buf *out, double real, bool is_single)
{
    char text[40];
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*G", digits, real + 0.0); /* the sum makes 0 of -0 */
        if ((is_single ? strtof(text, NULL) : strtod(text, NULL)) == real)
            break;
    }
    buf_add_text(out, text);
}

static void add_time(struct buf *out, struct instant time, struct data_type type)
{
    if (type.id != DT_MOMENT) {
        time.has_time = type.id != DT_DBDATE;
        time.has_offset = type.id == DT_DBTIMESTAMPOFFSET;
    }
    bool has_fixed_scale = strchr(type_facts[type.id].parameters, 's') && type.scale != UNLIMITED;
    int places = has_fixed_scale ? type.scale : type.id != DT_MOMENT && time.nanoseconds ? 3 : 0;
    size_t start = out->size;
    if (time.has_offset)
        instant_fit_offset(&time);
    instant_add(out, &time);
    const char *point = memchr(out->data + start, '.', out->size - start);
    int written = point ? (int)(out->data + out->size - point) - 1 : 0;
    buf_add(out, ".", !point && places);
    buf_add_repeated(out, '0', (size_t)MAX(places - written, 0));
    if (time.has_offset) {
        buf_add_byte(out, ' ');
        instant_add_offset(out, &time);
    }
}

void value_add_text(struct buf *out, struct value value, struct data_type type)
{
    switch (family_of(type)) {
    case FAMILY_BOOL:
        buf_add_text(out, value.truth ? "TRUE" : "FALSE");
        break;
    case FAMILY_INTEGER:
    case FAMILY_DECIMAL:
        exact_add_text(out, value.exact);
        break;
    case FAMILY_FLOAT:
        add_real(out, value.real, type.id == DT_R4);
        break;
    case FAMILY_TIME:
        add_time(out, value.time, type);
        break;
    default:
        buf_add_span(out, value.text);
    }
}
