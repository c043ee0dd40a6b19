/* Keys: which columns, under which rules, and their encoding. */
#ifndef DL_KEY_H
#define DL_KEY_H

#include "csv/reader.h"
#include "key/rule.h"

struct ruled_column {
    const char *name;
    unsigned flags;
};

struct ruled_columns {
    struct ruled_column *items;
    size_t count, capacity;
};

/* What the user said with --key, --as and --date-format. */
struct rules {
    struct ruled_columns key, as;
    const char *date_format;
};

struct strings rules_key_names(const struct rules *rules);
/* Fails unless the table has every column that the rules name. */
void rules_require(const struct rules *rules, const struct columns *columns);
/* The rule for each of the columns. Names that are not among them are passed over. */
struct rule *rules_by_column(const struct rules *rules, const struct columns *columns);

/* A key, or any list of columns with rules, in one table. */
struct key {
    size_t count;
    size_t *columns;
    struct rule *rules;
    const struct columns *table;
    const struct zone *day_zone; /* for a lookup's times: where a date begins; NULL is UTC */
    bool is_plain;               /* no rules at all */
    bool null_is_error;          /* when every part is NULL */
    struct rejects *rejects;     /* if set, takes the rows that would end the process */
};

struct key key_bind(const struct rules *rules, const struct columns *table, bool null_is_error);
/* The columns that --as gives a type, whose values must all fit it. */
struct key key_of_typed_columns(const struct rules *rules, const struct columns *table);

/* The encoded keys of one block's rows. All zeroes is a new one. */
struct keys {
    struct buf bytes;
    uint32_t *starts;
    size_t capacity;
    const struct slice *fields; /* see block_columns */
};

/* A value that does not fit its rule ends the process, or its row leaves the block as a reject. */
void keys_encode(struct keys *keys, const struct key *key, struct block *block);
void keys_free(struct keys *keys);

static inline struct span keys_get(const struct keys *keys, size_t row)
{
    return (struct span){keys->bytes.data + keys->starts[row],
                         keys->starts[row + 1] - keys->starts[row]};
}

/* Fails unless every value in the block fits its rule. A row that is rejected instead stays. */
void key_check_block(const struct key *key, struct block *block, struct buf *scratch);

/* For messages, as in: id = "7". */
const char *key_describe(const struct key *key, struct span row);
const char *key_describe_fields(const struct key *key, const struct span *fields);
noreturn void key_fail_repeated(const char *file, const char *described, uint64_t first_line,
                                uint64_t second_line);
/* The same, or else the second row is rejected. Frees `described`. */
void key_refuse_repeated(const struct key *key, const char *file, const char *described,
                         uint64_t first_line, uint64_t second_line);

#endif
