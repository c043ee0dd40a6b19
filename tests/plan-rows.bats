#!/usr/bin/env bats
# A plan's row can name its own target, files and options.
load databases

migrate() {
    dl-migrate plan.csv --from drop --to "$DB" "$@" | awk 'NR > 1 { $1 = ""; print substr($0, 2) }'
}

@test "a row's target, files and options are its own" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(9), amount decimal(7,2), stamp int)' \
        'CREATE TABLE u (id int PRIMARY KEY, name varchar(9))' "INSERT INTO t VALUES (1, 'Ann', 1200, 1), (9, 'Zed', 0, 0)"
    mkdir drop
    csv drop/part-1.csv 'Nr;Name;Betrag;stamp' '1;Ann;1.200;2'
    csv drop/part-2.csv 'Nr;Name;Betrag;stamp' '2;Bo;2,50;2'
    csv drop/u.csv id,name 1,Ann
    csv plan.csv TableName,TargetTable,SourceFiles,SyncOptions \
        "kunde,t,part-*.csv,\"--map 'Nr=id,Betrag=amount' --decimal , --ignore stamp --apply-deletes\"" u,,,
    migrate | is 't 1 0 1 1 0' 'u 1 0 0 0 0'
    sql 'SELECT id, stamp FROM t WHERE amount IN (1200, 2.5) ORDER BY id' | is '1|1' '2|2'
}

@test "one source feeds a history and a table with no key" {
    mkdir drop
    csv drop/c.csv id,name 1,Ann 2,Bo
    csv plan.csv TableName,TargetTable,Mode,SyncOptions 'c,h,mirror,"-k id --history since,upto"' 'c,w,mirror,--whole-rows'
    migrate --create | is 'h 2 0 0 0 0' 'w 2 0 0 0 0'
    csv drop/c.csv id,name 1,Anna 2,Bo
    migrate | is 'h 0 1 0 1 0' 'w 1 0 1 1 0'
    sql 'SELECT name FROM h WHERE upto IS NOT NULL' | is Ann
}

@test "rows that differ and are left alone are counted apart from those that are the same" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(9))' "INSERT INTO t VALUES (1, 'Ann'), (2, 'Bo')"
    mkdir drop
    csv drop/t.csv id,name 1,Ann 2,Bob 3,Cy
    csv plan.csv TableName t
    migrate --stats run.json | is 't 1 0 0 1 1'
    jq -c '.targets[0].tables[0] | [.unchanged, .ignored]' run.json | is '[1,1]'
}

@test "a row's bad options name its line, before any database is touched" {
    mkdir drop
    csv plan.csv TableName,SyncOptions t, u,--dry-run
    fails 2 'line 3: unknown option "--dry-run"' dl-migrate plan.csv --from drop --to "$DB"
    csv plan.csv TableName,SyncOptions 't,--ignore a b'
    fails 2 '"b" is not an option' dl-migrate plan.csv --from drop --to "$DB"
    csv plan.csv TableName,NeedToDelete,SyncOptions 't,1,--soft-delete gone'
    fails 1 'cannot go with' dl-migrate plan.csv --from drop --to "$DB"
}

@test "--init ignores a column that a trigger stamps, so a mirror settles" {
    not_on sqlserver
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(9), changed $STAMP)" "INSERT INTO t VALUES (1, 'Ann', '2020-01-01 00:00:00')"
    case $DIALECT in
    sqlite) trigger AFTER UPDATE t 'UPDATE t SET changed = CURRENT_TIMESTAMP WHERE id = NEW.id' ;;
    postgres) trigger BEFORE UPDATE t 'NEW.changed := now()' ;;
    mysql) trigger BEFORE UPDATE t 'SET NEW.changed = now()' ;;
    esac
    dl-migrate --init "$DB" | sed 's/upsert$/mirror/' >plan.csv
    grep -F 'id,--ignore changed,mirror' plan.csv
    mkdir drop
    csv drop/t.csv id,name,changed '1,Anna,2021-01-01 00:00:00'
    migrate | is 't 0 1 0 0 0'
    migrate | is 't 0 0 0 1 0'
}

@test "two names for one table are refused" {
    sql 'CREATE TABLE t (id int PRIMARY KEY)' 'INSERT INTO t VALUES (1), (2)'
    mkdir drop
    csv drop/a.csv id 1
    csv drop/b.csv id 2
    csv plan.csv TableName,TargetTable,Mode a,t,mirror b,T,mirror
    refused 'is in the plan twice' dl-migrate plan.csv --from drop --to "$DB"
}

@test "rows that share a source, or name their files, each have rejects that can be loaded" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0))' 'CREATE TABLE u (id int PRIMARY KEY, n int CHECK (n < 9))'
    mkdir drop
    csv drop/c.csv id,n 1,0 2,9 3,5
    sql 'CREATE TABLE v (id int PRIMARY KEY, n int CHECK (n > 0))'
    csv drop/part-1.csv 'Nr;n' '4;0' '5;1'
    csv plan.csv TableName,TargetTable,SourceFiles,SyncOptions c,t,, c,u,, 'v,,part-*.csv,--map Nr=id'
    migrate --reject bad | is 't 2 0 0 0 0' 'u 2 0 0 0 0' 'v 1 0 0 0 0'
    sed -i 's/^\([0-9]\),[09],/\1,7,/' bad/*/rejects-for-[tuv].csv
    dl-migrate plan.csv --from bad/* --to "$DB"
    sql 'SELECT id FROM t WHERE n = 7' 'SELECT id FROM u WHERE n = 7' 'SELECT id FROM v WHERE n = 7' | is 1 2 4
}
