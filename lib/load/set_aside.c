#include "load/set_aside.h"

#include "load/expressions.h"
#include "load/reconcile.h"
#include "load/stage.h"
#include "load/temporary.h"

#define PARKABLE STAGED_INSERT STAGED_UPDATE STAGED_REVIVAL STAGED_FILL

enum { LINES_PER_STATEMENT = 5000 };

static void recount(struct load *load)
{
    struct strings rows = load->steps->values(
        load->steps, format("SELECT dl_op, COUNT(*) AS n FROM %s GROUP BY dl_op", load->stage),
        false);
    load->rows_in_stage = 0;
    uint64_t surplus = load->doomed ? load->staged[OP_DELETE] : 0;
    memset(load->staged, 0, sizeof load->staged);
    load->staged[OP_DELETE] = surplus;
    for (size_t i = 0; i < rows.count; i += 2) {
        char role = *rows.items[i];
        uint64_t count = strtoull(rows.items[i + 1], NULL, 10);
        bool is_update =
            role == *STAGED_UPDATE || (role == *STAGED_RESPELLED && !load->settings->no_update);
        load->rows_in_stage += count;
        load->staged[OP_INSERT] +=
            strchr(STAGED_INSERT STAGED_REVIVAL STAGED_FILL, role) ? count : 0;
        load->staged[OP_UPDATE] += is_update ? count : 0;
        load->staged[OP_DELETE] += role == *STAGED_DELETE ? count : 0;
    }
}

bool set_aside_is_pending(const struct load *load)
{
    return sets_rows_aside(load) && load->withdrawn < rejects_tally(load->settings->rejects).rows;
}

/* The condition "dl_line IN (...)" for the next of the lines, which it moves past. */
static char *next_lines(struct lines *lines)
{
    struct buf sql = {0};
    for (size_t i = 0; i < LINES_PER_STATEMENT && lines->count; i++, lines->count--) {
        buf_add_text(&sql, i ? "," : "dl_line IN (");
        buf_add_number(&sql, (uint64_t)*lines->items++);
    }
    buf_add_byte(&sql, ')');
    return buf_string(&sql);
}

void set_aside_drop(struct load *load, struct lines lines)
{
    while (lines.count)
        steps_statement(load->steps,
                        format("DELETE FROM %s WHERE %s", load->stage, next_lines(&lines)));
    recount(load);
}

bool set_aside_withdraw(struct load *load)
{
    if (!set_aside_is_pending(load))
        return false;
    struct lines lines = {0};
    while (set_aside_is_pending(load))
        APPEND(&lines, (int64_t)rejects_line(load->settings->rejects, load->withdrawn++));
    set_aside_drop(load, lines);
    free(lines.items);
    return true;
}

/* An assignment, from each of some roles to the one in its place among others. */
static const char *change_roles(const char *from, const char *to)
{
    struct buf sql = {0};
    buf_add_text(&sql, "dl_op = CASE dl_op");
    for (; *from; from++, to++)
        buf_printf(&sql, " WHEN '%c' THEN '%c'", *from, *to);
    buf_add_text(&sql, " END");
    return buf_string(&sql);
}

void set_aside_park(struct load *load)
{
    struct lines lines = {0};
    for (size_t i = 0; i < load->parked.count; i++)
        APPEND(&lines, load->parked.items[i].line);
    for (struct lines rest = lines; rest.count;)
        stage_update(load, change_roles(PARKABLE, STAGED_PARKED), next_lines(&rest));
    if (lines.count)
        recount(load);
    free(lines.items);
}

void set_aside_unpark(struct load *load)
{
    if (!load->parked.count)
        return;
    load->parked.count = 0;
    stage_update(load, change_roles(STAGED_PARKED, PARKABLE), staged_as(STAGED_PARKED));
    recount(load);
}

void set_aside_reject_parked(struct load *load)
{
    for (const struct parked *each = load->parked.items;
         each < load->parked.items + load->parked.count; each++)
        rejects_add(load->settings->rejects, (uint64_t)each->line, REJECT_REFUSED,
                    format("%s", each->reason));
}

void set_aside_spare(struct load *load, struct load *keys)
{
    const char *spared =
        load_copy_rows(load, "spared", column_list(load, "x.{column} AS {staged}", is_key),
                       joined_on(keys, keys_match(keys)));
    reconcile_cancel_deletes(load, spared);
    recount(load);
}

void set_aside_withhold_deletes(struct load *load)
{
    if (load->settings->surplus)
        return;
    if (!sets_rows_aside(load) || !rejects_tally(load->settings->rejects).first_bad_key ||
        !(load->staged[OP_DELETE] + load->left_out[OP_DELETE]))
        return;
    load->withholds_deletes = true;
    load->left_out[OP_DELETE] += load->staged[OP_DELETE];
    stage_set_role(load, STAGED_CANCELLED, staged_as(STAGED_DELETE));
    recount(load);
}
