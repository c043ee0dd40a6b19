#include "base/ascii.h"
#include "io/stats.h"
#include "key/instant.h"
#include "spelling/column.h"
#include "spelling/local_date.h"
#include "spelling/zone.h"

static const struct date_order year_first = {0, 1, 2};

static struct date_order order_of(const struct local_date *date, unsigned reading)
{
    return local_date_order(date, reading == READ_MONTH_FIRST);
}

/* What the rule reads without help, if anything does. */
static bool is_plain(struct span value)
{
    return value.size > 5 && (value.data[4] == '-' || value.data[4] == '/') &&
           ascii_is_digit(value.data[5]) && (value.data[value.size - 1] | ' ') != 'm' &&
           ascii_is_digit(value.data[1]) && ascii_is_digit(value.data[2]);
}

static bool has_short_year(const struct local_date *date)
{
    return date->has_date && date->pieces[order_of(date, READ_DAY_FIRST).year].text.size < 4;
}

static bool fits(const struct local_date *date, struct date_order order)
{
    char iso[RESPELLING_ROOM];
    return local_date_put(iso, date, order);
}

/* The readings that it fits. */
static unsigned fit(const struct local_date *date, bool *do_differ)
{
    struct date_order a = order_of(date, READ_DAY_FIRST), b = order_of(date, READ_MONTH_FIRST);
    unsigned fitting =
        (fits(date, a) ? READ_DAY_FIRST : 0) | (fits(date, b) ? READ_MONTH_FIRST : 0);
    *do_differ = fitting == READ_BOTH && a.day != b.day &&
                 date->pieces[a.day].value != date->pieces[b.day].value;
    return fitting;
}

void dates_weigh(struct evidence *evidence, struct span value)
{
    struct local_date date;
    if (is_plain(value) || !local_date_split(value, &date))
        return;
    bool do_differ;
    unsigned fitting = fit(&date, &do_differ);
    evidence->has_local_values |= fitting || has_short_year(&date);
    evidence->has_two_readings |= do_differ;
    if (!has_short_year(&date))
        evidence_narrow(evidence, fitting);
}

const char *dates_option(const struct stated_spelling *stated)
{
    return stated->is_target && !stated->borrows_formats ? "--target-date-format" : "--date-format";
}

static char *option_for(const struct spelled_column *column, const struct local_date *date,
                        struct date_order order)
{
    char *date_format = local_date_format(date, order);
    char *option = spelled_option(column, dates_option(column->stated), date_format);
    free(date_format);
    return option;
}

bool dates_report(const struct settled_column *settled, struct span value)
{
    struct local_date date;
    if (is_plain(value) || !local_date_split(value, &date) || !date.has_date ||
        has_short_year(&date))
        return false;
    struct date_order order = order_of(&date, settled->readings);
    bool is_open =
        settled->readings == READ_BOTH && order.day != order_of(&date, READ_MONTH_FIRST).day;
    if (is_open || !fits(&date, order))
        return false;
    char *option = option_for(settled->column, &date, order);
    stats_add_to_list(STATS_SETTLED, option);
    free(option);
    return true;
}

/* NULL if it has no reading. */
static const char *explain_readings(const struct spelled_column *column,
                                    const struct local_date *date)
{
    struct date_order orders[] = {order_of(date, READ_DAY_FIRST), order_of(date, READ_MONTH_FIRST),
                                  year_first};
    bool is_short = has_short_year(date);
    struct strings choices = {0};
    size_t count = is_short ? 3 : 2; /* only a short year leaves it open where the year stands */
    for (size_t i = 0; i < count; i++) {
        char iso[RESPELLING_ROOM];
        if ((i == 1 && orders[1].day == orders[0].day) || !local_date_put(iso, date, orders[i]))
            continue;
        enum { LAST_YEAR_OF_THIS_CENTURY = 68 }; /* as strptime has it */
        if (is_short && date->pieces[orders[i].year].value > LAST_YEAR_OF_THIS_CENTURY) {
            iso[0] = '1';
            iso[1] = '9';
        }
        APPEND(&choices, format("%s for %.10s", option_for(column, date, orders[i]), iso));
    }
    if (!choices.count)
        return NULL;
    return format("%s, %s\ngive %s", spelled_describe(column, date->text),
                  is_short ? "whose year has only two digits"
                           : "and nothing shows whether the day or the month comes first",
                  join_strings(&choices, ", or "));
}

static const char *explain_contradiction(const struct settled_column *settled,
                                         const struct local_date *date, unsigned fitting)
{
    const struct spelled_column *column = settled->column;
    const char *start = spelled_describe(column, date->text);
    if (settled->is_plain || settled->readings == READ_BOTH)
        return format("%s, but %s have no date written so\nif the column has such dates, give %s",
                      start, spelled_witness(settled),
                      date->has_date ? option_for(column, date, order_of(date, fitting))
                                     : "them in 24 hours");
    return format("%s, but %s have the %s first there\nwrite the whole column in one way", start,
                  spelled_witness(settled), settled->readings == READ_DAY_FIRST ? "day" : "month");
}

static struct respelled respell_as_settled(const struct settled_column *settled, struct span value,
                                           char *to)
{
    struct local_date date;
    if (is_plain(value) || !local_date_split(value, &date))
        return (struct respelled){0};
    if (has_short_year(&date))
        return (struct respelled){.failure = explain_readings(settled->column, &date)};
    char *end =
        settled->is_plain ? NULL : local_date_put(to, &date, order_of(&date, settled->readings));
    if (end && settled->readings != READ_BOTH)
        return (struct respelled){end};
    bool do_differ;
    unsigned fitting = fit(&date, &do_differ);
    if (do_differ)
        return (struct respelled){.failure = explain_readings(settled->column, &date)};
    if (!fitting || (end && fitting == READ_BOTH))
        return (struct respelled){end};
    return (struct respelled){.failure = explain_contradiction(settled, &date, fitting)};
}

static char *put_instant(char *to, struct instant instant)
{
    struct buf out = {to, 0, RESPELLING_ROOM}; /* enough that it never grows */
    instant_add_iso(&out, instant);
    return to + out.size;
}

void dates_study_formats(struct spelled_column *column)
{
    for (const char *mark = "./-"; *mark && column->formats.count == 1; mark++)
        for (unsigned reading = READ_DAY_FIRST; reading <= READ_MONTH_FIRST; reading++) {
            char *usual =
                format(reading == READ_DAY_FIRST ? "%%d%c%%m%c%%Y" : "%%m%c%%d%c%%Y", *mark, *mark);
            if (strcmp(usual, *column->formats.items) == 0) {
                column->usual_separator = *mark;
                column->stated_readings = reading;
            }
            free(usual);
        }
}

static bool is_some_date(const struct spelled_column *column, struct span value)
{
    struct local_date date;
    const struct stated_list *all = &column->stated->date_formats;
    for (size_t i = 0; i < all->count; i++)
        if (instant_parse_as(value, all->items[i].value, &(struct instant){0}))
            return true;
    return local_date_split(value, &date) && fit(&date, &(bool){false});
}

static struct respelled respell_as_stated(const struct spelled_column *column, struct span value,
                                          char *to)
{
    struct instant meant, other;
    const char *fitting = NULL;
    /* A target may be a database's export, so there ISO 8601 comes before any format. */
    if (column->stated->borrows_formats &&
        ((is_plain(value) && value.data[4] == '-') || instant_parse(value, NULL, &other)))
        return (struct respelled){0};
    for (size_t i = 0; i < column->formats.count; i++) {
        const char *each = column->formats.items[i];
        if (!instant_parse_as(value, each, &other))
            continue;
        if (fitting && !instant_equal(&meant, &other))
            return (struct respelled){
                .failure = format("%s, which --date-format %s and %s read differently\n"
                                  "name the column that each is for, as in COLUMN=FORMAT",
                                  spelled_describe(column, value), quoted(fitting), quoted(each))};
        fitting = each;
        meant = other;
    }
    if (fitting)
        return (struct respelled){instant_is_in_range(&meant) ? put_instant(to, meant) : NULL};
    if (instant_parse(value, NULL, &other) || !is_some_date(column, value))
        return (struct respelled){0};
    return (struct respelled){.failure = format("%s, which does not fit its %s\n"
                                                "correct the value, or give its format as well",
                                                spelled_describe(column, value),
                                                dates_option(column->stated))};
}

static struct respelled place_in_zone(const struct spelled_column *column, struct span value,
                                      struct respelled local, char *to)
{
    struct instant instant;
    if (!instant_parse(local.end ? span_between(to, local.end) : value, NULL, &instant) ||
        !instant.has_date || !instant.has_time || instant.has_offset)
        return local;
    int times = zone_find_offset(column->stated->zone, instant.seconds, &instant.offset_seconds);
    if (times != 1)
        return (struct respelled){
            .failure =
                format("%s, which clocks in %s %s\nwrite that time with its offset",
                       spelled_describe(column, value), quoted(zone_name(column->stated->zone)),
                       times ? "showed twice" : "skipped")};
    instant.seconds -= instant.offset_seconds;
    instant.has_offset = true;
    return (struct respelled){put_instant(to, instant)};
}

struct respelled dates_respell(const struct settled_column *settled, struct span value, char *to)
{
    const struct spelled_column *column = settled->column;
    bool is_usual = column->formats.count
                        ? value.size > 2 && value.data[2] == column->usual_separator
                        : settled->readings != READ_BOTH && !settled->is_plain;
    char *end =
        is_usual ? local_date_put_usual(to, value, settled->readings == READ_MONTH_FIRST) : NULL;
    if (end)
        return (struct respelled){end};
    struct respelled result = column->formats.count ? respell_as_stated(column, value, to)
                                                    : respell_as_settled(settled, value, to);
    return column->stated->zone && !result.failure ? place_in_zone(column, value, result, to)
                                                   : result;
}
