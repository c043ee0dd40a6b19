#include "join/join.h"
#include "key/dates.h"
#include "spelling/spelling.h"

struct side side_new(struct reader *reader, const struct rules *rules, enum duplicates duplicates)
{
    spelling_watch(reader, rules, false);
    return (struct side){reader, key_bind(rules, &reader->columns, true),
                         key_of_typed_columns(rules, &reader->columns), duplicates,
                         reader_known_bytes(reader)};
}

struct side side_as_target(struct side side, const struct rules *rules)
{
    struct reader *reader = dates_kept_from_format(side.reader, &side.reader->columns, rules);
    return reader == side.reader ? side : side_new(reader, rules, side.duplicates);
}
