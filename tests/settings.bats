#!/usr/bin/env bats
# No setting of a server, a role, the environment or an option file changes a result.
load databases

# How an export ends a time with a zone.
IN_UTC=$(! on postgres || echo +00)

# What a setting might bend: escapes, encodings, digits, days and months, zones, padding, NULL, zero.
typed_table() {
    sql "CREATE TABLE t (id $SERIAL, text $TEXT, code char(3), x $DOUBLE, d date, at $INSTANT, bytes $BLOB)"
    csv first.csv id,text,code,x,d,at,bytes "0,é😀 it's a\\n,ab,0.30000000000000004,2024-03-04,2024-03-04 05:06:07,\\x00ff5c" \
        '1,"",,,,,' 2,gone,,,,, 3,same,,,,,
    csv later.csv id,text,code,x,d,at,bytes '0,中\\,ab,0.1,2024-04-03,2024-10-27 01:30:00,\x5c' \
        1,,,,,, 3,same,,,,, '4,"",x,,,,'
    csv plan.csv TableName,Mode t,mirror
}

# The values are read in ways that no setting bends.
stored() {
    local bytes='lower(hex(bytes))' text=text
    case $DIALECT in
    postgres) bytes="encode(bytes, 'hex')" ;;
    mysql) text="replace(text, '\\\\', '/')" ;;
    esac
    sql "SELECT id, $text, rtrim(code), $(utc d), $(utc at), CASE WHEN bytes IS NOT NULL THEN $bytes END FROM t ORDER BY id" \
        "SELECT id FROM t WHERE x = $1" | tr \\\\ /
}

is_first() {
    stored 0.30000000000000004e0 | is "0|é😀 it's a/n|ab|2024-03-04 00:00:00|2024-03-04 05:06:07|00ff5c" \
        '1||NULL|NULL|NULL|NULL' '2|gone|NULL|NULL|NULL|NULL' '3|same|NULL|NULL|NULL|NULL' 0
}

is_later() {
    stored 0.1e0 | is '0|中//|ab|2024-04-03 00:00:00|2024-10-27 01:30:00|5c' \
        '1|NULL|NULL|NULL|NULL|NULL' '3|same|NULL|NULL|NULL|NULL' '4||x|NULL|NULL|NULL' 0
}

exports() {
    dl-export "$DB" -t t
    dl-export "$DB" --query 'SELECT * FROM t ORDER BY id'
    dl-migrate --init "$DB" | cut -d, -f2-
}

# Loads and exports in every way, and leaves the table empty. The first call says what exports are right.
does_the_usual() {
    sync first.csv | is 't: 4 inserted, 0 updated, 0 deleted, 0 unchanged'
    is_first
    sync --exit-code first.csv
    exports | sort >exported
    [ -e usual ] || cp exported usual
    diff usual exported
    sync --apply-deletes later.csv | is 't: 1 inserted, 2 updated, 1 deleted, 1 unchanged'
    is_later
    WAY=dl-migrate mirror first.csv >/dev/null
    is_first
    WAY=--script mirror later.csv >/dev/null
    is_later
    sql 'DELETE FROM t'
}

# under 'NAME VALUE'...: with all of these settings at once.
under() {
    typed_table
    does_the_usual
    start_again
    typed_table
    for each; do setting "${each%% *}" "${each#* }"; done
    does_the_usual
}

POSTGRES_SETTINGS=("DateStyle 'SQL,DMY'" "TimeZone 'Pacific/Chatham'" "extra_float_digits '-10'" "bytea_output 'escape'"
    "client_encoding 'LATIN1'" "standard_conforming_strings 'off'" "backslash_quote 'off'" "transform_null_equals 'on'"
    "array_nulls 'off'" "quote_all_identifiers 'on'" "default_transaction_isolation 'serializable'" "IntervalStyle 'sql_standard'")

@test "a PostgreSQL database's settings change nothing" {
    only_on postgres
    under "${POSTGRES_SETTINGS[@]}"
}

@test "a PostgreSQL role's settings change nothing" {
    only_on postgres
    setting() { server_sql "ALTER ROLE postgres IN DATABASE $(database_name main) SET $1 = $2"; }
    under "${POSTGRES_SETTINGS[@]}" "client_min_messages 'debug1'"
}

@test "PostgreSQL's variables and .psqlrc change nothing" {
    only_on postgres
    typed_table
    does_the_usual
    csv .psqlrc '\set AUTOCOMMIT off' '\timing on' '\pset null NIL'
    export PGTZ=Asia/Kathmandu PGDATESTYLE=German PGCLIENTENCODING=WIN1252
    on pgbouncer || export PGOPTIONS='-c extra_float_digits=-10 -c bytea_output=escape -c standard_conforming_strings=off'
    does_the_usual
}

@test "an interval keeps its signs, whatever the two servers' styles" {
    only_on postgres
    create_database copy
    for name in main copy; do ON=$name sql 'CREATE TABLE t (id int PRIMARY KEY, span interval)'; done
    sql "INSERT INTO t VALUES (1, '-1 day -2 hours')"
    setting IntervalStyle sql_standard
    dl-sync -t t "$DB" "$(url copy)"
    ON=copy rows | is '1|-1 days -02:00:00'
}

@test "MySQL's SQL modes change nothing" {
    only_on mariadb mysql
    modes=ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,HIGH_NOT_PRECEDENCE
    if on mariadb; then modes+=,ORACLE,EMPTY_STRING_IS_NULL; fi
    under "sql_mode '$modes'" 'sql_auto_is_null 1' 'sql_quote_show_create 0'
}

@test "MySQL's limits on rows and lengths change nothing" {
    only_on mariadb mysql
    under 'sql_select_limit 1' 'max_join_size 1' 'sql_safe_updates 1' 'group_concat_max_len 4'
}

@test "MySQL's defaults for transactions, engines, text and time change nothing" {
    only_on mariadb mysql
    under 'autocommit 0' "completion_type 'RELEASE'" "default_tmp_storage_engine 'MEMORY'" \
        "default_storage_engine 'MyISAM'" "time_zone '+09:00'" "lc_time_names 'de_DE'" \
        "$(on mysql && echo transaction || echo tx)_isolation 'READ-UNCOMMITTED'"
}

@test "a server that demands primary keys, or adds them, changes nothing" {
    only_on mariadb mysql
    if on mariadb; then
        under 'innodb_force_primary_key 1'
    else
        under 'sql_require_primary_key 1'
        start_again
        under 'sql_generate_invisible_primary_key 1'
    fi
}

@test "LOCAL INFILE may be on or off" {
    only_on mariadb mysql
    typed_table
    for allowed in 1 0; do
        setting local_infile $allowed
        does_the_usual
    done
    setting local_infile 1
    csv .my.cnf '[client]' loose-local-infile=0
    does_the_usual
}

@test "a server that keeps no warnings, and checks no keys, still refuses a bad row" {
    only_on mariadb mysql
    sql 'CREATE TABLE p (id int PRIMARY KEY)' \
        'CREATE TABLE t (id int PRIMARY KEY, mail varchar(5) UNIQUE, p int, FOREIGN KEY (p) REFERENCES p (id))'
    for each in 'local_infile 1' 'max_error_count 0' 'sql_notes 0' 'foreign_key_checks 0' 'unique_checks 0' "sql_mode ''"; do
        setting "${each% *}" "${each#* }"
    done
    csv twice.csv id,mail,p 1,a, 2,a,
    csv orphan.csv id,mail,p 1,a, 2,b,7
    for _ in first later; do
        always_refused mail twice.csv
        always_refused 'foreign key' orphan.csv
        sql "REPLACE INTO t VALUES (1, 'a', NULL)"
    done
}

@test "a small max_allowed_packet does not stop a load" {
    only_on mariadb mysql
    sql 'CREATE TABLE t (id int PRIMARY KEY, text varchar(99))'
    setting max_allowed_packet 65536
    for allowed in 0 1; do
        setting local_infile $allowed
        numbered 5000 | sync - | is 't: 5000 inserted, 0 updated, 0 deleted, 0 unchanged'
        numbered 5000 | sed s/some/any/ | sync - | is 't: 0 inserted, 5000 updated, 0 deleted, 0 unchanged'
        sql "SELECT count(*) FROM t WHERE text LIKE 'any %'" 'DELETE FROM t' | is 5000
    done
}

@test "a MySQL option file changes nothing" {
    only_on mariadb mysql
    typed_table
    does_the_usual
    for option in table vertical; do
        csv .my.cnf '[client]' default-character-set=latin1 '[mysql]' $option safe-updates select-limit=1 force show-warnings \
            "init-command=\"SET time_zone = '+05:00', sql_mode = 'NO_BACKSLASH_ESCAPES', autocommit = 0\""
        does_the_usual
    done
}

@test "SQLite's encoding, its journal and .sqliterc change nothing" {
    only_on sqlite
    typed_table
    does_the_usual
    rm "$DB"
    sqlite3 "$DB" "PRAGMA encoding = 'UTF-16be'; CREATE TABLE made (n); DROP TABLE made; PRAGMA journal_mode = WAL"
    typed_table
    csv .sqliterc '.mode box' '.headers on'
    does_the_usual
    sql 'PRAGMA encoding' 'PRAGMA journal_mode' | is UTF-16be wal
}

@test "the locale and the zone of the programs change nothing" {
    not_on sqlserver
    typed_table
    does_the_usual
    LC_ALL=C TZ=Pacific/Chatham does_the_usual
}

@test "a time with a zone is exported in UTC" {
    only_on postgres mariadb mysql
    sql "CREATE TABLE t (at $INSTANT)" "INSERT INTO t VALUES ('2024-01-01 12:00:00')"
    in_zone Asia/Tokyo
    dl-export "$DB" -t t | cut -c1-19 | is at '2024-01-01 12:00:00'
    dl-export "$DB" --query 'SELECT at FROM t' | cut -c1-19 | is at '2024-01-01 12:00:00'
}

@test "the two half past twos on the night that the clocks go back are different times" {
    csv first.csv id,at "1,2024-10-27 00:30:00$IN_UTC"
    csv later.csv id,at {1,2}",2024-10-27 01:30:00$IN_UTC" "3,2024-10-27 00:30:00$IN_UTC"
    check() {
        in_zone Europe/Berlin
        sql "CREATE TABLE t (id int PRIMARY KEY, at $INSTANT)"
        mirror first.csv
        mirror later.csv
        sql "SELECT $(utc at) FROM t ORDER BY id" | is '2024-10-27 01:30:00' '2024-10-27 01:30:00' '2024-10-27 00:30:00'
    }
    each_way check
}

@test "defaults and triggers see the server's own zone, in a first load and a later one" {
    only_on postgres mariadb mysql
    csv first.csv id,at "1,2024-01-01 12:00:00$IN_UTC"
    csv later.csv id,at {1,2}",2024-01-01 12:00:00$IN_UTC"
    check() {
        in_zone Asia/Tokyo
        on postgres || setting local_infile 1
        sql "CREATE TABLE t (id int PRIMARY KEY, at $INSTANT, made $STAMP DEFAULT CURRENT_TIMESTAMP(3), seen $STAMP)"
        [ "$1" = made ] || trigger BEFORE INSERT t "$(on postgres || echo SET) NEW.seen = CURRENT_TIMESTAMP"
        mirror first.csv
        mirror later.csv
        sql "SELECT id, $(utc at) FROM t WHERE $1 > LOCALTIMESTAMP + INTERVAL '8' HOUR ORDER BY id" |
            is '1|2024-01-01 12:00:00' '2|2024-01-01 12:00:00'
    }
    each_way check made
    start_again
    each_way check seen
}

@test "a source may be read-only" {
    not_on sqlserver
    three_rows
    source=$DB reader=()
    case $DIALECT in
    postgres)
        setting default_transaction_read_only on
        if ! on pgbouncer; then
            server_sql "CREATE ROLE reader LOGIN PASSWORD 'p'" "REVOKE TEMP ON DATABASE $(database_name main) FROM PUBLIC"
            UNDO+=('DROP ROLE reader')
            sql 'GRANT SELECT ON t TO reader'
            source=postgresql://reader:p@localhost/$(database_name main)
        fi
        ;;
    mysql)
        sql 'CREATE USER reader@localhost' 'GRANT SELECT ON t TO reader@localhost'
        undo_later 'DROP USER reader@localhost'
        setting read_only 1
        source=${DB/root@/reader@}
        ;;
    sqlite)
        mkdir locked
        cp "$DB" locked
        source=locked/$DB
        chmod -R a-w locked
        [ "$(id -u)" != 0 ] || reader=(setpriv --bounding-set=-dac_override)
        run ! "${reader[@]}" touch locked/file
        ;;
    esac
    sqlite3 copy.db 'CREATE TABLE t (id int PRIMARY KEY, name text)'
    "${reader[@]}" dl-export "$source" -t t | cut -d, -f1 | sort | is 1 2 3 id
    "${reader[@]}" dl-sync -t t --source-query 'SELECT * FROM t WHERE id = 1' "$source" copy.db
    "${reader[@]}" dl-migrate --init "$source" | cut -d, -f2- >plan.csv
    "${reader[@]}" dl-migrate plan.csv --from "$source" --to copy.db
    sqlite3 copy.db 'SELECT * FROM t ORDER BY 1' | is '1|Anne' '2|Bo' '3|Cy'
    [ ! -d locked ] || chmod u+w locked
}

@test "the user's own SQL is read with the server's ANSI_QUOTES" {
    only_on mariadb mysql
    three_rows
    setting sql_mode "'ANSI'"
    dl-export "$DB" -t t --where "\"name\" || '!' = 'Bo!'" | is id,name 2,Bo
}
