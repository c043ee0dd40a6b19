#include "db/export.h"

#include <ctype.h>

#include "base/progress.h"
#include "db/driver.h"

struct export export_of_table(const struct table *table, const bool *wanted, const char *from)
{
    struct export export = {table->columns.owner, from};
    for (size_t i = 0; i < table->columns.names.count; i++)
        if (!wanted || wanted[i])
            APPEND(&export,
                   (struct export_column){table->columns.names.items[i], table->details[i].type});
    return export;
}

static const char *without_final_semicolon(const char *query)
{
    struct span text = span_of(query);
    while (text.size &&
           (text.data[text.size - 1] == ';' || isspace((unsigned char)text.data[text.size - 1])))
        text.size--;
    return alloc_string(text);
}

struct export export_of_query(struct connection *connection, const char *query)
{
    query = without_final_semicolon(query);
    /* The line break ends any comment that the query ends with. */
    struct export export = {"the query's result", format("(%s\n) x", query), format("%s\n", query)};
    if (!connection->driver->describe(connection, query, &export))
        connection_fail(connection, NULL);
    struct columns names = columns_new(export.name, export_names(&export));
    for (size_t i = 0; i < export.count; i++) {
        if (!*export.items[i].name)
            fail("the query's column %zu has no name\ngive it one with AS", i + 1);
        columns_find(&names, export.items[i].name); /* fails if two columns have it */
    }
    if (!export.count)
        fail("the query gives no columns\nit must be one SELECT");
    return export;
}

void export_tag(struct export *export, const struct dialect *dialect)
{
    for (size_t i = 0; i < export->count && dialect->is_dynamically_typed; i++)
        export->items[i].type.traits |= TYPE_TAGGED;
}

void export_narrow(struct export *export, const char *condition)
{
    if (!*condition)
        return;
    export->from = format("%s WHERE %s", export->from, condition);
    export->query = NULL;
}

struct export export_first_rows(struct export export, const struct dialect *dialect, size_t count)
{
    struct strings columns = {0};
    for (size_t i = 0; i < export.count; i++)
        APPEND(&columns, format("x.%s", quote_name(dialect, export.items[i].name)));
    const char *rest = format("%s FROM %s\n", join_strings(&columns, ", "), export.from);
    export.from = format("(%s) x", FILL(dialect->phrases->first_rows,
                                        {"count", format("%zu", count)}, {"rest", rest}));
    export.query = NULL;
    return export;
}

const char *export_value(const struct connection *connection, const struct export_column *column)
{
    const struct driver *driver = connection->driver;
    const char *template =
        driver->export_expression ? driver->export_expression(&column->type) : NULL;
    return FILL(template ? template : "{value}",
                {"value", column->expression
                              ? column->expression
                              : format("x.%s", quote_name(connection->dialect, column->name))});
}

const char *export_statement(const struct connection *connection, const struct export *export)
{
    const struct driver *driver = connection->driver;
    struct strings values = {0};
    bool are_all_plain = true;
    for (const struct export_column *each = export->items; each < export->items + export->count;
         each++)
        are_all_plain &= !driver->export_expression || !driver->export_expression(&each->type);
    if (export->query && are_all_plain)
        return export->query;
    for (size_t i = 0; i < export->count; i++)
        APPEND(&values, export_value(connection, &export->items[i]));
    return format("SELECT %s FROM %s\n", join_strings(&values, ", "), export->from);
}

struct strings export_names(const struct export *export)
{
    struct strings names = {0};
    for (size_t i = 0; i < export->count; i++)
        APPEND(&names, export->items[i].name);
    return names;
}

#define BITE_BYTES (32 * KIB)

struct exporting {
    struct input input;
    struct share whole, shares[SHARES];
    size_t unfinished; /* shares, which come first */
    struct buf rows;
    size_t taken;
    bool is_started;
};

static void start(struct exporting *it)
{
    struct share *whole = &it->whole;
    const struct driver *driver = whole->connection->driver;
    bool is_shared = whole->export.large_table && driver->share_export &&
                     driver->share_export(whole->connection, &whole->export, it->shares);
    if (!is_shared)
        it->shares[0] = *whole;
    it->unfinished = is_shared ? SHARES : 1;
    for (struct share *each = it->shares; each < it->shares + it->unfinished; each++)
        if (!driver->start_export(each->connection, &each->export))
            connection_fail(each->connection, NULL);
    it->is_started = true;
}

/* A little from each share in turn, so that none of them waits for us. */
static void fetch_block(struct exporting *it)
{
    const struct driver *driver = it->whole.connection->driver;
    while (it->unfinished && it->rows.size < BLOCK_BYTES)
        for (size_t i = it->unfinished; i--;) {
            struct connection *connection = it->shares[i].connection;
            size_t before = it->rows.size;
            if (!driver->fetch(connection, &it->rows, before + BITE_BYTES))
                connection_fail(connection, NULL);
            if (it->rows.size > before)
                continue;
            if (connection != it->whole.connection)
                driver->close(connection);
            it->shares[i].connection = it->shares[--it->unfinished].connection;
        }
}

static size_t read_rows(struct stream *stream, char *to, size_t room)
{
    struct exporting *it = (struct exporting *)stream;
    if (!it->is_started)
        start(it);
    if (it->taken == it->rows.size) {
        it->taken = it->rows.size = 0;
        fetch_block(it);
    }
    size_t size = MIN(room, it->rows.size - it->taken);
    memcpy(to, buf_span(&it->rows).data + it->taken, size);
    it->taken += size;
    progress_advance(size);
    if (!size)
        buf_free(&it->rows);
    return size;
}

struct input *export_input(struct connection *connection, const struct export *export)
{
    struct exporting *it = NEW(struct exporting);
    *it = (struct exporting){{.stream.fill = read_rows, .name = export->name, .fd = -1},
                             {connection, *export}};
    progress_expect_unknown();
    return &it->input;
}

struct reader *export_open(struct connection *connection, const struct export *export)
{
    return reader_open_bare(export_input(connection, export), export_names(export));
}
