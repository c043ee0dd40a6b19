#include "key/instant.h"

#include <stdatomic.h>
#include <stdio.h>

#include "base/ascii.h"
#include "key/date_format.h"

enum { LONGEST = 80, UNSET = -1 };
/* The weekday of day 0. */
enum { THURSDAY = 4 };

static bool take(const char **at, const char *any_of)
{
    for (; *any_of; any_of++)
        if (**at == *any_of) {
            ++*at;
            return true;
        }
    return false;
}

static bool take_number(const char **at, int fewest, int most, int *number)
{
    int digits = 0;
    for (*number = 0; digits < most && ascii_is_digit(**at); digits++)
        *number = *number * 10 + (*(*at)++ - '0');
    return digits >= fewest;
}

/* Digits past the ninth must be zeros, or two instants would pass for one. */
static bool take_fraction(const char **at, struct instant *instant)
{
    if (!take(at, ".,"))
        return true;
    const char *start = *at;
    for (uint32_t worth = 100000000; ascii_is_digit(**at) && (worth || **at == '0'); worth /= 10)
        instant->nanoseconds += worth * (uint32_t)(*(*at)++ - '0');
    return *at > start;
}

static bool take_offset(const char **at, struct instant *instant)
{
    take(at, " ");
    int sign = **at == '-' ? -1 : 1, hours = 0, minutes = 0, seconds = 0;
    instant->has_offset = **at;
    if (!**at || take(at, "Zz"))
        return true;
    if (strcmp(*at, "UTC") == 0) {
        *at += strlen("UTC");
        return true;
    }
    if (!take(at, "+-"))
        return false;
    take(at, " "); /* as SSIS allows */
    if (!take_number(at, 1, 2, &hours) ||
        ((take(at, ":") || **at) && !take_number(at, 2, 2, &minutes)) ||
        (take(at, ":") && !take_number(at, 2, 2, &seconds)))
        return false;
    instant->offset_seconds = sign * (hours * 3600 + minutes * 60 + seconds);
    return hours < 24 && minutes < 60 && seconds < 60;
}

static ALWAYS_INLINE bool take_date(const char **at, struct tm *parts)
{
    if (!take_number(at, 4, 4, &parts->tm_year))
        return false;
    /* With the year first there is only one way to read slashes. */
    char separator[2] = {**at == '/' ? '/' : '-'};
    int fewest = take(at, separator) ? 1 : 2;
    bool read = take_number(at, fewest, 2, &parts->tm_mon) &&
                take(at, separator) == (fewest == 1) && take_number(at, fewest, 2, &parts->tm_mday);
    parts->tm_year -= 1900;
    parts->tm_mon--;
    return read;
}

static bool take_half_day(const char **at, struct tm *parts)
{
    const char *word = *at;
    if (!take(&word, " ") && strncmp(word, "\u202f", strlen("\u202f")) == 0)
        word += strlen("\u202f");
    if (strcasecmp(word, "AM") != 0 && strcasecmp(word, "PM") != 0)
        return true;
    bool is_hour = parts->tm_hour >= 1 && parts->tm_hour <= 12;
    parts->tm_hour = parts->tm_hour % 12 + ((*word | ' ') == 'p' ? 12 : 0);
    *at = word + strlen("AM");
    return is_hour;
}

static bool take_clock(const char **at, struct tm *parts, struct instant *instant)
{
    if (!take_number(at, 1, 2, &parts->tm_hour))
        return false;
    bool colons = take(at, ":");
    if (!take_number(at, 2, 2, &parts->tm_min))
        return false;
    if (colons ? take(at, ":") : ascii_is_digit(**at))
        if (!take_number(at, 2, 2, &parts->tm_sec) || !take_fraction(at, instant))
            return false;
    return true;
}

static ALWAYS_INLINE bool read_iso(const char *at, struct tm *parts, struct instant *instant)
{
    instant->has_date = !(at[0] && (at[1] == ':' || (at[1] && at[2] == ':')));
    if (instant->has_date && !take_date(&at, parts))
        return false;
    instant->has_time = !instant->has_date || take(&at, "Tt ");
    return (!instant->has_time || (take_clock(&at, parts, instant) && take_offset(&at, instant))) &&
           !*at;
}

static bool read_format(const char *at, const char *date_format, struct tm *parts,
                        struct instant *instant)
{
    parts->tm_hour = UNSET;
    parts->tm_gmtoff = UNSET;
    size_t digits = date_format_leading_digits(date_format);
    if ((digits && strspn(at, "0123456789") < digits) || !(at = strptime(at, date_format, parts)))
        return false;
    bool may_lack_date = parts->tm_year == 70 && parts->tm_mon == 0 && parts->tm_mday == 1;
    instant->has_date = !may_lack_date || date_format_has_date(date_format);
    instant->has_time = parts->tm_hour != UNSET;
    parts->tm_hour = MAX(parts->tm_hour, 0);
    if ((instant->has_offset = parts->tm_gmtoff != UNSET))
        instant->offset_seconds = (int32_t)parts->tm_gmtoff;
    /* strptime reads "24" under %Y as the year 24. */
    if (parts->tm_year + 1900 < 100)
        return false;
    /* A format for dates alone also serves dates that are followed by a time. */
    if (!instant->has_time && take(&at, "T ,")) {
        at += strspn(at, " ");
        instant->has_time = true;
        return take_clock(&at, parts, instant) && take_half_day(&at, parts) &&
               take_offset(&at, instant) && !*at;
    }
    return (!instant->has_time || take_fraction(&at, instant)) && !*at;
}

static bool settle(struct tm parts, struct instant *instant)
{
    /* timegm is slow, and the rows of an extract come back to the same months. */
    static _Thread_local struct month {
        int id, days;
        time_t start;
    } months[512];
    if (parts.tm_mon < 0 || parts.tm_mon > 11 || parts.tm_min > 59 || parts.tm_sec > 59)
        return false;
    int id = (parts.tm_year + 1900) * 12 + parts.tm_mon + 1;
    struct month *month = &months[(size_t)id % COUNT_OF(months)];
    if (month->id != id) {
        struct tm first = {.tm_year = parts.tm_year, .tm_mon = parts.tm_mon, .tm_mday = 1};
        *month = (struct month){.id = id, .start = timegm(&first)};
        first.tm_mon++;
        month->days = (int)((timegm(&first) - month->start) / DAY_SECONDS);
    }
    int64_t time_of_day = parts.tm_hour * 3600 + parts.tm_min * 60 + parts.tm_sec;
    int64_t day = month->start / DAY_SECONDS + parts.tm_mday - 1;
    instant->seconds = day * DAY_SECONDS + time_of_day - instant->offset_seconds;
    /* strptime takes a weekday's word for it. */
    if (parts.tm_wday != UNSET && (day + THURSDAY - parts.tm_wday) % 7)
        return false;
    return parts.tm_mday >= 1 && parts.tm_mday <= month->days &&
           time_of_day + !!instant->nanoseconds <= DAY_SECONDS;
}

enum outcome { MISSPELLED, IMPOSSIBLE, READ };

/* ISO 8601 if there is no format. */
static ALWAYS_INLINE enum outcome read_instant(struct span text, const char *date_format,
                                               struct instant *instant)
{
    char string[LONGEST + 1];
    if (text.size > LONGEST || span_has(text, '\0'))
        return MISSPELLED;
    *(char *)mempcpy(string, text.data, text.size) = '\0';
    struct tm parts = {.tm_year = 70, .tm_mday = 1, .tm_wday = UNSET};
    *instant = (struct instant){0};
    if (date_format ? !read_format(string, date_format, &parts, instant)
                    : !read_iso(string, &parts, instant))
        return MISSPELLED;
    return settle(parts, instant) ? READ : IMPOSSIBLE;
}

bool instant_parse_as(struct span text, const char *date_format, struct instant *instant)
{
    return read_instant(text, date_format, instant) == READ;
}

bool instant_parse(struct span text, const char *date_format, struct instant *instant)
{
    return (date_format && instant_parse_as(text, date_format, instant)) ||
           read_instant(text, NULL, instant) == READ;
}

bool instant_is_impossible(struct span text, const char *date_format)
{
    const char *const formats[] = {date_format, "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"};
    struct instant instant;
    /* Digits alone are too little to go by. */
    bool found = span_has(text, '-') && read_instant(text, NULL, &instant) == IMPOSSIBLE;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        found |= formats[i] && read_instant(text, formats[i], &instant) == IMPOSSIBLE;
    return found;
}

static bool misreads(const char *date_format, const char *iso)
{
    struct instant meant, read;
    return instant_parse(span_of(iso), NULL, &meant) &&
           instant_parse(span_of(iso), date_format, &read) && !instant_equal(&meant, &read);
}

/* Every part of these samples would do for any other, so a format that swaps two reads them. */
bool instant_format_misreads_iso(const char *format)
{
    static const char *const dates[] = {"", "2001-02-03", "2001-02-03 ", "2001-02-03T"};
    static const char *const times[] = {"", "12:05", "12:05:06", "12:05:06.07"};
    static const char *const offsets[] = {"", "Z", "+08", "+08:09", " +08:09"};
    bool found = false;
    for (size_t date = 0; date < COUNT_OF(dates); date++)
        for (size_t time = 0; time < COUNT_OF(times); time++)
            for (size_t offset = 0; offset < COUNT_OF(offsets); offset++) {
                char iso[LONGEST];
                snprintf(iso, sizeof iso, "%s%s%s", dates[date], times[time], offsets[offset]);
                found |= misreads(format, iso);
            }
    return found;
}

static char *put_digits(char *to, char before, unsigned number, int digits)
{
    *to = before;
    to += before != '\0';
    for (int i = digits; i--; number /= 10)
        to[i] = (char)('0' + number % 10);
    return to + digits;
}

void instant_add(struct buf *out, const struct instant *instant)
{
    struct tm parts = instant_clock(instant);
    char *to = buf_room(out, LONGEST);
    if (instant->has_date) {
        to = put_digits(to, '\0', (unsigned)parts.tm_year + 1900, 4);
        to = put_digits(to, '-', (unsigned)parts.tm_mon + 1, 2);
        to = put_digits(to, '-', (unsigned)parts.tm_mday, 2);
    }
    if (instant->has_time) {
        to = put_digits(to, instant->has_date ? ' ' : '\0', (unsigned)parts.tm_hour, 2);
        to = put_digits(to, ':', (unsigned)parts.tm_min, 2);
        to = put_digits(to, ':', (unsigned)parts.tm_sec, 2);
        if (instant->nanoseconds)
            for (to = put_digits(to, '.', instant->nanoseconds, 9); to[-1] == '0';)
                to--;
    }
    buf_end_at(out, to);
}

void instant_add_offset(struct buf *out, const struct instant *instant)
{
    unsigned minutes = (unsigned)abs(instant->offset_seconds) / 60;
    char *to = put_digits(buf_room(out, LONGEST), instant->offset_seconds < 0 ? '-' : '+',
                          minutes / 60, 2);
    buf_end_at(out, put_digits(to, ':', minutes % 60, 2));
}

void instant_add_iso(struct buf *out, struct instant instant)
{
    instant_fit_offset(&instant);
    instant_add(out, &instant);
    if (instant.has_offset && instant.has_time)
        instant_add_offset(out, &instant);
}

/* One word, so that threads can share it without a lock. */
union day {
    uint64_t packed;
    struct {
        signed number : 23, of_week : 4, month : 5, year : 16, of_year : 10, of_month : 6;
    };
};

struct tm instant_clock(const struct instant *instant)
{
    /* gmtime_r takes a lock that all threads share, so its answers are remembered. */
    static _Atomic uint64_t days[1 << 14];
    int64_t seconds = instant->seconds + instant->offset_seconds;
    int of_day = (int)((seconds % DAY_SECONDS + DAY_SECONDS) % DAY_SECONDS);
    int32_t number = (int32_t)((seconds - of_day) / DAY_SECONDS);
    _Atomic uint64_t *slot = &days[(uint32_t)number % COUNT_OF(days)];
    union day day = {atomic_load_explicit(slot, memory_order_relaxed)};
    if (day.number != number || !day.of_month) {
        struct tm parts;
        gmtime_r(&(time_t){seconds}, &parts);
        day = (union day){.number = number,
                          parts.tm_wday,
                          parts.tm_mon,
                          parts.tm_year,
                          parts.tm_yday,
                          parts.tm_mday};
        atomic_store_explicit(slot, day.packed, memory_order_relaxed);
    }
    return (struct tm){of_day % 60, of_day / 60 % 60, of_day / 3600, day.of_month,
                       day.month,   day.year,         day.of_week,   day.of_year};
}

bool instant_is_in_range(const struct instant *instant)
{
    const int64_t start_of_year_1 = -62135596800, start_of_year_10000 = 253402300800;
    return instant->seconds >= start_of_year_1 && instant->seconds < start_of_year_10000;
}

uint32_t instant_unit(int places)
{
    uint32_t unit = 1;
    for (; places < 9; places++)
        unit *= 10;
    return unit;
}
