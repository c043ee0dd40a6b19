#!/usr/bin/env bats
# Values on their way from one database to another; tests/types/pairs.py has the conversions.
load helpers

prepare() {
    export HOME=$PWD PGHOST=$DL_POSTGRES
    KINDS=()
    for kind in postgres mariadb mysql sqlite sqlserver; do
        if has_kind $kind; then KINDS+=("$kind"); fi
    done
    NAME=dl_$$_$BATS_TEST_NUMBER
}

pairs() {
    has_kind "$2" || skip "there is no $2"
    python3 -B "$ROOT/tests/types/pairs.py" "$@"
}

for_every_target() {
    local status=0
    has_kind "$1" || skip "there is no $1"
    pairs convert "$1" "${KINDS[@]}" || status=1
    pairs refuse "$1" "${KINDS[@]}" || status=1
    return $status
}

postgres() {
    psql -XqAt -v ON_ERROR_STOP=1 -P null=NULL "$NAME$1" -c "$2"
}

maria() {
    mariadb --no-defaults -u root -S "$DL_MARIADB" --skip-ssl -N "${1:+$NAME$1}" -e "SET sql_mode = ''; $2" | tr '\t' '|'
}

maria_url() {
    echo "mariadb://root@localhost/$NAME$1?socket=$DL_MARIADB"
}

# each_program SOURCE TARGET CHECK: table t is copied, twice, by each; CHECK also empties the target.
each_program() {
    csv plan.csv TableName,Mode t,mirror
    dl-sync -t t "$1" "$2"
    dl-sync -t t --exit-code "$1" "$2"
    $3
    dl-migrate plan.csv --from "$1" --to "$2"
    dl-migrate plan.csv --from "$1" --to "$2" --stats again.json
    jq '.targets[].tables[] | .inserted + .updated + .deleted' again.json | is 0
    $3
}

@test "PostgreSQL's values convert into every database, or are refused by column" {
    for_every_target postgres
}

@test "MariaDB's values convert into every database, or are refused by column" {
    for_every_target mariadb
}

@test "MySQL's values convert into every database, or are refused by column" {
    for_every_target mysql
}

@test "SQLite's values convert into every database, or are refused by column" {
    for_every_target sqlite
}

@test "SQL Server's values convert into every database, or are refused by column" {
    for_every_target sqlserver
}

@test "a copy between equal schemas is exact in every type of PostgreSQL" {
    pairs copy postgres postgres
}

@test "a copy between equal schemas is exact in every type of MariaDB" {
    pairs copy mariadb mariadb
}

@test "a copy between equal schemas is exact in every type of MySQL" {
    pairs copy mysql mysql
}

@test "a copy between equal schemas is exact in every type of SQLite" {
    pairs copy sqlite sqlite
}

@test "a copy between equal schemas is exact in every type of SQL Server" {
    pairs copy sqlserver sqlserver
}

@test "a copy in SQLite keeps every storage class in every kind of column" {
    columns="a, b BLOB, c TEXT, d INTEGER, e REAL, f NUMERIC, g UUID, h BOOLEAN, i DATETIME, j JSON"
    for file in from.db to.db; do sqlite3 $file "CREATE TABLE t (id INTEGER PRIMARY KEY, $columns)"; done
    sqlite3 from.db "INSERT INTO t SELECT NULL, v, v, v, v, v, v, v, v, v, v FROM (SELECT NULL AS v UNION ALL VALUES
        (42), ('42'), (42.0), (0.1 + 0.2), (9e999), (-9223372036854775808), (''), (x''), (x'00ff'), ('\x00ff'), (x'3432'),
        ('true'), ('007'), ('123e4567e89b12d3a456426614174abc'), ('2021-01-01T00:00:00Z'), ('01/02/2027'),
        (char(1) || 'a'), (char(2) || '\x00'))"
    same() {
        diff <(sqlite3 -quote from.db 'SELECT * FROM t') <(sqlite3 -quote to.db 'SELECT * FROM t')
        sqlite3 to.db 'DELETE FROM t'
    }
    each_program from.db to.db same
}

@test "in SQLite, a change of storage class alone is a change" {
    for file in from.db to.db; do sqlite3 $file 'CREATE TABLE t (id PRIMARY KEY, v)'; done
    sqlite3 from.db "INSERT INTO t VALUES (1, 42), (2, '42'), (3, x'00'), (4, 1.0), (5, 'same')"
    sqlite3 to.db "INSERT INTO t VALUES (1, '42'), (2, 42), (3, '\x00'), (4, 1), (5, 'same')"
    dl-sync -t t from.db to.db | is 't: 0 inserted, 4 updated, 0 deleted, 1 unchanged'
    sqlite3 -quote to.db 'SELECT * FROM t ORDER BY id' | is 1,42 "2,'42'" "3,X'00'" 4,1.0 "5,'same'"
}

@test "in SQLite, the keys 5 and '5' are copied as two rows" {
    for file in from.db to.db; do sqlite3 $file 'CREATE TABLE t (id PRIMARY KEY, v)'; done
    sqlite3 from.db "INSERT INTO t VALUES (5, 1), ('5', 2)"
    apart() { sqlite3 -quote to.db 'SELECT * FROM t ORDER BY v' 'DELETE FROM t' | is 5,1 "'5',2"; }
    dl-sync -t t from.db to.db
    # Once the table has rows, a number is matched with the same digits stored as text.
    fails 1 'duplicate key' dl-sync -t t from.db to.db
    apart
}

@test "a time from a typed column goes into SQLite's text with a space and no zone" {
    createdb "${NAME}a"
    postgres a "CREATE TABLE t (id int PRIMARY KEY, plain timestamp, zoned timestamptz);
        INSERT INTO t VALUES (1, '2021-01-01', '2021-01-01 02:00+02')"
    sqlite3 to.db 'CREATE TABLE t (id int PRIMARY KEY, plain text, zoned datetime)'
    spelled() { sqlite3 to.db 'SELECT * FROM t' 'DELETE FROM t' | is '1|2021-01-01 00:00:00|2021-01-01 00:00:00'; }
    each_program "postgresql:///${NAME}a" to.db spelled
}

@test "MariaDB's dates with zeros in them are copied as they are" {
    for side in a b; do
        maria '' "CREATE DATABASE $NAME$side"
        maria $side 'CREATE TABLE t (id int PRIMARY KEY, day date, seen datetime)'
    done
    maria a "INSERT INTO t VALUES (1, '2020-00-00', '2020-01-00 10:00:00'), (2, '0000-00-00', '0000-00-00')"
    kept() {
        maria b 'SELECT * FROM t ORDER BY id; DELETE FROM t' |
            is '1|2020-00-00|2020-01-00 10:00:00' '2|0000-00-00|0000-00-00 00:00:00'
    }
    each_program "$(maria_url a)" "$(maria_url b)" kept
}

@test "--source-null makes NULL of MariaDB's zero date, which PostgreSQL would refuse" {
    maria '' "CREATE DATABASE ${NAME}a"
    maria a "CREATE TABLE t (id int PRIMARY KEY, day date, note text);
        INSERT INTO t VALUES (1, '0000-00-00', NULL), (2, '2020-01-02', '')"
    createdb "${NAME}b"
    postgres b 'CREATE TABLE t (id int PRIMARY KEY, day date, note text)'
    fails 1 '"day"' dl-sync -t t "$(maria_url a)" "postgresql:///${NAME}b"
    dl-sync -t t --source-null 0000-00-00 "$(maria_url a)" "postgresql:///${NAME}b"
    postgres b 'SELECT * FROM t ORDER BY id' | is '1|NULL|NULL' '2|2020-01-02|'
    dl-sync -t t --source-null 0000-00-00 --exit-code "$(maria_url a)" "postgresql:///${NAME}b"
}
