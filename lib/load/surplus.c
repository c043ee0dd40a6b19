#include "load/surplus.h"

#include <inttypes.h>

#include "load/expressions.h"
#include "load/set_aside.h"
#include "load/temporary.h"

enum { ROWS_PER_INSERT = 1000 };

static int compare_checksums(const void *left, const void *right)
{
    return strcmp(((const struct copies *)left)->checksum,
                  ((const struct copies *)right)->checksum);
}

static void drop_same_rows(struct load *load)
{
    struct surplus *surplus = load->settings->surplus;
    struct strings staged = load->steps->values(
        load->steps,
        format("SELECT s.dl_line, %s AS checksum FROM %s s", surplus->of_staged, load->stage),
        false);
    struct lines same = {0};
    qsort(surplus->items, surplus->count, sizeof *surplus->items, compare_checksums);
    for (size_t i = 0; i < staged.count; i += 2) {
        struct copies *twin = bsearch(&(struct copies){staged.items[i + 1]}, surplus->items,
                                      surplus->count, sizeof *twin, compare_checksums);
        if (twin && twin->doomed) {
            twin->doomed--;
            APPEND(&same, strtoll(staged.items[i], NULL, 10));
        }
    }
    strings_free(staged);
    set_aside_drop(load, same);
    free(same.items);
}

/* Checksums may be signed or not, so they go as the text that the database gave. */
static void stage_doomed(struct load *load)
{
    const struct surplus *surplus = load->settings->surplus;
    load->doomed = load_copy_rows(
        load, "doomed",
        format("%s AS dl_checksum, 2147483647 AS dl_count, 0 AS dl_keeps_some", surplus->of_row),
        format("%s x WHERE 1 = 0", load->rows));
    struct buf sql = {0};
    for (size_t i = 0, rows = 0; i < surplus->count; i++) {
        struct copies each = surplus->items[i];
        if (each.doomed)
            buf_printf(&sql, "%s(%s, %" PRIu64 ", %d)", rows++ ? ", " : "", each.checksum,
                       each.doomed, each.doomed < each.all);
        if (rows < ROWS_PER_INSERT && (i + 1 < surplus->count || !rows))
            continue;
        steps_statement(load->steps,
                        format("INSERT INTO %s (dl_checksum, dl_count, dl_keeps_some) VALUES %s",
                               load->doomed, buf_string(&sql)));
        rows = sql.size = 0;
    }
    buf_free(&sql);
    load_index(load, load->doomed, "dl_checksum");
}

void surplus_settle(struct load *load)
{
    const struct surplus *surplus = load->settings->surplus;
    if (!surplus || !surplus->count)
        return;
    if (load->staged[OP_INSERT])
        drop_same_rows(load);
    uint64_t doomed = 0;
    for (size_t i = 0; i < surplus->count; i++)
        doomed += surplus->items[i].doomed;
    /* A rejected row could stand for any. */
    load->withholds_deletes = doomed && rejects_tally(load->settings->rejects).rows;
    bool deletes = load->settings->apply_deletes && !load->withholds_deletes;
    (deletes ? load->staged : load->left_out)[OP_DELETE] = doomed;
    if (deletes && doomed)
        stage_doomed(load);
}

const char *surplus_rows(const struct load *load)
{
    if (!load->doomed)
        return NULL;
    const char *is_doomed =
        format("%s IN (SELECT dl_checksum FROM %s)", load->settings->surplus->of_row, load->doomed);
    return format("%s x WHERE %s", load->rows, ALL_OF(is_doomed, load->scope.both));
}

static uint64_t delete_rows(const struct load *load, const char *statement)
{
    return strtoull(load->steps->take(load->steps, &(struct step){STEP_CHANGE, statement}), NULL,
                    10);
}

static uint64_t delete_by_identity(const struct load *load)
{
    struct strings identity = {0}, named = {0}, names = {0};
    for (const char *const *each = load->dialect->statements->row_identity; *each; each++) {
        APPEND(&identity, format("x.%s", *each));
        APPEND(&names, format("dl_id%zu", names.count));
        APPEND(&named, format("x.%s AS %s", *each, names.items[names.count - 1]));
    }
    return delete_rows(
        load,
        SQL(load,
            "DELETE FROM {rows} AS x WHERE ({identity}) IN (SELECT {names} FROM\n"
            "  (SELECT {named}, m.dl_count, ROW_NUMBER() OVER (PARTITION BY m.dl_checksum) AS "
            "dl_place\n"
            "  FROM {rows} x CROSS JOIN {doomed} m WHERE {matches}) d WHERE dl_place <= dl_count)",
            {"identity", join_strings(&identity, ", ")}, {"names", join_strings(&names, ", ")},
            {"named", join_strings(&named, ", ")}, {"doomed", load->doomed},
            {"matches", ALL_OF(format("m.dl_checksum = %s", load->settings->surplus->of_row),
                               load->scope.both)}));
}

/* A row of which some copies stay takes a statement of its own. */
static uint64_t delete_by_values(const struct load *load)
{
    const struct statements *statements = load->dialect->statements;
    const struct surplus *surplus = load->settings->surplus;
    const char *whole = format(" JOIN %s m ON %s", load->doomed,
                               ALL_OF(format("m.dl_checksum = %s", surplus->of_row),
                                      "m.dl_keeps_some = 0", load->scope.both));
    uint64_t deleted = delete_rows(
        load, join_strings(STRINGS(load->dialect->phrases->join_unindexed,
                                   SQL(load, statements->delete_scope, {"scope", whole})),
                           ""));
    for (const struct copies *each = surplus->items; each < surplus->items + surplus->count; each++)
        if (each->doomed && each->doomed < each->all)
            deleted += delete_rows(
                load,
                SQL(load, statements->delete_some, {"count", format("%" PRIu64, each->doomed)},
                    {"condition", ALL_OF(format("%s = %s", surplus->of_bare_row, each->checksum),
                                         load->scope.both)}));
    return deleted;
}

void surplus_delete(const struct load *load)
{
    if (!load->doomed)
        return;
    uint64_t deleted =
        load->dialect->statements->delete_some ? delete_by_values(load) : delete_by_identity(load);
    if (deleted != load->staged[OP_DELETE])
        fail(
            "%s was changed since it was read, or a trigger kept a row from being deleted\nrun the "
            "load again",
            load->settings->catalog->columns.owner);
}
