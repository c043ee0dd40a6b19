#!/usr/bin/env bats
# --check, --delta, --apply and --undo.
load databases

priced() {
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(20), price decimal(6,2), note varchar(9) DEFAULT 'new')" \
        "INSERT INTO t VALUES (1, 'Ann', 1, 'a'), (2, 'Bo', 2.5, NULL), (3, 'Cy', 3, '')"
    csv new.csv id,name,price 1,Anne,1 2,Bo,2.50 4,Di,4.5
    rows >original
}

# exits STATUS COMMAND...
exits() {
    local status=0
    "${@:2}" || status=$?
    [ "$status" = "$1" ]
}

@test "--check exits with 3 if the load would change anything, and changes nothing" {
    priced
    exits 3 sync --check --apply-deletes new.csv | is 't: 1 inserted, 1 updated, 1 deleted, 1 unchanged (check)'
    rows | diff original -
    sync new.csv
    sync --check new.csv
    exits 3 sync --check --apply-deletes new.csv
}

@test "--check waits for no writer" {
    not_on sqlserver
    three_rows
    csv new.csv id,name 1,Ann
    hold
    exits 3 sync --check --apply-deletes --lock-timeout 5 new.csv
}

@test "--check in dl-migrate reconciles two databases" {
    three_rows
    create_database other
    ON=other three_rows
    csv plan.csv TableName,Mode t,mirror
    dl-migrate plan.csv --from "$(url other)" --to "$DB" --check
    ON=other sql 'DELETE FROM t WHERE id = 2'
    exits 3 dl-migrate plan.csv --from "$(url other)" --to "$DB" --check --stats s.json
    jq '.targets[0].tables[0].deleted' s.json | is 1
    rows | is '1|Anne' '2|Bo' '3|Cy'
}

@test "a delta has every column as it is stored, and is private" {
    priced
    touch d.csv
    sync --apply-deletes --delta d.csv new.csv
    stat -c %a d.csv | is 600
    one=1.00 three=3.00 four=4.50
    if on sqlite; then one=1 three=3 four=4.5; fi
    is _op,id,name,price,note,_changed,Dest_id,Dest_name,Dest_price,Dest_note "update,1,Anne,$one,a,name,1,Ann,$one,a" \
        "insert,4,Di,$four,new,,,,," "delete,3,Cy,$three,\"\",,3,Cy,$three,\"\"" <d.csv
    sync --undo d.csv | is 't: 1 inserted, 1 updated, 1 deleted, 0 unchanged'
    rows | diff original -
    sync --apply d.csv
    sync --check --apply-deletes new.csv
}

@test "a reviewed delta is applied, with the table's defaults, and then undone" {
    priced
    exits 3 sync --check --apply-deletes --delta plan.csv new.csv
    dl-show -k id plan.csv >/dev/null
    sync --apply plan.csv --delta done.csv
    sql 'SELECT id, name, note FROM t ORDER BY id' | is '1|Anne|a' '2|Bo|NULL' '4|Di|new'
    refused 'this delta is from --check' sync --undo plan.csv
    sync --undo done.csv
    rows | diff original -
}

@test "a delta is applied within a brake that is given, and is not taken for a source" {
    priced
    exits 3 sync --check --apply-deletes --delta plan.csv new.csv
    refused 'refusing to delete 1 of' sync --apply plan.csv --max-delete 0
    refused 'is a delta' sync plan.csv
    sync --apply plan.csv --max-delete 1
}

@test "a delta is refused if any column of its rows has changed since" {
    priced
    sync --apply-deletes --delta d.csv new.csv
    refused 'since the delta was saved' sync --apply d.csv
    for id in 1 4; do
        sql "UPDATE t SET note = 'x' WHERE id = $id"
        refused "\"id\" = \"$id\" was changed since" sync --undo d.csv
        sql "UPDATE t SET note = CASE id WHEN 1 THEN 'a' ELSE 'new' END WHERE id = $id"
    done
    sql "UPDATE t SET note = 'x' WHERE id = 2"
    sync --undo d.csv
    refused 'since the delta was saved' sync --undo d.csv
    head -c -1 d.csv >cut.csv
    refused 'cut short' sync --apply cut.csv
    refused 'is not a delta' sync --apply new.csv
}

@test "a first load is undone, with no brake" {
    { echo id,name && seq -f '%g,n' 50; } >new.csv
    sync -k id --create --delta d.csv new.csv
    sync --undo d.csv
    sql 'SELECT count(*) FROM t' | is 0
}

@test "an undo that cannot be whole is refused" {
    three_rows
    sql 'CREATE TABLE c (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)' 'INSERT INTO c VALUES (1, 3)'
    csv new.csv id,name 1,Anne 2,Bo
    sync --apply-deletes --delta d.csv new.csv
    refused 'cannot be undone' sync --undo d.csv
    echo 4,Di >>new.csv
    sync --delta d.csv new.csv
    sql 'INSERT INTO c VALUES (2, 4)'
    KEPT='t c' refused 'would cascade' sync --undo d.csv
}

# days OPTION...: each day is checked, applied and undone, then loaded; and then all are undone.
days() {
    local day=0 rows
    for rows in '1,a 2,b 3,c' '1,A 2,b 4,d' '1,A 2,B 3,C'; do
        day=$((day + 1))
        tr ' ' '\n' <<<"id,name $rows" >new.csv
        local options=(-k id --apply-deletes --as-of "2024-01-0$day" "$@")
        rows >"before$day"
        exits 3 sync "${options[@]}" --check --delta plan.csv new.csv
        sync "${options[@]}" --apply plan.csv --delta done.csv
        sql "SELECT $SHOWN FROM t" | sort >applied
        sync "${options[@]}" --undo done.csv
        rows | diff "before$day" -
        sync "${options[@]}" --delta "d$day.csv" new.csv
        sql "SELECT $SHOWN FROM t" | sort | diff applied -
    done
    refused 'since the delta was saved' sync "${options[@]}" --undo d2.csv
    for day in 3 2 1; do
        sync "${options[@]}" --undo "d$day.csv"
        rows | diff "before$day" -
    done
}

@test "soft deletes and revivals are applied and undone" {
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(9), note varchar(9) DEFAULT 'n', gone $STAMP NULL)"
    SHOWN='*' days --soft-delete gone
}

@test "a history with a surrogate key is applied and undone" {
    sql "CREATE TABLE t (row_id $SERIAL, id int, name varchar(9), note varchar(9) DEFAULT 'n', since $STAMP, upto $STAMP NULL, live $BOOL)"
    SHOWN='id, name, note, since, upto, live' days --history since,upto,live
}

@test "a history with no key of its own is applied and undone" {
    sql "CREATE TABLE t (id int, since $INSTANT, name varchar(9), note varchar(9), upto $INSTANT)"
    SHOWN='*' days --history since,upto --open-end 2037-12-31
}

@test "a history by a flag alone is applied and undone" {
    sql "CREATE TABLE t (row_id $SERIAL, id int, name varchar(9), note varchar(9), live char(1))"
    SHOWN='id, name, live' days --history live --flag-values Y,N
}

@test "a closed version is not reopened under a later one" {
    sql "CREATE TABLE t (id int, name varchar(9), since $STAMP, upto $STAMP NULL)"
    options=(-k id --history 'since,upto' --apply-deletes)
    csv both.csv id,name 1,a 2,b
    csv one.csv id,name 1,a
    sync "${options[@]}" --as-of 2024-01-01 both.csv
    sync "${options[@]}" --as-of 2024-01-02 --delta d.csv one.csv
    sync "${options[@]}" --as-of 2024-01-03 both.csv
    refused 'was added since' sync "${options[@]}" --undo d.csv
    sync "${options[@]}" --as-of 2024-01-04 one.csv
    refused 'would overlap' sync "${options[@]}" --undo d.csv
}

@test "a key that was respelled gets its old spelling back" {
    not_on postgres
    sql "CREATE TABLE t (id varchar(9) $(! on sqlite || echo COLLATE NOCASE) PRIMARY KEY, n int)" "INSERT INTO t VALUES ('ann', 1)"
    csv new.csv id,n ANN,1
    sync --apply-deletes --delta d.csv new.csv
    rows | is 'ANN|1'
    sync --undo d.csv
    rows | is 'ann|1'
    sync --apply d.csv
    sql "UPDATE t SET id = 'Ann'"
    refused 'was changed since' sync --undo d.csv
}

@test "only the columns that changed are set" {
    only_on postgres sqlite mariadb mysql
    if on mariadb mysql; then
        sql "CREATE TABLE t (id int PRIMARY KEY, v int, u datetime DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP)" 'INSERT INTO t (id, v) VALUES (1, 1)'
        wanted=("SELECT count(*) FROM t WHERE u > '2021-01-01'" 1)
    else
        sql 'CREATE TABLE t (id int PRIMARY KEY, v int, u int)' 'CREATE TABLE log (n int)' 'INSERT INTO t VALUES (1, 1, 1)'
        trigger AFTER 'UPDATE OF u' t 'INSERT INTO log VALUES (1)'
        wanted=('SELECT count(*) FROM log' 0)
    fi
    csv new.csv id,v 1,2
    exits 3 sync --check --delta plan.csv new.csv
    sync --apply plan.csv
    sql "${wanted[0]}" | is "${wanted[1]}"
}

@test "a surrogate key that was given out again is undone" {
    only_on sqlite
    sql 'CREATE TABLE t (id integer PRIMARY KEY, k text NOT NULL UNIQUE)' "INSERT INTO t (k) VALUES ('a'), ('b')"
    csv new.csv k a c
    sync --apply-deletes --delta d.csv new.csv
    sync --undo d.csv
    rows | is '1|a' '2|b'
}

@test "a value that an insert does not list is refused, not dropped" {
    priced
    exits 3 sync --check --delta plan.csv new.csv
    sed -i 's/^\(insert,4,Di,[^,]*,\)/\1typed/' plan.csv
    refused 'does not list it' sync --apply plan.csv
}

@test "SQLite's storage classes survive an undo" {
    only_on sqlite
    sql 'CREATE TABLE t (id int PRIMARY KEY, v, w text)' "INSERT INTO t VALUES (1, 42, '007'), (2, '42', x'00ff'), (3, x'00ff', '\\x00ff'),
        (4, '\\x00ff', ''), (5, 1.0, char(1, 65)), (6, 9e999, NULL), (7, 0.1 + 0.2, 'a\"b')"
    dump() { sql 'SELECT id, quote(v), quote(w) FROM t ORDER BY id'; }
    dump >original
    csv new.csv id 8
    sync --apply-deletes --max-delete 7 --delta d.csv new.csv
    sync --undo d.csv
    dump | diff original -
}
