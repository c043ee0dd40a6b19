#include "engines/postgres/postgres.h"

#define FAILURE                                                                                    \
    "\\set ON_ERROR_STOP on\n"                                                                     \
    "DO $$BEGIN RAISE 'deltaload failed, so nothing is changed'; END$$;\n"                         \
    "ROLLBACK;\n"

static void add_rows(struct script *script, const struct destination *to,
                     const struct rowset *batch)
{
    if (!script->in_rows)
        buf_printf(&script->text, "COPY %s (%s) FROM STDIN;\n", to->table, to->columns);
    rowset_add_as_text(&script->text, batch);
}

const struct client postgres_client = {
    /* While the \if is open, psql fails if the script ends. While dl_open holds its deferred
     * violation no commit can succeed, not even the one that psql -1 adds. */
    .prologue =
        "\\set ON_ERROR_STOP on\n"
        "\\if true\n"
        "\\set QUIET on\n"
        "\\set ON_ERROR_ROLLBACK off\n"
        "SET client_encoding = 'UTF8';\n"
        "BEGIN ISOLATION LEVEL READ COMMITTED;\n"
        "{session};\n"
        "CREATE TEMP TABLE dl_open (n int CONSTRAINT dl_whole UNIQUE DEFERRABLE INITIALLY "
        "DEFERRED)\n"
        "  ON COMMIT DROP;\n"
        "INSERT INTO dl_open VALUES (1), (1);\n"
        "CREATE TEMP TABLE dl_refusal (step int, message text) ON COMMIT DROP;\n",
    .begin = "{begin};\n",
    .settle =
        "DO $$BEGIN DELETE FROM dl_open; SET CONSTRAINTS ALL IMMEDIATE;\n"
        "  SET CONSTRAINTS pg_temp.dl_whole DEFERRED; INSERT INTO dl_open VALUES (1), (1); "
        "END$$;\n",
    .refuse =
        "DO $$DECLARE reason text := (SELECT COALESCE(message, '') FROM dl_refusal"
        " ORDER BY step LIMIT 1);\n"
        "BEGIN IF reason IS NOT NULL THEN RAISE '%', reason; END IF; END$$;\n",
    .report = "SELECT {sql} \\g (format=unaligned tuples_only=on)\n",
    .commit = "DELETE FROM dl_open;\nCOMMIT;\n\\endif\n",
    .rollback = "\\endif\nROLLBACK;\n",
    .failure = FAILURE,
    .interruption = "\\.\n" FAILURE,
    .knows_unfinished = true,

    .assign = "{with}SELECT {sql} AS {name}",
    .assign_text = "SELECT quote_nullable({sql}) AS {name}",
    .end_of_assign = " \\gset\n",
    .answer = ":{name}",
    .count_rows = "\\set {name} :ROW_COUNT\n",

    .when = "SELECT {condition} AS {name} \\gset\n\\if :{name}\n",
    .end_when = "\\else\n{unset}\\endif\n",
    .unset = "\\set {name} NULL\n",
    .expands_fragments = true,

    .add_rows = add_rows,
    .end_rows = "\\.\n",
};
