#include "key/date_format.h"

#include "base/diag.h"

enum part {
    YEAR = 1 << 0,
    CENTURY = 1 << 1,
    MONTH = 1 << 2,
    DAY = 1 << 3,
    DAY_OF_YEAR = 1 << 4,
    WEEK = 1 << 5,
    WEEKDAY = 1 << 6,
    HOUR = 1 << 7,
    HALF_DAY_HOUR = 1 << 8,
    AM_PM = 1 << 9,
    MINUTE = 1 << 10,
    SECOND = 1 << 11,
    OFFSET = 1 << 12,
    DATE = YEAR | MONTH | DAY,
    TIME = HOUR | MINUTE | SECOND,
};

static const struct conversion {
    const char *letters;
    unsigned parts;
} conversions[] = {
    {"%nt", 0},
    {"Y", YEAR | CENTURY},
    {"y", YEAR},
    {"C", CENTURY},
    {"mbBh", MONTH},
    {"de", DAY},
    {"j", DAY_OF_YEAR},
    {"UW", WEEK},
    {"aAuw", WEEKDAY},
    {"Hk", HOUR},
    {"Il", HOUR | HALF_DAY_HOUR},
    {"p", AM_PM},
    {"M", MINUTE},
    {"S", SECOND},
    {"z", OFFSET},
    {"Dx", DATE},
    {"F", DATE | CENTURY},
    {"R", HOUR | MINUTE},
    {"TX", TIME},
    {"r", TIME | HALF_DAY_HOUR | AM_PM},
    {"c", DATE | CENTURY | WEEKDAY | TIME},
    {"s", DATE | CENTURY | TIME | OFFSET},
};

/* A part counts only beside all that it needs, and without any that would override it. */
static const struct dependence {
    unsigned part, needs, overridden_by;
    const char *flaw;
} dependences[] = {
    {AM_PM, HALF_DAY_HOUR, 0, "%p counts only with %I\nwrite the hour as %I"},
    {HALF_DAY_HOUR, AM_PM, 0, "%I needs %p to tell noon from midnight\nfor 24 hours, write %H"},
    {MINUTE, HOUR, 0, "%M, the minute, needs an hour\nfor the month, write %m"},
    {SECOND, MINUTE, 0, "%S needs an hour and a minute"},
    {CENTURY, YEAR, 0, "%C needs %y"},
    {DAY_OF_YEAR, YEAR, MONTH | DAY | WEEK | WEEKDAY,
     "%j needs a year, and no other part of a date"},
    {WEEK, YEAR | WEEKDAY, MONTH | DAY, "%U and %W need a year and a weekday, and no month or day"},
};

static const struct conversion *find_conversion(char letter)
{
    for (size_t i = 0; letter && i < COUNT_OF(conversions); i++)
        if (strchr(conversions[i].letters, letter))
            return &conversions[i];
    return NULL;
}

static const char *flaw_among(unsigned parts)
{
    for (size_t i = 0; i < COUNT_OF(dependences); i++) {
        const struct dependence *rule = &dependences[i];
        if (parts & rule->part && (~parts & rule->needs || parts & rule->overridden_by))
            return rule->flaw;
    }
    if (parts & WEEKDAY && !(parts & WEEK) && ~parts & DATE)
        return "a weekday needs a whole date";
    return NULL;
}

/* `percent` starts a conversion, whose flags strptime passes over. */
static const char *letter_of(const char *percent)
{
    return percent + 1 + strspn(percent + 1, "_-^#0123456789EO");
}

bool date_format_has_date(const char *date_format)
{
    for (const char *at = date_format; (at = strchr(at, '%')) && *(at = letter_of(at)); at++) {
        const struct conversion *found = find_conversion(*at);
        if (found && found->parts & DATE)
            return true;
    }
    return false;
}

size_t date_format_leading_digits(const char *date_format)
{
    size_t digits = 0, parts = 0;
    for (const char *at = date_format; *at == '%' && at[1] && strchr("YymdHMS", at[1]); at += 2) {
        digits += at[1] == 'Y' ? 4 : 2;
        parts++;
    }
    return parts > 1 ? digits : 0;
}

const char *date_format_flaw(const char *date_format)
{
    unsigned parts = 0;
    for (const char *at = date_format; (at = strchr(at, '%')); at++) {
        const char *start = at;
        at = letter_of(start);
        const char *spelled = alloc_string(span_between(start, at + !!*at));
        const struct conversion *found = find_conversion(*at);
        if (*at == 'Z')
            return "%Z would pass over the time zone\n"
                   "write %z for an offset; if every value is in one zone, write its name as text";
        if (!found)
            return format("%s is not supported\nsee deltaload-options(7)", quoted(spelled));
        if (found->parts & parts)
            return format("%s repeats a part of the date or time", quoted(spelled));
        parts |= found->parts;
    }
    return flaw_among(parts);
}
