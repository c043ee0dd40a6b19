#include "engines/sqlserver/sqlserver.h"

#define TABLE                                                                                      \
    "SCHEMA_NAME(o.schema_id) AS table_schema, o.name AS table_name,\n"                            \
    "  IIF(OBJECT_ID(QUOTENAME(o.name, '\"')) = o.object_id, 1, 0) AS in_default_schema"
#define WANTED "\n  WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 AND LOWER(o.name) {tables}\n"

const struct catalog_queries sqlserver_catalog = {
    /* A temporal table's history is the server's to write. */
    .columns = "SELECT " TABLE
               ",\n"
               "  IIF(o.type = 'V' OR t.temporal_type = 1, 1, 0) AS is_view,\n"
               "  k.name AS name, " SQLSERVER_DECLARATION
               " AS type,\n"
               "  IIF(k.is_nullable = 0, 1, 0) AS not_null, IIF(" SQLSERVER_IS_COMPUTED
               ", 1, 0) AS is_computed,\n"
               "  IIF(k.is_identity = 1, 1, 0) AS is_identity,\n"
               "  1 AS is_collated\n"
               "  FROM sys.objects o JOIN sys.columns k ON k.object_id = o.object_id\n"
               "  LEFT JOIN sys.tables t ON t.object_id = o.object_id\n"
               "  CROSS APPLY (SELECT " SQLSERVER_BASE_TYPE " AS base) y" WANTED
               "  ORDER BY o.object_id, k.column_id",
    .indexes =
        "SELECT " TABLE
        ", i.name AS name, IIF(i.is_primary_key = 1, 1, 0) AS is_primary,\n"
        "  COL_NAME(k.object_id, k.column_id) AS column_name\n"
        "  FROM sys.objects o JOIN sys.indexes i ON i.object_id = o.object_id\n"
        "  JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id" WANTED
        "  AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND k.key_ordinal > 0\n"
        "  ORDER BY o.object_id, i.index_id, k.key_ordinal",
    .references =
        "SELECT " TABLE
        ", k.name AS name,\n"
        "  COL_NAME(f.parent_object_id, f.parent_column_id) AS column_name,\n"
        "  OBJECT_SCHEMA_NAME(f.referenced_object_id) AS parent_schema,\n"
        "  OBJECT_NAME(f.referenced_object_id) AS parent_name,\n"
        "  COL_NAME(f.referenced_object_id, f.referenced_column_id) AS parent_column,\n"
        "  k.delete_referential_action AS on_delete,\n"
        "  k.update_referential_action AS on_update\n"
        "  FROM sys.objects o JOIN sys.foreign_key_columns f ON f.parent_object_id = o.object_id\n"
        "  JOIN sys.foreign_keys k ON k.object_id = f.constraint_object_id" WANTED
        "  AND k.is_disabled = 0 ORDER BY o.object_id, k.object_id, f.constraint_column_id",
    .designs =
        "SELECT " TABLE
        ", k.name AS name, IIF(k.is_identity = 1, 1, 0) AS is_serial,\n"
        "  IIF(k.is_identity = 1, IDENT_CURRENT(CONCAT(QUOTENAME(SCHEMA_NAME(o.schema_id)), '.', "
        "QUOTENAME(o.name))) + 1, 0) AS next_number,\n"
        "  IIF(y.base IN ('timestamp', 'rowversion'), 'binary(8)', CONCAT(" SQLSERVER_DECLARATION
        ",\n"
        "    IIF(y.base LIKE '%char', ' COLLATE ' + k.collation_name, ''))) AS declaration,\n"
        "  (SELECT definition FROM sys.default_constraints WHERE parent_object_id = o.object_id\n"
        "    AND parent_column_id = k.column_id) AS default_sql\n"
        "  FROM sys.objects o JOIN sys.columns k ON k.object_id = o.object_id\n"
        "  CROSS APPLY (SELECT " SQLSERVER_BASE_TYPE " AS base) y" WANTED,
    .extras = "SELECT " TABLE
              ", e.name FROM sys.objects o JOIN (\n"
              "  SELECT parent_id AS id, 'trigger ' + name AS name FROM sys.triggers\n"
              "  UNION SELECT parent_object_id, 'constraint ' + name FROM sys.check_constraints\n"
              "  UNION SELECT object_id, 'index ' + name FROM sys.indexes WHERE name IS NOT NULL "
              "AND (is_unique = 0 OR has_filter = 1)\n"
              "  UNION SELECT t.object_id, 'view ' + v.name FROM sys.views v JOIN sys.sql_modules "
              "m ON m.object_id = v.object_id\n"
              "    JOIN sys.tables t ON CHARINDEX(t.name, m.definition) > 0) e ON e.id = "
              "o.object_id" WANTED,
    .any_action =
        "SELECT TOP (1) 1 AS one FROM sys.foreign_keys\n"
        "  WHERE delete_referential_action > 0 OR update_referential_action > 0",
};
