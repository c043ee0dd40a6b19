#include "load/versions.h"

#include "load/bookkeeping.h"
#include "load/expressions.h"
#include "load/refusal.h"
#include "load/stage.h"
#include "load/temporary.h"

/* The table's other columns, which a new version takes from the one before. */
static const char *ask_carried(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    struct strings written = scope_columns(&load->settings->scope);
    for (size_t i = 0; i < load->column_count; i++)
        APPEND(&written, load->columns[i].name);
    const char *names =
        facts_join(dialect, load->parts, concatenate(dialect, STRINGS("', '", "c.quoted")),
                   format("c.is_carried = 1 AND NOT %s", facts_is_among(dialect, &written)));
    const char *refusal = refusal_message(
        load,
        "a new version would lose the columns that the delta lacks{names}; add them to the "
        "source, or use dl-sync, which carries them over",
        PARTS(NULL, {"names", names}));
    const char *if_needed = format("CASE WHEN %s > 0 THEN %s ELSE '' END", load->versions, names);
    return load->steps->take(load->steps,
                             &(struct step){STEP_FRAGMENT, if_needed, .refusal = refusal});
}

/* The copy may lack the table's collation, so it is found again by the key as staged. */
static struct insertion *copy_old_versions(struct load *load)
{
    struct strings values = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++) {
        bool stays = each->is_kept && !each->is_key;
        APPEND(&values, format("%s.%s", stays ? "x" : "s", stays ? each->quoted : each->staged));
    }
    const char *copy =
        load_copy_rows(load, "versions", LIST_OF(column_list(load, "s.{staged}", is_key), "x.*"),
                       joined_on(load, row_matches(load, STAGED_VERSION)));
    struct insertion *rows = NEW(struct insertion);
    *rows = (struct insertion){join_strings(&values, ", "), ask_carried(load),
                               format("%s s JOIN %s x ON %s WHERE %s", load->stage, copy,
                                      staged_keys_match(load, "x"), staged_as(STAGED_VERSION))};
    return rows;
}

void versions_plan(struct load *load)
{
    const char *differs = may_update(load) ? any_differs(load, is_historic, false) : "";
    if (!*differs)
        return;
    /* A version that began at this very instant was never in force, so it is corrected in place. */
    stage_set_role(load, STAGED_VERSION,
                   exists_in_table(load, ALL_OF(row_matches(load, STAGED_UPDATE), differs,
                                                began_before_as_of(load))));
    load->versions = stage_count(load, STAGED_VERSION);
    load->new_versions = copy_old_versions(load);
}
