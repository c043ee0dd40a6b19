#!/usr/bin/env bats
# Loads beside an application that writes to the same table, and with the least rights.
load databases

# A load in the background has locked what it can, and waits for row 3.
stalled_load() {
    hold BEGIN "UPDATE t SET name = name WHERE id = 3"
    mirror new.csv >load.out 2>&1 3>&- 8>&- &
    LOAD=$!
    let_them_queue
}

# promptly STATEMENT...: fails if one has to wait for a lock.
promptly() {
    if on postgres; then sql 'SET lock_timeout = 1000' "$@"; else sql 'SET innodb_lock_wait_timeout = 1' "$@"; fi
}

others_go_on() {
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(20))' "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')"
    csv new.csv id,name 1,A 2,b 3,C 50,e
    stalled_load
    promptly "UPDATE t SET name = 'mine' WHERE id = 2" "INSERT INTO t VALUES (60, 'mine')"
    release
    wait "$LOAD" || { cat load.out && false; }
    sql 'SELECT * FROM t WHERE id IN (1, 3, 4, 50) ORDER BY id' | is '1|A' '3|C' '50|e'
}

@test "writers of other rows do not wait, in any way of loading" {
    only_on postgres mariadb mysql
    not_on pgbouncer
    each_way others_go_on
}

@test "a load does not wait for a writer of another row, even in a tiny table" {
    only_on postgres mariadb mysql
    three_rows
    csv new.csv id,name 1,Ann 2,Bo 4,Di
    hold BEGIN "UPDATE t SET name = 'theirs' WHERE id = 2"
    sync --apply-deletes --lock-timeout 5 new.csv
}

@test "a table whose key is not enforced is locked whole" {
    only_on postgres
    sql 'CREATE TABLE t (id int, name varchar(20))' 'CREATE INDEX ids ON t (id)' "INSERT INTO t VALUES (1, 'a'), (3, 'c')"
    csv new.csv id,name 1,A 3,C 5,e
    WAY=dl-sync stalled_load
    blocked() { ! promptly "INSERT INTO t VALUES (5, 'twice')" 'DELETE FROM t WHERE id = 5'; }
    until_true blocked
    release
    wait "$LOAD"
    rows | is '1|A' '3|C' '5|e'
}

changed_meanwhile() {
    three_rows
    csv new.csv id,name 1,Ann "$1"
    hold BEGIN "UPDATE t SET name = 'theirs' WHERE id = 3"
    rm -f feed && mkfifo feed
    sync --apply-deletes feed >load.out 2>&1 3>&- 8>&- &
    local load=$!
    # The table is read before the source is read past its header, and a FIFO holds only so much.
    { cat new.csv && seq -f '%g,a name to fill a row' 10 100000; } >feed
    release COMMIT
    if wait "$load"; then false; fi
    grep -E '"id" = "3" was changed since it was read|serialize' load.out || { cat load.out && false; }
    rows | is '1|Anne' '2|Bo' '3|theirs'
}

@test "a row that changed after it was read is not overwritten, nor deleted" {
    not_on sqlserver
    changed_meanwhile 3,Cyril
    start_again
    changed_meanwhile 2,Bo
}

@test "--lock-timeout gives up, in any way of loading" {
    three_rows
    csv new.csv id,name 1,Ann
    csv plan.csv TableName,Mode t,upsert
    mkdir files && cp new.csv files/t.csv
    csv d.csv _op,id,name update,1,Ann
    rows >before
    hold
    fails 1 ock sync --lock-timeout 0.2 new.csv
    fails 1 ock dl-migrate plan.csv --from files --to "$DB" --lock-timeout 0.2
    run ! apply -k id --lock-timeout 0.2 <d.csv
    release
    rows | diff before -
    fails 2 'number of seconds' sync --lock-timeout soon new.csv
}

@test "--lock-timeout also ends the wait for another load" {
    three_rows
    csv new.csv id,name 1,Ann
    mkfifo feed
    sync feed >/dev/null 3>&- &
    local first=$!
    exec 7>feed
    fails 1 ock sync --lock-timeout 0.2 new.csv
    cat new.csv >&7
    exec 7>&-
    wait "$first"
}

@test "beside pgbench, no update is lost and no writer of other rows waits" {
    only_on postgres
    not_on pgbouncer
    sql 'CREATE TABLE t (id int PRIMARY KEY, name text, n int)' "INSERT INTO t SELECT i, 'a', 0 FROM generate_series(1, 4000) i"
    # Rows 1 to 2000 are the load's. A wait for a lock stops the writer of the others.
    csv others.sql '\set id random(2001, 3000)' 'UPDATE t SET n = n + 1 WHERE id = :id;'
    csv same.sql '\set id random(1, 2000)' 'UPDATE t SET n = n + 1 WHERE id = :id;'
    bench() { pgbench -n -T 3 -R 300 -h "$DL_POSTGRES" -p "$DL_POSTGRES_PORT" -f "$1.sql" "$(database_name main)" >"$1.out" 3>&-; }
    PGOPTIONS='-c lock_timeout=1' bench others &
    local others=$!
    bench same &
    local same=$! round=0
    while [ "$round" = 0 ] || kill -0 "$same" 2>/dev/null; do
        round=$((round + 1))
        { echo id,name && seq -f "%g,round $round" 2000; } | sync --partial -
    done
    wait "$others"
    wait "$same"
    total=$(awk '/actually processed/ { sum += $NF } END { print sum }' others.out same.out)
    sql 'SELECT sum(n) FROM t' | is "$total"
    sql "SELECT count(*) FROM t WHERE name = 'round $round'" | is 2000
}

# user RIGHTS: $AS is a URL for someone who has just these on table t.
user() {
    local name
    name=$(database_name main)
    if on postgres; then
        sql "CREATE ROLE least LOGIN PASSWORD 'secret'" "GRANT $1 ON t TO least" "REVOKE TEMP ON DATABASE $name FROM PUBLIC"
        [ "$1" = SELECT ] || sql "GRANT TEMP ON DATABASE $name TO least"
        UNDO+=('DROP ROLE least')
        PORT=$DL_POSTGRES_PORT
    else
        sql "CREATE USER least IDENTIFIED BY 'secret'" "GRANT $1 ON t TO least"
        [ "$1" = SELECT ] || sql "GRANT CREATE TEMPORARY TABLES ON $name.* TO least"
        undo_later 'DROP USER least'
    fi
    AS=$KIND://least:secret@localhost:$PORT/$name
}

@test "the grants that the manual lists are enough to load, reject and undo" {
    only_on postgres mariadb mysql
    sql 'CREATE TABLE kinds (id int PRIMARY KEY)' 'INSERT INTO kinds VALUES (1)' \
        'CREATE TABLE t (id int PRIMARY KEY, name varchar(9) UNIQUE, kind int CHECK (kind > 0), FOREIGN KEY (kind) REFERENCES kinds (id))' \
        "INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 1), (3, 'c', 1)"
    user 'SELECT, INSERT, UPDATE, DELETE'
    csv new.csv id,name,kind 1,A1,1 2,b,1 4,d,1 5,e,2 6,b,1 7,g,0
    dl-sync -t t --apply-deletes --reject r.csv --delta d.csv new.csv "$AS" | is 't: 1 inserted, 1 updated, 1 deleted, 1 unchanged, 3 rejected'
    if ! on postgres; then # where foreign keys are hidden from this user
        refused 'cannot be undone' dl-sync -t t --undo d.csv "$AS"
        sed -i 's/|_cascaded//; s/_cascaded//' d.csv
        refused 'cannot see' dl-sync -t t --undo d.csv "$AS"
        sql "GRANT SELECT ON $(database_name main).* TO least"
    fi
    dl-sync -t t --undo d.csv "$AS"
    rows | is '1|a|1' '2|b|1' '3|c|1'
}

@test "--check needs only the right to read, even with --delta" {
    only_on postgres mariadb mysql
    sql 'CREATE TABLE t (id int PRIMARY KEY, price decimal(5,2), name varchar(9), note varchar(9))' "INSERT INTO t VALUES (1, 1, 'a', 'x'), (2, 2, 'b', 'y')"
    user SELECT
    csv new.csv id,price,name 1,1,a 2,2.0,b
    dl-sync -t t --check --apply-deletes new.csv "$AS"
    csv new.csv id,price,name 1,1,A 3,3.25,c
    run -3 dl-sync -t t --check --apply-deletes --delta plan.csv new.csv "$AS"
    sed 1d plan.csv | is update,1,1.00,A,x,name,1,1.00,a,x 'insert,3,3.25,c,,id|price|name,,,,' delete,2,2.00,b,y,,2,2.00,b,y
    sync --apply plan.csv
    rows | is '1|1.00|A|x' '3|3.25|c|NULL'
}
