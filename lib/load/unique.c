#include "load/unique.h"

#include "load/expressions.h"
#include "load/screens.h"
#include "load/set_aside.h"
#include "load/temporary.h"

#define WRITTEN_VALUE "s.{staged}"
#define COPIED_VALUE "dl_value{number}"

/* The template for each of the index's columns, with {column}, {staged} and {number}. */
static const char *each_column(const struct load *load, const struct unique_index *index,
                               const char *template, const char *separator)
{
    struct strings list = {0};
    for (size_t i = 0; i < index->columns.count; i++) {
        const struct load_column *column = written_column(load, index->columns.items[i]);
        APPEND(&list, FILL(template, {"column", column->quoted}, {"staged", column->staged},
                           {"number", format("%zu", i)}));
    }
    return join_strings(&list, separator);
}

/* One that has the whole key cannot be broken by rows with different keys. */
static bool can_be_broken(const struct load *load, const struct unique_index *index)
{
    size_t in_key = 0;
    for (size_t i = 0; i < index->columns.count; i++) {
        const struct load_column *column = written_column(load, index->columns.items[i]);
        if (!column)
            return false;
        in_key += column->is_key;
    }
    return in_key < load->key_count;
}

/* A holder of 0 is a row that keeps its value. The stage's column is on the left, so that in SQLite
 * values are compared by their bytes, and are then the same to any index. */
static void add_waits(struct load *load, const struct unique_index *index, struct waits *waits)
{
    const char *same = each_column(load, index, WRITTEN_VALUE " = x.{column}", " AND ");
    const char *holders =
        joined_on(load, ALL_OF(staged_as(STAGED_WRITTEN), same, is_not_true(keys_match(load))));
    if (!may_update(load) && !load->staged[OP_DELETE] && !keeps_deleted_rows(load)) {
        waits_ask(load, format("SELECT s.dl_line, 0 AS holder FROM %s", holders), waits);
        return;
    }
    const char *gives_up = format("(s.dl_op = '" STAGED_DELETE "' OR %s)", is_not_true(same));
    const char *roles =
        keeps_deleted_rows(load) ? STAGED_UPDATE STAGED_REVIVAL : STAGED_UPDATE STAGED_DELETE;
    const char *freed = joined_on(load, ALL_OF(staged_as(roles), keys_match(load), gives_up));
    const char *given_up = load_copy_rows(
        load, "given_up",
        LIST_OF("s.dl_line", each_column(load, index, "x.{column} AS " COPIED_VALUE, ", ")), freed);
    waits_ask(
        load,
        format("SELECT s.dl_line, COALESCE(m.dl_line, 0) AS holder\n  FROM %s LEFT JOIN %s m ON %s",
               holders, given_up,
               each_column(load, index, "m." COPIED_VALUE " = x.{column}", " AND ")),
        waits);
}

struct waits unique_waits(struct load *load)
{
    const struct table *table = load->settings->catalog;
    struct waits waits = {0};
    for (size_t i = 0; i < table->indexes.count; i++)
        if (can_be_broken(load, &table->indexes.items[i]))
            add_waits(load, &table->indexes.items[i], &waits);
    waits_sort(&waits);
    return waits;
}

static const char *reason_for(const struct unique_index *index, const char *whose)
{
    return format("the row breaks a unique index: %s the same %s", whose,
                  screens_quote_names(&index->columns));
}

void unique_screen_held_values(struct load *load)
{
    const struct table *table = load->settings->catalog;
    struct waits waits = {0};
    for (const struct unique_index *index = table->indexes.items;
         index < table->indexes.items + table->indexes.count; index++) {
        size_t first = waits.count;
        if (can_be_broken(load, index))
            add_waits(load, index, &waits);
        const char *reason = reason_for(index, "another row of the table has");
        for (size_t i = first; i < waits.count; i++)
            if (!waits.items[i].holder)
                screens_blame(load, !screens_rows_may_be_mended(load), waits.items[i].line, reason);
    }
    waits_reject(load, waits,
                 "the row breaks a unique index: it wants a value that the row on {line} "
                 "keeps, since that was rejected");
}

/* A row that wants the same value of an index as some other row. */
struct claim {
    struct wait wait; /* the holder is the first line that wants it */
    size_t index;
};

struct claims {
    struct claim *items;
    size_t count, capacity;
};

static void add_claims(struct load *load, size_t number, struct claims *claims)
{
    const struct unique_index *index = &load->settings->catalog->indexes.items[number];
    const char *values = each_column(load, index, WRITTEN_VALUE, ", ");
    const char *repeated = load_copy_rows(
        load, "repeated",
        LIST_OF("MIN(s.dl_line) AS dl_line",
                each_column(load, index, WRITTEN_VALUE " AS " COPIED_VALUE, ", ")),
        format("%s s WHERE %s GROUP BY %s HAVING COUNT(*) > 1", load->stage,
               ALL_OF(staged_as(STAGED_WRITTEN),
                      each_column(load, index, WRITTEN_VALUE " IS NOT NULL", " AND ")),
               values));
    struct waits pairs = {0};
    waits_ask(load,
              format("SELECT s.dl_line, m.dl_line AS holder FROM %s s JOIN %s m ON %s", load->stage,
                     repeated,
                     ALL_OF(staged_as(STAGED_WRITTEN),
                            each_column(load, index, WRITTEN_VALUE " = m." COPIED_VALUE, " AND "))),
              &pairs);
    for (size_t i = 0; i < pairs.count; i++)
        APPEND(claims, (struct claim){pairs.items[i], number});
    free(pairs.items);
}

/* In the source's order, a row takes all its values or, if one is taken, none. */
void unique_screen_clashes(struct load *load)
{
    const struct table *table = load->settings->catalog;
    struct claims claims = {0};
    struct bitset *taken = NEW_ARRAY(struct bitset, table->indexes.count);
    const char **reasons = NEW_ARRAY(const char *, table->indexes.count);
    for (size_t i = 0; i < table->indexes.count; i++) {
        reasons[i] = reason_for(&table->indexes.items[i], "an earlier line has");
        if (can_be_broken(load, &table->indexes.items[i]))
            add_claims(load, i, &claims);
    }
    if (claims.count)
        qsort(claims.items, claims.count, sizeof *claims.items, waits_compare);
    for (const struct claim *first = claims.items, *end; first < claims.items + claims.count;
         first = end) {
        const struct claim *clash = NULL;
        for (end = first; end < claims.items + claims.count && end->wait.line == first->wait.line;
             end++)
            clash = bitset_has(&taken[end->index], (uint64_t)end->wait.holder) ? end : clash;
        if (clash && screens_rows_may_be_mended(load))
            screens_blame(load, false, first->wait.line, reasons[clash->index]);
        else if (clash)
            APPEND(&load->parked, (struct parked){first->wait.line, reasons[clash->index]});
        for (const struct claim *each = first; !clash && each < end; each++)
            bitset_add(&taken[each->index], (uint64_t)each->wait.holder);
    }
    for (size_t i = 0; i < table->indexes.count; i++)
        buf_free(&taken[i].bits);
    free(taken);
    free(reasons);
    free(claims.items);
    set_aside_park(load);
}
