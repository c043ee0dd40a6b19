#include "load/set_aside.h"

#include "load/expressions.h"
#include "load/reconcile.h"
#include "load/stage.h"

enum { LINES_PER_STATEMENT = 5000 };

static void recount(struct load *load)
{
    struct strings rows = load->steps->values(
        load->steps, format("SELECT dl_op, COUNT(*) AS n FROM %s GROUP BY dl_op", load->stage),
        false);
    load->rows_in_stage = 0;
    memset(load->staged, 0, sizeof load->staged);
    for (size_t i = 0; i < rows.count; i += 2) {
        char role = *rows.items[i];
        uint64_t count = strtoull(rows.items[i + 1], NULL, 10);
        bool is_update =
            role == *STAGED_UPDATE || (role == *STAGED_RESPELLED && !load->settings->no_update);
        load->rows_in_stage += count;
        load->staged[OP_INSERT] += strchr(STAGED_INSERT STAGED_REVIVAL, role) ? count : 0;
        load->staged[OP_UPDATE] += is_update ? count : 0;
        load->staged[OP_DELETE] += role == *STAGED_DELETE ? count : 0;
    }
}

bool set_aside_is_pending(const struct load *load)
{
    return sets_rows_aside(load) && load->withdrawn < rejects_tally(load->settings->rejects).rows;
}

bool set_aside_withdraw(struct load *load)
{
    if (!set_aside_is_pending(load))
        return false;
    struct buf sql = {0};
    while (set_aside_is_pending(load)) {
        sql.size = 0;
        buf_printf(&sql, "DELETE FROM %s WHERE dl_line IN (", load->stage);
        for (size_t i = 0; i < LINES_PER_STATEMENT && set_aside_is_pending(load); i++) {
            buf_add(&sql, ",", i > 0);
            buf_add_number(&sql, rejects_line(load->settings->rejects, load->withdrawn++));
        }
        buf_add_byte(&sql, ')');
        steps_statement(load->steps, buf_string(&sql));
    }
    buf_free(&sql);
    recount(load);
    return true;
}

void set_aside_park(struct load *load)
{
    for (size_t done = 0; done < load->parked.count;) {
        struct buf lines = {0};
        for (size_t i = 0; i < LINES_PER_STATEMENT && done < load->parked.count; i++) {
            buf_add_text(&lines, i ? "," : "s.dl_line IN (");
            buf_add_number(&lines, (uint64_t)load->parked.items[done++].line);
        }
        buf_add_byte(&lines, ')');
        stage_update(load,
                     "dl_op = CASE dl_op WHEN '" STAGED_INSERT "' THEN '1' WHEN '" STAGED_UPDATE
                     "' THEN '2' ELSE '3' END",
                     buf_string(&lines));
        buf_free(&lines);
    }
    if (load->parked.count)
        recount(load);
}

void set_aside_unpark(struct load *load)
{
    if (!load->parked.count)
        return;
    load->parked.count = 0;
    stage_update(load,
                 "dl_op = CASE dl_op WHEN '1' THEN '" STAGED_INSERT
                 "' WHEN '2' THEN '" STAGED_UPDATE "' ELSE '" STAGED_REVIVAL "' END",
                 staged_as(STAGED_PARKED));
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
    if (!sets_rows_aside(load) || !rejects_tally(load->settings->rejects).first_bad_key ||
        !(load->staged[OP_DELETE] + load->left_out[OP_DELETE]))
        return;
    load->withholds_deletes = true;
    load->left_out[OP_DELETE] += load->staged[OP_DELETE];
    stage_update(load, "dl_op = '" STAGED_CANCELLED "'", staged_as(STAGED_DELETE));
    recount(load);
}
