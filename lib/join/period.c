#include "join/period.h"

#include "key/instant.h"
#include "spelling/zone.h"

#define EARLIEST ((struct moment){INT64_MIN, 0})
#define LATEST ((struct moment){INT64_MAX, 0})

struct rules period_rules(const struct rules *rules, struct strings names)
{
    struct rules timed = *rules;
    timed.as = (struct ruled_columns){0};
    for (size_t i = 0; i < rules->as.count; i++)
        APPEND(&timed.as, rules->as.items[i]);
    for (size_t i = 0; i < names.count; i++)
        APPEND(&timed.as, (struct ruled_column){names.items[i], RULE_TIME | RULE_TRIM});
    return timed;
}

static bool has_column(const struct key *key, size_t column)
{
    for (size_t part = 0; part < key->count; part++)
        if (key->columns[part] == column)
            return true;
    return false;
}

static void add_column(struct key *key, size_t column, struct rule rule)
{
    key->columns[key->count] = column;
    key->rules[key->count++] = rule;
}

void period_bind(struct side *side, const struct rules *rules, struct strings names,
                 const struct zone *day_zone)
{
    const struct columns *table = &side->reader->columns;
    const char *option = names.count == 1 ? "--at" : "--between";
    struct rule *by_column = rules_by_column(rules, table);
    side->times = (struct key){.columns = NEW_ARRAY(size_t, names.count),
                               .rules = NEW_ARRAY(struct rule, names.count),
                               .table = table,
                               .day_zone = day_zone};
    for (size_t i = 0; i < names.count; i++) {
        size_t column = columns_require(table, names.items[i], option);
        const char *name = table->names.items[column];
        unsigned other_types = by_column[column].flags & RULE_TYPES & ~(unsigned)RULE_TIME;
        if (has_column(&side->times, column))
            fail_usage("%s names %s twice", option, quoted(name));
        if (has_column(&side->key, column))
            fail_usage("%s names %s, so it cannot be part of --key", option, quoted(name));
        if (other_types)
            fail_usage("%s names %s, so it cannot have the rule %s", option, quoted(name),
                       rule_names(other_types));
        add_column(&side->times, column, by_column[column]);
    }
    free(by_column);

    /* The rule's own check would refuse infinity. */
    struct key typed = side->typed;
    side->typed.count = 0;
    for (size_t part = 0; part < typed.count; part++)
        if (!has_column(&side->times, typed.columns[part]))
            add_column(&side->typed, typed.columns[part], typed.rules[part]);
}

static struct span text_of(struct span field)
{
    return span_trim(field_text(field));
}

/* A day whose midnight is skipped, or comes twice, begins when the old offset would have it. */
static int64_t start_of_day(const struct zone *zone, int64_t midnight)
{
    int32_t offset = 0;
    if (zone_find_offset(zone, midnight, &offset) != 1)
        zone_find_offset(zone, midnight - DAY_SECONDS / 2, &offset);
    return midnight - offset;
}

/* A NULL leaves *moment as it is. */
static bool read_moment(const struct key *times, struct span field, struct moment *moment)
{
    struct span text = text_of(field);
    struct instant instant;
    if (!field.size)
        return true;
    if (instant_parse(text, NULL, &instant)) {
        if (times->day_zone && !instant.has_time)
            instant.seconds = start_of_day(times->day_zone, instant.seconds);
        *moment = (struct moment){instant.seconds, instant.nanoseconds};
        return instant.has_date;
    }
    bool is_earliest = span_is_ignoring_case(text, "-infinity");
    *moment = is_earliest ? EARLIEST : LATEST;
    return is_earliest || span_is_ignoring_case(text, "infinity");
}

static struct moment require_moment(const struct key *times, size_t part, const struct block *block,
                                    const struct slice *fields, size_t row, struct moment if_null)
{
    struct span field = block_slice(block, fields[part * block_rows(block) + row]);
    struct moment moment = if_null;
    if (read_moment(times, field, &moment))
        return moment;
    const char *name = times->table->names.items[times->columns[part]];
    if (instant_parse(text_of(field), NULL, &(struct instant){0}))
        block_fail(block, row, "column %s has %s, which has no date", quoted(name),
                   quoted_span(field_text(field)));
    block_fail(block, row, "%s", rule_explain(field, times->rules[part], name));
}

/* An open end comes after even a source row's infinity. */
static struct moment as_end(struct moment moment)
{
    return moment.seconds == INT64_MAX ? MOMENT_NEVER : moment;
}

void period_read_moments(const struct key *times, struct block *block, struct moment *moments)
{
    const struct slice *fields = block_columns(block, times->columns, 1);
    for (size_t row = 0; row < block_rows(block); row++) {
        struct moment moment = require_moment(times, 0, block, fields, row, MOMENT_NEVER);
        if (moments)
            moments[row] = moment;
    }
}

static void check_periods(const struct key *times, struct block *block)
{
    const struct slice *fields = block_columns(block, times->columns, 2);
    for (size_t row = 0; row < block_rows(block); row++) {
        struct moment from = require_moment(times, 0, block, fields, row, EARLIEST);
        if (moment_is_before(require_moment(times, 1, block, fields, row, LATEST), from))
            block_fail(block, row,
                       "the period ends before it starts (%s)\n"
                       "correct the row, or the order of the columns in --between",
                       key_describe(times, block_row(block, row)));
    }
}

void period_check_block(const struct key *times, struct block *block)
{
    if (times->count == 1)
        period_read_moments(times, block, NULL);
    else if (times->count)
        check_periods(times, block);
}

struct period period_of(const struct key *times, const struct fields *row)
{
    struct moment from = EARLIEST, to = LATEST;
    read_moment(times, fields_get(row, times->columns[0]), &from);
    read_moment(times, fields_get(row, times->columns[1]), &to);
    return (struct period){as_end(from), as_end(to)};
}

const char *period_describe(const struct side *source, struct span row)
{
    const char *key = key_describe(&source->key, row);
    return source->times.count ? format("%s at %s", key, key_describe(&source->times, row)) : key;
}
