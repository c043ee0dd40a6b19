/* Both sides are sorted together by their values, the table's first. Within a run of equal rows,
 * each of the source's then cancels one of the table's while there is one. */
#include "sync/whole_rows.h"

#include "db/checksum.h"
#include "load/expressions.h"
#include "sort/sorter.h"

#define CHECKSUM "dl_checksum"

struct comparing {
    struct sync *sync;
    const struct router *router;
    struct lane *lane;
    struct buf values;    /* of the run */
    struct surplus table; /* the table's rows in it; those that are stored alike are one */
    size_t used;          /* how many of those have no copy left */
};

/* One side's rows on their way into the sorter. A payload is a line and a row, or 0 and a checksum.
 */
struct sorting {
    struct sorter *sorter;
    struct key values;
    bool is_table;
};

static struct export with_alias(const struct sync *sync, const char *template)
{
    struct export export = sync->fetched;
    export.items = memcpy(NEW_ARRAY(struct export_column, export.count), export.items,
                          export.count * sizeof *export.items);
    for (struct export_column *each = export.items; each < export.items + export.count; each++) {
        const struct load_column *column =
            sync->load ? written_column(sync->load, each->name) : NULL;
        each->expression =
            FILL(template, {"column", quote_name(sync->target->steps.dialect, each->name)},
                 {"staged", column ? column->staged : ""});
    }
    return export;
}

void whole_rows_mark(struct sync *sync, struct export *export)
{
    struct connection *connection = sync->target->connection;
    struct export bare = with_alias(sync, "{column}");
    sync->salt = checksum_new_salt();
    sync->settings.surplus = NEW(struct surplus);
    *sync->settings.surplus = (struct surplus){checksum_of_row(connection, export, sync->salt),
                                               checksum_of_row(connection, &bare, sync->salt)};
    *export = with_alias(sync, "x.{column}");
    export->capacity = export->count;
    APPEND(export, (struct export_column){CHECKSUM, connection->dialect->type_declared("bigint"),
                                          sync->settings.surplus->of_row});
}

/* A value that does not fit its rule is equal only to the same bytes. It is refused if it is
 * staged. */
static void add_value(struct buf *key, struct span field, struct rule rule)
{
    size_t start = key->size;
    buf_add_byte(key, 1);
    if (rule_encode(key, field, rule))
        return;
    key->size = start;
    buf_add_byte(key, 2);
    rule_encode(key, field, (struct rule){0});
}

static void sort_block(void *context, struct block *block)
{
    const struct sorting *it = context;
    struct fields fields = fields_new(block->reader->columns.names.count);
    struct buf key = {0}, payload = {0};
    struct batch batch = {0};
    for (size_t row = 0; row < block_rows(block); row++) {
        fields_split(&fields, block_row(block, row));
        key.size = payload.size = 0;
        for (size_t i = 0; i < it->values.count; i++)
            add_value(&key, fields_get(&fields, it->values.columns[i]), it->values.rules[i]);
        buf_add(&payload, &(uint64_t){it->is_table ? 0 : block_line(block, row)}, sizeof(uint64_t));
        buf_add_padded(&payload, it->is_table ? fields_get(&fields, fields.count - 1)
                                              : block_row(block, row));
        batch_add(&batch, buf_span(&key), buf_span(&payload));
    }
    block_take_turn(block);
    sorter_add(it->sorter, &batch);
    batch_free(&batch);
    buf_free(&key);
    buf_free(&payload);
    fields_free(&fields);
}

static void end_run(struct comparing *it)
{
    for (size_t i = 0; i < it->table.count; i++)
        if (it->table.items[i].doomed && sync_finds_deletes(it->sync))
            APPEND(it->sync->settings.surplus, it->table.items[i]);
        else
            free((char *)it->table.items[i].checksum);
    it->table.count = it->used = 0;
}

static void add_copy(struct comparing *it, struct span checksum)
{
    size_t i = 0;
    while (i < it->table.count && !span_is(checksum, it->table.items[i].checksum))
        i++;
    if (i == it->table.count)
        APPEND(&it->table, (struct copies){alloc_string(checksum)});
    it->table.items[i].doomed++;
    it->table.items[i].all++;
}

static void compare_row(void *context, const char *item)
{
    struct comparing *it = context;
    uint64_t line = load_u64(item_payload(item).data);
    struct span rest = span_from(item_payload(item), sizeof line);
    if (!span_equal(item_key(item), buf_span(&it->values))) {
        end_run(it);
        it->values.size = 0;
        buf_add_span(&it->values, item_key(item));
    }
    if (!line) {
        add_copy(it, field_text(rest));
    } else if (it->used < it->table.count) {
        it->used += !--it->table.items[it->used].doomed;
        it->sync->compared[OP_UNCHANGED]++;
    } else {
        it->router->route(it->router, it->lane,
                          &(struct pair){.source = rest, .block = &(struct block){.lines = &line}});
        if (lane_pending_bytes(it->lane) > BLOCK_BYTES)
            lane_flush(it->lane, it->router);
    }
}

void whole_rows_compare(struct sync *sync, const struct sync_rules *rules, const struct join *join)
{
    struct rules all = rules->comparing;
    for (size_t i = 0; i < sync->fetched.count; i++)
        APPEND(&all.key, (struct ruled_column){sync->fetched.items[i].name});
    struct sorter *sorter = sorter_new(resources_holding_bytes(sync->resources), sync->resources);
    struct reader *sides[] = {join->target.reader, join->source.reader};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        reader_each(sides[i], sync->resources->threads, sort_block,
                    &(struct sorting){sorter, key_bind(&all, &sides[i]->columns, false), !i});
    struct comparing it = {sync, join->router, lane_new(join->router)};
    sorter_each(sorter, compare_row, &it);
    end_run(&it);
    lane_flush(it.lane, it.router);
    lane_free(it.lane);
    sorter_free(sorter);
    buf_free(&it.values);
    free(it.table.items);
    struct export staged = with_alias(sync, "s.{staged}");
    sync->settings.surplus->of_staged =
        checksum_of_row(sync->target->connection, &staged, sync->salt);
}
