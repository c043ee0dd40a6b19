#include "schema/parquet.h"

#include "csv/field.h"
#include "io/duckdb.h"

/* As DuckDB names them. Lists and structures come as JSON. */
static struct type type_named(const char *name)
{
    static const struct known_type known[] = {
        {"|tinyint|utinyint|", {TYPE_INTEGER, 0, 16}},
        {"|usmallint|", {TYPE_INTEGER, 0, 32}},
        {"|uinteger|", {TYPE_INTEGER, 0, 64}},
        {"|ubigint|", {TYPE_INTEGER, TYPE_UNSIGNED, 64}},
        {"|float|", {TYPE_FLOAT, 0, 32, TYPE_NO_LIMIT}},
        {"|time|", {TYPE_TIME, 0, 0, 6}},
        {"|timestamp|timestamp_s|timestamp_ms|", {TYPE_TIMESTAMP, 0, 0, 6}},
        {"|timestamp_ns|", {TYPE_TIMESTAMP, 0, 0, 9}},
        {"|timestamp with time zone|", {TYPE_TIMESTAMP, TYPE_ZONED, 0, 6}},
        {0},
    };
    struct declaration declaration = type_split(name);
    return type_find(known, declaration, type_standard(declaration));
}

const struct type *parquet_types(struct input *input, size_t count)
{
    struct unpacker *files = unpack_open(input, NULL);
    struct unpacked *file = unpack_next(files);
    struct type *types = NULL;
    if (duckdb_is_parquet(file->bytes)) {
        struct stream *listing = file->bytes = duckdb_describe_parquet(file);
        char *rest = alloc_string(stream_peek(listing, MAX_HEADER_BYTES));
        strsep(&rest, "\n");
        types = NEW_ARRAY(struct type, count);
        for (size_t i = 0; i < count; i++) {
            const char *name = rest ? strsep(&rest, "\n") : "";
            name = alloc_string(field_text(span_of(name)));
            types[i] = strpbrk(name, "[\"") ? (struct type){TYPE_OTHER} : type_named(name);
            types[i].name = name;
        }
    }
    unpack_close(files);
    input_close(input);
    return types;
}
