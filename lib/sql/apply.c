/* The order of a transaction over one or more tables. */
#include "sql/changes.h"
#include "sql/checks.h"
#include "sql/expressions.h"

/* A row that is about to stop referring to a deleted one must be updated before the delete. */
static void postpone_deletes(struct load **loads, size_t count)
{
    for (size_t parent = count; parent--;)
        for (size_t child = parent; child < count; child++) {
            bool is_chained = count == 1 && loads[child]->dialect->chains_changes;
            if (table_refers_to(loads[child]->settings->catalog,
                                loads[parent]->settings->catalog) &&
                !is_chained && (loads[child]->staged[OP_UPDATE] || loads[child]->deletes_last))
                loads[parent]->deletes_last = true;
        }
}

static void clear(const struct load *load)
{
    if (!load->settings->clear_first)
        return;
    script_add(load->script, load->settings->clear_first);
    script_count(load->script, load->part, "delete", load->dialect->row_count);
}

static void change_all(struct load **loads, size_t count)
{
    postpone_deletes(loads, count);
    for (size_t i = count; i-- > 1;)
        if (!loads[i]->deletes_last)
            changes_apply(loads[i], CHANGES_DELETES);
    for (size_t i = 0; i < count; i++)
        changes_apply(loads[i],
                      CHANGES_LOADS | (i || loads[i]->deletes_last ? 0 : CHANGES_DELETES));
    for (size_t i = count; i--;)
        if (loads[i]->deletes_last)
            changes_apply(loads[i], CHANGES_DELETES);
}

static void add_report(struct script *script, enum load_report report)
{
    const struct dialect *dialect = script->dialect;
    const char *total = FILL(dialect->as_text, "SUM(n)");
    const struct strings *parts =
        report == REPORT_FOR_PEOPLE
            ? STRINGS("'dry run: would '", "what", "' '", total)
            : STRINGS(format("'%s'", REPORT_MARK), FILL(dialect->as_text, "part"), "' '", "what",
                      "' '", total);
    const char *line = concatenate(dialect, parts);
    script_add(script,
               FILL(dialect->report,
                    format("SELECT %s AS report FROM %s\n  WHERE what IN ('insert', 'update', "
                           "'delete') GROUP BY part, what",
                           line, script_temporary(script, "dl_count"))));
}

void loads_apply(struct script *script, struct load **loads, size_t count, enum load_report report,
                 bool commit)
{
    const struct dialect *dialect = script->dialect;
    if (!count || !loads[0]->is_direct) {
        script_add(script, dialect->begin);
        for (size_t i = 0; i < count; i++)
            checks_lock(loads[i]);
        script_refuse(script);
    }
    for (size_t i = count; i--;)
        clear(loads[i]);
    for (size_t i = 0; i < count; i++) {
        changes_resolve(loads[i]);
        checks_before(loads[i]);
    }
    script_refuse(script);
    for (size_t i = 0; i < count; i++)
        changes_plan(loads[i]);
    change_all(loads, count);
    for (size_t i = 0; i < count; i++)
        checks_after(loads[i]);
    script_refuse(script);

    if (report)
        add_report(script, report);
    for (size_t i = 0; i < count; i++) {
        const struct load *load = loads[i];
        if (commit && (load->staged[OP_INSERT] || load->staged[OP_UPSERT]))
            script_add(script,
                       fill_about(dialect->advance_sequences, dialect, load->settings->table,
                                  STRINGS(column_list(load, "{2}", NULL))));
        if (!load->is_direct)
            script_add(script, FILL(dialect->drop_stage, load->stage));
    }
    script_close(script, commit);
}
