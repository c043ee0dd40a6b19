#!/usr/bin/env bats
# Tables and columns that are missing are made, from whatever the source knows of them.
load databases

# A shop in SQLite, which every kind of database can then be given.
shop() {
    sqlite3 shop.db "CREATE TABLE customer (id integer PRIMARY KEY, name varchar(20) NOT NULL, mail varchar(40) UNIQUE,
            grade char(3) DEFAULT 'new', seen datetime, photo blob, boss integer REFERENCES customer);
        CREATE TABLE orders (id integer PRIMARY KEY, customer integer NOT NULL REFERENCES customer,
            total decimal(8,2) DEFAULT 0, code text DEFAULT (hex(randomblob(2))));
        CREATE TRIGGER audit AFTER DELETE ON orders BEGIN SELECT 1; END;
        CREATE VIEW big AS SELECT * FROM orders WHERE total > 5;
        INSERT INTO customer VALUES (1, 'Ann', 'a@x', 'top', '2024-03-01 10:00:00', x'00ff', 7), (7, 'Bø', NULL, NULL, NULL, NULL, NULL),
            (8, '', NULL, 'a', '1960-01-01 00:00:00', x'', 1);
        INSERT INTO orders VALUES (10, 1, 12.5, 'x'), (11, 7, NULL, NULL)"
    dl-migrate --init shop.db | sed s/upsert/mirror/ >plan.csv
}

has_no_table() {
    run -1 dl-export "$DB" -t "$1"
    [[ $output = *'has no table'* ]]
}

@test "a whole database arrives with its keys, constraints, defaults and numbering, and goes back" {
    shop
    dl-migrate plan.csv --create --from shop.db --to "$DB" 2>said
    grep -E '"orders": .*the default of code.*trigger audit.*view big' said
    dl-migrate plan.csv --check --from shop.db --to "$DB"
    sql "INSERT INTO customer (name) VALUES ('Cy')" "SELECT id, grade FROM customer WHERE name = 'Cy'" | is '9|new'
    run ! sql 'INSERT INTO customer (name) VALUES (NULL)'
    run ! sql "INSERT INTO customer (name, mail) VALUES ('Di', 'a@x')"
    run ! sql 'INSERT INTO orders (customer) VALUES (99)'
    sql "DELETE FROM customer WHERE name = 'Cy'"
    dl-migrate --init "$DB" >back.csv
    dl-migrate back.csv --create --from "$DB" --to back.db
    for table in customer orders; do
        diff <(sqlite3 -quote shop.db "SELECT * FROM $table") <(sqlite3 -quote back.db "SELECT * FROM $table")
    done
}

@test "a copy within one kind of database keeps its types and needs no --key" {
    sql "CREATE TABLE a (id $SERIAL, n decimal(7,3) NOT NULL, name varchar(4), day date)" \
        "INSERT INTO a (n, name, day) VALUES (1.25, 'Ann', '2024-02-29')"
    sync --create --source-table a "$DB" | is 't: 1 inserted, 0 updated, 0 deleted, 0 unchanged'
    sync --source-table a "$DB" | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged'
    sql 'INSERT INTO t (n) VALUES (2)' 'SELECT count(*) FROM t WHERE id > 1' | is 1
    if on sqlite; then return; fi
    csv long.csv id,n,name 5,1,Annabel
    fails 1 'line 2' sync long.csv
}

@test "a value that the first type would lose gets a wider one" {
    sqlite3 odd.db "CREATE TABLE t (id integer PRIMARY KEY, n integer, d decimal(4,1), s varchar(2), at datetime, c char(4));
        INSERT INTO t VALUES (1, 1, 1.5, 'ab', '2024-01-01 00:00:00', 'a'), (2, 'many', 123456.125, 'abcdef', 'soon', 'b ')"
    sync --create odd.db
    sync --check --apply-deletes odd.db
    sql "SELECT n, s, at FROM t WHERE id = 2 AND d = 123456.125" | is 'many|abcdef|soon'
    dl-export "$DB" -t t | grep -c ',b $' | is 1
}

@test "a file's table fits its own file, twice" {
    csv new.csv a,b,c,d,e,n,at 1,x,,y,z,12,2024-01-01T10:00:00+02:00 2,x,w,y,z,1.125,2024-01-01T10:00:00Z
    sync --create -k a:num,b,c,d,e --as n:num,at:time new.csv
    sync -k a:num,b,c,d,e --as n:num,at:time new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 2 unchanged'
    sql 'SELECT a FROM t' | sort | is 1 2
}

@test "a pipe is surveyed too, and a file needs a key" {
    csv new.csv id,name 1,Ann
    fails 2 'name its key columns with --key' sync --create new.csv
    sync --create -k id - < <(cat new.csv)
    sql 'SELECT * FROM t' | is '1|Ann'
}

@test "a name that the database would cut is refused before anything is made" {
    not_on sqlite
    csv new.csv "id,$(printf 'n%.0s' {1..130})" 1,Ann
    fails 1 'is longer than' sync --create -k id new.csv
    has_no_table t
}

@test "a Parquet file gives its types" {
    needs_duckdb
    export DL_KEEP_PATH=1
    duckdb -c "COPY (SELECT 1::int AS id, 1.25::decimal(6,2) AS n, DATE '2024-02-29' AS day, '007' AS code) TO 'new.parquet'"
    sync --create -k id --script made.sql new.parquet
    grep -Ei '.n. decimal\(6,2\)' made.sql
    sync --create -k id new.parquet
    sync new.parquet | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged'
    sql 'SELECT id + 1, n, day, code FROM t' | is '2|1.25|2024-02-29|007'
}

@test "a check, a dry run and a script make nothing, and the script then does" {
    shop
    run -3 dl-migrate plan.csv --create --check --from shop.db --to "$DB" none.db
    dl-migrate plan.csv --create --dry-run --from shop.db --to "$DB" none.db | grep -cE ' customer +3 ' | is 2
    dl-migrate plan.csv --create --script made --from shop.db --to "$DB"
    has_no_table customer
    [ ! -e none.db ]
    client <made/01-*.sql
    dl-migrate plan.csv --check --from shop.db --to "$DB"
}

@test "a row that breaks a new constraint leaves no table, or is set aside" {
    shop
    sqlite3 shop.db 'INSERT INTO orders (id, customer) VALUES (12, 99)'
    run -1 dl-migrate plan.csv --create --from shop.db --to "$DB"
    if on mariadb mysql; then sql 'SELECT count(*) FROM customer' | is 0; else has_no_table customer; fi
    dl-migrate plan.csv --create --reject bad --from shop.db --to "$DB"
    sql 'SELECT id FROM orders ORDER BY id' | is 10 11
    cut -d, -f1 bad/*/orders.csv | is id 12
}

@test "new tables join those that are there" {
    shop
    grep -v orders plan.csv >first.csv
    dl-migrate first.csv --create --from shop.db --to "$DB"
    sqlite3 shop.db "INSERT INTO customer (id, name) VALUES (9, 'Cy'); INSERT INTO orders (id, customer) VALUES (12, 9)"
    dl-migrate plan.csv --create --from shop.db --to "$DB" | awk 'NR > 1 { print $2, $3, $6 }' | is 'customer 1 3' 'orders 3 0'
    run ! sql 'INSERT INTO orders (customer) VALUES (99)'
}

@test "a cycle of foreign keys is copied, and loaded again where the database can wait" {
    sqlite3 ring.db 'CREATE TABLE store (id integer PRIMARY KEY, boss integer NOT NULL REFERENCES staff);
        CREATE TABLE staff (id integer PRIMARY KEY, store integer NOT NULL REFERENCES store);
        INSERT INTO store VALUES (1, 5); INSERT INTO staff VALUES (5, 1)'
    dl-migrate --init ring.db >plan.csv 2>said
    grep -F 'form a cycle' said
    dl-migrate plan.csv --create --from ring.db --to "$DB"
    if on sqlserver; then return; fi
    if on postgres; then
        sql 'ALTER TABLE store ALTER CONSTRAINT store_boss_fkey DEFERRABLE' 'ALTER TABLE staff ALTER CONSTRAINT staff_store_fkey DEFERRABLE'
    fi
    sqlite3 ring.db 'INSERT INTO store VALUES (2, 6); INSERT INTO staff VALUES (6, 2)'
    dl-migrate plan.csv --from ring.db --to "$DB"
    sqlite3 ring.db 'INSERT INTO store VALUES (3, 7); INSERT INTO staff VALUES (7, 4)'
    run -1 dl-migrate plan.csv --from ring.db --to "$DB"
    sql 'SELECT * FROM staff ORDER BY id' | is '5|1' '6|2'
}

@test "a column that the table lacks is refused, ignored or added" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(9), note varchar(9))' "INSERT INTO t VALUES (1, 'Ann', 'x'), (2, 'Bo', 'y')"
    csv new.csv id,name,city 1,Ann,Oslo 2,Bo, 3,Cy,Rome
    fails 1 '--new-columns' sync new.csv
    run -3 sync --new-columns add --check new.csv
    [[ $output = *'1 inserted, 1 updated, 0 deleted, 1 unchanged (check)'* ]]
    sync --new-columns add --dry-run new.csv
    sync --new-columns ignore --stats run.json new.csv | is 't: 1 inserted, 0 updated, 0 deleted, 2 unchanged'
    jq -c .missing_columns run.json | is '["note"]'
    dl-export "$DB" -t t | sed -n 1p | is id,name,note
    sync --new-columns add new.csv | is 't: 0 inserted, 2 updated, 0 deleted, 1 unchanged'
    dl-export "$DB" -t t | sort | is 1,Ann,x,Oslo 2,Bo,y, 3,Cy,,Rome id,name,note,city
}

@test "a load that fails takes its new column back" {
    not_on mariadb mysql
    sql 'CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0))' 'INSERT INTO t VALUES (1, 1)'
    csv new.csv id,n,city 1,0,Oslo
    run -1 sync --new-columns add new.csv
    dl-export "$DB" -t t | is id,n 1,1
}

@test "keys that differ by a trailing space, and a foreign key in another order, are carried over" {
    not_on sqlserver
    sqlite3 fk.db "CREATE TABLE parent (a int, b text, PRIMARY KEY (b, a));
        CREATE TABLE child (id int PRIMARY KEY, x int, y text, FOREIGN KEY (x, y) REFERENCES parent (a, b));
        INSERT INTO parent VALUES (1, 'k'), (1, 'k '); INSERT INTO child VALUES (1, 1, 'k')"
    dl-migrate --init fk.db >plan.csv
    dl-migrate plan.csv --create --from fk.db --to "$DB"
    sql "INSERT INTO child VALUES (2, 1, 'k ')"
    run ! sql "INSERT INTO child VALUES (3, 2, 'k')"
}

@test "numbering goes on from where the source's would" {
    not_on sqlite
    sql "CREATE TABLE a (id $SERIAL, n int)" 'INSERT INTO a (n) VALUES (1), (2), (3)' 'DELETE FROM a WHERE n > 1'
    sync --create --source-table a "$DB"
    sql 'INSERT INTO t (n) VALUES (9)' 'SELECT id FROM t WHERE n = 9 AND id > 3' | grep -c . | is 1
}

@test "what a constraint or a default loses is listed" {
    only_on postgres
    sql 'CREATE TABLE p (a int, b int, PRIMARY KEY (a, b))' \
        'CREATE TABLE c (id int PRIMARY KEY, a int DEFAULT 1.6, b int, s text COLLATE "C" UNIQUE DEFERRABLE,
            FOREIGN KEY (a, b) REFERENCES p ON DELETE SET NULL (a))'
    dl-migrate --init "$DB" >plan.csv
    dl-migrate plan.csv --create --from "$DB" --to copy.db 2>failed.err
    for loss in 'actions of the foreign key on a, b' 'default of a' DEFERRABLE 'collation of s'; do said "$loss"; done
}

@test "a type is wide enough for all the values, whatever their order" {
    not_on mariadb mysql # whose boolean takes both
    sqlite3 odd.db "CREATE TABLE t (id integer PRIMARY KEY, flag boolean, late boolean);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
        INSERT INTO t SELECT i, IIF(i = 1, 'true', IIF(i = 2, 5, 1)), IIF(i = 1, 'true', IIF(i = 30000, 5, 1)) FROM n"
    sync --create odd.db
    sql 'SELECT flag, late FROM t WHERE id IN (1, 2, 30000) ORDER BY id' | is 'true|true' '5|1' '1|5'
}

@test "numbering in a key of several columns outlives a stay in SQLite" {
    not_on sqlite
    local number='GENERATED BY DEFAULT AS IDENTITY'
    if on mariadb mysql; then number=AUTO_INCREMENT; elif on sqlserver; then number=IDENTITY; fi
    sql "CREATE TABLE a (id int $number, shop int, n int, PRIMARY KEY (id, shop))" 'INSERT INTO a (shop) VALUES (1), (1), (2)'
    dl-sync -t a --create "$DB" copy.db 2>failed.err
    said 'the primary key on id, shop, which is now a unique index'
    sqlite3 copy.db 'INSERT INTO a (shop) VALUES (2); SELECT max(id) FROM a' | is 4
    run ! sqlite3 copy.db 'INSERT INTO a (shop) VALUES (NULL)'
    sync --create --source-table a copy.db
    sql 'INSERT INTO t (shop) VALUES (3)' 'SELECT id FROM t WHERE shop = 3' | is 5

    if on sqlserver; then return; fi
    sql 'INSERT INTO a (id, shop) VALUES (1, 2)'
    dl-sync -t a --create "$DB" twice.db 2>failed.err
    said 'the numbering of id'
    sqlite3 twice.db 'SELECT count(*) FROM a' | is 4
}

@test "a foreign key may refer to a unique index, and in SQLite may ignore case" {
    sqlite3 fk.db "CREATE TABLE parent (id integer PRIMARY KEY, code varchar(5) COLLATE NOCASE NOT NULL UNIQUE);
        CREATE TABLE child (id integer PRIMARY KEY, code varchar(5) REFERENCES parent (code));
        INSERT INTO parent VALUES (1, 'abc'); INSERT INTO child VALUES (1, '$(on sqlite && echo ABC || echo abc)')"
    dl-migrate --init fk.db >plan.csv
    dl-migrate plan.csv --create --from fk.db --to "$DB"
    dl-migrate plan.csv --check --from fk.db --to "$DB"
    run ! sql "INSERT INTO child VALUES (2, 'x')"
}

@test "64 bits go into SQLite" {
    only_on mariadb mysql
    sql 'CREATE TABLE t (id int PRIMARY KEY, b bit(64))' "INSERT INTO t VALUES (1, x'ffffffffffffffff'), (2, 5)"
    dl-sync -t t --create "$DB" copy.db
    dl-sync -t t --check "$DB" copy.db
    sqlite3 copy.db 'SELECT b FROM t' | is 18446744073709551615 5
}

@test "--init's plan copies a table with an awkward key, and warns of one that may be NULL" {
    sqlite3 odd.db "CREATE TABLE a (\"x,y\" int PRIMARY KEY, n int); CREATE TABLE b (\"x.y.z\" int PRIMARY KEY);
        CREATE TABLE c (mail varchar(9) UNIQUE, n int); CREATE TABLE d (code varchar(9) PRIMARY KEY);
        INSERT INTO a VALUES (1, 2); INSERT INTO b VALUES (3); INSERT INTO c VALUES (NULL, 1), ('m', 2);
        INSERT INTO d VALUES (NULL), ('k')"
    dl-migrate --init odd.db 2>failed.err | grep -v '^,[cd],' >plan.csv
    said 'the key of table "c" may be NULL'
    dl-migrate plan.csv --create --from odd.db --to "$DB"
    dl-migrate plan.csv --check --from odd.db --to "$DB"
    csv rest.csv TableName,SyncOptions c,--whole-rows d,--whole-rows
    dl-migrate rest.csv --create --from odd.db --to "$DB"
    dl-migrate rest.csv --check --from odd.db --to "$DB"
    sql 'SELECT count(*) FROM c' 'SELECT count(*) FROM d' | is 2 2
}

@test "a first copy needs no room for its source, unless a late value calls for another type" {
    not_on mariadb mysql # which cannot take a table back
    sqlite3 big.db "CREATE TABLE a (id integer PRIMARY KEY); CREATE TABLE t (id int PRIMARY KEY, n integer, k integer, a integer REFERENCES a);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)
        INSERT INTO t SELECT i, i, i, 1 FROM n; INSERT INTO a VALUES (1); CREATE VIEW v AS SELECT * FROM a"
    csv plan.csv TableName,LookupColumns,TargetTable a,,a1 't,"id,k",t1'
    dl-migrate plan.csv --create --temp-dir missing --from big.db --to "$DB"
    dl-migrate plan.csv --check --from big.db --to "$DB"
    copy=1
    for change in "n = 'many'" "n = x'00'" 'n = 1, k = NULL'; do
        sqlite3 big.db "UPDATE t SET $change WHERE id = 29999"
        sed -i "s/[0-9]\$/$((++copy))/" plan.csv
        dl-migrate plan.csv --create --from big.db --to "$DB" 2>said | awk 'NR > 1 { print $3 }' | is 1 30000
        grep -c 'table "a.*view v' said | is 1
        dl-migrate plan.csv --check --from big.db --to "$DB"
    done
}

@test "a number that comes twice, far apart, is not made a key in SQLite" {
    only_on postgres
    sql 'CREATE TABLE t (id serial, shop int, PRIMARY KEY (id, shop))' \
        'INSERT INTO t (shop) SELECT 1 FROM generate_series(1, 30000)' 'INSERT INTO t VALUES (1, 2)'
    csv plan.csv TableName t
    dl-migrate plan.csv --create --from "$DB" --to copy.db
    sqlite3 copy.db 'SELECT count(*) FROM t' | is 30001
}

@test "SQLite's storage classes survive a copy from a STRICT table or a query" {
    only_on sqlite
    sqlite3 odd.db "CREATE TABLE t (id int PRIMARY KEY, a, b blob); INSERT INTO t VALUES (1, 1, x'41'), (2, 2.5, 'b'), (3, '007', NULL)"
    queries=('SELECT * FROM t' 'SELECT id + 0 AS id, coalesce(a, a) AS a, b FROM t')
    if sqlite3 odd.db 'CREATE TABLE strict (id int PRIMARY KEY, a any, b any) STRICT; INSERT INTO strict SELECT * FROM t'; then
        queries+=('SELECT * FROM strict')
        sync --create --source-table strict odd.db
        sql 'SELECT quote(a), quote(b) FROM t' | is "1|X'41'" "2.5|'b'" "'007'|NULL"
    fi
    for query in "${queries[@]}"; do
        sql 'DROP TABLE IF EXISTS t'
        timeout 20 dl-sync -t t -k id --create --source-query "$query" odd.db "$DB"
        sql 'SELECT quote(a), quote(b) FROM t' | is "1|X'41'" "2.5|'b'" "'007'|NULL"
        sync --check --source-query "$query" odd.db
    done
}

@test "a first copy counts all its rows, and names what a plan's row lacks or an orphan breaks" {
    shop
    sqlite3 shop.db "CREATE TABLE many (id int PRIMARY KEY);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 11000) INSERT INTO many SELECT * FROM n"
    csv many.csv TableName,SyncOptions 'many,--expect-rows 11000'
    dl-migrate many.csv --create --from shop.db --to "$DB"
    csv keyless.csv TableName,SelectCriteria orders,id
    fails 1 LookupColumns dl-migrate keyless.csv --create --from shop.db --to "$DB"
    sqlite3 shop.db 'INSERT INTO orders (id, customer) VALUES (12, 99)'
    run -1 dl-migrate plan.csv --create --from shop.db --to "$DB"
    [[ $(grep -v 'not carried' <<<"$output") = *orders* ]]
}
