#include "sync/bad_rows.h"

#include <inttypes.h>

#include "base/location.h"
#include "csv/selection.h"
#include "load/expressions.h"
#include "load/set_aside.h"
#include "sql/tagged.h"

/* Numbers the stage of a load's rejected keys apart from those of other tables. */
enum { KEYS_PART = 100000 };

void bad_rows_begin(struct sync *sync)
{
    struct load_settings *settings = &sync->settings;
    bool has_notes = rejects_are_in(&settings->catalog->columns);
    if (has_notes && sync->reject_output)
        fail("%s has the columns " REJECT_LINE " and " REJECT_REASON
             ", which --reject needs for itself",
             settings->catalog->columns.owner);
    if (!has_notes && rejects_are_in(&sync->source->columns)) {
        if (sync->by_whole_rows)
            fail(
                "%s is a file of rejects, whose rows --whole-rows cannot tell from those that were "
                "loaded\n"
                "correct the source, and load all of it again",
                sync->source->name);
        sync->split.drop = strings_copy(sync->split.drop);
        strings_add_all(&sync->split.drop, *STRINGS(REJECT_LINE, REJECT_REASON));
        if (sync->join_type == JOIN_FULL && load_applies_deletes(settings))
            notice("%s is a file of rejects, so no row counts as deleted", sync->source->name);
        sync->join_type = JOIN_LEFT;
        settings->reload = RELOAD_NONE;
    }
    /* A reload would lose what a rejected row was to replace. */
    settings->rejects = rejects_new(sync->source, sync->reject_output && !settings->reload,
                                    sync->resources->temp_dir);
}

static uint64_t most_rejects(struct row_limit limit, uint64_t total)
{
    if (row_limit_is_given(limit))
        return (uint64_t)MIN(limit.in_rows ? limit.most : limit.most * (double)total / 100, 0x1p62);
    return MIN(MAX(total * PERCENT_ALLOWED / 100, ROWS_ALWAYS_ALLOWED), total - !!total);
}

void bad_rows_check(const struct sync *sync)
{
    struct rejects *rejects = sync->settings.rejects;
    if (rejects_keep_rows(rejects))
        rejects_limit(rejects, most_rejects(sync->reject_limit, sync->source->rows),
                      sync->source->rows);
    else
        rejects_fail_if_any(rejects,
                            sync->settings.reload
                                ? "a table that is reloaded cannot set rows aside"
                                : "to set bad rows aside and load the rest, give --reject");
}

static bool may_be_spelled_otherwise(const struct load *load, const struct load_column *column)
{
    return column->is_key && (column->is_loose || needs_the_database(load, column));
}

void bad_rows_spare_keys(struct sync *sync)
{
    struct load *load = sync->load;
    struct rejects_tally tally = rejects_tally(sync->settings.rejects);
    if (!tally.rows || tally.first_bad_key ||
        !(load->staged[OP_DELETE] + load->left_out[OP_DELETE]) ||
        !*column_list(load, "{column}", may_be_spelled_otherwise))
        return;
    struct selection selection = selection_all(2);
    for (size_t i = 0; i < load->column_count; i++)
        if (load->columns[i].is_key)
            selection_add(&selection, load->columns[i].field);
    const struct load_settings *own = &sync->settings;
    struct load_settings *settings = NEW(struct load_settings);
    *settings = (struct load_settings){own->table,
                                       own->rules,
                                       .fit = own->fit,
                                       .catalog = own->catalog,
                                       .origin = own->origin,
                                       .value_count = load->key_count,
                                       .without_heirs = own->without_heirs,
                                       .notes = own->notes,
                                       .rejects = own->rejects,
                                       .takes_rejected = true};
    struct reader *rows = selection_reader(ledger_replay(&sync->ledger), &selection);
    struct load *keys = load_begin(load->steps, KEYS_PART + load->part, settings, &rows->columns);
    load_stage_all(keys, rows);
    set_aside_spare(load, keys);
}

/* A database's values go as its export would have them. */
static void add_field(void *context, size_t column, struct span field, struct buf *out)
{
    const struct sync *sync = context;
    const struct export *export = sync->extract->dialect ? &sync->extract->export : NULL;
    const struct layout *layout = sync->source->layout;
    if (!export || !field.size) {
        buf_add_padded(out, field);
        return;
    }
    struct buf scratch = {0};
    struct span value = field_value(field, &scratch);
    value = span_from(value, export->items[column].type.traits & TYPE_TAGGED && is_tagged(value));
    if (!(layout->null_marker && span_is(value, layout->null_marker)) &&
        !(layout->empty_is_null && !value.size))
        field_add(out, value);
    buf_free(&scratch);
}

void bad_rows_write(const struct sync *sync)
{
    if (sync->reject_output)
        rejects_write(sync->settings.rejects, sync->reject_output, add_field, (void *)sync);
}

void bad_rows_notice(const struct sync *sync)
{
    struct rejects_tally tally = rejects_tally(sync->settings.rejects);
    if (tally.rows)
        notice("%" PRIu64 " row%s of %s could not be loaded into %s; see %s", tally.rows,
               tally.rows == 1 ? "" : "s", sync->source->name,
               sync->settings.catalog->columns.owner, sync->reject_output->name);
    if (sync->load->withholds_deletes && sync->by_whole_rows)
        notice(
            "nothing is deleted from %s, since a rejected row has no key to say which row it "
            "stands for",
            sync->settings.catalog->columns.owner);
    else if (sync->load->withholds_deletes)
        notice("nothing is deleted from %s, since the key on %s could not be read",
               sync->settings.catalog->columns.owner,
               location_phrase(sync->source->name, tally.first_bad_key));
}
