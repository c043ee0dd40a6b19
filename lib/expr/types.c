#include "expr/types.h"

const struct type_facts type_facts[DT_COUNT] = {
    [DT_UNTYPED] = {"text", FAMILY_UNTYPED, "", UNLIMITED},
    [DT_WSTR] = {"DT_WSTR", FAMILY_TEXT, "l", 4000},
    [DT_STR] = {"DT_STR", FAMILY_TEXT, "lc", 8000},
    [DT_NTEXT] = {"DT_NTEXT", FAMILY_TEXT, "", UNLIMITED},
    [DT_TEXT] = {"DT_TEXT", FAMILY_TEXT, "c", UNLIMITED},
    [DT_BOOL] = {"DT_BOOL", FAMILY_BOOL, ""},
    [DT_I1] = {"DT_I1", FAMILY_INTEGER, "", 8},
    [DT_I2] = {"DT_I2", FAMILY_INTEGER, "", 16},
    [DT_I4] = {"DT_I4", FAMILY_INTEGER, "", 32},
    [DT_I8] = {"DT_I8", FAMILY_INTEGER, "", 64},
    [DT_UI1] = {"DT_UI1", FAMILY_INTEGER, "", 8, 0, true},
    [DT_UI2] = {"DT_UI2", FAMILY_INTEGER, "", 16, 0, true},
    [DT_UI4] = {"DT_UI4", FAMILY_INTEGER, "", 32, 0, true},
    [DT_UI8] = {"DT_UI8", FAMILY_INTEGER, "", 64, 0, true},
    [DT_NUMERIC] = {"DT_NUMERIC", FAMILY_DECIMAL, "ls", EXACT_DIGITS, EXACT_DIGITS},
    [DT_DECIMAL] = {"DT_DECIMAL", FAMILY_DECIMAL, "s", 29, 28},
    [DT_CY] = {"DT_CY", FAMILY_DECIMAL, "", 19, 4},
    [DT_R4] = {"DT_R4", FAMILY_FLOAT, ""},
    [DT_R8] = {"DT_R8", FAMILY_FLOAT, ""},
    [DT_DBTIME] = {"DT_DBTIME", FAMILY_TIME, ""},
    [DT_DBTIME2] = {"DT_DBTIME2", FAMILY_TIME, "s", 0, 7},
    [DT_DBDATE] = {"DT_DBDATE", FAMILY_TIME, ""},
    [DT_DATE] = {"DT_DATE", FAMILY_TIME, "", 0, 3},
    [DT_DBTIMESTAMP] = {"DT_DBTIMESTAMP", FAMILY_TIME, "", 0, 3},
    [DT_FILETIME] = {"DT_FILETIME", FAMILY_TIME, "", 0, 3},
    [DT_DBTIMESTAMP2] = {"DT_DBTIMESTAMP2", FAMILY_TIME, "s", 0, 7},
    [DT_DBTIMESTAMPOFFSET] = {"DT_DBTIMESTAMPOFFSET", FAMILY_TIME, "s", 0, 7},
    [DT_MOMENT] = {"a date", FAMILY_TIME, "", 0, 9},
    [DT_GUID] = {"DT_GUID", FAMILY_GUID, ""},
    [DT_BYTES] = {"DT_BYTES", FAMILY_BYTES, "l", 8000},
    [DT_IMAGE] = {"DT_IMAGE", FAMILY_BYTES, "", UNLIMITED},
};

struct data_type type_plain(enum dt id)
{
    const struct type_facts *facts = &type_facts[id];
    return (struct data_type){id, strchr(facts->parameters, 'l') ? UNLIMITED : facts->length,
                              strchr(facts->parameters, 's') ? UNLIMITED : facts->scale};
}

enum dt type_named(struct span name)
{
    for (enum dt id = DT_WSTR; id < DT_COUNT; id++)
        if (span_is_ignoring_case(name, type_facts[id].name))
            return id;
    return DT_UNTYPED;
}

const char *type_described(struct data_type type)
{
    static const char *const words[] = {
        [FAMILY_UNTYPED] = "text",        [FAMILY_TEXT] = "text",
        [FAMILY_BOOL] = "a Boolean",      [FAMILY_INTEGER] = "an integer",
        [FAMILY_DECIMAL] = "a decimal",   [FAMILY_FLOAT] = "a float",
        [FAMILY_TIME] = "a date or time", [FAMILY_GUID] = "a GUID",
        [FAMILY_BYTES] = "binary data"};
    return words[family_of(type)];
}

bool type_holds_integer(enum dt id, wide_int value)
{
    const struct type_facts *facts = &type_facts[id];
    wide_int limit = (wide_int)1 << (facts->length - !facts->is_unsigned);
    return value < limit && value >= (facts->is_unsigned ? 0 : -limit);
}
