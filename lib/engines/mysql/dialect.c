#include "engines/mysql/mysql.h"

static const char *why_unsafe(const char *name)
{
    return strstr(name, "\\`") || span_ends_with(span_of(name), span_of("\\"))
               ? "has a backslash that the client would take for an escape"
               : NULL;
}

static void add_literal(struct buf *out, struct span value)
{
    quote_add_escaped(out, "'", value, quote_backslashed, "'");
}

static const char *skip_token(const char *sql, const char *at)
{
    (void)sql;
    if (*at == '\'' || *at == '"')
        return quote_skip(at, true);
    return *at == '#' ? quote_skip_to(at, "\n") : NULL;
}

static const struct spelling spelling = {.name_quotes = "``",
                                         .why_unsafe = why_unsafe,
                                         .add_literal = add_literal,
                                         .has_bare_booleans = true,
                                         .skip_token = skip_token};

static const struct declarations declarations = {
    STANDARD_DECLARATIONS,
    .real = "float",
    .double_precision = "double",
    .boolean = "boolean",
    .time = "time({scale})",
    .timestamp = "datetime({scale})",
    .zoned = "timestamp({scale})",
    .uuid = "char(36)",
    .binary = "longblob",
    .text = "longtext",
    .varchar = "varchar({size})",
    .padded = "char({size})",
    .varbinary = "varbinary({size})",
    .numbers = {"decimal(38,4)", "decimal(44,10)", "decimal(65,30)"},
    .most_digits = 65,
    .most_scale = 30,
    .most_fraction = 6,
    .most_varchar = 4000,
    .most_indexed = 750,
    .row_characters = 12000,
    .longest_name = 64,
    .zoned_ends_in_2038 = true,
    /* The one that heeds trailing spaces has a name in MariaDB, and another in MySQL. */
    .exact_collation = " COLLATE /*M! utf8mb4_nopad_bin */ /*!80017 utf8mb4_0900_bin */",
    .table_start = " AUTO_INCREMENT={start}",
    .table_options = " ENGINE=InnoDB CHARSET utf8mb4",
    .serial = " AUTO_INCREMENT",
    .serial_index = "KEY ({column})",
    .now = "CURRENT_TIMESTAMP({scale})",
    .today = "(CURRENT_DATE)",
    .truth = {"0", "1"},
};

static const struct phrases phrases = {
    .as_text = "CAST({value} AS char)",
    .binary_as_text = "CONCAT('0x', HEX({value}))",
    .exact = "CAST({value} AS binary)",
    .same_or_both_null = "{left} <=> {right}",
    .differs = MYSQL_DIFFERS("{left}", "{right}"),
    .later = "{left} > {right}",
    .concatenation = "CONCAT({list})",
    .concatenator = ", ",
    .aggregation = "GROUP_CONCAT({value} SEPARATOR '')",
    .pairings =
        "(SELECT NULL AS name, NULL AS first, NULL AS second, NULL AS third\n  UNION ALL SELECT "
        "{rows}) v",
    .between_pairings = "\n  UNION ALL SELECT ",
    .given_value =
        "SUBSTRING_INDEX(SUBSTRING_INDEX({given}, _utf8mb4 x'1f', {position}), _utf8mb4 x'1f', -1)",
    .prefix = "LEFT({value}, {length})",
    .contains = "LOCATE(CAST({item} AS binary), CAST({list} AS binary))",
    .first_rows = "SELECT {rest} LIMIT {count}",
    /* A BIT would take '1' as the character's code, and an ENUM would take 1 as a position. */
    .flag = "IF({kind} = 'bit', CHAR({value} USING utf8mb4), {value})",
    .flag_as_text = "IF(HEX({value}) IN ('0', '1'), HEX({value}), UPPER(CAST({value} AS char)))",
    /* At 4, it would hash even where there is an index, and scan the table for each bufferful. */
    .join_unindexed = "/*M! SET STATEMENT join_cache_level = 8 FOR */ ",
    .utc = "",
};

static const struct statements statements = {
    /* The two modes that are kept bear only on the user's own SQL. */
    .session =
        "SET NAMES utf8mb4;\n"
        "SET sql_mode = CONCAT('STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',\n"
        "    IF(@@sql_mode LIKE '%ANSI_QUOTES%', ',ANSI_QUOTES', ''),\n"
        "    IF(@@sql_mode LIKE '%PIPES_AS_CONCAT%', ',PIPES_AS_CONCAT', '')),\n"
        "  foreign_key_checks = 1, unique_checks = 1, sql_safe_updates = 0, sql_auto_is_null = 0,\n"
        "  sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_notes = 0,\n"
        "  group_concat_max_len = 16777216, completion_type = 0,\n"
        "  autocommit = 1, net_write_timeout = 86400, wait_timeout = 86400\n"
        "  /*M! , check_constraint_checks = 1 */",
    /* SERIALIZABLE makes the checks lock the rows and gaps that they read. */
    .begin =
        "SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE;\n"
        "SET autocommit = 0;\n"
        "START TRANSACTION",
    .begin_briefly = "START TRANSACTION",
    /* MariaDB needs hash joins where the key has no index, and misuses them where it has. And a
     * table of a few rows must not be scanned, which would wait for the locks on all of them. */
    .before_locks =
        "SET @dl_indexed = EXISTS (SELECT 1 FROM information_schema.statistics\n"
        "  WHERE table_schema = {schema_literal} AND table_name = {name_literal}\n"
        "  AND seq_in_index = 1 AND column_name IN ({key_names}));\n"
        "SET max_seeks_for_key = 1 /*M! , join_cache_level = IF(@dl_indexed, 0, 4) */",
    .limit_waits = "SET innodb_lock_wait_timeout = {seconds}, lock_wait_timeout = {seconds}",
    /* A level takes effect from the next transaction, which autocommit = 0 starts. */
    .share_tables = {"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", "COMMIT"},
    .pin_zone = "SET time_zone = IF({condition}, '+00:00', @@time_zone)",

    /* The outer join makes every column nullable. */
    .create_stage =
        "DROP TEMPORARY TABLE IF EXISTS {stage};\n"
        "CREATE TEMPORARY TABLE {stage} (" MYSQL_ROW_KEY
        ", dl_op char(1), dl_line bigint{line_index})\n"
        "  ENGINE=InnoDB AS SELECT {columns}\n"
        "  FROM (SELECT 1) dl_one LEFT JOIN {table} x ON FALSE LIMIT 0",
    .create_text_stage = "CREATE TEMPORARY TABLE {name} (" MYSQL_ROW_KEY
                         ", dl_op char(1), dl_line bigint,\n"
                         "  {columns}{line_index}) ENGINE=InnoDB CHARSET utf8mb4",
    /* CREATE INDEX would commit. */
    .line_index = ", KEY (dl_line)",
    .text_stage_type = "longblob",
    .given_column = "CAST(NULL AS char(20000000) CHARSET utf8mb4) COLLATE utf8mb4_bin AS {staged}",
    /* Exports give TIMESTAMP values in UTC. Defaults and triggers keep the session's own zone. */
    .begin_zoned_rows = "SET @dl_zone = @@time_zone, time_zone = '+00:00'",
    .end_zoned_rows = "SET time_zone = @dl_zone",
    /* MySQL may copy a TIMESTAMP by way of its local time. Today's offset has no hour twice. */
    .begin_zoned_update =
        "SET @dl_zone = @@time_zone, time_zone = IF(EXISTS (SELECT 1 FROM {stage} s WHERE 1 IN "
        "({tests})),\n"
        "  CONCAT(IF(NOW() < UTC_TIMESTAMP(), '', '+'), TIME_FORMAT(TIMEDIFF(NOW(), "
        "UTC_TIMESTAMP()), '%H:%i')), @@time_zone)",
    /* The stage inherits ON UPDATE, which stamps any such column that is not assigned. */
    .update_stage = "UPDATE {stage} s SET {unchanged}, {assignments}\n  WHERE {condition}",
    .copy_rows = "CREATE TEMPORARY TABLE {name} (" MYSQL_ROW_KEY
                 ") ENGINE=InnoDB AS\n"
                 "  SELECT {columns}\n  FROM {rest}",
    .create_images = "CREATE TEMPORARY TABLE {name} (" MYSQL_ROW_KEY
                     ", dl_line bigint, image binary(32)) ENGINE=InnoDB",
    .image_column = "image",
    .drop_temporary = "DROP TEMPORARY TABLE {name}",

    /* Read first, the table would have all its rows locked. */
    .update = "UPDATE {stage} s STRAIGHT_JOIN {rows} x ON {condition}\n  SET {assignments}",
    .assigned = "x.{column}",
    .delete = "DELETE x FROM {stage} s STRAIGHT_JOIN {rows} x ON {condition}",
    .delete_scope = "DELETE x FROM {rows} x{scope}",
    .delete_some = "DELETE FROM {rows} WHERE {condition} LIMIT {count}",
    .insert = "INSERT INTO {table} ({columns})",
    /* For MariaDB's sequences. SETVAL never moves one back, but takes only a literal; so this gives
     * a statement that builds that one, and the next runs it. */
    .sequence_advances =
        "(SELECT COALESCE(CONCAT('SET @dl_advance = CONCAT(''DO 0''', GROUP_CONCAT(\n"
        "    ', COALESCE(CONCAT(', QUOTE(CONCAT(', SETVAL', TRIM(TRAILING ')' FROM\n"
        "      SUBSTRING(column_default, 8)), ', ')), ', (SELECT MAX(`',\n"
        "    REPLACE(column_name, '`', '``'), '`) FROM ', {table_literal}, '), '')''), '''')'\n"
        "    SEPARATOR ''), ')'), 'SET @dl_advance = ''DO 0''')\n"
        "  FROM information_schema.columns WHERE table_schema = {schema_literal}\n"
        "  AND table_name = {name_literal} AND column_name IN ({names})\n"
        "  AND numeric_scale = 0 AND column_default LIKE 'nextval(%)')",
    .after_advances = "PREPARE dl_advance FROM @dl_advance;\nEXECUTE dl_advance",
    .suspend_references = "SET foreign_key_checks = 0",
    .resume_references = "SET foreign_key_checks = 1",
};

const struct dialect mysql_dialect = {
    .current_schema = "DATABASE()",
    .temporary = "{name}",
    .ddl_commits = true,
    .stamps_unassigned = true,
    .type_declared = mysql_type,
    .ordinary_time = mysql_ordinary_time,
    .spelling = &spelling,
    .declarations = &declarations,
    .phrases = &phrases,
    .questions = &mysql_questions,
    .statements = &statements,
};

const struct engine mysql_engine = {
    {"mysql", "mariadb"}, false, &mysql_dialect, &mysql_client, &mysql_driver};
