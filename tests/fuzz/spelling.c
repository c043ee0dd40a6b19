/* Numbers and dates as people write them: whatever is read must come out in canonical form, and a
 * date must be the one that strptime reads under the format that --stats would give. */
#include "key/instant.h"
#include "key/number.h"
#include "spelling/amount.h"
#include "spelling/local_date.h"
#include "survive.h"

static void try_amount(struct span text, char decimal)
{
    struct amount amount;
    struct number read, plain;
    char *to = alloc_array(text.size + 1, 1), *end;
    if (amount_split(text, &amount) && (end = amount_put(to, &amount, decimal))) {
        struct span result = span_between(to, end);
        REQUIRE(result.size <= text.size && !span_has(result, ','));
        REQUIRE(number_parse(result, &read) || span_has(result, 'e') || span_has(result, 'E'));
        if (decimal == '.' && number_parse(text, &plain))
            REQUIRE(number_parse(result, &read) && read.kind == plain.kind &&
                    read.exponent == plain.exponent && span_equal(read.head, plain.head) &&
                    span_equal(read.tail, plain.tail));
    }
    free(to);
}

static void try_date(struct span text, bool is_month_first)
{
    struct local_date date;
    struct instant read, formatted;
    char iso[128], usual[128];
    const char *usual_end = local_date_put_usual(usual, text, is_month_first);
    if (!local_date_split(text, &date)) {
        REQUIRE(!usual_end);
        return;
    }
    struct date_order order = local_date_order(&date, is_month_first);
    const char *end = local_date_put(iso, &date, order);
    REQUIRE(!usual_end ||
            (end && span_equal(span_between(usual, usual_end), span_between(iso, end))));
    if (!end)
        return;
    REQUIRE(instant_parse(span_between(iso, end), NULL, &read));
    REQUIRE(!span_has(span_between(iso, end), ','));
    if (!date.has_date || date.pieces[order.year].text.size != 4)
        return;
    char *date_format = local_date_format(&date, order);
    if (instant_parse_as(text, date_format, &formatted))
        REQUIRE(instant_equal(&read, &formatted));
    free(date_format);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buf text = padded_copy(data, size);
    try_amount(buf_span(&text), '.');
    try_amount(buf_span(&text), ',');
    try_date(buf_span(&text), false);
    try_date(buf_span(&text), true);
    buf_free(&text);
    return 0;
}
