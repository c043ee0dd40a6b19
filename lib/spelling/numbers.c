#include "base/ascii.h"
#include "io/stats.h"
#include "key/number.h"
#include "spelling/amount.h"
#include "spelling/column.h"

/* Longer values are not weighed; no database has a number with so many digits and separators. */
enum { LONGEST_WEIGHED = 200 };

static char decimal_of(unsigned reading)
{
    return reading == READ_COMMA ? ',' : '.';
}

static const char *words_for(unsigned reading)
{
    return reading == READ_COMMA ? "a decimal comma" : "a decimal point";
}

static bool is_plain(struct span value)
{
    struct number number;
    return number_parse(value, &number);
}

static bool is_integer(struct span value)
{
    size_t at = value.size && *value.data == '-';
    while (at < value.size && ascii_is_digit(value.data[at]))
        at++;
    return at == value.size;
}

/* The readings that the digits fit. */
static unsigned fit(const struct amount *amount, bool *do_differ)
{
    char plain[LONGEST_WEIGHED + 1];
    *do_differ = false;
    if (amount->digits.size > LONGEST_WEIGHED)
        return 0;
    char *as_point = amount_put(plain, amount, '.'), *as_comma = amount_put(plain, amount, ',');
    *do_differ = as_point && as_comma && as_point != as_comma; /* one of them has the separator */
    return (as_point ? READ_POINT : 0) | (as_comma ? READ_COMMA : 0);
}

/* As in 12.50: what most columns are full of, and only a decimal point fits. */
static bool has_cents(struct span value)
{
    return value.size > 3 && value.data[value.size - 3] == '.' &&
           is_integer((struct span){value.data, value.size - 3}) &&
           ascii_is_digit(value.data[value.size - 2]) && ascii_is_digit(value.data[value.size - 1]);
}

void numbers_weigh(struct evidence *evidence, struct span value)
{
    if (has_cents(value)) {
        evidence_narrow(evidence, READ_POINT);
        return;
    }
    struct amount amount;
    bool do_differ;
    unsigned fitting =
        !is_integer(value) && amount_split(value, &amount) ? fit(&amount, &do_differ) : 0;
    if (!fitting)
        return;
    evidence_narrow(evidence, fitting);
    evidence->has_two_readings |= do_differ;
    evidence->has_local_values = evidence->has_local_values || !is_plain(value);
}

static char *option_for(const struct spelled_column *column, unsigned reading)
{
    return spelled_option(column, column->stated->is_target ? "--target-decimal" : "--decimal",
                          (char[]){decimal_of(reading), '\0'});
}

void numbers_report(const struct settled_column *settled)
{
    char *option = option_for(settled->column, settled->readings);
    stats_add_to_list(STATS_SETTLED, option);
    free(option);
}

static const char *as_read(const struct amount *amount, unsigned reading)
{
    char plain[LONGEST_WEIGHED + 1];
    return alloc_string(span_between(plain, amount_put(plain, amount, decimal_of(reading))));
}

static const char *explain_two_readings(const struct spelled_column *column, struct span value,
                                        const struct amount *amount)
{
    return format("%s, which could be %s or %s\ngive %s for the first, or %s for the second",
                  spelled_describe(column, value), as_read(amount, READ_POINT),
                  as_read(amount, READ_COMMA), option_for(column, READ_POINT),
                  option_for(column, READ_COMMA));
}

static const char *explain_contradiction(const struct settled_column *settled, struct span value,
                                         unsigned fitting)
{
    const struct spelled_column *column = settled->column;
    const char *start = spelled_describe(column, value);
    if (column->stated_readings)
        return format("%s, but it was said to have %s\ncorrect the value, or the option", start,
                      words_for(settled->readings));
    if (settled->is_plain || settled->readings == READ_BOTH)
        return format("%s, but %s have no number written so\nif the column has %s, give %s", start,
                      spelled_witness(settled), words_for(fitting), option_for(column, fitting));
    return format("%s, but %s have %s there\nwrite the whole column in one way", start,
                  spelled_witness(settled), words_for(settled->readings));
}

static const char *currency_text(uint64_t currency)
{
    return quoted_span((struct span){(char *)&currency, strnlen((char *)&currency, 7)});
}

/* Amounts in two currencies would be added up as if they were in one. */
static const char *check_currency(struct spelled_column *column, struct span value,
                                  uint64_t currency)
{
    uint64_t first = atomic_load_explicit(&column->currency, memory_order_relaxed);
    /* If another thread gets there sooner, the exchange puts its currency in `first`. */
    if (!first && atomic_compare_exchange_strong(&column->currency, &first, currency))
        return NULL;
    if (first == currency)
        return NULL;
    return format(
        "%s, but other values there are in %s\n"
        "convert them to one currency, or put the currency in a column of its own",
        spelled_describe(column, value), currency_text(first));
}

void numbers_note_currency(struct spelled_column *column, struct span value)
{
    struct amount amount;
    if (!column->currency && amount_split(value, &amount) && fit(&amount, &(bool){false}))
        column->currency = amount.currency;
}

/* For a value in a column whose reading is not settled, or that does not fit the one that is. */
static struct respelled respell_in_doubt(const struct settled_column *settled, struct span value,
                                         const struct amount *amount, char *to)
{
    bool do_differ;
    unsigned fitting = fit(amount, &do_differ);
    bool is_open = settled->readings == READ_BOTH && !settled->is_plain;
    if (is_open && do_differ)
        return (struct respelled){.failure = explain_two_readings(settled->column, value, amount)};
    if (!fitting || (settled->readings & READ_POINT && is_plain(value)))
        return (struct respelled){0};
    if (is_open && fitting == READ_BOTH)
        return (struct respelled){amount_put(to, amount, '.')};
    return (struct respelled){.failure = explain_contradiction(settled, value, fitting)};
}

struct respelled numbers_respell(const struct settled_column *settled, struct span value, char *to)
{
    struct amount amount;
    if (is_integer(value) || !amount_split(value, &amount))
        return (struct respelled){0};
    struct respelled result = {0};
    if (settled->readings != READ_BOTH && !settled->is_plain)
        result.end = amount_put(to, &amount, decimal_of(settled->readings));
    if (!result.end)
        result = respell_in_doubt(settled, value, &amount, to);
    if (result.end && amount.currency)
        result.failure = check_currency(settled->column, value, amount.currency);
    return result;
}
