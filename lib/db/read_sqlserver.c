#include "db/reading.h"

#define QUOTED                                                                                     \
    "COALESCE(N'\"' + REPLACE(CAST({0} AS nvarchar(max)) COLLATE Latin1_General_100_BIN2, "        \
    "N'\"', N'\"\"') + N'\"', N'')"
#define STYLED(style) "COALESCE(CONVERT(nvarchar(60), {0}, " style "), N'')"

/* sqlcmd prints NULL and 'NULL' alike, so the server builds each line. The styles keep every
 * digit. */
static const char *field(const struct type *type)
{
    switch (type->kind) {
    case TYPE_TEXT:
    case TYPE_UNKNOWN:
        return QUOTED;
    case TYPE_BINARY:
        return "COALESCE(N'\\x' + LOWER(CONVERT(nvarchar(max), CAST({0} AS varbinary(max)), 2)), "
               "N'')";
    case TYPE_FLOAT:
        return STYLED("3");
    case TYPE_DATE:
    case TYPE_TIME:
    case TYPE_TIMESTAMP:
        return STYLED("121");
    default:
        return type->traits & TYPE_MONEY ? STYLED("2") : STYLED("0");
    }
}

#define NAME(value) "CAST(" value " AS nvarchar(200)) COLLATE DATABASE_DEFAULT"
#define OBJECT NAME("SCHEMA_NAME(o.schema_id)") " AS s, " NAME("o.name") " AS t"
#define WANTED " WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 AND LOWER(o.name) {0}\n"

const struct reading reading_sqlserver = {
    .prologue = "SET NOCOUNT ON; SET QUOTED_IDENTIFIER ON; SET CONCAT_NULL_YIELDS_NULL ON;\n"
                "SET DATEFORMAT ymd; SET TEXTSIZE 2147483647;\n",
    .epilogue = "IF @@TRANCOUNT > 0 ROLLBACK;\nGO\n",
    .snapshot = "IF (SELECT snapshot_isolation_state FROM sys.databases WHERE database_id = DB_ID()) = 1\n"
                "  SET TRANSACTION ISOLATION LEVEL SNAPSHOT;\n"
                "ELSE SET TRANSACTION ISOLATION LEVEL SERIALIZABLE;\n"
                "BEGIN TRANSACTION;\n",
    .print = "SELECT CAST(N'{0}' AS nvarchar(max));\n",
    /* The first piece must be nvarchar(max), or the line is cut at 4000 characters. */
    .rows = "SELECT CAST(N'' AS nvarchar(max)) + {0} + N',' FROM {1}\n;\n",
    .between_fields = " + N',' +\n",
    .field = field,
    .subquery = "({0}\n)",
    .adds_empty_field = true,
    .describe = "SELECT CAST(N'\"' AS nvarchar(max)) + REPLACE(ISNULL(name, N''), N'\"', N'\"\"')\n"
                "  + N'\",\"' + COALESCE(system_type_name, user_type_name) + N'\"'\n"
                "  FROM sys.dm_exec_describe_first_result_set({1}, NULL, 0) ORDER BY column_ordinal;\n",
    .catalog =
        "SELECT 'c' AS kind, " OBJECT ", " NAME("c.name") " AS name, c.column_id AS n,\n"
        "  " NAME("CONCAT(y.base, CASE\n"
        "    WHEN y.base IN ('decimal', 'numeric') THEN CONCAT('(', c.precision, ',', c.scale, ')')\n"
        "    WHEN y.base IN ('time', 'datetime2', 'datetimeoffset') THEN CONCAT('(', c.scale, ')')\n"
        "    WHEN y.base IN ('char', 'varchar') AND c.max_length > 0 THEN CONCAT('(', c.max_length, ')')\n"
        "    WHEN y.base IN ('nchar', 'nvarchar') AND c.max_length > 0\n"
        "      THEN CONCAT('(', c.max_length / 2, ')') END)") " AS a,\n"
        "  " NAME("CONCAT(IIF(c.is_nullable = 0, 'n', ''), IIF(c.is_computed = 1 OR y.base = 'timestamp', 'g', ''),\n"
        "    IIF(c.is_identity = 1, 'i', ''), IIF(c.collation_name LIKE '%[_]CI[_]%', 'c', ''),\n"
        "    IIF(c.collation_name IS NULL, '', 'p'), IIF(o.type = 'V', 'v', ''),\n"
        "    IIF(OBJECT_ID(QUOTENAME(o.name)) = o.object_id, 'd', ''))") " AS b,\n"
        "  " NAME("''") " AS c, " NAME("''") " AS d\n"
        "  FROM sys.objects o JOIN sys.columns c ON c.object_id = o.object_id\n"
        "  CROSS APPLY (SELECT COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id)) AS base) y\n" WANTED
        "UNION ALL SELECT 'u', " OBJECT ", " NAME("i.name") ", k.key_ordinal,\n"
        "  " NAME("COL_NAME(k.object_id, k.column_id)") ", IIF(i.is_primary_key = 1, 'p', ''), '', ''\n"
        "  FROM sys.objects o JOIN sys.indexes i ON i.object_id = o.object_id\n"
        "  JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id\n" WANTED
        "  AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND k.key_ordinal > 0\n"
        "UNION ALL SELECT IIF(k.delete_referential_action = 0, 'f', 'g'), " OBJECT ", " NAME("OBJECT_NAME(f.constraint_object_id)") ",\n"
        "  f.constraint_column_id, " NAME("COL_NAME(f.parent_object_id, f.parent_column_id)") ",\n"
        "  " NAME("OBJECT_SCHEMA_NAME(f.referenced_object_id)") ", " NAME("OBJECT_NAME(f.referenced_object_id)") ",\n"
        "  " NAME("COL_NAME(f.referenced_object_id, f.referenced_column_id)") "\n"
        "  FROM sys.objects o JOIN sys.foreign_key_columns f ON f.parent_object_id = o.object_id\n"
        "  JOIN sys.foreign_keys k ON k.object_id = f.constraint_object_id\n" WANTED,
};
