#include "load/proof.h"

#include "load/bookkeeping.h"
#include "load/cascade.h"
#include "load/changes.h"
#include "load/checks.h"
#include "load/expressions.h"
#include "load/refusal.h"
#include "load/stage.h"
#include "load/surplus.h"
#include "load/temporary.h"

#define CULPRITS "a trigger, a rule, a policy or a cascade"

/* Answers. */
struct proof {
    const char *has_code;   /* of its own */
    const char *any_code;   /* on any table of the load */
    const char *is_reached; /* rows that are not named could change */
    const char *image, *rows_before, *rows_outside;
    const char *bystanders, *updated; /* temporary tables of images */
};

static const struct parts *with_events(const struct load *load, bool inserts, bool updates,
                                       bool deletes)
{
    return parts_keep(PARTS(load->parts, {"inserts", inserts ? "1" : "0"},
                            {"updates", updates ? "1" : "0"}, {"deletes", deletes ? "1" : "0"}));
}

static bool removes_rows(const struct load *load)
{
    return load->settings->reload || (load->staged[OP_DELETE] && !keeps_deleted_rows(load));
}

static bool alters_rows(const struct load *load)
{
    return may_update(load) || (keeps_deleted_rows(load) && load->rows_in_stage) ||
           (removes_rows(load) && *changes_unlinking(load));
}

static const struct parts *events_of(const struct load *load)
{
    bool opens_versions = may_update(load) && scope_has_history(&load->settings->scope);
    return with_events(load, may_insert(load) || opens_versions, alters_rows(load),
                       removes_rows(load));
}

static const char *ask_has_code(const struct load *load, const struct parts *events)
{
    return steps_whether(load->steps, fill_template(load->dialect->questions->has_code, events));
}

bool proof_inserts_are_plain(const struct load *load)
{
    const struct table *table = load->settings->catalog;
    return load->steps->is_run && !table->heirs.count &&
           strcmp(ask_has_code(load, with_events(load, true, false, false)), "0") == 0;
}

static bool may_cascade(const struct load *load)
{
    const struct references *actions = load->settings->actions;
    return (alters_rows(load) || removes_rows(load)) && (!actions || actions->count);
}

static const char *cascade_reaches(const struct load *from, const struct load *to)
{
    const struct parts *other =
        PARTS(events_of(from), {"other_literal", fill_template("{table_literal}", to->parts)},
              {"other_schema_literal", fill_template("{schema_literal}", to->parts)},
              {"other_name_literal", fill_template("{name_literal}", to->parts)});
    return fill_template(from->dialect->questions->cascade_reaches, other);
}

static const char *ask_is_reached(struct load **loads, size_t count, const struct load *load)
{
    struct strings answers = {0};
    for (size_t i = 0; i < count; i++) {
        const char *has_code = loads[i]->proof->has_code;
        const char *own = load->dialect->questions->code_reaches;
        if (loads[i] == load && own && strcmp(has_code, "0") != 0)
            has_code = steps_whether(
                load->steps, format("%s = 1 AND %s", has_code, fill_template(own, load->parts)));
        APPEND(&answers, has_code);
        if (may_cascade(loads[i]))
            APPEND(&answers, steps_whether(load->steps, cascade_reaches(loads[i], load)));
    }
    return steps_sum(&answers);
}

void proofs_ask(struct load **loads, size_t count)
{
    struct strings code = {0};
    for (size_t i = 0; i < count; i++) {
        struct load *load = loads[i];
        bool changes = may_insert(load) || alters_rows(load) || removes_rows(load);
        load->proof = NEW(struct proof);
        load->proof->has_code = changes ? ask_has_code(load, events_of(load)) : "0";
        APPEND(&code, load->proof->has_code);
    }
    for (size_t i = 0; i < count; i++) {
        loads[i]->proof->any_code = steps_sum(&code);
        loads[i]->proof->is_reached = ask_is_reached(loads, count, loads[i]);
    }
}

const char *proof_is_reached(const struct load *load)
{
    return load->proof->is_reached;
}

bool proof_has_code(const struct load *load)
{
    return strcmp(load->proof->any_code, "0") != 0;
}

bool proof_may_hide_rows(const struct load *load, struct table_name table)
{
    const struct parts *no_events = PARTS(table_parts(load->dialect, table), {"inserts", "0"},
                                          {"updates", "0"}, {"deletes", "0"});
    return strcmp(ask_has_code(load, no_events), "0") != 0;
}

static const char *ask_image(const struct load *load)
{
    const struct questions *questions = load->dialect->questions;
    if (!questions->image_of_column)
        return questions->image;
    const char *columns =
        facts_join(load->dialect, load->parts, questions->image_of_column, "1 = 1");
    return FILL(
        questions->image,
        {"columns", load->steps->take(load->steps, &(struct step){STEP_FRAGMENT, columns})});
}

/* What follows FROM, for the rows that the load is to change or delete; NULL for none. */
static const char *named_rows(const struct load *load)
{
    if (load->settings->reload)
        return format("%s%s", load->steps->gate, rows_in_extent(load));
    if (!load->key_count || load->is_direct)
        return surplus_rows(load);
    const char *matches = row_matches(load, STAGED_UPDATE STAGED_VERSION STAGED_FILL STAGED_DELETE);
    if (*is_revivable(load))
        matches = format("%s AND ((%s) OR (%s))", keys_match(load), matches,
                         ALL_OF(staged_as(STAGED_REVIVAL), is_revivable(load)));
    return joined_on(load, matches);
}

static const char *count_of_table(const struct load *load)
{
    return format("(SELECT COUNT(*) FROM %s%s x)", load->steps->gate, load->rows);
}

static const char *images_of(const struct load *load, const char *line, const char *from)
{
    return format("SELECT %s AS dl_line, %s FROM %s", line, load->proof->image, from);
}

static const char *images_of_table(const struct load *load)
{
    return images_of(load, "0", format("%s%s x", load->steps->gate, load->rows));
}

static const char *create_images(struct load *load, const char *purpose)
{
    const char *name = load_temporary(load, purpose);
    steps_statement(load->steps,
                    SQL(load, load->dialect->statements->create_images, {"name", name}));
    return name;
}

static const char *image_columns(const struct load *load)
{
    const char *column = load->dialect->statements->image_column;
    return column ? format("dl_line, %s", column) : "*";
}

static void keep_images(const struct load *load, const char *table, const char *query)
{
    bool is_named = load->dialect->statements->image_column;
    steps_statement(load->steps,
                    format("INSERT INTO %s%s %s", table,
                           is_named ? format(" (%s)", image_columns(load)) : "", query));
}

static const char *count_outside_scope(const struct load *load)
{
    return format("(SELECT COUNT(*) FROM %s x WHERE %s)", load->rows,
                  is_not_true(load->scope.is_chosen));
}

void proof_keep_bystanders(struct load *load)
{
    struct steps *steps = load->steps;
    struct proof *proof = load->proof;
    if (load->settings->catalog && !load->key_count && *load->scope.is_chosen && may_insert(load))
        proof->rows_outside = steps_number(steps, count_outside_scope(load));
    if (steps_when(steps, STRINGS(proof->has_code, proof->is_reached))) {
        proof->image = ask_image(load);
        steps_end_when(steps);
    }
    if (strcmp(proof->is_reached, "0") == 0)
        return;
    /* Rows that have gone straight in were to be the only ones. */
    if (load->is_direct)
        refuse_if(load, format("%s > 0", proof->is_reached),
                  "a trigger was added while it was being loaded; run again", NULL);
    proof->bystanders = create_images(load, "bystanders");
    steps_when(steps, STRINGS(proof->is_reached));
    proof->rows_before = steps_number(steps, count_of_table(load));
    const char *named = named_rows(load);
    keep_images(
        load, proof->bystanders,
        join_strings(STRINGS(images_of_table(load), named ? images_of(load, "0", named) : NULL),
                     "\n  EXCEPT "));
    steps_end_when(steps);
}

static const char *images_to_update(const struct load *load)
{
    return images_of(load, "s.dl_line", joined_on(load, changes_update_condition(load)));
}

void proof_keep_updated(struct load *load)
{
    struct proof *proof = load->proof;
    proof->updated = NULL;
    if (!*changes_update_condition(load) || strcmp(proof->has_code, "0") == 0)
        return;
    proof->updated = create_images(load, "updated");
    steps_when(load->steps, STRINGS(proof->has_code));
    keep_images(load, proof->updated, images_to_update(load));
    steps_end_when(load->steps);
}

/* A trigger may stamp the row that it is given, but not leave it just as it was. */
static void check_updates_took(const struct load *load)
{
    const struct parts *parts = PARTS(NULL, {"line", refusal_number(load, "dl_line")},
                                      {"origin", quote_literal(load->dialect, load->origin)});
    steps_check(load->steps,
                refusal_query(
                    load, CULPRITS " kept the row on line {line} of {origin} from changing at all",
                    parts,
                    format("(SELECT %s FROM %s\n  INTERSECT %s) dl_same", image_columns(load),
                           load->proof->updated, images_to_update(load))));
}

struct strings proof_of_references(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    const struct table *table = load->settings->catalog;
    struct strings queries = {0};
    const struct references *references =
        table && table->references.count ? &table->references : &load->settings->inline_references;
    for (size_t n = 0; may_write(load) && n < references->count; n++) {
        const struct reference *reference = &references->items[n];
        struct strings broken = {0};
        for (size_t i = 0; i < reference->columns.count; i++)
            APPEND(&broken,
                   format("x.%s IS NOT NULL", quote_name(dialect, reference->columns.items[i])));
        APPEND(&broken, format("NOT EXISTS (SELECT 1 FROM %s p WHERE %s)",
                               quote_table(dialect, reference->parent),
                               cascade_link(dialect, reference, "x", "p")));
        const struct row_fault fault = {join_strings(&broken, " AND "),
                                        "the row with {key} breaks a foreign key constraint"};
        APPEND(
            &queries,
            load->key_count && !load->is_direct
                ? refusal_of_rows(load, joined_on(load, keys_match(load)), &fault, 1)
                : format("SELECT %s AS message, 0 AS dl_line FROM %s x WHERE %s",
                         refusal_message(
                             load, "a row breaks a foreign key constraint on {columns}",
                             PARTS(NULL, {"columns",
                                          quote_literal(dialect,
                                                        join_strings(&reference->columns, ", "))})),
                         load->rows, fault.condition));
    }
    return queries;
}

static void check_named_rows(const struct load *load)
{
    const struct proof *proof = load->proof;
    const char *chosen = load->scope.is_chosen,
               *text = CULPRITS " kept the row with {key} from being loaded as given";
    const char *written = staged_as(STAGED_WRITTEN);
    const char *differs = any_differs(load, is_compared, false);
    const char *must_be_equal = format("%s = 0", proof->any_code);
    const struct row_fault faults[] = {
        {ALL_OF(written, format("NOT %s", is_matched(load))), text},
        {load->settings->scope.history.from
             ? format("%s AND (%s OR %s)", staged_as(STAGED_INSERT STAGED_VERSION),
                      began_before_as_of(load), began_after_as_of(load))
             : "",
         CULPRITS " kept the new version with {key} from beginning at --as-of"},
        {ALL_OF(staged_as(STAGED_DELETE), is_matched(load)),
         CULPRITS " kept the row with {key} from being deleted"},
        {*differs ? ALL_OF(written, must_be_equal, chosen, differs) : "", text},
    };
    /* A row that is written may leave --where. */
    const char *matches =
        ALL_OF(keys_match(load), load->scope.is_live, is_chosen_or_staged_as(load, STAGED_WRITTEN));
    const char *from = SQL(load, "{gate}{stage} s LEFT JOIN {rows} x ON {matches}",
                           {"gate", load->steps->gate}, {"matches", matches});
    steps_check(load->steps, refusal_of_rows(load, from, faults, COUNT_OF(faults)));
}

static void check_bystanders(const struct load *load)
{
    const struct proof *proof = load->proof;
    steps_check(
        load->steps,
        refusal_query(load, CULPRITS " removed or altered a row that the delta did not name", NULL,
                      format("(SELECT %s FROM %s\n  EXCEPT %s) dl_lost", image_columns(load),
                             proof->bystanders, images_of_table(load))));
    const char *added = steps_sum(STRINGS(proof->rows_before, load->new_rows, load->versions));
    const char *removed =
        steps_sum(STRINGS(keeps_deleted_rows(load) ? NULL : load->deleted, load->cleared));
    const char *surplus =
        steps_number(load->steps, format("%s + %s - %s", count_of_table(load), removed, added));
    refuse_if(load, format("%s > 0", surplus),
              CULPRITS " added or kept rows that the delta did not name", NULL);
    refuse_if(load, format("%s < 0", surplus),
              CULPRITS
              " kept the rows from all being loaded, or removed one that the delta did not name",
              NULL);
}

void proof_check_references(const struct load *load)
{
    if (!suspends_references(load))
        return;
    struct strings queries = proof_of_references(load);
    for (size_t i = 0; i < queries.count; i++)
        refuse_rows(load, queries.items[i]);
}

/* Else the next run would not see the row, and would insert it again. */
void proof_check_scope(const struct load *load)
{
    const char *chosen = load->scope.is_chosen;
    if (load->proof->rows_outside)
        refuse_if(load, format("%s > %s", count_outside_scope(load), load->proof->rows_outside),
                  "a new row is outside --where, so every run would insert it again", NULL);
    if (!load->settings->stays_in_scope || !*chosen || !load->key_count || !may_insert(load))
        return;
    const struct row_fault fault = {is_not_true(chosen),
                                    "the new row with {key} is outside --where, which does not "
                                    "filter the source; do that with --source-query"};
    refuse_rows(load,
                refusal_of_rows(load,
                                joined_on(load, ALL_OF(staged_as(STAGED_INSERT), keys_match(load),
                                                       load->scope.is_live)),
                                &fault, 1));
}

void proof_check(struct load *load)
{
    struct steps *steps = load->steps;
    const struct proof *proof = load->proof;
    if (load->is_direct && load->key_count && !key_is_enforced(load))
        checks_no_key_twice(load);
    /* A flag or a time of a type that we did not foresee might not read back as it was meant. */
    const char *has_bookkeeping = keeps_deleted_rows(load) ? "1" : "0";
    if (load->key_count && load->rows_in_stage && !load->is_direct &&
        steps_when(steps, STRINGS(proof->has_code, proof->is_reached, has_bookkeeping))) {
        check_named_rows(load);
        steps_end_when(steps);
    }
    if (proof->updated && steps_when(steps, STRINGS(proof->has_code))) {
        check_updates_took(load);
        steps_end_when(steps);
    }
    if (steps_when(steps, STRINGS(proof->is_reached))) {
        check_bystanders(load);
        steps_end_when(steps);
    }
}
