/* How a column is compared. A rule turns a field into bytes whose memcmp order is the field's order
 * under the rule, so sorting, joining, hashing and comparing cannot disagree.
 *
 * No encoding is the start of another. That lets a key be its parts' encodings end to end. */
#ifndef DL_RULE_H
#define DL_RULE_H

#include "csv/field.h"

enum rule_flag {
    RULE_NUM = 1 << 0,
    RULE_BOOL = 1 << 1,
    RULE_TIME = 1 << 2,
    RULE_UUID = 1 << 3,
    RULE_HEX = 1 << 4,
    RULE_CI = 1 << 5,
    RULE_TRIM = 1 << 6,
    RULE_PAD = 1 << 7, /* trailing spaces do not count */
    RULE_DESC = 1 << 8,
    /* These two only compare, and only a source's field with one that a database printed. */
    RULE_JSON = 1 << 9,
    RULE_ARRAY = 1 << 10,
    RULE_TYPES = RULE_NUM | RULE_BOOL | RULE_TIME | RULE_UUID | RULE_HEX,
};

struct rule {
    unsigned flags;
    const char *date_format;
};

/* 0 if there is no such rule. */
unsigned rule_named(struct span name);
/* As the user would type them, as in ":ci:trim". */
const char *rule_names(unsigned flags);

/* False if the field does not fit the rule. The field must be padded. */
bool rule_encode(struct buf *out, struct span field, struct rule rule);
/* Why a field did not fit, and what to do. */
const char *rule_explain(struct span field, struct rule rule, const char *column);
/* A field that does not fit the rule equals only itself. `scratch` is replaced. */
bool rule_equal(struct span a, struct span b, struct rule rule, struct buf *scratch);

/* 1, 0, or -1 if the text is not a Boolean. */
int rule_read_bool(struct span text);
/* The digits of binary data spelled \x00ff, 0x00ff or 00ff; NULL data if the text is not that. */
struct span rule_read_hex(struct span text);
/* Appends the bytes that such digits stand for. */
void rule_add_bytes(struct buf *out, struct span digits);
/* Appends a UUID in lower case, with its hyphens; false if the text is not one. */
bool rule_spell_uuid(struct buf *out, struct span text);

/* NULL is 0. Text is each byte plus 2, which UTF-8 leaves room for, and then 1. Writes up to 16
 * bytes past the end that it returns. */
static inline char *rule_put_text(char *to, struct span text, bool is_null)
{
    size_t done = 0;
    do {
        sixteen bytes;
        memcpy(&bytes, text.data + done, sizeof bytes);
        bytes += 2;
        memcpy(to + done, &bytes, sizeof bytes);
    } while ((done += sizeof(sixteen)) < text.size);
    to[text.size] = !is_null;
    return to + text.size + 1;
}

/* The order of two padded encodings, whose first `same` bytes are known to be equal. */
static inline int encoding_order_from(struct span a, struct span b, size_t same)
{
    size_t size = MIN(a.size, b.size);
    size_t at = same + mismatch_padded(a.data + same, b.data + same, size - same);
    return at < size ? (unsigned char)a.data[at] - (unsigned char)b.data[at] : 0;
}

static inline int encoding_order(struct span a, struct span b)
{
    return encoding_order_from(a, b, 0);
}

#endif
