#include "key/key.h"

#include "base/location.h"
#include "base/text.h"
#include "csv/rejects.h"

struct strings rules_key_names(const struct rules *rules)
{
    struct strings names = {0};
    for (size_t i = 0; i < rules->key.count; i++)
        APPEND(&names, rules->key.items[i].name);
    return names;
}

void rules_require(const struct rules *rules, const struct columns *columns)
{
    for (size_t i = 0; i < rules->key.count; i++)
        columns_require(columns, rules->key.items[i].name, "--key");
    for (size_t i = 0; i < rules->as.count; i++)
        columns_require(columns, rules->as.items[i].name, "--as");
}

static void add_flags(struct rule *by_column, const struct ruled_columns *list,
                      const struct columns *columns)
{
    for (size_t i = 0; i < list->count; i++) {
        size_t column = columns_find(columns, list->items[i].name);
        if (column != NO_COLUMN)
            by_column[column].flags |= list->items[i].flags;
    }
}

struct rule *rules_by_column(const struct rules *rules, const struct columns *columns)
{
    struct rule *by_column = NEW_ARRAY(struct rule, columns->names.count);
    for (size_t i = 0; i < columns->names.count; i++)
        by_column[i].date_format = rules->date_format;
    add_flags(by_column, &rules->key, columns);
    add_flags(by_column, &rules->as, columns);
    return by_column;
}

static struct key key_new(const struct columns *table, size_t most)
{
    return (struct key){.columns = NEW_ARRAY(size_t, most),
                        .rules = NEW_ARRAY(struct rule, most),
                        .table = table,
                        .is_plain = true};
}

static void key_add(struct key *key, size_t column, struct rule rule)
{
    key->columns[key->count] = column;
    key->rules[key->count++] = rule;
    key->is_plain &= !rule.flags;
}

struct key key_bind(const struct rules *rules, const struct columns *table, bool null_is_error)
{
    struct key key = key_new(table, rules->key.count);
    struct rule *by_column = rules_by_column(rules, table);
    for (size_t i = 0; i < rules->key.count; i++) {
        size_t column = columns_require(table, rules->key.items[i].name, "--key");
        for (size_t earlier = 0; earlier < i; earlier++)
            if (key.columns[earlier] == column)
                fail_usage("--key names %s twice", quoted(table->names.items[column]));
        key_add(&key, column, by_column[column]);
    }
    free(by_column);
    key.null_is_error = null_is_error;
    return key;
}

struct key key_of_typed_columns(const struct rules *rules, const struct columns *table)
{
    struct key key = key_new(table, rules->as.count);
    struct rule *by_column = rules_by_column(rules, table);
    for (size_t i = 0; i < rules->as.count; i++) {
        size_t column = columns_find(table, rules->as.items[i].name);
        if (column != NO_COLUMN && by_column[column].flags & RULE_TYPES)
            key_add(&key, column, by_column[column]);
    }
    free(by_column);
    return key;
}

static const char *name_of(const struct key *key, size_t part)
{
    return key->table->names.items[key->columns[part]];
}

/* Returns false, with the part at fault, which is past the last if all are NULL. */
static bool encode_ruled(struct buf *out, const struct key *key, const struct block *block,
                         const struct slice *fields, size_t row, size_t *part)
{
    size_t bytes = 0;
    for (*part = 0; *part < key->count; ++*part) {
        struct span field = block_slice(block, fields[*part * block_rows(block) + row]);
        bytes += field.size;
        if (!rule_encode(out, field, key->rules[*part]))
            return false;
    }
    return bytes || !key->null_is_error;
}

/* Why the row's values do not fit, or NULL. That ends the process unless there are rejects. */
static const char *find_fault(struct buf *scratch, const struct key *key, const struct block *block,
                              const struct slice *fields, size_t row)
{
    size_t part;
    scratch->size = 0;
    if (encode_ruled(scratch, key, block, fields, row, &part))
        return NULL;
    const char *reason;
    if (part < key->count) {
        reason = rule_explain(block_slice(block, fields[part * block_rows(block) + row]),
                              key->rules[part], name_of(key, part));
    } else {
        const char *described = key_describe(key, block_row(block, row));
        reason = format(
            "the key is NULL (%s), so the row cannot be matched\ngive it a key, or remove it",
            described);
        free((char *)described);
    }
    if (!key->rejects)
        block_fail(block, row, "%s", reason);
    return reason;
}

static void drop_bad_keys(struct keys *keys, const struct key *key, struct block *block)
{
    const char **reasons = NEW_ARRAY(const char *, block_rows(block));
    for (size_t row = 0; row < block_rows(block); row++)
        reasons[row] = find_fault(&keys->bytes, key, block, keys->fields, row);
    rejects_drop(key->rejects, block, reasons);
}

static ALWAYS_INLINE bool encode_plain(struct keys *keys, const struct key *key,
                                       const struct block *block, size_t parts)
{
    struct span text = block_text(block);
    size_t rows = block_rows(block);
    const struct slice *fields = keys->fields;
    uint32_t *starts = keys->starts;
    char *base = buf_room(&keys->bytes, text.size + parts * rows), *to = base;
    for (size_t row = 0; row < rows; row++) {
        size_t bytes = 0;
#pragma GCC unroll 2
        for (size_t part = 0; part < parts; part++) {
            struct slice field = fields[part * rows + row];
            bytes |= field.size;
            to = rule_put_text(to, field_text((struct span){text.data + field.start, field.size}),
                               !field.size);
        }
        if (__builtin_expect(!bytes, 0) && key->null_is_error)
            return false;
        starts[row + 1] = (uint32_t)(to - base);
    }
    buf_end_at(&keys->bytes, to);
    return true;
}

static bool encode_all(struct keys *keys, const struct key *key, struct block *block)
{
    RESERVE(keys->starts, keys->capacity, block_rows(block) + 1);
    keys->fields = block_columns(block, key->columns, key->count);
    keys->starts[0] = keys->bytes.size = 0;
    if (key->is_plain && key->count == 1)
        return encode_plain(keys, key, block, 1);
    if (key->is_plain && key->count == 2)
        return encode_plain(keys, key, block, 2);
    if (key->is_plain)
        return encode_plain(keys, key, block, key->count);
    for (size_t row = 0, part; row < block_rows(block); row++) {
        if (!encode_ruled(&keys->bytes, key, block, keys->fields, row, &part))
            return false;
        keys->starts[row + 1] = (uint32_t)keys->bytes.size;
    }
    return true;
}

void keys_encode(struct keys *keys, const struct key *key, struct block *block)
{
    while (!encode_all(keys, key, block))
        drop_bad_keys(keys, key, block);
}

void keys_free(struct keys *keys)
{
    buf_free(&keys->bytes);
    free(keys->starts);
    *keys = (struct keys){0};
}

void key_check_block(const struct key *key, struct block *block, struct buf *scratch)
{
    const struct slice *fields = block_columns(block, key->columns, key->count);
    for (size_t row = 0; key->count && row < block_rows(block); row++) {
        const char *reason = find_fault(scratch, key, block, fields, row);
        if (reason)
            rejects_add(key->rejects, block_line(block, row), REJECT_BAD_VALUE, reason);
    }
}

const char *key_describe_fields(const struct key *key, const struct span *fields)
{
    struct buf text = {0}, scratch = {0};
    for (size_t part = 0; part < key->count; part++) {
        buf_add_text(&text, part ? ", " : "");
        text_add_quoted(&text, span_of(name_of(key, part)));
        buf_add_text(&text, fields[part].size ? " = " : " = NULL");
        if (fields[part].size)
            text_add_quoted(&text, field_value(fields[part], &scratch));
    }
    buf_free(&scratch);
    return buf_string(&text);
}

const char *key_describe(const struct key *key, struct span row)
{
    struct fields all = fields_new(key->table->names.count);
    struct span *fields = NEW_ARRAY(struct span, key->count);
    fields_split(&all, row);
    for (size_t part = 0; part < key->count; part++)
        fields[part] = fields_get(&all, key->columns[part]);
    const char *described = key_describe_fields(key, fields);
    free(fields);
    fields_free(&all);
    return described;
}

static const char *explain_repeated(const char *file, const char *described, uint64_t first_line,
                                    uint64_t second_line)
{
    char *first = location_text_beside(file, first_line, second_line);
    const char *explained = format(
        "duplicate key %s, which is also on %s\n"
        "add a column to --key, or choose with --duplicates first, last or all",
        described, first);
    free(first);
    return explained;
}

void key_fail_repeated(const char *file, const char *described, uint64_t first_line,
                       uint64_t second_line)
{
    fail_at(file, second_line, "%s", explain_repeated(file, described, first_line, second_line));
}

void key_refuse_repeated(const struct key *key, const char *file, const char *described,
                         uint64_t first_line, uint64_t second_line)
{
    if (!key->rejects)
        key_fail_repeated(file, described, first_line, second_line);
    rejects_add(key->rejects, second_line, REJECT_REFUSED,
                explain_repeated(file, described, first_line, second_line));
    free((char *)described);
}
