/* A column's type, as far as it bears on comparing values and on loading them without loss. */
#ifndef DL_TYPE_H
#define DL_TYPE_H

#include "base/buf.h"

enum type_kind {
    TYPE_UNKNOWN, /* there is no catalog: values go as they are */
    TYPE_OTHER,   /* the database alone understands it, and judges its values */
    TYPE_TEXT,
    TYPE_INTEGER,
    TYPE_DECIMAL,
    TYPE_FLOAT,
    TYPE_BOOL,
    TYPE_DATE,
    TYPE_TIME,
    TYPE_TIMESTAMP,
    TYPE_UUID,
    TYPE_BINARY,
};

enum type_trait {
    TYPE_PADDED = 1 << 0, /* char(n), binary(n) and bit(n) */
    TYPE_ZONED = 1 << 1,  /* holds an instant, not a clock's reading */
    TYPE_UNSIGNED = 1 << 2,
    TYPE_LOOSE = 1 << 3,   /* also holds values that are not of its kind */
    TYPE_THIRDS = 1 << 4,  /* counts in 300ths of a second */
    TYPE_MINUTES = 1 << 5, /* has no seconds */
    TYPE_KEEPS_OFFSET = 1 << 6,
    TYPE_MONEY = 1 << 7,
    /* A number, even one given as text, is kept as a 64-bit integer or a double. */
    TYPE_AFFINITY = 1 << 8,
    TYPE_JUDGED = 1 << 9, /* C's checks are not all that it needs */
    TYPE_JSON = 1 << 10,  /* kept as a value, and not as it was spelled */
    TYPE_ARRAY = 1 << 11,
    TYPE_BITS = 1 << 12,     /* `size` bits: as bytes if it is binary, and else as digits */
    TYPE_IN_BYTES = 1 << 13, /* `size` counts bytes of the column's own character set */
    TYPE_TAGGED = 1 << 14,   /* see tagged.h */
};

#define TYPE_NO_LIMIT INT32_MAX

struct type {
    enum type_kind kind;
    unsigned traits;
    int size;  /* characters of text, digits of a decimal, bits of an integer or a float */
    int scale; /* digits after the point, of a decimal or of seconds */
    const char *name;
    bool not_null;
};

/* `names` are declarations without their numbers, each between bars. */
struct known_type {
    const char *names;
    struct type type;
};

/* A declaration's words in lower case between bars, and the numbers that were in parentheses. */
struct declaration {
    const char *text, *words;
    int numbers[2]; /* TYPE_NO_LIMIT where there is none */
};

struct declaration type_split(const char *text);
/* The first that fits in a list that ends with NULL names; else `otherwise`. */
struct type type_find(const struct known_type *known, struct declaration declaration,
                      struct type otherwise);
/* What standard SQL means by it; TYPE_OTHER if it is not standard. */
struct type type_standard(struct declaration declaration);

/* The type that a comparison rule implies. */
struct type type_of_rule(unsigned rule_flags);
/* The rule under which two spellings of one stored value are equal. */
unsigned type_rule(const struct type *type);

#endif
