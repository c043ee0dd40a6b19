#include "sync/capture.h"

#include <endian.h>

#include "db/export.h"
#include "io/spill.h"
#include "load/cascade.h"
#include "load/expressions.h"
#include "sort/sorter.h"
#include "sync/foreseen.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* An image is one of the table's rows, sorted by the line of the staged row that it belongs to and
 * then by its hash, so that a row which did not change is next to itself. Its payload is this, and
 * then the row. */
struct heading {
    bool is_after, is_live;
    char role;
};

enum { LINE, ROLE, IS_LIVE, FIRST_VALUE };

/* One staged row's images, less those that cancel out. */
struct pairing_images {
    struct capture *capture;
    const struct load *load;
    const char *given, *given_in_version;
    uint64_t line;
    struct buf kept;
    struct extents images; /* in `kept` */
};

struct capture *capture_new(struct output *out, const struct table *table,
                            const struct dialect *dialect, const struct resources *resources)
{
    struct capture *capture = NEW(struct capture);
    *capture = (struct capture){saved_new(out, table, dialect->is_dynamically_typed), resources};
    return capture;
}

static struct export export_of_images(const struct load *load, struct images images)
{
    const struct dialect *dialect = load->dialect;
    const struct table *table = load->settings->catalog;
    struct export values = export_of_table(table, NULL, images.from),
                  all = {values.name, images.from};
    export_tag(&values, dialect);
    struct type number = dialect->type_declared("bigint");
    APPEND(&all, (struct export_column){"dl_line", number, "s.dl_line"});
    APPEND(&all, (struct export_column){"dl_op", dialect->type_declared("varchar(1)"), "s.dl_op"});
    APPEND(&all, (struct export_column){"dl_live", number, images.is_live});
    for (size_t i = 0; i < values.count; i++) {
        values.items[i].expression = images.values ? images.values[i] : NULL;
        APPEND(&all, values.items[i]);
    }
    return all;
}

static void add_images(struct capture *capture, struct connection *connection,
                       const struct load *load, struct images images, bool is_after)
{
    struct export export = export_of_images(load, images);
    struct reader *rows = export_open(connection, &export);
    struct fields fields = fields_new(export.count);
    struct block block = {0};
    struct batch batch = {0};
    struct buf key = {0}, payload = {0};
    while (reader_next(rows, &block)) {
        for (size_t i = 0; i < block_rows(&block); i++) {
            fields_split(&fields, block_row(&block, i));
            struct span row = fields_range(&fields, FIRST_VALUE, fields.count - 1);
            int64_t line = strtoll(fields_get(&fields, LINE).data, NULL, 10);
            /* Deletes come last. */
            uint64_t order[] = {
                htobe64(line < 0 ? (uint64_t)INT64_MAX + (uint64_t)-line : (uint64_t)line),
                XXH3_64bits(row.data, row.size)};
            struct heading heading = {is_after, *fields_get(&fields, IS_LIVE).data == '1',
                                      *field_text(fields_get(&fields, ROLE)).data};
            key.size = payload.size = 0;
            buf_add(&key, order, sizeof order);
            buf_add(&payload, &heading, sizeof heading);
            buf_add_padded(&payload, row);
            batch_add(&batch, buf_span(&key), buf_span(&payload));
        }
        sorter_add(capture->images, &batch);
    }
    batch_free(&batch);
    buf_free(&key);
    buf_free(&payload);
    block_free(&block);
    fields_free(&fields);
    reader_close(rows);
}

static struct images stored_images(const struct load *load)
{
    const char *is_live = load->scope.is_live;
    return (struct images){
        joined_on(load, ALL_OF(staged_as(STAGED_WRITTEN STAGED_DELETE), keys_match(load))),
        *is_live ? format("CASE WHEN %s THEN 1 ELSE 0 END", is_live) : "1"};
}

void capture_before(struct capture *capture, struct connection *connection, const struct load *load)
{
    if (capture->images)
        sorter_free(capture->images);
    capture->images =
        sorter_new(resources_holding_bytes(capture->resources) / 2, capture->resources);
    if (load->rows_in_stage && !load->settings->only_compares)
        add_images(capture, connection, load, stored_images(load), false);
}

static struct heading heading_of(const struct pairing_images *it, size_t index)
{
    struct heading heading;
    memcpy(&heading, it->kept.data + it->images.items[index].offset, sizeof heading);
    return heading;
}

static struct span row_of(const struct pairing_images *it, size_t index)
{
    struct extent image = it->images.items[index];
    return span_from((struct span){it->kept.data + image.offset, image.size},
                     sizeof(struct heading));
}

/* A row was there before, and is there after, or both; and a new version has one more after. */
static void write_images(struct pairing_images *it)
{
    struct saved *saved = &it->capture->saved;
    if (!it->images.count)
        return;
    char role = heading_of(it, 0).role;
    struct span before = {0}, after = {0}, added = {0};
    for (size_t i = 0; i < it->images.count; i++) {
        struct heading heading = heading_of(it, i);
        bool is_added = role == *STAGED_INSERT || (role == *STAGED_VERSION && heading.is_live);
        *(!heading.is_after ? &before : is_added ? &added : &after) = row_of(it, i);
    }
    bool is_gone = role == *STAGED_DELETE && !keeps_deleted_rows(it->load);
    if ((size_t) !!before.data + !!after.data + !!added.data != it->images.count ||
        (is_gone ? after.data != NULL : !before.data != !after.data))
        fail(
            "%s: a trigger changed other rows with a loaded key, so no delta could take the load "
            "back",
            saved->table->columns.owner);
    if (is_gone)
        saved_delete(saved, before);
    else if (after.data)
        saved_update(saved, after, before);
    if (added.data)
        saved_insert(saved, added, role == *STAGED_VERSION ? it->given_in_version : it->given);
    it->images.count = it->kept.size = 0;
}

static void pair_image(void *context, const char *item)
{
    struct pairing_images *it = context;
    struct span image = item_payload(item);
    if (load_u64(item_key(item).data) != it->line)
        write_images(it);
    it->line = load_u64(item_key(item).data);
    APPEND(&it->images, (struct extent){it->kept.size, image.size});
    buf_add_span(&it->kept, image);
    size_t last = it->images.count - 1;
    if (last && heading_of(it, last - 1).is_after != heading_of(it, last).is_after &&
        span_equal(row_of(it, last - 1), row_of(it, last))) {
        it->kept.size = it->images.items[last - 1].offset;
        it->images.count -= 2;
    }
}

void capture_after(struct capture *capture, struct connection *connection, const struct load *load)
{
    struct pairing_images it = {capture, load};
    if (load->settings->only_compares) {
        struct foreseen foreseen = foreseen_images(load);
        for (size_t i = 0; i < foreseen.count; i++)
            add_images(capture, connection, load, foreseen.items[i].images,
                       foreseen.items[i].is_after);
        it.given = saved_list(load->settings->catalog, foreseen.is_given);
        it.given_in_version = saved_list(load->settings->catalog, foreseen.is_given_in_version);
    } else if (load->rows_in_stage) {
        add_images(capture, connection, load, stored_images(load), true);
    }
    capture->saved.has_cascaded = cascade_has_happened(load);
    sorter_each(capture->images, pair_image, &it);
    write_images(&it);
    buf_free(&it.kept);
    free(it.images.items);
}
