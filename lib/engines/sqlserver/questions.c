#include "engines/sqlserver/sqlserver.h"

#define THIS "OBJECT_ID({table_literal})"
/* SQL that builds SQL: the value named by `value`, in the form `form`, where @ stands for it. */
#define IN_FORM(form, value) "REPLACE(" form ", '@', " value ")"
#define ACTS(alias)                                                                                \
    "(" alias ".delete_referential_action > 0 OR " alias ".update_referential_action > 0)"
#define HAS_TRIGGER(id)                                                                            \
    "EXISTS (SELECT 1 FROM sys.triggers WHERE parent_id = " id " AND is_disabled = 0)"

const struct questions sqlserver_questions = {
    /* `=` ignores trailing spaces and zeros, and some types lack it, so `exact` is a form that it
     * suits. The stage has no type that cannot be compared, assigned or made in tempdb, or
     * that Babelfish fails to add to a table. */
    .column_facts =
        "SELECT k.name COLLATE DATABASE_DEFAULT AS name, QUOTENAME(k.name, '\"') COLLATE DATABASE_DEFAULT AS quoted,\n"
        "    CASE WHEN y.base LIKE '%date%' THEN 'time' WHEN y.base LIKE '%char' THEN 'text'\n"
        "      WHEN y.base IN ('int', 'bigint', 'decimal', 'numeric') THEN 'number' ELSE 'other' END AS kind,\n"
        "    CASE WHEN y.base = 'date' THEN 10 WHEN y.base = 'smalldatetime' THEN 16\n"
        "      WHEN y.base = 'datetime' THEN 22 WHEN y.base LIKE 'date%' THEN IIF(k.scale = 0, 19, 20 + IIF(k.scale > 6, 6, k.scale))\n"
        "      WHEN z.length BETWEEN 1 AND 18 THEN 10 WHEN z.length BETWEEN 19 AND 22 THEN 19 ELSE 23 END AS width,\n"
        "    REPLACE(REPLACE(REPLACE(REPLACE(z.definition, 'N''', ''), '''', ''), '(', ''), ')', '') COLLATE DATABASE_DEFAULT AS default_text,\n"
        "    IIF(k.is_identity = 1 OR " SQLSERVER_IS_COMPUTED "\n"
        "      OR z.definition LIKE '%()%' OR z.definition LIKE '%NEXT VALUE%', 0, 1) AS is_carried,\n"
        "    IIF(k.is_identity = 1 OR " SQLSERVER_IS_COMPUTED ", 0, 1) AS is_assigned,\n"
        "    k.scale AS places, z.length, z.family, y.base COLLATE DATABASE_DEFAULT AS base,\n"
        "    CASE z.family WHEN 'text' THEN 'CAST(@ AS nvarchar(max)) COLLATE Latin1_General_100_BIN2 + N''|'''\n"
        "      WHEN 'bytes' THEN 'HASHBYTES(''SHA2_256'', CAST(@ AS varbinary(max)))'\n"
        "      ELSE IIF(y.base = 'datetimeoffset', 'CAST(@ AS nvarchar(40))', '@') END AS exact,\n"
        "    CASE WHEN y.base IN ('ntext', 'xml', 'sql_variant') THEN 'nvarchar(max)' WHEN y.base = 'text' THEN 'varchar(max)'\n"
        "      WHEN y.base LIKE '%money' THEN 'decimal(19,4)' WHEN y.base = 'tinyint' THEN 'smallint'\n"
        "      WHEN z.family = 'bytes' AND y.base NOT LIKE '%binary' THEN 'varbinary(max)'\n"
        "      ELSE " SQLSERVER_DECLARATION " END COLLATE DATABASE_DEFAULT AS declaration,\n"
        "    IIF(y.base LIKE '%char' OR y.base LIKE '%text', ' COLLATE ' + k.collation_name, '') COLLATE DATABASE_DEFAULT AS collation\n"
        "  FROM sys.columns k CROSS APPLY (SELECT " SQLSERVER_BASE_TYPE " AS base) y\n"
        "  CROSS APPLY (SELECT k.max_length / IIF(y.base LIKE 'n%', 2, 1) AS length,\n"
        "    (SELECT definition COLLATE Latin1_General_100_BIN2 FROM sys.default_constraints WHERE parent_object_id = " THIS "\n"
        "      AND parent_column_id = k.column_id) AS definition,\n"
        "    CASE WHEN y.base LIKE '%char' OR y.base IN ('text', 'ntext', 'xml', 'sql_variant') THEN 'text'\n"
        "      WHEN y.base LIKE '%binary' OR y.base IN ('image', 'timestamp', 'rowversion', 'hierarchyid', 'geometry', 'geography')\n"
        "      THEN 'bytes' ELSE 'other' END AS family) z\n"
        "  WHERE k.object_id = " THIS,
    .typed_differs =
        "IIF(c.is_assigned = 0 AND c.family <> 'bytes', '', CONCAT(' OR ', " IN_FORM("c.exact", "v.first") ", ' <> ', " IN_FORM("c.exact", "v.second") ",\n"
        "    ' OR IIF(', v.first, ' IS NULL, 1, 0) <> IIF(', v.second, ' IS NULL, 1, 0)'))",
    .typed_exact = "CONCAT(', ', " IN_FORM("c.exact", "v.first") ", ' AS ', v.second)",
    .typed_assignment = "IIF(c.is_assigned = 1, CONCAT(', ', v.first, ' = ', v.second), '')",
    .typed_declaration = "CONCAT('; ', v.first, ' ', c.declaration, c.collation, ' NULL')",
    /* Text is cast to its column's type only to be cut. XML is staged as the server prints it. */
    .typed_conversion =
        "CONCAT(', ', REPLACE(CASE WHEN v.third = 'bytes' THEN '@'\n"
        "    WHEN c.family = 'bytes' THEN 'CONVERT(varbinary(max), ''0x'' + SUBSTRING(@, 3, LEN(@)), 1)'\n"
        "    WHEN c.base = 'xml' THEN 'CAST(CAST(@ AS xml) AS nvarchar(max))'\n"
        "    WHEN c.base LIKE '%int' AND {may_round} = 1 THEN CONCAT('CAST(ROUND(CAST(@ AS decimal(38,10)), 0) AS ', c.base, ')')\n"
        "    WHEN c.family = 'other' OR {may_truncate} = 1 THEN CONCAT('CAST(@', c.collation, ' AS ', c.declaration, ')')\n"
        "    ELSE '@' END, '@', v.first), ' AS ', v.second)",
    .typed_loss = sqlserver_typed_loss,
    /* Babelfish does not make this one conversion by itself. */
    .typed_opening = "IIF(c.base = 'datetimeoffset', 'CONVERT(datetimeoffset, ', '(')",
    .key_is_enforced =
        "EXISTS (SELECT 1 FROM sys.indexes i WHERE i.object_id = " THIS " AND i.is_unique = 1\n"
        "  AND i.has_filter = 0 AND i.is_disabled = 0 AND NOT EXISTS (SELECT 1 FROM sys.index_columns p\n"
        "    JOIN sys.columns k ON k.object_id = p.object_id AND k.column_id = p.column_id\n"
        "    WHERE p.object_id = i.object_id AND p.index_id = i.index_id AND p.key_ordinal > 0\n"
        "      AND (k.is_nullable = 1 OR k.name NOT IN ({key_names}))))",
    .lock_rows =
        "(SELECT COUNT({counted}) FROM {stage} s JOIN {rows} x WITH (UPDLOCK, ROWLOCK) ON {condition})",
    .checks =
        "SELECT name, definition FROM sys.check_constraints WHERE parent_object_id = " THIS "\n"
        "  AND is_disabled = 0 ORDER BY name",
    .has_code =
        "(OBJECTPROPERTY(" THIS ", 'IsView') = 1 OR " HAS_TRIGGER(THIS) "\n"
        "  OR EXISTS (SELECT 1 FROM sys.objects WHERE type = 'SP')\n"
        "  OR EXISTS (SELECT 1 FROM sys.indexes WHERE object_id = " THIS " AND ignore_dup_key = 1))",
    /* A subquery cannot be recursive, so past a second foreign key any that acts might be next. */
    .cascade_reaches =
        "EXISTS (SELECT 1 FROM sys.foreign_keys a, sys.foreign_keys b\n"
        "  WHERE a.referenced_object_id = " THIS " AND (({deletes} = 1 AND a.delete_referential_action > 0)\n"
        "    OR ({updates} = 1 AND a.update_referential_action > 0)) AND " ACTS("b") "\n"
        "  AND (b.parent_object_id = OBJECT_ID({other_literal}) OR " HAS_TRIGGER("b.parent_object_id") ")\n"
        "  AND (b.object_id = a.object_id OR b.referenced_object_id = a.parent_object_id\n"
        "    OR EXISTS (SELECT 1 FROM sys.foreign_keys m, sys.foreign_keys n\n"
        "      WHERE m.referenced_object_id = a.parent_object_id AND n.parent_object_id = b.referenced_object_id\n"
        "      AND " ACTS("m") " AND " ACTS("n") ")))",
    /* Digests are joined as text, since Babelfish would add bytes up as numbers. */
    .image = "HASHBYTES('SHA2_256', CAST('' AS varchar(max)){columns})",
    .image_of_column =
        "CONCAT(' + COALESCE(CAST(CAST(CAST(HASHBYTES(''SHA2_256'', ', " IN_FORM("CASE WHEN c.family = 'bytes' THEN 'CAST(@ AS varbinary(max))'\n"
        "    WHEN c.base LIKE '%money' THEN 'CAST(CAST(@ AS decimal(19,4)) AS nvarchar(40))'\n"
        "    WHEN c.base IN ('float', 'real') THEN 'CONVERT(nvarchar(60), @, 3)'\n"
        "    WHEN c.base IN ('datetime', 'smalldatetime') THEN 'CONVERT(nvarchar(40), @, 126)'\n"
        "    ELSE 'CAST(@ AS nvarchar(max))' END", "'x.' + c.quoted") ",\n"
        "    ') AS binary(16)) AS uniqueidentifier) AS varchar(36)), ''-'')')",
};
