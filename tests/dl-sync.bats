#!/usr/bin/env bats
load databases

@test "one command takes a file to a table, with the key from the catalog" {
    three_rows
    csv new.csv 'Customers today' ' NAME;ID' 'Ann;1' 'Bo;002' 'Di;4'
    sync --apply-deletes --stats s.json new.csv | is 't: 1 inserted, 1 updated, 1 deleted, 1 unchanged'
    rows | is '1|Ann' '2|Bo' '4|Di'
    counts s.json | is '1 1 1 1'
    sync --apply-deletes --exit-code new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 3 unchanged'
}

@test "the key is the one unique index that the source covers" {
    sql "CREATE TABLE t (n $SERIAL, code varchar(5) NOT NULL UNIQUE, v int)"
    csv new.csv code,v a,1
    sync new.csv
    csv new.csv code,v a,2
    sync new.csv
    rows | is '1|a|2'
    csv new.csv v 1
    refused 'name the key with --key' sync new.csv
}

@test "other spellings of a stored value are no change" {
    sql "CREATE TABLE t (id int PRIMARY KEY, n decimal(6,2), b $BOOL, at $STAMP, d date, c char(5), f $DOUBLE)"
    csv new.csv id,n,b,at,d,c,f '1,1.5,TRUE,2024-03-04T05:06,2024-03-04 00:00:00,ab,1e-7' '2.0,.5e1,n,2024-03-04 05:06:07.5,20240304,x,0.1'
    sync new.csv | is 't: 2 inserted, 0 updated, 0 deleted, 0 unchanged'
    sync new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 2 unchanged'
    csv new.csv id,n,b,at,d,f '01,1.50,1,2024-03-04 05:06:00.000,2024-03-04,0.0000001'
    sync --partial new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged'
}

@test "PostgreSQL's uuid, jsonb, char and timestamptz settle, and no row is rewritten" {
    only_on postgres
    sql "CREATE TABLE t (id uuid PRIMARY KEY, j jsonb, k json, c char(5), at timestamptz, a int[], twice int GENERATED ALWAYS AS (2) STORED)"
    csv new.csv id,j,k,c,at,a,twice '{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11},"{""b"":1,  ""a"":2}",[1],ab ,2024-01-01T12:00+02:00,"{1, 2}",2'
    export PGTZ=Asia/Tokyo
    sync new.csv
    sql 'SELECT xmin FROM t' >first
    sync new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged'
    sql 'SELECT xmin FROM t' | diff first -
    sql "SELECT at = '2024-01-01 10:00Z' FROM t" | is t
}

@test "a value that its column would cut or round is refused by column and line" {
    only_on postgres mariadb mysql sqlserver
    sql "CREATE TABLE t (id int PRIMARY KEY, n decimal(5,2), s varchar(3), d date, at $STAMP, f float(24))"
    one() { csv new.csv "id,$1" 1, "2,$2"; }
    one n 1.005 && refused 'line 3: column "n"' sync new.csv
    one n 1000 && refused 'out of its range' sync new.csv
    one s 'abc ' && refused 'too long' sync new.csv
    one d '2024-01-01 10:00' && refused 'would round' sync new.csv
    one at '2024-01-01 10:00:00.00000001' && refused 'would round' sync new.csv
    one at '2024-01-01 10:00+02' && refused 'offset from UTC' sync new.csv
    one f 16777217 && refused 'would round' sync new.csv
    csv new.csv id 1.6 && refused 'would round' sync new.csv
    csv new.csv id 2147483648 && refused 'out of its range' sync new.csv
    csv new.csv id,n,s 1,9.995,abcd 2,-0.005,ééé 3,0.0004,
    sync --round --truncate new.csv
    sql 'SELECT s FROM t WHERE n = 10' 'SELECT id FROM t WHERE n = -0.01' 'SELECT id FROM t WHERE n = 0' | is abc 2 3
    sync --round --truncate new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 3 unchanged'
}

@test "a number that SQLite would turn into a rounded real is refused" {
    only_on sqlite
    sql "CREATE TABLE t (id integer PRIMARY KEY, n numeric)"
    csv new.csv id,n 1,12345678901234567890123
    refused 'would round' sync new.csv
    csv new.csv id,n 9007199254740993,9007199254740993.0
    sync new.csv
    rows | is '9007199254740993|9007199254740993'
}

@test "a date such as 04/03/2024 is refused until --date-format says what it means" {
    sql "CREATE TABLE t (id int PRIMARY KEY, d date, note varchar(10))"
    csv new.csv id,d,note 1,04/03/2024,31/01/2011
    refused 'line 2: column "d" has "04/03/2024"' sync new.csv
    refused '"45355"' sync <(sed 's|04/03/2024|45355|' new.csv)
    sync --date-format %d/%m/%Y new.csv
    rows | is '1|2024-03-04|31/01/2011'
    sync --date-format %d/%m/%Y new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged'
}

@test "errors name the source's line" {
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(9) NOT NULL)" "INSERT INTO t VALUES (1, 'a')"
    csv new.csv id,name 1,a '2,"two' 'lines"' 3,
    refused '"new.csv", line 5: column "name" is empty' sync --stats s.json new.csv
    jq -r .status s.json | is failed
    csv new.csv id,nmae 1,a
    refused 'did you mean "name"' sync new.csv
}

@test "a first load that fails leaves the table empty" {
    sql "CREATE TABLE t (id int, text varchar(99))"
    { numbered 30000 && echo 5,again; } >new.csv
    refused 'duplicate key' sync -k id new.csv
}

@test "a row that the database rejects fails a first load" {
    sql "CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n < 5), mail varchar(5) UNIQUE)"
    csv new.csv id,n,mail 1,1,a 2,9,b
    refused $'onstraint\nCONSTRAINT' sync new.csv
    csv new.csv id,n,mail 1,1,a 2,2,a
    refused mail sync new.csv
}

@test "a key whose case changes is updated where the database ignores case" {
    only_on sqlite mariadb mysql sqlserver
    [ "$KIND" != sqlite ] || collation='COLLATE NOCASE'
    sql "CREATE TABLE t (code varchar(5) ${collation-} PRIMARY KEY, n int)" "INSERT INTO t VALUES ('ab', 1)"
    csv new.csv code,n AB,1
    sync new.csv | is 't: 0 inserted, 1 updated, 0 deleted, 0 unchanged'
    rows | is 'AB|1'
}

@test "--create makes the table, with types only where --as gives them" {
    csv new.csv id,zip,price a,00501,1.50 A,,2
    fails 1 --create sync new.csv
    sync -k id --create --dry-run new.csv | is 't: 2 inserted, 0 updated, 0 deleted, 0 unchanged (dry run)'
    fails 1 --create sync new.csv
    sync -k id --create --as price:num new.csv
    sql 'SELECT id, zip FROM t WHERE price = 1.5' | is 'a|00501'
    sync -k id --create new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 2 unchanged'
}

@test "--dry-run and --script change nothing, and the script does the load" {
    three_rows
    csv new.csv id,name 1,Ann
    sync --partial --dry-run new.csv | is 't: 0 inserted, 1 updated, 0 deleted, 0 unchanged (dry run)'
    sync --partial --script load.sql new.csv
    rows | is '1|Anne' '2|Bo' '3|Cy'
    client <load.sql
    rows | is '1|Ann' '2|Bo' '3|Cy'
}

@test "the source can be another kind of database" {
    three_rows
    sqlite3 other.db "CREATE TABLE t (id, name); INSERT INTO t VALUES (1, 'Ann'), (5, 'Ed')"
    sync --partial other.db
    dl-sync -t t -k id --apply-deletes --source-query 'SELECT * FROM t WHERE id > 1' "$DB" other.db
    sqlite3 other.db 'SELECT * FROM t ORDER BY name' | is '2|Bo' '3|Cy' '5|Ed'
}

@test "rows that refer to their own table load in any order" {
    sql "CREATE TABLE t (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES t (id))"
    csv new.csv id,boss 1,2 2,3 3, 4,1
    sync new.csv
    csv new.csv id,boss 3, 4,5 5,3
    sync --apply-deletes new.csv
    rows | is '3|NULL' '4|5' '5|3'
    csv new.csv id,boss 6,99
    refused $'foreign key\nFOREIGN KEY' sync --partial new.csv
}

@test "runs at the same time never duplicate or lose rows" {
    sql "CREATE TABLE t (id int, text varchar(99))"
    for size in 1500 3000; do
        numbered $size >new.csv
        runs=()
        for run in 1 2 3; do
            sync -k id new.csv >"log.$run" 3>&- &
            runs+=($!)
        done
        for run in "${runs[@]}"; do wait "$run"; done
        cut -d, -f1 log.* | sort | is 't: 0 inserted' 't: 0 inserted' 't: 1500 inserted'
        dl-diff -k id --exit-code new.csv <(dl-export "$DB" -t t)
    done
}

@test "a table may have a column named _op" {
    csv first.csv id,_op 1,insert 2,delete
    csv later.csv id,_op 1,delete 3,other
    check() {
        sql 'CREATE TABLE t (id int PRIMARY KEY, _op varchar(9))'
        mirror first.csv
        mirror later.csv
        rows | is '1|delete' '3|other'
    }
    WAYS=(dl-sync dl-migrate --script)
    each_way check
}

@test "SQL Server's typed xml and temporal tables load, and --init leaves their history out" {
    only_on sqlserver
    sql "CREATE XML SCHEMA COLLECTION notes AS '<schema xmlns=\"http://www.w3.org/2001/XMLSchema\"><element name=\"n\" type=\"int\"/></schema>'" ||
        skip 'this server has no typed xml'
    sql 'CREATE TABLE t (id int PRIMARY KEY, note xml(notes), since datetime2 GENERATED ALWAYS AS ROW START,
        till datetime2 GENERATED ALWAYS AS ROW END, PERIOD FOR SYSTEM_TIME (since, till)) WITH (SYSTEM_VERSIONING = ON)'
    for n in 1 2; do sync - <<<$'id,note,since,till\n'"1,<n>$n</n>,2020-01-01,2021-01-01"; done
    sql 'SELECT CAST(note AS varchar(9)) FROM t' | is '<n>2</n>'
    dl-migrate --init "$DB" | cut -d, -f2 | is TableName t
}

@test "a large table is compared whole, on several connections or with only one to be had" {
    only_on postgres
    sql 'CREATE TABLE t (id int PRIMARY KEY, n int, pad text) WITH (fillfactor = 10)' \
        "INSERT INTO t SELECT i, 0, repeat('x', 400) FROM generate_series(1, 3000) i" 'ANALYZE t'
    days() { echo id,n && seq 2 3001 | awk -v n="$1" '{ print $1 "," ($1 % 3 ? 0 : n) }'; }
    days 1 >new.csv
    strace -fo calls -e trace=connect dl-sync -t t -j 2 --apply-deletes new.csv "$DB" | is 't: 1 inserted, 1000 updated, 1 deleted, 1999 unchanged'
    sql 'SELECT count(*), sum(n) FROM t' | is '3000|1000'
    if on pgbouncer; then return; fi
    [ "$(grep -c "htons($PGPORT)" calls)" -ge 3 ]
    role=$(database_name lone)
    sql "CREATE ROLE $role LOGIN PASSWORD 'p' CONNECTION LIMIT 1" "GRANT ALL ON t TO $role"
    days 2 | PGUSER=$role PGPASSWORD=p sync -j 2 - | is 't: 0 inserted, 1000 updated, 0 deleted, 2000 unchanged'
}

@test "a database's row that is outside --where is refused on the first run" {
    create_database other
    ON=other three_rows
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(20))'
    refused 'id = 3 (line 4' sync --where 'id < 3' "$(url other)"
    sync --where 'id < 3' --source-query 'SELECT * FROM t WHERE id < 3' "$(url other)"
}

@test "a table is copied within one database, and memory stays bounded however large it is" {
    not_on sqlserver pgbouncer
    sql 'CREATE TABLE t (id int PRIMARY KEY, text varchar(2000))'
    awk 'BEGIN { print "id,text"; for (i = 0; i < 60000; i++) printf "%d,%01700d\n", i, i }' >t.csv
    csv plan.csv TableName,Mode t,mirror
    sqlite3 other.db 'CREATE TABLE t (id int PRIMARY KEY, text text)'
    # 100 MB of rows. The sanitizers' own memory is not ours to bound.
    is_bounded() {
        /usr/bin/time -o peak.kb -f %M timeout 200 "$@" >/dev/null
        echo "$*: $(<peak.kb) KB"
        [[ $(<peak.kb) -le $((64 << 10)) || $BUILD = */checked ]]
    }
    is_bounded dl-sync -t t -S 32M t.csv "$DB"
    is_bounded dl-export "$DB" -t t --expect-rows 60000
    is_bounded dl-export "$DB" --query 'SELECT * FROM t' --expect-rows 60000
    is_bounded dl-sync -t t -S 32M --exit-code t.csv "$DB"
    is_bounded dl-sync -t again -S 32M -k id --create --source-table t "$DB" "$DB"
    is_bounded dl-migrate plan.csv -S 32M --from "$DB" --to other.db
    sql 'SELECT count(*), sum(length(text)) FROM again' | is '60000|102000000'
    sqlite3 other.db 'SELECT count(*), sum(length(text)) FROM t' | is '60000|102000000'
    rm t.csv ./*.db
}

@test "no side file replaces the source" {
    three_rows
    csv new.csv id,name 1,Ann 2,Bo 3,Cy
    refused 'which is the source' sync --update new.csv new.csv
    is id,name 1,Ann 2,Bo 3,Cy <new.csv
}

@test "--date-format is for the file, and not for what the table holds" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, d date)' "INSERT INTO t VALUES (1, '2024-03-04'), (2, '2024-05-06')"
    csv t.csv id,d 1,2024-03-04 2,2024-06-05
    sync --date-format %Y-%d-%m t.csv | is 't: 0 inserted, 1 updated, 0 deleted, 1 unchanged'
    rows | is '1|2024-04-03' '2|2024-05-06'
    csv t.csv id,d 1,2024-04-03 2,2024-06-05
    csv plan.csv TableName,Mode t,upsert
    dl-migrate plan.csv --from . --to "$DB" --date-format %Y-%d-%m
    rows | is '1|2024-03-04' '2|2024-05-06'
}
