/* The C library knows one zone at a time, for the whole process and behind a lock. So its answers
 * are gathered once, as a list of changes. */
#include "spelling/zone.h"

#include <stdio.h>

#include "key/instant.h"

#define YEAR_SECONDS INT64_C(31556952)
/* No zone changed before 1840, and after 2100 each repeats as the calendar does, every 400 years.
 */
#define FIRST_SECOND (-130 * YEAR_SECONDS)
#define CYCLE_SECONDS (400 * YEAR_SECONDS)
#define LAST_SECOND (130 * YEAR_SECONDS + CYCLE_SECONDS)
/* No offset has lasted less than this. */
#define STEP_SECONDS (3 * DAY_SECONDS)

struct period {
    int64_t start; /* in UTC */
    int32_t offset;
};

struct zone {
    const char *name;
    struct period *items;
    size_t count, capacity;
};

/* Given any other name, the C library would silently use UTC. */
static bool exists(const char *name)
{
    const char *folder = getenv("TZDIR");
    char start[4] = "";
    FILE *file = fopen(format("%s/%s", folder ? folder : "/usr/share/zoneinfo", name), "re");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return span_is((struct span){start, size}, "TZif");
}

static int32_t offset_at(int64_t second)
{
    struct tm clock;
    localtime_r(&(time_t){second}, &clock);
    return (int32_t)clock.tm_gmtoff;
}

static void gather(struct zone *zone)
{
    int32_t offset = offset_at(FIRST_SECOND);
    APPEND(zone, (struct period){INT64_MIN / 2, offset});
    for (int64_t low = FIRST_SECOND; low < LAST_SECOND + YEAR_SECONDS;) {
        int64_t high = low + STEP_SECONDS;
        if (offset_at(high) != offset) {
            while (high - low > 1) {
                int64_t middle = low + (high - low) / 2;
                if (offset_at(middle) == offset)
                    low = middle;
                else
                    high = middle;
            }
            offset = offset_at(high);
            APPEND(zone, (struct period){high, offset});
        }
        low = high;
    }
}

const struct zone *zone_load(const char *name)
{
    if (*name == '/' || !exists(name))
        return NULL;
    struct zone *zone = NEW(struct zone);
    zone->name = name;
    const char *own = getenv("TZ");
    own = own ? format("%s", own) : NULL;
    setenv("TZ", format(":%s", name), 1);
    tzset();
    gather(zone);
    if (own)
        setenv("TZ", own, 1);
    else
        unsetenv("TZ");
    tzset();
    return zone;
}

const char *zone_name(const struct zone *zone)
{
    return zone->name;
}

int zone_find_offset(const struct zone *zone, int64_t clock, int32_t *offset)
{
    while (clock > LAST_SECOND)
        clock -= CYCLE_SECONDS;
    size_t low = 0;
    for (size_t high = zone->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (zone->items[middle].start <= clock - DAY_SECONDS)
            low = middle;
        else
            high = middle;
    }
    int times = 0;
    for (size_t i = low; i < MIN(low + 2, zone->count); i++) {
        int64_t second = clock - zone->items[i].offset;
        if (second >= zone->items[i].start &&
            (i + 1 == zone->count || second < zone->items[i + 1].start)) {
            *offset = zone->items[i].offset;
            times++;
        }
    }
    return times;
}
