#include "engines/mysql/mysql.h"

#define FAILURE                                                                                    \
    "ROLLBACK;\nSIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'deltaload failed, so nothing is "      \
    "changed';\n"
#define RUN_PREPARED "PREPARE dl_statement FROM @dl_sql;\nEXECUTE dl_statement;\n"
/* ROW_COUNT() is -1 after an error. */
#define NOTE_STEP "@dl_steps = @dl_steps + (ROW_COUNT() >= 0);\n"

enum { ROWS_PER_INSERT = 500 };

static void dynamic(struct script *script, const char *text, const char *condition)
{
    buf_printf(&script->text, "SET @dl_sql = %s;\n" RUN_PREPARED,
               condition ? format("IF(%s, %s, 'DO 0')", condition, text) : text);
}

static void add_rows(struct script *script, const struct destination *to,
                     const struct rowset *batch)
{
    script_add_inserts(script, to, batch, ROWS_PER_INSERT);
}

const struct client mysql_client = {
    .prologue =
        "{session};\n"
        "SET @dl_steps = 0;\n"
        "DROP TEMPORARY TABLE IF EXISTS dl_refusal, dl_verdict;\n"
        "CREATE TEMPORARY TABLE dl_refusal (step int PRIMARY KEY, message text CHARSET utf8mb4) "
        "ENGINE=InnoDB;\n"
        "CREATE TEMPORARY TABLE dl_verdict (load_refused int PRIMARY KEY) ENGINE=InnoDB;\n",
    .begin = "{begin};\n",
    /* SIGNAL cannot be conditional here, so the reason is printed, then fails as a number. */
    .refuse =
        "SELECT message AS refused FROM dl_refusal ORDER BY step LIMIT 1;\n"
        "INSERT INTO dl_verdict SELECT message FROM dl_refusal ORDER BY step LIMIT 1;\n",
    .report = "SELECT {sql} AS report;\n",
    .after_check = "SET " NOTE_STEP,
    /* Under --force the client carries on after an error, so the server decides. */
    .commit =
        "SET @dl_sql = IF(@dl_steps = {steps} AND NOT EXISTS (SELECT 1 FROM dl_refusal),"
        " 'DO 0', 'ROLLBACK');\n" RUN_PREPARED "COMMIT;\n",
    .rollback = "ROLLBACK;\n",
    .failure = FAILURE,
    .interruption = "\n!!= deltaload failed, so nothing is changed;\n" FAILURE,

    .declare_number = "SET @{name} = NULL;\n",
    .declare_text = "SET @{name} = NULL;\n",
    .assign = "SET @{name} = {sql}",
    .assign_text = "SET @{name} = CONVERT({sql} USING utf8mb4)",
    .answer = "@{name}",
    .count_rows = "SET @{name} = ROW_COUNT(), " NOTE_STEP,
    .dynamic = dynamic,

    .add_rows = add_rows,
};
