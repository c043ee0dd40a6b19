/* SQL Server through sqlcmd.
 *
 * Every batch is inside BEGIN and END, so one that is cut does not compile. All changes are in the
 * last batch: a transaction that spanned GO would let later batches commit on their own after an
 * error. */
#include "sql/dialect.h"

#define FAILURE                                                                                    \
    ":on error exit\n:reset\nIF @@TRANCOUNT > 0 ROLLBACK;\n"                                       \
    "THROW 50000, 'deltaload failed, so nothing is changed', 1;\nGO\n"
#define CATCH "END TRY\nBEGIN CATCH\nIF @@TRANCOUNT > 0 ROLLBACK;\nTHROW;\nEND CATCH\nEND\nGO\n"
#define NEXT_BATCH "END\nGO\nBEGIN\n"
#define DROP(table) "IF OBJECT_ID('tempdb.." table "') IS NOT NULL DROP TABLE " table ";\n"
#define IF_IDENTITY                                                                                \
    "IF EXISTS (SELECT 1 FROM sys.identity_columns WHERE object_id = OBJECT_ID({1})\n"             \
    "  AND name IN ({4})) "

const struct dialect dialect_sqlserver = {
    .id = DIALECT_SQLSERVER,
    .name = "sqlserver",
    .current_schema = "SCHEMA_NAME()",
    .temporary = "#{0}",

    .prologue =
        ":on error exit\n"
        "BEGIN\n"
        "SET NOCOUNT ON; SET XACT_ABORT ON; SET IMPLICIT_TRANSACTIONS OFF; SET DATEFORMAT ymd;\n"
        "SET QUOTED_IDENTIFIER ON; SET ANSI_WARNINGS ON; SET ANSI_NULLS ON;\n"
        "SET ANSI_PADDING ON; SET CONCAT_NULL_YIELDS_NULL ON; SET ARITHABORT ON;\n" DROP(
            "#dl_refusal") DROP("#dl_count") NEXT_BATCH
    "CREATE TABLE #dl_refusal (step int, message nvarchar(max));\n"
    "CREATE TABLE #dl_count (part int, what varchar(20), n bigint);\n",
    .begin = NEXT_BATCH "DECLARE @dl_reason nvarchar(2048);\nBEGIN TRY\nBEGIN TRANSACTION;\n",
    /* THROW reads a percent sign as the start of a format. */
    .refuse =
        "SET @dl_reason = (SELECT TOP (1) REPLACE(message, '%', '%%') FROM #dl_refusal"
        " ORDER BY step);\n"
        "IF @dl_reason IS NOT NULL THROW 50000, @dl_reason, 1;\n",
    .report = "{0};\n",
    .commit = "COMMIT;\n" CATCH,
    .rollback = "ROLLBACK;\n" CATCH,
    .failure = FAILURE,
    .interruption = "\n" FAILURE,

    /* The outer join makes columns nullable and drops IDENTITY; SELECT INTO keeps collations. */
    .create_stage = DROP("{0}") NEXT_BATCH
    "SELECT TOP (0) 'x' AS dl_op, CAST(NULL AS bigint) AS dl_line, {1}\n"
    "  INTO {0} FROM (SELECT 1 AS one) dl_one LEFT JOIN {2} x ON 1 = 0;\n" NEXT_BATCH
    "SET NOCOUNT ON;\n",
    .drop_stage = "DROP TABLE {0};\n",
    .end_batch = NEXT_BATCH,
    /* Compiling slows sharply past this many. */
    .values_per_insert = 1000,
    .binary = "0x{0}",

    .lock = "SELECT TOP (1) @dl_reason = NULL FROM {0} WITH (TABLOCKX, HOLDLOCK);\n",
    .update = "UPDATE x SET {3}\n  FROM {0} x JOIN {1} s ON {2}",
    .delete = "DELETE x FROM {0} x JOIN {1} s ON {2}",
    .delete_scope = "DELETE x FROM {0} x{1};\n",
    .assigned = "{0}",
    .update_stage = "UPDATE s SET {1}\n  FROM {0} s WHERE {2};\n",
    .insert = "INSERT INTO {0} ({1})",
    .before_insert = IF_IDENTITY "SET IDENTITY_INSERT {0} ON;\n",
    .after_insert = IF_IDENTITY "SET IDENTITY_INSERT {0} OFF;\n",
    .row_count = "ROWCOUNT_BIG()",

    .first_rows = "SELECT TOP ({0}) {1}",
    .as_text = "CONVERT(nvarchar(400), {0}, 126) COLLATE DATABASE_DEFAULT",
    .binary_as_text = "CONVERT(nvarchar(400), {0}, 1) COLLATE DATABASE_DEFAULT",
    .concatenation = "CONCAT({0})",
    .concatenator = ", ",
    .same_or_both_null = "({0} = {1} OR ({0} IS NULL AND {1} IS NULL))",
    /* As bytes, because text compares without its case or padding. */
    .differs =
        "EXISTS (SELECT CAST({0} AS varbinary(max)) EXCEPT SELECT CAST({1} AS varbinary(max)))",
    .flag = "'{0}'",
    .utc = "",
    .is_timestamp =
        "EXISTS (SELECT 1 FROM sys.columns WHERE object_id = OBJECT_ID({1}) AND name = {5}"
        " AND (TYPE_NAME(system_type_id) LIKE '%date%' OR max_length >= 38))",
};
