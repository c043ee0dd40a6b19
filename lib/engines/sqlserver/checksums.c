#include "engines/sqlserver/sqlserver.h"

/* Each value's length comes first, so that two cannot run together. */
#define COUNTED(text)                                                                              \
    "COALESCE(CAST(DATALENGTH(" text ") AS nvarchar(20)) + N':' + " text                           \
    " COLLATE DATABASE_DEFAULT, N'-')"
#define DIGEST(text, bytes) "CAST(HASHBYTES('SHA2_256', " text ") AS binary(" bytes "))"

static const char *value(const struct type *type)
{
    const char *words = type->name ? type_split(type->name).words : "|?|";
    if (type->kind == TYPE_BINARY || strstr("|hierarchyid|geometry|geography|", words))
        return "COALESCE(CAST(CAST(" DIGEST("CAST({value} AS varbinary(max))",
                                            "16") " AS uniqueidentifier) AS nvarchar(36)), N'-')";
    if (type->kind == TYPE_FLOAT)
        return COUNTED("CONVERT(nvarchar(60), {value}, 3)");
    if (strstr("|money|smallmoney|", words))
        return COUNTED("CAST(CAST({value} AS decimal(19,4)) AS nvarchar(40))");
    return strstr("|datetime|smalldatetime|", words)
               ? COUNTED("CONVERT(nvarchar(40), {value}, 126)")
               : COUNTED("CAST({value} AS nvarchar(max))");
}

const struct checksum_phrases sqlserver_checksums = {
    .value = value,
    .of_row = "CAST(" DIGEST("CONCAT({salt}, N':', {values})", "8") " AS bigint)",
    .of_key = "(CAST(" DIGEST("CONCAT(N':', {values})", "8") " AS bigint) & 2147483647)",
    .sum = "SUM(CAST({value} AS decimal(38,0)))",
    /* A restore may give a version out again, and starts a new fork. A computed column or a mask
     * may change with no new version. Babelfish gives all the rows of a transaction one version. */
    .row_version =
        "SELECT 'CAST(CAST(HASHBYTES(''SHA2_256'', CONCAT(' + CHAR(123) + 'salt}, N'':'', CAST(x.' "
        "+ QUOTENAME(k.name, '\"')\n"
        "    + ' AS bigint))) AS binary(8)) AS bigint)' AS expression,\n"
        "  CONCAT(r.database_guid, r.recovery_fork_guid, t.object_id, CONVERT(nvarchar(40), "
        "t.modify_date, 126)) AS \"identity\"\n"
        "  FROM sys.tables t JOIN sys.columns k ON k.object_id = t.object_id AND k.system_type_id "
        "= 189\n"
        "  JOIN sys.database_recovery_status r ON r.database_id = DB_ID()\n"
        "  WHERE t.object_id = OBJECT_ID({table_literal}) AND @@VERSION NOT LIKE 'Babelfish%'\n"
        "  AND NOT EXISTS (SELECT 1 FROM sys.columns WHERE object_id = t.object_id AND "
        "(is_computed = 1 OR is_masked = 1))",
};
