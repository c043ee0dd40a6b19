#include "load/stage.h"

#include "load/checks.h"
#include "load/expressions.h"
#include "load/judge.h"
#include "load/locks.h"
#include "load/stage_row.h"
#include "load/text_stage.h"

static bool may_be_zoned(const struct load_column *column)
{
    return !column->type.name || column->type.traits & TYPE_ZONED;
}

bool stage_shifts_zone(const struct load *load)
{
    for (size_t i = 0; i < load->count_with_old && load->dialect->statements->begin_zoned_rows; i++)
        if (may_be_zoned(&load->columns[i]))
            return true;
    return false;
}

/* What a catalog would have said, where the spelling of a value or a comparison depends on it. */
static void ask_about_types(struct load *load)
{
    const struct dialect *dialect = load->dialect;
    const struct load_settings *settings = load->settings;
    bool needs_binary = dialect->phrases->contains;
    const char *binary = NULL, *bits = NULL;
    if (!settings->catalog && needs_binary)
        binary = facts_ask_kind(load->steps, load->parts, "'binary', 'bit'");
    /* A column that only the table has cannot be given a rule. */
    if (!settings->catalog && dialect->spelling->has_bare_booleans &&
        load->count_with_old > load->column_count)
        bits = facts_ask_kind(load->steps, load->parts, "'bit'");
    struct strings zoned_key = {0};
    for (struct load_column *each = load->columns; each < load->columns + load->count_with_old;
         each++) {
        if (needs_binary && each->type.kind == TYPE_UNKNOWN)
            each->is_binary = binary ? facts_lists(dialect, binary, each->name) : "1 = 1";
        if (bits && !each->staged)
            each->is_bit = facts_lists(dialect, bits, each->name);
        if (each->is_key && may_be_zoned(each))
            APPEND(&zoned_key, each->name);
    }
    /* Not under a condition of the user's, whose times are local. */
    if (!settings->scope.where && !(settings->filter && *settings->filter))
        facts_pin_zone(load->steps, load->parts, zoned_key);
}

static struct destination describe_destination(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    size_t most = 2 + 2 * load->count_with_old + load->given_columns;
    struct type *types = NEW_ARRAY(struct type, most);
    struct destination to = {.types = types,
                             .is_binary = NEW_ARRAY(const char *, most),
                             .is_bit = NEW_ARRAY(const char *, most),
                             .width = load->is_direct ? 0 : 2,
                             .origin = load->origin};
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++)
        for (int copies = !!each->staged + (each->staged_old && !load->is_direct); copies--;) {
            types[to.width] = each->type;
            to.is_bit[to.width] = each->is_bit;
            to.is_binary[to.width++] = each->is_binary;
        }
    if (load->is_direct) {
        to.table = quote_table(dialect, load->settings->table);
        to.columns = column_list(load, "{column}", NULL);
        to.insert = SQL(load, dialect->statements->insert, {"columns", to.columns});
    } else {
        to.table = load->text_stage ? load->text_stage : load->stage;
        to.columns = LIST_OF("dl_op, dl_line", stage_column_list(load, "{staged}", "{staged}"),
                             judge_given_columns(load, "{staged}"));
        to.width += load->given_columns;
        to.insert = format("INSERT INTO %s (%s)", to.table, to.columns);
    }
    return to;
}

/* One such value would stop all the rows on their way into a typed stage. */
static bool may_fail_to_convert(const struct load *load)
{
    for (size_t i = 0; i < load->column_count && sets_rows_aside(load); i++)
        if (load->dialect->statements->create_text_stage &&
            needs_the_database(load, &load->columns[i]))
            return true;
    return false;
}

const char *stage_line_index(const struct load *load)
{
    const char *clause = load->dialect->statements->line_index;
    const struct table *table = load->settings->catalog;
    return clause && load->steps->is_run && (sets_rows_aside(load) || table->indexes.count > 1)
               ? clause
               : "";
}

static void create_stage(struct load *load)
{
    const struct statements *statements = load->dialect->statements;
    APPEND(&load->temporaries, load->stage);
    const struct fit_settings *fit = &load->settings->fit;
    /* A typed stage would refuse what is to be rounded or cut. */
    if (load->dialect->takes_rows_as_text || may_fail_to_convert(load) ||
        (load->judged_count && (fit->may_round || fit->may_truncate)))
        text_stage_create(load);
    if (load->dialect->takes_rows_as_text)
        return;
    const char *old =
        FILL(statements->old_column ? statements->old_column : "{value}", {"value", "x.{column}"});
    const char *columns =
        stage_column_list(load, "x.{column} AS {staged}", format("%s AS {staged}", old));
    steps_statement(
        load->steps,
        SQL(load, statements->create_stage, {"line_index", stage_line_index(load)},
            {"columns", LIST_OF(columns, judge_given_columns(load, statements->given_column))}));
}

void stage_begin(struct load *load, size_t fields)
{
    struct steps *steps = load->steps;
    ask_about_types(load);
    if (load->is_direct) {
        steps_begin(steps);
        locks_take(steps, &load, 1);
        checks_still_empty(load);
        steps_refuse(steps);
        steps->has_changes = true;
    } else {
        create_stage(load);
    }
    load->staging = NEW(struct staging);
    *load->staging = (struct staging){fields_new(fields), describe_destination(load)};
    load->staging->batch.width = load->staging->destination.width;
}

static enum op read_op(const struct load *load, const struct block *block, size_t row,
                       struct span field)
{
    struct span word = field_text(field);
    enum op op = op_named(word);
    if ((op != OP_UNCHANGED || load->settings->origin) && op != OP_COUNT)
        return op;
    block_fail(block, row, DELTA_OP " is %s, but must be insert, update or delete",
               quoted_span(word));
}

static bool is_left_out(const struct load_settings *settings, enum op op)
{
    if (op == OP_DELETE)
        return !load_applies_deletes(settings);
    if (op == OP_INSERT)
        return settings->no_insert;
    if (op == OP_UPDATE)
        return settings->no_update;
    return settings->no_insert && settings->no_update;
}

/* Counts the row, and returns what it is staged as; NULL if it is not. */
static const char *role_of(struct load *load, enum op op)
{
    static const char *const roles[] = {NULL, STAGED_INSERT, STAGED_UPDATE, STAGED_DELETE,
                                        STAGED_UPSERT};
    const struct load_settings *settings = load->settings;
    if (op == OP_UNCHANGED)
        return NULL;
    if (!is_left_out(settings, op)) {
        load->staged[op]++;
        return roles[op];
    }
    load->left_out[op]++;
    if (settings->reload == RELOAD_REMOVES)
        return STAGED_NOTHING;
    return op == OP_INSERT && settings->witnesses ? STAGED_INSERT_LEFT_OUT : NULL;
}

static const char *role_as_witness(const struct load_settings *settings, enum op op)
{
    if (settings->witnesses == WITNESS_UNCHANGED)
        return op == OP_UNCHANGED || (op == OP_UPDATE && settings->no_update) ? STAGED_NOTHING
                                                                              : NULL;
    return op == OP_DELETE && is_left_out(settings, op) ? STAGED_DELETE_LEFT_OUT : NULL;
}

static void fill_batch(struct load *load, const struct block *block)
{
    const struct load_settings *settings = load->settings;
    struct staging *staging = load->staging;
    struct fields *fields = &staging->fields;
    rowset_reset(&staging->batch, block_rows(block));
    for (size_t i = 0; i < block_rows(block); i++) {
        fields_split(fields, block_row(block, i));
        enum op op = settings->op ? settings->op : read_op(load, block, i, fields_get(fields, 0));
        uint64_t line = settings->origin ? strtoull(fields_get(fields, 1).data, NULL, 10)
                                         : block_line(block, i);
        bool is_rejected = op != OP_DELETE && rejects_have(settings->rejects, line);
        if (settings->takes_rejected ? !is_rejected || op != OP_INSERT : is_rejected)
            continue;
        struct staged_row row = {
            block, i, load->is_reconciled ? role_as_witness(settings, op) : role_of(load, op), line,
            op == OP_DELETE && settings->origin ? ++staging->deletes : 0};
        if (!row.role)
            continue;
        if (stage_row(load, &row))
            load->rows_in_stage++;
        else if (!load->is_reconciled)
            (is_left_out(settings, op) ? load->left_out : load->staged)[op]--;
    }
}

/* It goes on only so that all its bad rows are counted. */
static bool is_bound_to_fail(const struct load *load)
{
    return !sets_rows_aside(load) && rejects_tally(load->settings->rejects).rows;
}

void load_stage(struct load *load, const struct block *rows)
{
    struct staging *staging = load->staging;
    fill_batch(load, rows);
    if (!staging->batch.count || is_bound_to_fail(load))
        return;
    if (!staging->has_rows && stage_shifts_zone(load))
        steps_statement(load->steps, load->dialect->statements->begin_zoned_rows);
    staging->has_rows = true;
    load->steps->add_rows(load->steps, &staging->destination, &staging->batch);
}

static void adopt_stored_types(const struct load *load)
{
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        const char *both[] = {each->staged, each->staged_old};
        for (size_t i = 0; i < COUNT_OF(both) && each->is_binary; i++)
            if (both[i])
                steps_statement(load->steps, SQL(load, load->dialect->statements->adopt_stored_type,
                                                 {"column", each->quoted}, {"staged", both[i]},
                                                 {"condition", each->is_binary}));
    }
}

void load_end_staging(struct load *load)
{
    const struct statements *statements = load->dialect->statements;
    struct staging *staging = load->staging;
    rowset_free(&staging->batch);
    buf_free(&staging->unquoted);
    buf_free(&staging->fitted);
    staging->deletes = 0;
    if (!staging->has_rows)
        return;
    staging->has_rows = false;
    load->steps->end_rows(load->steps);
    if (!load->given_columns)
        judge_check(load);
    if (load->text_stage)
        text_stage_convert(load);
    if (load->given_columns)
        judge_check(load);
    if (stage_shifts_zone(load))
        steps_statement(load->steps, statements->end_zoned_rows);
    if (load->is_direct)
        return;
    adopt_stored_types(load);
    steps_statement(load->steps,
                    SQL(load, statements->after_staging,
                        {"columns", LIST_OF("dl_op", column_list(load, "{staged}", is_key))}));
}

void load_stage_all(struct load *load, struct reader *rows)
{
    struct block block = {0};
    while (reader_next(rows, &block))
        load_stage(load, &block);
    block_free(&block);
    load_end_staging(load);
}

void stage_update(const struct load *load, const char *assignments, const char *condition)
{
    const char *unchanged = "{staged} = {staged}";
    steps_statement(load->steps, SQL(load, load->dialect->statements->update_stage,
                                     {"assignments", assignments}, {"condition", condition},
                                     {"unchanged", stage_column_list(load, unchanged, unchanged)}));
}

void stage_set_role(const struct load *load, const char *role, const char *condition)
{
    stage_update(load, format("dl_op = '%s'", role), condition);
}

const char *stage_count(const struct load *load, const char *ops)
{
    return steps_count(load->steps, format("%s s WHERE %s", load->stage, staged_as(ops)));
}
