/* The language's types and values. */
#ifndef DL_EXPR_TYPES_H
#define DL_EXPR_TYPES_H

#include "expr/exact.h"
#include "key/instant.h"

enum family {
    FAMILY_UNTYPED, /* a column or variable: text, until its context needs something else */
    FAMILY_TEXT,
    FAMILY_BOOL,
    FAMILY_INTEGER,
    FAMILY_DECIMAL,
    FAMILY_FLOAT,
    FAMILY_TIME,
    FAMILY_GUID,
    FAMILY_BYTES,
};

enum dt {
    DT_UNTYPED,
    DT_WSTR,
    DT_STR,
    DT_NTEXT,
    DT_TEXT,
    DT_BOOL,
    DT_I1,
    DT_I2,
    DT_I4,
    DT_I8,
    DT_UI1,
    DT_UI2,
    DT_UI4,
    DT_UI8,
    DT_NUMERIC,
    DT_DECIMAL,
    DT_CY,
    DT_R4,
    DT_R8,
    /* From the poorest to the richest. */
    DT_DBTIME,
    DT_DBTIME2,
    DT_DBDATE,
    DT_DATE,
    DT_DBTIMESTAMP,
    DT_FILETIME,
    DT_DBTIMESTAMP2,
    DT_DBTIMESTAMPOFFSET,
    DT_MOMENT, /* a date, a time or both, just as a column gave it */
    DT_GUID,
    DT_BYTES,
    DT_IMAGE,
    DT_COUNT,
};

enum { UNLIMITED = -1 };

struct data_type {
    enum dt id;
    int length; /* or a decimal's precision */
    int scale, code_page;
};

struct type_facts {
    const char *name;
    enum family family;
    const char *parameters; /* of a cast, in order: l for length, s for scale, c for code page */
    int length, scale;      /* the most that a cast may give; or, without that parameter, fixed */
    bool is_unsigned;       /* an integer's `length` is its bits */
};

extern const struct type_facts type_facts[DT_COUNT];

static inline enum family family_of(struct data_type type)
{
    return type_facts[type.id].family;
}

static inline bool is_number(struct data_type type)
{
    return family_of(type) >= FAMILY_INTEGER && family_of(type) <= FAMILY_FLOAT;
}

/* A column or variable that has no type yet counts. */
static inline bool is_text(struct data_type type)
{
    return family_of(type) <= FAMILY_TEXT;
}

/* Whether it is a GUID or binary data, whose values are held as text too. */
static inline bool is_hex(struct data_type type)
{
    return family_of(type) >= FAMILY_GUID;
}

static inline bool is_time_of_day(struct data_type type)
{
    return type.id == DT_DBTIME || type.id == DT_DBTIME2;
}

/* With no limits but the type's own. */
struct data_type type_plain(enum dt id);
/* DT_UNTYPED if there is none. */
enum dt type_named(struct span name);
/* For messages, as in "a number". */
const char *type_described(struct data_type type);
bool type_holds_integer(enum dt id, wide_int value);

struct value {
    bool is_null;
    union {
        bool truth;
        struct exact exact; /* integers too */
        double real;
        struct span text; /* GUIDs and bytes too, each in one spelling */
        struct instant time;
    };
};

/* For a number that is not NULL. */
static inline bool value_is_zero(const struct value *value, enum family family)
{
    return family == FAMILY_FLOAT ? value->real == 0 : !value->exact.digits;
}

#endif
