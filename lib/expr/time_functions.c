#include <time.h>

#include "expr/function.h"

enum part {
    YEAR,
    QUARTER,
    MONTH,
    DAY_OF_YEAR,
    DAY,
    WEEK,
    WEEKDAY,
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND
};
enum { MILLION = 1000000, DAY_MS = DAY_SECONDS * 1000 };

static const struct {
    const char *names[3];
    int months;
    int64_t milliseconds;
} parts[] = {
    [YEAR] = {{"year", "yyyy", "yy"}, 12},
    [QUARTER] = {{"quarter", "qq", "q"}, 3},
    [MONTH] = {{"month", "mm", "m"}, 1},
    [DAY_OF_YEAR] = {{"dayofyear", "dy", "y"}, 0, DAY_MS},
    [DAY] = {{"day", "dd", "d"}, 0, DAY_MS},
    [WEEK] = {{"week", "wk", "ww"}, 0, 7 * (int64_t)DAY_MS},
    [WEEKDAY] = {{"weekday", "dw", "w"}, 0, DAY_MS},
    [HOUR] = {{"hour", "hh", "hh"}, 0, 3600000},
    [MINUTE] = {{"minute", "mi", "n"}, 0, 60000},
    [SECOND] = {{"second", "ss", "s"}, 0, 1000},
    [MILLISECOND] = {{"millisecond", "ms", "ms"}, 0, 1},
};

int date_part_named(struct span name)
{
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (size_t i = 0; i < COUNT_OF(parts->names); i++)
            if (span_is_ignoring_case(name, parts[part].names[i]))
                return (int)part;
    return -1;
}

static struct instant started_utc, started_local;

static void read_clock(void)
{
    struct timespec now;
    struct tm local;
    clock_gettime(CLOCK_REALTIME, &now);
    localtime_r(&now.tv_sec, &local);
    started_local = started_utc =
        (struct instant){now.tv_sec, (uint32_t)(now.tv_nsec / MILLION * MILLION), .has_date = true,
                         .has_time = true};
    started_local.seconds += local.tm_gmtoff;
}

struct instant run_started(bool in_utc)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_clock);
    return in_utc ? started_utc : started_local;
}

static bool local_now(struct call *call)
{
    call->result->time = run_started(false);
    return true;
}

static bool utc_now(struct call *call)
{
    call->result->time = run_started(true);
    return true;
}

static bool needs_date(struct call *call, enum part part, struct instant time)
{
    return part >= HOUR || time.has_date ||
           evaluator_fail(call->evaluator, "a time of day has no %s", parts[part].names[0]);
}

static bool give_part(struct call *call, enum part part, struct instant time)
{
    struct tm clock = instant_clock(&time);
    /* Weeks start on Sunday, and the first is the one with 1 January in it. */
    const int values[] = {
        [YEAR] = clock.tm_year + 1900,
        [QUARTER] = clock.tm_mon / 3 + 1,
        [MONTH] = clock.tm_mon + 1,
        [DAY_OF_YEAR] = clock.tm_yday + 1,
        [DAY] = clock.tm_mday,
        [WEEK] = (clock.tm_yday + 6 - clock.tm_wday) / 7 + 1,
        [WEEKDAY] = clock.tm_wday + 1,
        [HOUR] = clock.tm_hour,
        [MINUTE] = clock.tm_min,
        [SECOND] = clock.tm_sec,
        [MILLISECOND] = (int)(time.nanoseconds / MILLION),
    };
    return needs_date(call, part, time) && give_integer(call, values[part]);
}

static bool year(struct call *call)
{
    return give_part(call, YEAR, call->arguments[0].time);
}

static bool month(struct call *call)
{
    return give_part(call, MONTH, call->arguments[0].time);
}

static bool day(struct call *call)
{
    return give_part(call, DAY, call->arguments[0].time);
}

static enum part part_of(const struct call *call)
{
    return (enum part)date_part_named(call->arguments[0].text);
}

static bool date_part(struct call *call)
{
    return give_part(call, part_of(call), call->arguments[1].time);
}

/* A day past the end of the new month becomes its last. */
static int64_t add_months(struct instant time, int months)
{
    struct tm clock = instant_clock(&time), last = clock;
    clock.tm_mon += months;
    last.tm_mon += months + 1;
    last.tm_mday = 0;
    time_t overflowing = timegm(&clock), at_end = timegm(&last);
    return MIN(overflowing, at_end);
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static void add_milliseconds(struct instant *time, int64_t milliseconds)
{
    milliseconds += time->nanoseconds / MILLION;
    int64_t seconds = floor_divide(milliseconds, 1000);
    time->seconds += seconds;
    time->nanoseconds =
        (uint32_t)(milliseconds - seconds * 1000) * MILLION + time->nanoseconds % MILLION;
}

/* More of the part than lie between any two dates, and too few to overflow. */
static int64_t most_to_add(enum part part)
{
    const int64_t years = 10000;
    return parts[part].months ? years * 12 / parts[part].months
                              : years * 366 * DAY_MS / parts[part].milliseconds;
}

static bool date_add(struct call *call)
{
    enum part part = part_of(call);
    struct instant time = call->arguments[2].time;
    wide_int count = call->arguments[1].exact.digits;
    if (!needs_date(call, DAY, time))
        return false;
    time = (struct instant){time.seconds, time.nanoseconds, .has_date = true, .has_time = true};
    bool may_fit = MAX(count, -count) <= most_to_add(part);
    if (may_fit && parts[part].months)
        time.seconds = add_months(time, (int)count * parts[part].months);
    else if (may_fit)
        add_milliseconds(&time, (int64_t)count * parts[part].milliseconds);
    call->result->time = time;
    return (may_fit && instant_is_in_range(&time)) ||
           evaluator_fail(call->evaluator, "DATEADD gives a date outside the years 1 to 9999");
}

/* How many of the part's boundaries lie before a time. */
static int64_t boundaries(enum part part, struct instant time)
{
    time.offset_seconds = 0;
    if (parts[part].months) {
        struct tm clock = instant_clock(&time);
        return floor_divide(clock.tm_year * 12 + clock.tm_mon, parts[part].months);
    }
    int64_t from_sunday = time.seconds + 4 * (int64_t)DAY_SECONDS; /* 1970 began on a Thursday */
    return floor_divide(from_sunday * 1000 + time.nanoseconds / MILLION, parts[part].milliseconds);
}

static bool date_diff(struct call *call)
{
    enum part part = part_of(call);
    struct instant from = call->arguments[1].time, to = call->arguments[2].time;
    return check_comparable(&from, &to, call->evaluator) &&
           give_integer(call, boundaries(part, to) - boundaries(part, from));
}

const struct function time_functions[] = {
    {"GETDATE", "", DT_DBTIMESTAMP, local_now},
    {"GETUTCDATE", "", DT_DBTIMESTAMP, utc_now},
    {"YEAR", "d", DT_I4, year},
    {"MONTH", "d", DT_I4, month},
    {"DAY", "d", DT_I4, day},
    {"DATEPART", "pd", DT_I4, date_part},
    {"DATEADD", "pid", DT_DBTIMESTAMP, date_add},
    {"DATEDIFF", "pdd", DT_I4, date_diff},
    {0},
};
