#include "state/drill.h"

#include <inttypes.h>

#include "db/driver.h"

/* The first buckets are this large, so that their sums are a small part of an export. */
#define FIRST_BUCKET_BYTES (16 * KIB)

enum {
    BITS_PER_LEVEL = 5,
    MOST_FIRST_BITS = 18,
    MOST_BITS = 30,
    MOST_BUCKETS = 20000, /* in one condition */
    /* In a table of some size, reading this small a share costs less than another look. */
    NEGLIGIBLE_SHARE = 300,
    SOME_SIZE_BITS = 6,
};

struct summary {
    uint64_t count, sum;
};

uint64_t drill_read_sum(struct span digits)
{
    bool is_negative = digits.size && *digits.data == '-';
    uint64_t sum = 0;
    for (size_t i = is_negative; i < digits.size && (unsigned char)(digits.data[i] - '0') < 10; i++)
        sum = sum * 10 + (uint64_t)(digits.data[i] - '0');
    return is_negative ? -sum : sum;
}

static uint64_t number_in(const struct answer *answer, size_t row, const char *column)
{
    const char *value = answer_value(answer, row, column);
    return value ? drill_read_sum(span_of(value)) : 0;
}

static int compare_buckets(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static const uint32_t *find(const struct dirt *dirt, uint32_t bucket)
{
    uint32_t last_bits = bucket % (UINT32_C(1) << dirt->bits);
    return dirt->buckets.count ? bsearch(&last_bits, dirt->buckets.items, dirt->buckets.count,
                                         sizeof bucket, compare_buckets)
                               : NULL;
}

bool dirt_has(const struct dirt *dirt, uint32_t bucket)
{
    return find(dirt, bucket);
}

const char *dirt_condition(const struct dirt *dirt)
{
    struct buf sql = {0};
    if (!dirt->bits)
        return "1 = 1";
    buf_printf(&sql, "x.dl_bucket %% %" PRIu32 " IN (", UINT32_C(1) << dirt->bits);
    for (size_t i = 0; i < dirt->buckets.count; i++) {
        buf_add_number(&sql, dirt->buckets.items[i]);
        buf_add_byte(&sql, i + 1 < dirt->buckets.count ? ',' : ')');
    }
    return buf_string(&sql);
}

static const char *count_and_sum(const struct connection *connection)
{
    return format("COUNT(*) AS n, %s AS total",
                  FILL(connection->driver->checksums->sum, {"value", "x.dl_token"}));
}

bool drill_ask_total(struct connection *connection, const char *rows, struct answer *total)
{
    return connection_probe(connection, false,
                            format("SELECT %s FROM %s x", count_and_sum(connection), rows), total);
}

/* Of the smaller buckets within the dirt; NULL for one that is not. */
static struct summary *summary_of(struct summary *summaries, const struct dirt *dirt, unsigned bits,
                                  uint32_t bucket)
{
    const uint32_t *parent = find(dirt, bucket);
    size_t fanout = (size_t)1 << (bits - dirt->bits);
    return parent ? &summaries[(size_t)(parent - dirt->buckets.items) * fanout +
                               (bucket >> dirt->bits) % fanout]
                  : NULL;
}

static struct dirt narrow(struct connection *connection, const char *rows, const struct copy *copy,
                          const struct dirt *dirt, unsigned bits)
{
    const char *bucket = format("x.dl_bucket %% %" PRIu32, UINT32_C(1) << bits);
    struct answer theirs = connection_ask(
        connection, format("SELECT %s AS bucket, %s FROM %s x\n  WHERE %s GROUP BY %s", bucket,
                           count_and_sum(connection), rows, dirt_condition(dirt), bucket));
    size_t fanout = (size_t)1 << (bits - dirt->bits), count = dirt->buckets.count * fanout;
    struct summary *surplus = NEW_ARRAY(struct summary, count), *each;
    for (size_t row = 0; row < answer_rows(&theirs); row++)
        if ((each = summary_of(surplus, dirt, bits, (uint32_t)number_in(&theirs, row, "bucket"))))
            *each =
                (struct summary){number_in(&theirs, row, "n"), number_in(&theirs, row, "total")};
    for (struct cursor at = {copy}; cursor_next(&at);)
        if ((each = summary_of(surplus, dirt, bits, at.mark->bucket)))
            *each = (struct summary){each->count - 1, each->sum - at.mark->token};
    struct dirt narrower = {bits};
    for (size_t extra = 0; extra < fanout; extra++)
        for (size_t parent = 0; parent < dirt->buckets.count; parent++)
            if (surplus[parent * fanout + extra].count || surplus[parent * fanout + extra].sum)
                APPEND(&narrower.buckets,
                       (uint32_t)(extra << dirt->bits) | dirt->buckets.items[parent]);
    free(surplus);
    answer_free(&theirs);
    return narrower;
}

static unsigned bits_of(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

struct dirt drill(struct connection *connection, const char *rows, const struct copy *copy,
                  const struct answer *total)
{
    struct summary ours = {0};
    uint64_t bytes = 0;
    for (struct cursor at = {copy}; cursor_next(&at); bytes += at.mark->size)
        ours = (struct summary){ours.count + 1, ours.sum + at.mark->token};
    struct dirt dirt = {0};
    if (total && number_in(total, 0, "n") == ours.count && number_in(total, 0, "total") == ours.sum)
        return dirt;
    APPEND(&dirt.buckets, 0);
    unsigned first_bits = MIN(bits_of(bytes / FIRST_BUCKET_BYTES / 2), MOST_FIRST_BITS);
    unsigned last_bits = MIN(bits_of(ours.count) + 2, MOST_BITS);
    for (unsigned bits = MIN(MAX(first_bits, BITS_PER_LEVEL), last_bits); bits > dirt.bits;
         bits = MIN(bits + BITS_PER_LEVEL, last_bits)) {
        struct dirt narrower = narrow(connection, rows, copy, &dirt, bits);
        size_t all = (size_t)1 << bits, count = narrower.buckets.count;
        bool is_large = first_bits >= SOME_SIZE_BITS;
        /* Looking closer would cost more than it saved. */
        if (count > MOST_BUCKETS || (is_large && count > all - all / 10)) {
            free(narrower.buckets.items);
            break;
        }
        free(dirt.buckets.items);
        dirt = narrower;
        if (!count || (is_large && count <= all / NEGLIGIBLE_SHARE))
            break;
    }
    return dirt;
}
