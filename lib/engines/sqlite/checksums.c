/* SQLite has no hash function, and its SUM fails where it would overflow. */
#include "engines/sqlite/library.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static void checksum(sqlite3_context *context, int count, sqlite3_value **values)
{
    uint64_t hash = (uint64_t)lite.sqlite3_value_int64(*values);
    for (sqlite3_value **each = values + 1; each < values + count; each++) {
        int kind = lite.sqlite3_value_type(*each);
        union {
            int64_t whole;
            double real;
        } number = {0};
        struct span bytes = {(const char *)&number, sizeof number};
        if (kind == SQLITE_INTEGER) {
            number.whole = lite.sqlite3_value_int64(*each);
        } else if (kind == SQLITE_FLOAT) {
            number.real = lite.sqlite3_value_double(*each);
        } else if (kind != SQLITE_NULL) {
            bytes.data = kind == SQLITE_TEXT ? (const void *)lite.sqlite3_value_text(*each)
                                             : lite.sqlite3_value_blob(*each);
            bytes.size = (size_t)lite.sqlite3_value_bytes(*each);
        }
        hash = XXH3_64bits_withSeed(bytes.data, bytes.size, hash + (uint64_t)kind);
    }
    lite.sqlite3_result_int64(context, (int64_t)hash);
}

static void add_to_sum(sqlite3_context *context, int count, sqlite3_value **values)
{
    uint64_t *sum = lite.sqlite3_aggregate_context(context, sizeof *sum);
    if (sum && count)
        *sum += (uint64_t)lite.sqlite3_value_int64(*values);
}

static void finish_sum(sqlite3_context *context)
{
    const int64_t *sum = lite.sqlite3_aggregate_context(context, 0);
    lite.sqlite3_result_int64(context, sum ? *sum : 0);
}

void sqlite_add_checksums(sqlite3 *file)
{
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    lite.sqlite3_create_function(file, "dl_checksum", -1, flags, NULL, checksum, NULL, NULL);
    lite.sqlite3_create_function(file, "dl_sum", 1, flags, NULL, NULL, add_to_sum, finish_sum);
}

const struct checksum_phrases sqlite_checksums = {
    .of_row = "dl_checksum({salt}, {values})",
    .of_key = "(dl_checksum(0, {values}) & 2147483647)",
    .sum = "dl_sum({value})",
};
