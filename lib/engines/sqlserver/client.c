/* Every batch is inside BEGIN and END, so one that is cut does not compile. All changes are in the
 * last batch: a transaction that spanned GO would let later batches commit on their own after an
 * error. */
#include "engines/sqlserver/sqlserver.h"

#define FAILURE                                                                                    \
    ":on error exit\n:reset\nIF @@TRANCOUNT > 0 ROLLBACK;\n"                                       \
    "THROW 50000, 'deltaload failed, so nothing is changed', 1;\nGO\n"
#define CATCH "END TRY\nBEGIN CATCH\nIF @@TRANCOUNT > 0 ROLLBACK;\nTHROW;\nEND CATCH\nEND\nGO\n"
/* A block may not be empty. */
#define NEXT_BATCH "END\nGO\nBEGIN\nSET NOCOUNT ON;\n"

/* The statement is in a scope of its own, so it is handed the variables that it names. */
static void dynamic(struct script *script, const char *text, const char *condition)
{
    (void)condition;
    struct strings declared = {0};
    struct buf passed = {0};
    for (const struct variable *each = script->variables.items;
         each < script->variables.items + script->variables.count; each++) {
        if (!strstr(script->statement, format("@%s", each->name)))
            continue;
        APPEND(&declared,
               format("@%s %s OUTPUT", each->name, each->is_number ? "bigint" : "nvarchar(max)"));
        buf_printf(&passed, ", @%s OUTPUT", each->name);
    }
    size_t number = ++script->names_used;
    buf_printf(&script->text,
               "DECLARE @dl_sql%zu nvarchar(max) = %s;\nEXEC sp_executesql @dl_sql%zu", number,
               text, number);
    if (declared.count)
        buf_printf(&script->text, ", N'%s'%s", join_strings(&declared, ", "), buf_string(&passed));
    buf_add_text(&script->text, ";\n");
}

static void add_rows(struct script *script, const struct destination *to,
                     const struct rowset *batch)
{
    sqlserver_add_inserts(&script->text, to, batch);
    buf_add_text(&script->text, NEXT_BATCH);
}

const struct client sqlserver_client = {
    .prologue =
        ":on error exit\n"
        "BEGIN\n"
        "{session}; SET XACT_ABORT ON;\n"
        "IF OBJECT_ID('tempdb..#dl_refusal') IS NOT NULL DROP TABLE #dl_refusal;\n" NEXT_BATCH
        "CREATE TABLE #dl_refusal (step int NULL, message nvarchar(max) NULL);\n" NEXT_BATCH,
    .begin = NEXT_BATCH "BEGIN TRY\n{begin};\n",
    /* THROW reads a percent sign as the start of a format. */
    .refuse =
        "DECLARE @{name} nvarchar(2048) = (SELECT TOP (1) REPLACE(COALESCE(message, ''), '%', "
        "'%%')\n"
        "  FROM #dl_refusal ORDER BY step);\n"
        "IF @{name} IS NOT NULL THROW 50000, @{name}, 1;\n",
    .report = "SELECT {sql} AS report;\n",
    .commit = "COMMIT;\n" CATCH,
    .rollback = "ROLLBACK;\n" CATCH,
    .failure = FAILURE,
    .interruption = "\n" FAILURE,
    .stages_before_begin = true,

    .declare_number = "DECLARE @{name} bigint;\n",
    .declare_text = "DECLARE @{name} nvarchar(max);\n",
    .assign = "SELECT @{name} = {sql}",
    .answer = "@{name}",
    .count_rows = "DECLARE @{name} bigint = ROWCOUNT_BIG();\n",
    .when = "IF {condition} BEGIN\n",
    .end_when = "END;\n",
    .dynamic = dynamic,

    .add_rows = add_rows,
    .after_definition = NEXT_BATCH,
};
