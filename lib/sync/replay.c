/* The delta is loaded as plain inserts, updates and deletes, with no history or soft delete of its
 * own, since it has every column. Where a key may then be on several rows, the primary key or the
 * start of the version tells them apart.
 *
 * A new row in a delta from --check lacks the columns that the table fills in. Such rows go in by
 * loads of their own, one for each set of columns. */
#include "sync/replay.h"

#include <math.h>

#include "db/catalog.h"
#include "load/cascade.h"
#include "load/expressions.h"
#include "load/proof.h"
#include "load/refusal.h"
#include "show/listed.h"
#include "sync/saved.h"
#include "sync/seen.h"

enum { MOST_SHAPES = 16 };

/* Rows that have the same columns. */
struct shape {
    const char *given; /* as listed in the delta; NULL for the rows that have all */
    bool *has;         /* per column of the table */
    struct buf rows;
    struct sync sync;
};

struct replaying {
    struct sync *sync;
    const struct table *table;
    size_t width;
    bool is_undo, is_tagged, has_deletes;
    bool *is_changed; /* per column: by some update */
    struct {
        struct shape *items;
        size_t count, capacity;
    } shapes;
    struct fields fields;
    struct listed listed;
    struct buf expected, scratch;
};

static void check_header(const struct replaying *it)
{
    const struct reader *delta = it->sync->source;
    if (!strings_equal(saved_header(&it->table->columns.names), delta->columns.names))
        fail("%s is not a delta that --delta saved from %s as it is now: its columns differ",
             delta->name, it->table->columns.owner);
}

static struct shape *add_shape(struct replaying *it, const char *given)
{
    struct shape shape = {given, NEW_ARRAY(bool, it->width)};
    struct strings header = {0};
    strings_add_all(&header, *STRINGS(DELTA_OP, "_line"));
    for (size_t i = 0; i < it->width; i++) {
        const char *name = it->table->columns.names.items[i];
        shape.has[i] =
            !it->table->details[i].is_computed && (!given || listed_has(&it->listed, name));
        if (shape.has[i])
            APPEND(&header, name);
    }
    shape.sync = (struct sync){it->sync->target, .resources = it->sync->resources,
                               .capture = it->sync->capture, .seen = seen_new(),
                               .fetched = export_of_table(it->table, shape.has, NULL)};
    export_tag(&shape.sync.fetched, it->sync->target->steps.dialect);
    shape.sync.ledger = (struct ledger){columns_new(it->sync->source->name, header),
                                        spill_new(it->sync->resources->temp_dir)};
    APPEND(&it->shapes, shape);
    return &it->shapes.items[it->shapes.count - 1];
}

static struct shape *shape_of(struct replaying *it, struct span given)
{
    for (struct shape *each = it->shapes.items + 1; each < it->shapes.items + it->shapes.count;
         each++)
        if (span_is(given, each->given))
            return each;
    if (it->shapes.count == MOST_SHAPES)
        fail("%s lists the columns of its inserts in too many ways", it->sync->source->name);
    return add_shape(it, alloc_string(given));
}

/* Appends the shape's columns, each after a comma. `first` is the field that a row starts at. */
static void add_values(struct replaying *it, const struct shape *shape, size_t first,
                       struct buf *out)
{
    for (size_t i = 0; i < it->width; i++) {
        struct span field = fields_get(&it->fields, first + i);
        if (!shape->has[i])
            continue;
        buf_add_byte(out, ',');
        if (it->is_tagged)
            saved_add_tagged(out, field, &it->table->details[i].type, &it->scratch);
        else
            buf_add_padded(out, field);
    }
}

static void refuse_unlisted_values(const struct replaying *it, const struct shape *shape,
                                   const struct block *block, size_t row)
{
    for (size_t i = 0; i < it->width; i++)
        if (!shape->has[i] && !it->table->details[i].is_computed &&
            fields_get(&it->fields, 1 + i).size)
            block_fail(block, row,
                       "column %s has a value, but " DELTA_CHANGED
                       " does not list it\nadd it there",
                       quoted(it->table->columns.names.items[i]));
}

static void explain_unknown_values(const char *message)
{
    (void)message;
    notice_parts(
        STRINGS("this delta is from --check, so it lacks what the table gave its new rows; "
                "undo the one that --apply saves with --delta"));
}

static void flush(struct shape *shape)
{
    if (shape->rows.size)
        ledger_add(&shape->sync.ledger, buf_span(&shape->rows));
    shape->rows.size = 0;
}

static void add_row(struct replaying *it, const struct block *block, size_t row)
{
    size_t after = 1, before = it->width + 2;
    fields_split(&it->fields, block_row(block, row));
    enum op op = op_named(field_text(fields_get(&it->fields, 0)));
    if (op != OP_INSERT && op != OP_UPDATE && op != OP_DELETE)
        block_fail(block, row, DELTA_OP " must be insert, update or delete");
    struct span changed = field_value(fields_get(&it->fields, it->width + 1), &it->scratch);
    listed_read(&it->listed, changed);
    if (it->is_undo && listed_has(&it->listed, SAVED_CASCADED))
        fail(
            "the load that saved %s cascaded, or may have, to other tables, whose rows it does not "
            "have, so it cannot be undone",
            it->sync->source->name);
    for (size_t i = 0; i < it->width && op == OP_UPDATE; i++)
        it->is_changed[i] |=
            !field_equal(fields_get(&it->fields, after + i), fields_get(&it->fields, before + i));
    bool is_partial = op == OP_INSERT && changed.size;
    if (is_partial && it->is_undo)
        diag_on_failure(explain_unknown_values);
    struct shape *shape = is_partial && !it->is_undo ? shape_of(it, changed) : it->shapes.items;
    size_t to = op == OP_DELETE ? 0 : after, from = op == OP_INSERT ? 0 : before;
    size_t new = it->is_undo ? from : to, old = it->is_undo ? to : from;
    it->has_deletes |= op == OP_DELETE;
    buf_printf(&shape->rows, "%s,", op_name(!old ? OP_INSERT : !new ? OP_DELETE : OP_UPDATE));
    buf_add_number(&shape->rows, block_line(block, row));
    refuse_unlisted_values(it, shape, block, row);
    add_values(it, shape, new ? new : old, &shape->rows);
    if (old) {
        it->expected.size = 0;
        add_values(it, shape, old, &it->expected);
        seen_add_saved(shape->sync.seen, span_from(buf_span(&it->expected), 1),
                       shape->sync.fetched.count);
    }
    buf_add_byte(&shape->rows, '\n');
    if (shape->rows.size >= BLOCK_BYTES)
        flush(shape);
}

static void read_delta(struct replaying *it)
{
    struct reader *delta = it->sync->source;
    struct block block = {0};
    delta->needs_final_newline = true;
    delta->max_record_bytes = MAX_PAIR_BYTES;
    add_shape(it, NULL);
    while (reader_next(delta, &block))
        for (size_t row = 0; row < block_rows(&block); row++)
            add_row(it, &block, row);
    block_free(&block);
    for (size_t i = 0; i < it->shapes.count; i++)
        flush(&it->shapes.items[i]);
    if (it->is_undo && it->has_deletes && (it->table->is_view || it->table->heirs.count))
        fail(
            "rows that were deleted through %s may have had columns that it does not show, so they "
            "cannot be put back",
            it->table->columns.owner);
}

/* As the load had it. */
static struct columns logical_key(const struct replaying *it)
{
    const struct load_settings *given = &it->sync->settings;
    struct strings names = rules_key_names(given->rules);
    struct columns unneeded =
        columns_new("--history", scope_columns(&(struct scope){.history = given->scope.history}));
    const struct shape *narrowest = &it->shapes.items[it->shapes.count - 1];
    /* Such an index is there for the history's sake, and the primary key may be a surrogate. */
    for (size_t i = 0; i < it->table->indexes.count && !names.count; i++) {
        const struct strings *all = &it->table->indexes.items[i].columns;
        for (size_t j = 0; j < all->count; j++)
            if (!columns_has(&unneeded, all->items[j]))
                APPEND(&names, all->items[j]);
        names.count = names.count < all->count ? names.count : 0;
    }
    if (!names.count)
        names = table_choose_key(it->table, &narrowest->sync.ledger.header, &unneeded);
    if (!names.count)
        fail("%s has neither a primary key nor just one unique index\nname the key with --key",
             it->table->columns.owner);
    for (size_t i = 0; i < names.count; i++)
        columns_require(&it->table->columns, names.items[i], "--key");
    return columns_new("--key", names);
}

/* A surrogate key may be given out again within one load, so any such column helps. */
static bool tells_rows_apart(const struct table *table, size_t column)
{
    for (const struct unique_index *index = table->indexes.items;
         index < table->indexes.items + table->indexes.count; index++)
        for (size_t i = 0; (index->is_primary || table->details[column].type.not_null) &&
                           i < index->columns.count;
             i++)
            if (strcmp(index->columns.items[i], table->columns.names.items[column]) == 0)
                return true;
    return false;
}

/* A delta has been reviewed, so it gets only a brake that is asked for. An undo is given its load's
 * options, but deletes what that inserted. */
static struct row_limit brake_of(const struct replaying *it)
{
    struct row_limit given = it->sync->settings.delete_limit;
    return !it->is_undo && row_limit_is_given(given)
               ? given
               : (struct row_limit){.in_rows = true, .most = INFINITY};
}

static void settle_shape(const struct replaying *it, struct shape *shape, const struct columns *key)
{
    const struct history *history = &it->sync->settings.scope.history;
    bool stamps = it->sync->target->steps.dialect->stamps_unassigned;
    struct rules *rules = NEW(struct rules);
    struct column_note *notes = NEW_ARRAY(struct column_note, it->width);
    struct strings kept = {0};
    for (size_t i = 0; i < it->width; i++) {
        const char *name = it->table->columns.names.items[i];
        bool is_steady = shape->given || !it->is_changed[i];
        bool tells_versions_apart =
            name == history->from || (shape->given && name == history->current);
        bool is_in_key =
            columns_has(key, name) ||
            (shape->has[i] && is_steady &&
             (tells_versions_apart || (!shape->given && tells_rows_apart(it->table, i))));
        /* A time that is not assigned might be stamped, as a load would have it but not an undo. */
        bool must_stay = stamps && it->table->details[i].type.kind == TYPE_TIMESTAMP &&
                         (it->is_undo || name == history->from || name == history->to);
        if (is_in_key)
            APPEND(&rules->key, (struct ruled_column){name});
        else if (shape->has[i] && is_steady && !must_stay)
            APPEND(&kept, name);
        notes[i] = (struct column_note){.is_trusted = it->is_undo,
                                        .is_tagged = it->is_tagged,
                                        .is_loose = is_in_key && !is_steady};
    }
    shape->sync.settings = (struct load_settings){it->table->name,
                                                  rules,
                                                  .apply_deletes = true,
                                                  .delete_limit = brake_of(it),
                                                  .keep = kept,
                                                  .catalog = it->table,
                                                  .origin = it->sync->source->name,
                                                  .value_count = shape->sync.fetched.count,
                                                  .notes = notes,
                                                  .is_exact = true};
}

static void notice_altered_rows(const struct load *load)
{
    const char *differs = proof_has_code(load) ? any_differs(load, NULL, false) : "";
    if (!*differs || !load->rows_in_stage)
        return;
    const char *altered = steps_count(
        load->steps, joined_on(load, ALL_OF(row_matches(load, STAGED_WRITTEN), differs)));
    if (strcmp(altered, "0") != 0)
        notice("a trigger on %s altered %s of the rows that were put back",
               load->settings->catalog->columns.owner, altered);
}

/* The rows are as the delta has them, but others with their keys may have come since. */
static void check_scope(const struct replaying *it, const struct load *load,
                        const struct columns *key)
{
    const struct scope *scope = &it->sync->settings.scope;
    if (!load->rows_in_stage || !(scope->where || scope_columns(scope).count))
        return;
    struct scope_tests tests = scope_ask(load->steps, load->parts, scope);
    struct strings terms = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (columns_has(key, each->name))
            APPEND(&terms, FILL(each->has_null ? load->dialect->phrases->same_or_both_null
                                               : "{left} = {right}",
                                {"left", format("x.%s", each->quoted)},
                                {"right", format("s.%s", each->staged)}));
    const char *same_key = join_strings(&terms, " AND ");
    const char *live = joined_on(load, ALL_OF(staged_as(STAGED_WRITTEN), same_key, tests.both));
    steps_check(
        load->steps,
        refusal_of_key_groups(
            load, "another row with the key of {key} was added since the delta was saved", live));
    if (!scope->history.from)
        return;
    const char *current = format("(SELECT s.dl_line, %s, %s AS dl_from FROM %s) s JOIN %s x ON %s",
                                 column_list(load, "s.{staged}", is_key),
                                 column_of_x(load->dialect, scope->history.from), live, load->rows,
                                 ALL_OF(same_key, is_not_true(tests.is_live), tests.is_chosen));
    const struct row_fault overlap = {
        FILL(load->dialect->phrases->later, {"left", column_of_x(load->dialect, scope->history.to)},
             {"right", "s.dl_from"}),
        "a version that would overlap the row with {key} was added since the delta was saved"};
    steps_check(load->steps, refusal_of_rows(load, current, &overlap, 1));
}

void replay(struct sync *sync, bool is_undo, bool is_dry_run)
{
    const struct table *table = sync->settings.catalog;
    struct steps *steps = &sync->target->steps;
    size_t width = table->columns.names.count;
    struct replaying it = {sync,
                           table,
                           width,
                           is_undo,
                           steps->dialect->is_dynamically_typed,
                           .is_changed = NEW_ARRAY(bool, width),
                           .fields = fields_new(2 * width + 2)};
    scope_spell_as(&sync->settings.scope, &table->columns);
    check_header(&it);
    read_delta(&it);
    struct columns key = logical_key(&it);
    size_t count = it.shapes.count;
    for (size_t i = 0; i < count; i++) {
        struct sync *part = &it.shapes.items[i].sync;
        settle_shape(&it, &it.shapes.items[i], &key);
        part->load = load_begin(steps, i, &part->settings, &part->ledger.header);
        load_stage_all(part->load, ledger_replay(&part->ledger));
    }
    /* One load's choice of locks would be made for the others too. */
    steps->has_changes |= count > 1;
    /* An update may free a unique value for a new row, or else refer to one. */
    bool inserts_first = table_refers_to(table, table) && !scope_has_history(&sync->settings.scope);
    for (size_t i = 0; i < count; i++) {
        struct sync *part = &it.shapes.items[(i + inserts_first) % count].sync;
        sync_apply(part, 1, steps, is_dry_run);
        for (enum op op = OP_INSERT; op <= OP_DELETE; op++)
            sync->changed[op] += part->changed[op];
    }
    for (size_t i = 0; i < count; i++)
        check_scope(&it, it.shapes.items[i].sync.load, &key);
    sync->load = it.shapes.items->sync.load;
    if (is_undo && cascade_has_happened(sync->load))
        fail(sync->load->settings->has_hidden_references
                 ? "undoing %s could cascade to a table that this user cannot see\ngrant SELECT on "
                   "the whole database"
                 : "undoing %s would cascade to other tables, whose rows it does not have\nremove "
                   "the rows that refer to these first",
             sync->source->name);
    if (is_undo)
        notice_altered_rows(sync->load);
}
