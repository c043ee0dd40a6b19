#include "engines/sqlserver/sqlserver.h"

#define IF_IDENTITY                                                                                \
    "IF EXISTS (SELECT 1 FROM sys.columns WHERE object_id = OBJECT_ID({table_literal})\n"          \
    "  AND is_identity = 1 AND name IN ({names})) "

#define TEXT(value) "CAST(" value " AS nvarchar(40))"
#define INSTANT(value) "TRY_CAST(" TEXT(value) " AS datetimeoffset)"

static const char *why_unsafe(const char *name)
{
    return strstr(name, "$(") ? "has \"$(\", which sqlcmd would take for a variable" : NULL;
}

static const char *skip_token(const char *sql, const char *at)
{
    (void)sql;
    return *at == '[' ? quote_skip_to(at, "]") : NULL;
}

static const struct spelling spelling = {.name_quotes = "\"\"",
                                         .why_unsafe = why_unsafe,
                                         .add_literal = sqlserver_add_literal,
                                         .add_binary = sqlserver_add_binary,
                                         .skip_token = skip_token};

static const struct declarations declarations = {
    STANDARD_DECLARATIONS,
    .real = "real",
    .double_precision = "float",
    .boolean = "bit",
    .time = "time({scale})",
    .timestamp = "datetime2({scale})",
    .zoned = "datetimeoffset({scale})",
    .uuid = "uniqueidentifier",
    .binary = "varbinary(max)",
    .text = "nvarchar(max)",
    .varchar = "nvarchar({size})",
    .padded = "nchar({size})",
    .varbinary = "varbinary({size})",
    .numbers = {"decimal(23,4)", "decimal(29,10)", "decimal(38,19)"},
    .most_digits = 38,
    .most_scale = 38,
    .most_fraction = 7,
    .most_varchar = 4000,
    .most_indexed = 430,
    .longest_name = 128,
    .exact_collation = " COLLATE Latin1_General_100_BIN2",
    .serial = " IDENTITY({start},1)",
    .now = "CURRENT_TIMESTAMP",
    .today = "CURRENT_TIMESTAMP",
    .truth = {"0", "1"},
    .lacks_schema = "SCHEMA_ID({schema_literal}) IS NULL",
    .create_schema = "EXEC ({statement_literal})",
    /* Without the filter, two NULLs would clash. */
    .add_unique = "CREATE UNIQUE INDEX {name} ON {table} ({columns}){not_null}",
    .has_few_cascades = true,
};

static const struct phrases phrases = {
    .as_text = "CONVERT(nvarchar(400), {value}, 126) COLLATE DATABASE_DEFAULT",
    .binary_as_text = "CONVERT(nvarchar(400), {value}, 1) COLLATE DATABASE_DEFAULT",
    .same_or_both_null = "({left} = {right} OR ({left} IS NULL AND {right} IS NULL))",
    .differs = "({left} <> {right} OR IIF({left} IS NULL, 1, 0) <> IIF({right} IS NULL, 1, 0))",
    /* Babelfish would compare a datetimeoffset with text as text. */
    .later = "CASE WHEN " TEXT("{left}") " LIKE '% +__:__' OR " TEXT("{left}") " LIKE '% -__:__'\n"
        "    THEN IIF(" INSTANT("{left}") " > " INSTANT("{right}") ", 1, 0)\n"
        "    WHEN {left} > {right} THEN 1 WHEN {left} <= {right} THEN 0 END = 1",
    .concatenation = "(CAST(N'' AS nvarchar(max)) + {list})",
    .concatenator = "\n  + ",
    .aggregation = "STRING_AGG(CAST({value} AS nvarchar(max)), N'')",
    .pairings = "(VALUES ({rows})) v (name, first, second, third)",
    .between_pairings = "),\n  (",
    .prefix = "LEFT({value}, {length})",
    .first_rows = "SELECT TOP ({count}) {rest}",
    .flag = "{value}",
    .flag_as_text = "UPPER(CAST({value} AS nvarchar(40))) COLLATE Latin1_General_100_BIN2",
    .utc = "",
};

static const struct statements statements = {
    .session =
        "SET NOCOUNT ON; SET IMPLICIT_TRANSACTIONS OFF; SET DATEFORMAT ymd;\n"
        "SET QUOTED_IDENTIFIER ON; SET ANSI_WARNINGS ON; SET ANSI_NULLS ON; SET ANSI_PADDING ON;\n"
        "SET CONCAT_NULL_YIELDS_NULL ON; SET ARITHABORT ON; SET NUMERIC_ROUNDABORT OFF;\n"
        "SET TEXTSIZE 2147483647",
    .begin = "BEGIN TRANSACTION",
    .begin_briefly = "BEGIN TRANSACTION",
    .take_turn =
        "DECLARE @dl_turn{number} int, @dl_name{number} nvarchar(255) = LOWER(CONCAT('deltaload "
        "',\n"
        "  COALESCE(OBJECT_SCHEMA_NAME(OBJECT_ID({table_literal})), {schema_literal}), '.', "
        "{name_literal}));\n"
        "EXEC @dl_turn{number} = sp_getapplock @dl_name{number}, 'Exclusive', 'Session', "
        "{milliseconds};\n"
        "IF @dl_turn{number} < 0 THROW 50000, '" TURN_WAS_STOPPED "', 1",
    .limit_waits = "SET LOCK_TIMEOUT {milliseconds}",
    .lock_table = "IF EXISTS (SELECT 1 FROM {table} WITH (TABLOCKX, HOLDLOCK)) SET NOCOUNT ON",

    .create_text_stage =
        "CREATE TABLE {name} (dl_op nvarchar(1) NULL, dl_line bigint NULL,\n  {columns})",
    .create_stage =
        "SELECT TOP (0) CAST('x' AS char(1)) AS dl_op, CAST(NULL AS bigint) AS dl_line INTO "
        "{stage}\n"
        "  FROM (SELECT {columns} FROM {table} x) x",
    .add_to_stage = "ALTER TABLE {stage} ADD ",
    .create_index = "CREATE INDEX {name} ON {rows} ({columns})",
    .update_stage = "UPDATE s SET {assignments}\n  FROM {stage} s WHERE {condition}",
    /* With a join, the copy does not take a column's IDENTITY. */
    .copy_rows = "SELECT {columns} INTO {name}\n  FROM {rest}",
    .create_images = "CREATE TABLE {name} (dl_line bigint NULL, image varbinary(32) NULL)",
    .image_column = "image",
    .drop_temporary = "DROP TABLE {name}",

    .update = "UPDATE x SET {assignments}\n  FROM {rows} x JOIN {stage} s ON {condition}",
    .assigned = "{column}",
    .delete = "DELETE x FROM {rows} x JOIN {stage} s ON {condition}",
    .delete_scope = "DELETE x FROM {rows} x{scope}",
    .delete_some = "DELETE TOP ({count}) FROM {rows} WHERE {condition}",
    .insert = "INSERT INTO {table} ({columns})",
    .before_insert = IF_IDENTITY "SET IDENTITY_INSERT {table} ON",
    .after_insert = IF_IDENTITY "SET IDENTITY_INSERT {table} OFF",
};

const struct dialect sqlserver_dialect = {
    .current_schema = "SCHEMA_NAME()",
    .temporary = "#{name}",
    .always_stages = true,
    .takes_rows_as_text = true,
    .type_declared = sqlserver_type,
    .spelling = &spelling,
    .declarations = &declarations,
    .phrases = &phrases,
    .questions = &sqlserver_questions,
    .statements = &statements,
};

const struct engine sqlserver_engine = {
    {"sqlserver", "mssql"}, false, &sqlserver_dialect, &sqlserver_client, &sqlserver_driver};
