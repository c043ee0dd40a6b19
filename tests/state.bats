#!/usr/bin/env bats
# --state, and loads of a few rows: less is read, and the result is that of a full read.
load databases

# numbers ROWS: table t, and the same rows in new.csv.
numbers() {
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(40), n int)'
    { echo id,name,n && seq -f '%g,a name,0' "$1"; } >new.csv
    sync new.csv >/dev/null
}

# remembering OPTION...: prints the rows inserted, updated and deleted, and those read from the table.
remembering() {
    sync --state state --apply-deletes --stats s.json "$@" >/dev/null 2>said || { cat said && false; }
    jq -r '"\(.insert) \(.update) \(.delete) \(.target_rows_read)"' s.json
}

@test "a table is read once, and after that only what others have changed" {
    numbers 2000
    remembering new.csv | is '0 0 0 2000'
    stat -c %a state state/* | is 700 600
    remembering new.csv | is '0 0 0 0'
    sed -i 's/^5,a name/5,another/; /^6,/d; $a2001,new,0' new.csv
    remembering new.csv | is '1 1 1 0'
    remembering new.csv | is '0 0 0 0'
    sql 'UPDATE t SET n = 1 WHERE id = 7' 'DELETE FROM t WHERE id = 8' "INSERT INTO t VALUES (9999, 'theirs', 0)"
    remembering new.csv | cut -d' ' -f1-3 | is '1 1 1'
    jq -e '.target_rows_read < 10' s.json
    remembering new.csv | is '0 0 0 0'
    is <said
}

@test "a first load is remembered, and so is what a trigger made of a row" {
    not_on sqlserver
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(9), stamp int)'
    csv new.csv id,name,stamp 1,a,0 2,b,0
    remembering --ignore stamp new.csv | is '2 0 0 0'
    case $DIALECT in
    postgres) trigger BEFORE UPDATE t 'NEW.stamp := 7' ;;
    mysql) trigger BEFORE UPDATE t 'SET NEW.stamp = 7' ;;
    sqlite) trigger AFTER UPDATE t 'UPDATE t SET stamp = 7 WHERE id = NEW.id' ;;
    esac
    csv new.csv id,name,stamp 1,A,0 2,b,0
    remembering --ignore stamp new.csv | is '0 1 0 0'
    remembering --ignore stamp new.csv | is '0 0 0 0'
}

@test "a state that is damaged, another table's or not private is not used" {
    numbers 500
    remembering new.csv
    base=$(echo state/*)
    # shellcheck disable=SC2016
    for harm in 'printf X | dd of=$0 bs=1 seek=9000 conv=notrunc status=none' 'truncate -s -9 $0' 'truncate -s 3 $0' 'chmod g+w $0'; do
        bash -c "$harm" "$base"
        remembering new.csv | is '0 0 0 500'
        grep -F 'is read in full, since its state' said
    done
    sql 'CREATE TABLE u (id int PRIMARY KEY, name varchar(40), n int)' "INSERT INTO u VALUES (1, 'other', 0)"
    csv u.csv id,name,n 1,other,0
    dl-sync -t u --state other u.csv "$DB"
    cp other/* "$base"
    remembering new.csv | cut -d' ' -f1-3 | is '0 0 0'
}

@test "a label that is renamed, or a column that is made anew, is seen" {
    only_on postgres
    sql "CREATE TYPE mood AS ENUM ('ok', 'bad')" 'CREATE TABLE t (id int PRIMARY KEY, m mood, n int)' "INSERT INTO t VALUES (1, 'ok', 1)"
    csv new.csv id,m,n 1,ok,1
    remembering new.csv | is '0 0 0 1'
    sql "ALTER TYPE mood RENAME VALUE 'ok' TO 'fine'" "ALTER TYPE mood RENAME VALUE 'bad' TO 'ok'"
    remembering new.csv | is '0 1 0 1'
    sql 'ALTER TABLE t DROP n' 'ALTER TABLE t ADD n int DEFAULT 5'
    remembering new.csv | is '0 1 0 1'
    sql 'VACUUM FULL t'
    remembering new.csv | is '0 0 0 1'
}

@test "a transaction that commits late is seen" {
    not_on sqlite sqlserver
    numbers 100
    hold BEGIN "UPDATE t SET name = 'late' WHERE id = 50"
    remembering new.csv | is '0 0 0 100'
    release COMMIT
    remembering new.csv | cut -d' ' -f1-3 | is '0 1 0'
}

@test "a change that prints alike in some setting is seen" {
    sql "CREATE TABLE t (id int PRIMARY KEY, f $(on sqlserver && echo real || echo 'float(24)'), a varchar(5), b varchar(5))" \
        "INSERT INTO t VALUES (1, 1.000001, 'a', 'bc'), (2, 1, 'NULL', ''), (3, 1, 'x', 'x')"
    dl-export "$DB" -t t >new.csv
    remembering new.csv | is '0 0 0 3'
    for change in 'f = 1.000002 WHERE id = 1' "a = 'ab', b = 'c' WHERE id = 1" 'a = NULL WHERE id = 2' 'b = NULL WHERE id = 2' \
        "a = 'X' WHERE id = 3" "a = 'x ' WHERE id = 3"; do
        sql "UPDATE t SET $change"
        remembering new.csv | cut -d' ' -f1-3 | is '0 1 0'
    done
}

@test "a database source is remembered too, by dl-sync and dl-migrate" {
    create_database other
    DB=$(url other) ON=other numbers 1000
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(40), n int)'
    remembering "$(url other)" | is '1000 0 0 0'
    ON=other sql 'UPDATE t SET n = 1 WHERE id = 7'
    remembering "$(url other)" | is '0 1 0 0'
    jq -e '.source_rows_read | . > 0 and . < 5' s.json
    remembering --partial --source-query 'SELECT id, n FROM t WHERE id > 500' "$(url other)"
    remembering --partial --source-query 'SELECT id, n FROM t WHERE id > 500' "$(url other)" | is '0 0 0 0'
    jq .source_rows_read s.json | is 0
    csv plan.csv TableName,Mode t,mirror
    ON=other sql 'DELETE FROM t WHERE id = 8'
    for _ in 1 2; do dl-migrate plan.csv --from "$(url other)" --to "$DB" --state state --stats s.json; done
    jq -c '.targets[0].tables[0] | [.source_rows_read, .target_rows_read]' s.json | is '[0,0]'
    rows | diff <(ON=other rows) -
}

@test "with a state, any run of events gives what a full read gives" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(40), n int)'
    export -f sql client database_name
    export KIND SOCKET DATABASE
    DATABASE=$(database_name main) python3 "$ROOT/tests/state_model.py" "$DB" "${DL_SEED:-1}"
}

@test "a few rows are looked up, and the rest of the table is not read" {
    numbers 1000
    csv few.csv id,name,n 005,five,0 6,'a name',0 2000,new,0
    sync --partial --stats s.json few.csv | is 't: 1 inserted, 1 updated, 0 deleted, 1 unchanged'
    jq -c '[.source_rows_read, .target_rows_read]' s.json | is '[3,2]'
    sync --partial --stats s.json - <few.csv | is 't: 0 inserted, 0 updated, 0 deleted, 3 unchanged'
    jq .target_rows_read s.json | is 3
    sync --stats s.json few.csv
    jq .target_rows_read s.json | is 1001
}

@test "keys of text, and of several columns, are looked up as they are compared" {
    sql 'CREATE TABLE t (shop int, code varchar(20), n int)'
    { echo shop,code,n && seq -f '1,c%g,0' 400 && echo "2,it's \\ é,0" && echo ',null shop,0'; } >new.csv
    sync -k shop,code new.csv
    csv few.csv shop,code,n "2,it's \\ é,1" ',null shop,1' 1,c7,0
    sync -k shop,code --partial --stats s.json few.csv | is 't: 0 inserted, 2 updated, 0 deleted, 1 unchanged'
    csv few.csv shop,code,n '1, C7 ,5'
    sync -k shop,code:ci:trim --partial few.csv | is 't: 0 inserted, 1 updated, 0 deleted, 0 unchanged'
}

@test "a few rows find a UUID that is stored in upper case" {
    only_on sqlite
    key=A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11
    sql 'CREATE TABLE t (k uuid PRIMARY KEY, v text)' "INSERT INTO t VALUES ('$key', 'old')" \
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999)
            INSERT INTO t SELECT printf('%08d-9c0b-4ef8-bb6d-6bb9bd380a11', i), 'other' FROM n"
    csv new.csv k,v "$key,new"
    sync --partial new.csv | is 't: 0 inserted, 1 updated, 0 deleted, 0 unchanged'
    sql "SELECT k FROM t WHERE v <> 'other'" | is "$key"
}
