#include "sync/foreseen.h"

#include "load/bookkeeping.h"
#include "load/expressions.h"

enum { NO_EVENT = -1 };

/* What a change sets; NULL for the columns that it does not. */
static const char **assigned_values(const struct load *load, column_test *is_assigned, int event)
{
    const struct columns *columns = &load->settings->catalog->columns;
    const char **values = NEW_ARRAY(const char *, columns->names.count);
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (is_assigned && is_assigned(load, each))
            values[columns_find(columns, each->name)] = format("s.%s", each->staged);
    for (size_t i = 0; i < columns->names.count && event != NO_EVENT; i++) {
        const char *name = columns->names.items[i], *value = bookkeeping_value(load, event, name);
        /* This gives the value its column's type. */
        if (value)
            values[i] = format("CASE WHEN 1 = 1 THEN %s ELSE %s END", value,
                               column_of_x(load->dialect, name));
    }
    return values;
}

static void add_change(struct foreseen *all, const char *from, const char **values)
{
    APPEND(all, (struct foreseen_images){{from, "1"}});
    if (values)
        APPEND(all, (struct foreseen_images){{from, "0", values}, true});
}

static bool is_any(const struct load *load, const struct load_column *column)
{
    (void)load, (void)column;
    return true;
}

static bool is_in_new_version(const struct load *load, const struct load_column *column)
{
    return is_key(load, column) || !column->is_kept;
}

/* `is_given` has the columns that come from x, and gains the others that have values. */
static void add_new_rows(struct foreseen *all, const struct load *load, const char *from,
                         column_test *is_staged, bool *is_given)
{
    const char **values = assigned_values(load, is_staged, EVENT_NEW);
    const struct columns *columns = &load->settings->catalog->columns;
    for (size_t i = 0; i < columns->names.count; i++) {
        is_given[i] |= values[i] != NULL;
        if (!is_given[i])
            values[i] = format("CASE WHEN 1 = 0 THEN %s END",
                               column_of_x(load->dialect, columns->names.items[i]));
    }
    APPEND(all, (struct foreseen_images){{from, "1", values}, true});
}

static void flag_carried_columns(const struct load *load, bool *is_carried)
{
    const struct columns *columns = &load->settings->catalog->columns;
    struct strings names = load->steps->values(
        load->steps,
        fill_template("SELECT c.name FROM ({column_facts}) c WHERE c.is_carried = 1", load->parts),
        false);
    for (size_t i = 0; i < load->column_count; i++)
        APPEND(&names, load->columns[i].name);
    for (size_t i = 0; i < names.count; i++)
        if (columns_has(columns, names.items[i]))
            is_carried[columns_find(columns, names.items[i])] = true;
}

struct foreseen foreseen_images(const struct load *load)
{
    size_t columns = load->settings->catalog->columns.names.count;
    struct foreseen all = {.is_given = NEW_ARRAY(bool, columns),
                           .is_given_in_version = NEW_ARRAY(bool, columns)};
    const char *updated = load_fates(load).updated;
    if (updated)
        add_change(&all, updated, assigned_values(load, is_updated, NO_EVENT));
    if (load->revivals)
        add_change(&all, joined_on(load, ALL_OF(staged_as(STAGED_REVIVAL), is_revivable(load))),
                   assigned_values(load, is_updated, EVENT_REOPEN));
    if (load->fills)
        add_change(&all, joined_on(load, row_matches(load, STAGED_FILL)),
                   assigned_values(load, is_filled, EVENT_FILL));
    if (load->staged[OP_DELETE])
        add_change(&all, joined_on(load, row_matches(load, STAGED_DELETE)),
                   keeps_deleted_rows(load) ? assigned_values(load, NULL, EVENT_DELETE) : NULL);
    if (load->versions) {
        const char *versioned = joined_on(load, row_matches(load, STAGED_VERSION));
        add_change(&all, versioned, assigned_values(load, NULL, EVENT_CLOSE));
        flag_carried_columns(load, all.is_given_in_version);
        add_new_rows(&all, load, versioned, is_in_new_version, all.is_given_in_version);
    }
    if (may_insert(load))
        add_new_rows(&all, load,
                     SQL(load, "{stage} s LEFT JOIN {rows} x ON 1 = 0 WHERE {new}",
                         {"new", staged_as(STAGED_INSERT)}),
                     is_any, all.is_given);
    return all;
}
