#include "db/checksum.h"

#include <inttypes.h>
#include <sys/random.h>

#include "db/driver.h"

enum { MOST_VALUES = 100 };

/* It must be a bigint in every database. */
uint64_t checksum_new_salt(void)
{
    uint64_t salt;
    if (getentropy(&salt, sizeof salt) != 0)
        fail_system("could not get a random number");
    return salt >> 1;
}

static const char *checked_value(const struct connection *connection,
                                 const struct export_column *column)
{
    const struct checksum_phrases *phrases = connection->driver->checksums;
    return FILL(phrases->value ? phrases->value(&column->type) : "{value}",
                {"value", export_value(connection, column)});
}

/* A function takes only so many values, so the checksum of some is the salt of the next. */
const char *checksum_of_row(const struct connection *connection, const struct export *export,
                            uint64_t salt)
{
    const char *checksum = format("%" PRIu64, salt);
    struct strings values = {0};
    for (size_t i = 0; i < export->count; i++) {
        APPEND(&values, checked_value(connection, &export->items[i]));
        if (values.count < MOST_VALUES && i + 1 < export->count)
            continue;
        checksum = FILL(connection->driver->checksums->of_row, {"salt", checksum},
                        {"values", join_strings(&values, ", ")});
        values.count = 0;
    }
    free(values.items);
    return checksum;
}

const char *checksum_of_key(const struct connection *connection, const struct export *export,
                            struct strings key)
{
    const struct checksum_phrases *phrases = connection->driver->checksums;
    struct columns wanted = columns_new("the key", key);
    struct strings values = {0};
    for (const struct export_column *each = export->items;
         each < export->items + export->count && values.count < MOST_VALUES; each++) {
        if (key.count && !columns_has(&wanted, each->name))
            continue;
        if (key.count == 1 && each->type.kind == TYPE_INTEGER && each->type.not_null &&
            phrases->of_integer_key)
            return FILL(phrases->of_integer_key, {"values", export_value(connection, each)});
        APPEND(&values, checked_value(connection, each));
    }
    return FILL(phrases->of_key, {"values", values.count ? join_strings(&values, ", ") : "1"});
}
