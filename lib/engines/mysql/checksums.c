#include "engines/mysql/mysql.h"

/* Text goes by its characters, since a column's character set may change under the same bytes. */
static const char *value(const struct type *type)
{
    return type->kind == TYPE_TEXT ? "QUOTE(CAST(CONVERT({value} USING utf8mb4) AS binary))"
                                   : "QUOTE(CAST({value} AS binary))";
}

const struct checksum_phrases mysql_checksums = {
    .value = value,
    .of_row = "CAST(CONV(LEFT(SHA2(CONCAT({salt}, {values}), 256), 16), 16, 10) AS unsigned)",
    .of_key = "(CRC32(CONCAT({values})) & 2147483647)",
    .of_integer_key = "(CRC32({values}) & 2147483647)",
    .sum = "SUM({value})",
};
