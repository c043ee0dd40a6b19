#include "engines/sqlite/sqlite.h"

#define STOP "ROLLBACK;\n.exit 1\n"

/* Short statements are parsed faster. */
enum { VALUES_PER_INSERT = 300, MOST_ROWS = 100 };

/* The savepoint touches only the temporary database, so it locks nobody out. */
static void add_rows(struct script *script, const struct destination *to,
                     const struct rowset *batch)
{
    if (!script->in_rows)
        buf_add_text(&script->text, "SAVEPOINT dl_staging;\n");
    script_add_inserts(script, to, batch, MAX(MIN(VALUES_PER_INSERT / to->width, MOST_ROWS), 1));
}

const struct client sqlite_client = {
    .prologue =
        ".bail on\n"
        ".timeout 600000\n"
        ".mode list\n"
        ".headers off\n"
        "{session};\n"
        "CREATE TEMP TABLE dl_refusal (step, message);\n"
        "CREATE TEMP TABLE dl_answer (name PRIMARY KEY, value);\n"
        "CREATE TEMP TABLE dl_verdict (refusals,\n"
        "  CONSTRAINT \"the load was refused, so nothing is changed\" CHECK (refusals = 0));\n",
    .begin = "{begin};\n",
    /* RAISE takes only a literal, so the reason is printed and a constraint does the stopping. */
    .refuse =
        ".output stderr\n"
        "SELECT message FROM dl_refusal ORDER BY step LIMIT 1;\n"
        ".output\n"
        "INSERT INTO dl_verdict SELECT count(*) FROM dl_refusal;\n",
    .report = "SELECT {sql};\n",
    .commit =
        "DROP TABLE temp.dl_refusal;\nDROP TABLE temp.dl_answer;\nDROP TABLE temp.dl_verdict;\n"
        "COMMIT;\n",
    .rollback = "ROLLBACK;\n",
    .failure = ".bail on\nBEGIN;\n" STOP,
    .interruption = "\n! /* deltaload failed, so nothing is changed */;\n" STOP,

    .assign = "INSERT INTO dl_answer SELECT '{name}', {sql}",
    .answer = "(SELECT value FROM dl_answer WHERE name = '{name}')",
    .count_rows = "INSERT INTO dl_answer SELECT '{name}', changes();\n",
    /* CROSS JOIN keeps its order, so with no row here the rest is not read. */
    .gate = "(SELECT 1 WHERE {condition}) dl_gate CROSS JOIN ",

    .add_rows = add_rows,
    .end_rows = "RELEASE dl_staging;\n",
};
