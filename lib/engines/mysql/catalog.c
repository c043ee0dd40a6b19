#include "engines/mysql/mysql.h"

#define TABLE(alias)                                                                               \
    alias ".table_schema AS table_schema, " alias ".table_name AS table_name,\n  " alias           \
          ".table_schema = DATABASE() AS in_default_schema"
#define WANTED(alias)                                                                              \
    "\n  WHERE " alias ".table_schema {schemas} AND LOWER(" alias ".table_name) {tables}\n"
#define BY_TABLE(alias)                                                                            \
    "  ORDER BY CAST(" alias ".table_schema AS binary), CAST(" alias ".table_name AS binary), "
#define ACTION(rule)                                                                               \
    "CASE WHEN " rule " = 'CASCADE' THEN 1 WHEN " MYSQL_ACTS(rule) " THEN 2 ELSE 0 END"

const struct catalog_queries mysql_catalog = {
    /* A key that the server made up, and hides, is not the user's data. We can count a
     * TEXT column's bytes only in UTF-8, and leave others to the server. */
    .columns =
        "SELECT " TABLE("c") ", column_name AS name,\n"
        "  IF(data_type REGEXP '^(tiny|medium){0,1}text' AND character_set_name NOT LIKE 'utf8%',\n"
        "    CONCAT('varchar(', character_maximum_length, ')'), column_type) AS type,\n"
        "  is_nullable = 'NO' AS not_null, generation_expression <> '' AS is_computed,\n"
        "  extra LIKE '%auto_increment%' AS fills_in_null, 1 AS is_collated,\n"
        "  character_set_name <> 'utf8mb4' AS is_picky\n"
        "  FROM information_schema.columns c" WANTED("c")
        "  AND NOT (column_name = 'my_row_id' AND extra LIKE '%INVISIBLE%')\n" BY_TABLE("c") "ordinal_position",
    .views = "SELECT " TABLE("v") " FROM information_schema.views v" WANTED("v"),
    .indexes =
        "SELECT " TABLE("i") ", index_name AS name, index_name = 'PRIMARY' AS is_primary,\n"
        "  column_name AS column_name FROM information_schema.statistics i" WANTED("i")
        "  AND non_unique = 0\n" BY_TABLE("i") "index_name, seq_in_index",
    .references =
        "SELECT " TABLE("k") ", k.constraint_name AS name, column_name AS column_name,\n"
        "  referenced_table_schema AS parent_schema, k.referenced_table_name AS parent_name,\n"
        "  referenced_column_name AS parent_column,\n"
        "  " ACTION("delete_rule") " AS on_delete,\n  " ACTION("update_rule") " AS on_update\n"
        "  FROM information_schema.key_column_usage k\n"
        "  LEFT JOIN (SELECT DISTINCT constraint_schema, constraint_name, table_name, delete_rule, update_rule\n"
        "    FROM information_schema.referential_constraints WHERE constraint_schema {schemas}) r\n"
        "  ON r.constraint_schema = k.constraint_schema AND r.constraint_name = k.constraint_name\n"
        "    AND r.table_name = k.table_name" WANTED("k")
        "  AND k.referenced_table_name IS NOT NULL\n" BY_TABLE("k") "k.constraint_name, ordinal_position",
    /* MySQL gives a plain default bare, and MariaDB as SQL. Both round a float, and give ? for a
     * character of four bytes. */
    .designs =
        "SELECT " TABLE("c") ", column_name AS name, extra LIKE '%auto_increment%' AS is_serial,\n"
        "  CONCAT(column_type, IF(collation_name IS NULL OR (collation_name REGEXP '0900|uca1400'), '',\n"
        "    CONCAT(' COLLATE ', collation_name))) AS declaration,\n"
        "  (SELECT auto_increment FROM information_schema.tables WHERE table_schema = c.table_schema\n"
        "    AND table_name = c.table_name AND c.extra LIKE '%auto_increment%') AS next_number,\n"
        "  CASE WHEN column_default LIKE '%?%' OR (data_type = 'float' AND LENGTH(column_default) > 5)\n"
        "    THEN CONCAT('about ', column_default)\n"
        "    WHEN VERSION() LIKE '%Maria%' OR extra LIKE '%DEFAULT_GENERATED%' THEN column_default\n"
        "    ELSE CONCAT(CHAR(39 USING utf8mb4), REPLACE(column_default, CHAR(39), CHAR(39, 39)), CHAR(39 USING utf8mb4)) END AS default_sql,\n"
        "  datetime_precision >= 0 AND EXISTS (SELECT 1 FROM information_schema.triggers\n"
        "    WHERE event_object_schema = c.table_schema AND event_object_table = c.table_name AND event_manipulation = 'UPDATE'\n"
        "    AND LOCATE(LOWER(CONCAT('new.', column_name, '=')), LOWER(REPLACE(REPLACE(action_statement, ' ', ''), '`', '')))) AS is_stamped\n"
        "  FROM information_schema.columns c" WANTED("c"),
    .extras =
        "SELECT " TABLE("e") ", name FROM (\n"
        "  SELECT event_object_schema AS table_schema, event_object_table AS table_name, CONCAT('trigger ', trigger_name) AS name\n"
        "    FROM information_schema.triggers WHERE event_object_schema {schemas}\n"
        "  UNION SELECT table_schema, table_name, CONCAT('constraint ', constraint_name) FROM information_schema.table_constraints\n"
        "    WHERE table_schema {schemas} AND constraint_type = 'CHECK'\n"
        "  UNION SELECT table_schema, table_name, CONCAT('index ', index_name) FROM information_schema.statistics\n"
        "    WHERE table_schema {schemas} AND (non_unique = 1 OR column_name IS NULL OR sub_part IS NOT NULL)\n"
        "  UNION SELECT table_schema, table_name, CONCAT('ON UPDATE of ', column_name) FROM information_schema.columns\n"
        "    WHERE table_schema {schemas} AND extra LIKE '%on update%'\n"
        "  UNION SELECT table_schema, table_name, 'its versions or partitions' FROM information_schema.tables\n"
        "    WHERE table_schema {schemas} AND (table_type = 'SYSTEM VERSIONED' OR create_options LIKE '%partitioned%')\n"
        "  UNION SELECT t.table_schema, t.table_name, CONCAT('view ', v.table_name) FROM information_schema.tables t\n"
        "    JOIN information_schema.views v ON v.table_schema = t.table_schema AND LOCATE(CONCAT('`', t.table_name, '`'), view_definition)\n"
        "    WHERE t.table_schema {schemas}) e" WANTED("e") "  ORDER BY name",
    .every_schema = MYSQL_USERS_SCHEMAS,
    .any_action =
        "SELECT 1 FROM information_schema.referential_constraints WHERE constraint_schema " MYSQL_USERS_SCHEMAS
        "\n  AND (" MYSQL_ACTS("delete_rule") " OR " MYSQL_ACTS("update_rule") ") LIMIT 1",
};
