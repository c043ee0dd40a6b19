#!/usr/bin/env bats
load databases

@test "a delta's inserts, updates and deletes are applied" {
    three_rows
    csv d.csv _op,id,name update,1,Ann insert,4, delete,3,Cy
    apply -k id --apply-deletes --stats s.json d.csv
    rows | is '1|Ann' '2|Bo' '4|NULL'
    jq -c '[.status, .insert, .update, .delete]' s.json | is '["ok",1,1,1]'
}

@test "the four stages make the table equal the source" {
    three_rows
    csv new.csv name,id Di,4 '"Ann, Jr",1' Bo,2
    stages id new.csv <(dl-export "$DB" -t t) | apply -k id --apply-deletes
    rows | is '1|Ann, Jr' '2|Bo' '4|Di'
}

@test "deletes are reported and left out unless asked for" {
    three_rows
    csv d.csv _op,id,name delete,3,Cy
    apply -k id d.csv 2>said
    grep -q '1 delete was left out' said
    rows | is '1|Anne' '2|Bo' '3|Cy'
}

@test "an empty delta changes nothing and succeeds" {
    three_rows
    echo _op,id,name | apply -k id
    rows | is '1|Anne' '2|Bo' '3|Cy'
}

@test "a stale export is refused, with the key and its line" {
    three_rows
    csv d.csv _op,id,name update,1,Ann insert,2,Again
    refused 'id = 2 (line 3 of "d.csv") is to be inserted, but already exists' apply -k id d.csv
    csv d.csv _op,id,name insert,5,Ed update,9,Nobody
    refused 'matches 0 rows' apply -k id d.csv
    csv d.csv _op,id,name delete,9,Nobody
    refused 'matches 0 rows' apply -k id --apply-deletes d.csv
}

@test "a key spelled two ways is not deleted and inserted again" {
    three_rows
    csv d.csv _op,id,name insert,003,Cy delete,3,Cy
    refused 'comes twice' apply -k id --apply-deletes d.csv
    refused 'already exists' apply -k id d.csv
}

@test "a key that matches two rows is refused" {
    sql "CREATE TABLE t (id int, name varchar(9))" "INSERT INTO t VALUES (1, 'a'), (1, 'b')"
    csv d.csv _op,id,name update,1,c
    refused 'matches 2 rows' apply -k id d.csv
}

@test "the database's own error undoes the whole load" {
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(9) NOT NULL)" "INSERT INTO t VALUES (1, 'a')"
    csv d.csv _op,id,name update,1,b insert,2,
    refused name apply -k id d.csv
}

@test "the brake stops deleting everything, or more than 10 rows and a fifth" {
    sql "CREATE TABLE t (id int PRIMARY KEY)"
    deletes() { echo _op,id && seq -f delete,%g "$@"; }
    { echo id && seq 100; } | apply --op insert
    refused 'refusing to delete 21 of 100 rows' apply -k id --apply-deletes < <(deletes 21)
    refused 'refusing' apply -k id --apply-deletes --max-delete 5 < <(deletes 6)
    refused 'refusing' apply -k id --apply-deletes --max-delete 50% < <(deletes 51)
    deletes 20 | apply -k id --apply-deletes
    deletes 21 60 | apply -k id --apply-deletes --max-delete 50%
    deletes 61 85 | apply -k id --apply-deletes --max-delete 25
    deletes 86 95 | apply -k id --apply-deletes
    refused 'refusing to delete 5 of 5 rows' apply -k id --apply-deletes < <(deletes 96 100)
    deletes 96 100 | apply -k id --apply-deletes --max-delete 100%
    sql 'SELECT count(*) FROM t' | is 0
}

@test "a source with only a header is refused, and the table kept" {
    three_rows
    csv new.csv id,name
    refused 'refusing to delete 3 of 3' apply -k id --apply-deletes < <(dl-diff -k id new.csv <(dl-export "$DB" -t t))
    refused 'refusing to delete 3 of 3' apply -k id --apply-deletes < <(stages id new.csv <(dl-export "$DB" -t t))
}

@test "a table that is all key, with NULL in part of it" {
    sql "CREATE TABLE t (a int, b varchar(5))" "INSERT INTO t VALUES (1, 'x'), (1, NULL), (2, NULL)"
    csv d.csv _op,a,b delete,1, insert,3, update,1,x
    apply -k a,b --apply-deletes d.csv
    rows | is '1|x' '2|NULL' '3|NULL'
    csv d.csv _op,a,b insert,2,
    refused 'already exists' apply -k a,b d.csv
}

@test "a change of case or padding, or from NULL to empty, is a change" {
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(9))" \
        "INSERT INTO t VALUES (1, 'Other'), (2, 'a'), (3, NULL)"
    csv d.csv _op,id,name update,1,OTHER 'update,2,a ' 'update,3,""'
    apply -k id d.csv
    rows | is '1|OTHER' '2|a ' '3|'
}

@test "a row whose stored values would not change is not rewritten" {
    sql "CREATE TABLE t (id int PRIMARY KEY, n decimal(5,2))" "INSERT INTO t VALUES (1, 1.5), (2, 2)"
    csv d.csv _op,id,n update,1,1.500 update,2,3
    apply -k id --dry-run d.csv | grep 'dry run: would update 1' >/dev/null
    sql 'SELECT id FROM t WHERE n = 2' | is 2
}

@test "foreign keys are enforced" {
    three_rows
    sql "CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES t (id))" "INSERT INTO child VALUES (3)"
    csv d.csv _op,id,name delete,3,Cy update,1,Ann
    refused onstraint apply -k id --apply-deletes d.csv
}

@test "an update is not lost to a cascade from a delete" {
    only_on postgres sqlite mariadb mysql
    sql "CREATE TABLE t (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES t (id) ON DELETE CASCADE)" \
        "INSERT INTO t VALUES (1, NULL), (2, NULL), (3, 2)"
    csv d.csv _op,id,boss delete,2, update,3,1
    if [ "$KIND" = postgres ]; then
        apply -k id --apply-deletes d.csv
        rows | is '1|NULL' '3|1'
    else
        refused 'kept the row' apply -k id --apply-deletes d.csv
    fi
}

@test "a unique value can pass from a deleted or updated row to a new one" {
    sql "CREATE TABLE t (id int PRIMARY KEY, mail varchar(9) UNIQUE)" "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')"
    csv d.csv _op,id,mail insert,4,b update,2,a delete,1,a
    apply -k id --apply-deletes d.csv
    rows | is '2|a' '3|c' '4|b'
}

@test "identity values are kept, and the next one follows them" {
    sql "CREATE TABLE t (id $SERIAL, name varchar(9))"
    csv d.csv _op,id,name insert,0,zero insert,41,a
    apply -k id d.csv
    sql "INSERT INTO t (name) VALUES ('next')"
    rows | is '0|zero' '41|a' '42|next'
    csv d.csv _op,id,name insert,7,low
    apply -k id d.csv
    sql "INSERT INTO t (name) VALUES ('last')" "SELECT id FROM t WHERE name = 'last' AND id > 42" | grep . >/dev/null
}

@test "--no-insert, --no-update and --keep" {
    sql "CREATE TABLE t (id int PRIMARY KEY, a int, b int)" "INSERT INTO t VALUES (1, 1, 1)"
    csv d.csv _op,id,a,b update,1,2,2 insert,2,2,2
    apply -k id --no-insert --keep b d.csv
    rows | is '1|2|1'
    apply -k id --no-update --keep b d.csv
    rows | is '1|2|1' '2|2|2'
}

@test "--where bounds the matching and the brake" {
    sql "CREATE TABLE t (id int, shop int, name varchar(9))" \
        "INSERT INTO t VALUES (1, 1, 'a'), (1, 2, 'b'), (2, 2, 'c'), (3, 1, 'd')"
    csv d.csv _op,id,name update,1,z delete,3,d
    apply -k id --where 'shop = 1 -- one shop' --apply-deletes d.csv
    rows | is '1|1|z' '1|2|b' '2|2|c'
    csv d.csv _op,id,name delete,1,z
    refused 'delete 1 of 1' apply -k id --where 'shop = 1' --apply-deletes d.csv
    csv d.csv _op,id,name insert,2,new
    refused 'outside --where' apply -k id --where 'shop = 1' d.csv
}

@test "a plain table loads with --op" {
    three_rows
    csv p.csv id,name 1,Ann 4,Di
    apply -k id --op upsert p.csv
    csv p.csv id 2
    apply -k id --op delete --apply-deletes p.csv
    rows | is '1|Ann' '3|Cy' '4|Di'
    refused 'is not a delta' apply -k id p.csv
    csv d.csv _op,id,name merge,1,x
    refused 'line 2: _op is "merge"' apply -k id d.csv
}

@test "a soft delete marks the row, and a returning key revives it" {
    for type in "$BOOL" "$STAMP" int; do
        sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(9), gone $type)" \
            "INSERT INTO t VALUES (1, 'a', NULL), (2, 'b', NULL)"
        csv d.csv _op,id,name delete,2,b insert,3,c
        apply -k id --soft-delete gone d.csv
        sql 'SELECT count(*) FROM t' | is 3
        dl-export "$DB" -t t --soft-delete gone | cut -d, -f1 | sort | is 1 3 id
        csv d.csv _op,id,name insert,2,back
        apply -k id --soft-delete gone d.csv
        dl-export "$DB" -t t --soft-delete gone | cut -d, -f1,2 | tr -d '"' | sort | is 1,a 2,back 3,c id,name
        sql 'DROP TABLE t'
    done
}

@test "with --old, a row that someone else changed is refused" {
    three_rows
    csv new.csv id,name 1,Ann 2,Bo 4,Di
    dl-diff -k id --old new.csv <(dl-export "$DB" -t t) >d.csv
    sql "UPDATE t SET name = 'ANNE' WHERE id = 1"
    refused 'was changed since it was exported' apply -k id d.csv
    sql "UPDATE t SET name = 'Anne' WHERE id = 1" "UPDATE t SET name = NULL WHERE id = 3"
    refused 'id = 3' apply -k id --apply-deletes d.csv
    apply -k id d.csv
    rows | is '1|Ann' '2|Bo' '3|NULL' '4|Di'
}

@test "a key with the rule ci is matched without its case" {
    sql "CREATE TABLE t (code varchar(5) PRIMARY KEY, n int)" "INSERT INTO t VALUES ('ab', 1)"
    csv d.csv _op,code,n update,AB,2
    apply -k code:ci d.csv
    rows | is 'ab|2'
}

@test "a cut stream, or bad usage, makes the client fail" {
    three_rows
    only_the_client() { dl-applysql --dialect "$DIALECT" "$@" | cat >script.sql; client <script.sql; }
    printf '_op,id,name\nupdate,1,An' >d.csv
    refused 'cut short' only_the_client -t t -k id d.csv
    run ! grep -q '^COMMIT' script.sql
    refused 'unknown option' only_the_client -t t -k id --no-such-option d.csv
    refused --table only_the_client -k id d.csv
    refused missing.csv only_the_client -t t -k id missing.csv
    refused oracle only_the_client -t t -k id --dialect oracle d.csv
    echo >>d.csv
    only_the_client -t t -k id d.csv
    rows | is '1|An' '2|Bo' '3|Cy'
}

# What the clients say of a script that stops short.
UNFINISHED=$'syntax\nincomplete input\nunrecognized token\nunterminated\nwithout finding closing'

# Each stage is signalled while it waits for more input, after rows have reached the client.
@test "whichever stage is signalled or killed, the client fails and the table is kept" {
    three_rows
    csv old.csv id,name
    awk 'BEGIN { print "id,name"; for (i = 100000; i < 300000; i++) print i ",nnnnnnnnnnnnnnnnnnnn" }' >new.csv
    interrupted() (
        mkfifo feed
        named() { echo $BASHPID >"$1.pid" && exec "$@"; }
        (named dl-mergejoin -k id feed old.csv) | (named dl-split) |
            (named dl-applysql --dialect "$DIALECT" -t t -k id) | tee sent.sql | { client && touch committed; } &
        exec 7>feed
        cat new.csv >&7
        until_true grep -q 101000 sent.sql || touch too-early
        kill "-$2" "$(cat "$1.pid")"
        exec 7>&-
        wait
        rm feed sent.sql
        [ -e committed ]
    )
    for stage in dl-mergejoin dl-split dl-applysql; do
        for signal in TERM KILL; do
            said=$'deltaload failed\nunrecognized token: "!"\nnear \'deltaload\'\nend-of-copy marker'
            # A signal may land in mid-row, where psql takes the last words for data.
            [ "$stage" != dl-applysql ] || said+=$'\nmissing data\n'$UNFINISHED
            refused "$said" interrupted $stage $signal
            [ ! -e too-early ]
        done
    done
}

@test "a script cut after any of its writes makes the client fail" {
    three_rows
    { echo _op,id,name && seq -f 'insert,%g,"a(b);"' 10 700 && echo update,1,Ann; } >d.csv
    python3 "$ROOT/tests/record_writes.py" dl-applysql --dialect "$DIALECT" -t t -k id d.csv
    cuts=(cut-*.sql)
    [ ${#cuts[@]} -gt 1 ]
    for cut in "${cuts[@]}"; do
        refused "$UNFINISHED" client <"$cut"
    done
    client <whole.sql
    sql 'SELECT count(*) FROM t' | is 694
}

@test "a flag that carries on after errors still commits nothing" {
    only_on postgres mariadb mysql
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(9) NOT NULL)" "INSERT INTO t VALUES (1, 'a')"
    flag=--force
    [ "$KIND" != postgres ] || flag=-1
    carries_on() {
        csv d.csv _op,id,name update,1,b "$1"
        dl-applysql --dialect "$DIALECT" -t t -k id -o script.sql d.csv
        client $flag <script.sql >said 2>&1 || true
    }
    for case in 'insert,2,|null' 'insert,1,twice|comes twice' 'insert,2,much-too-long|too long'; do
        carries_on "${case%|*}"
        grep -i "${case#*|}" said
        rows | is '1|a'
    done
    carries_on insert,2,c
    rows | is '1|b' '2|c'
}

@test "a table that cannot roll back is refused" {
    only_on mariadb mysql
    sql "CREATE TABLE t (id int PRIMARY KEY) ENGINE=MyISAM"
    refused 'cannot roll back' apply -k id <<<$'_op,id\ninsert,1'
}

@test "SQLite's untyped columns and ON CONFLICT REPLACE do no harm" {
    only_on sqlite
    sql "CREATE TABLE t (id, name UNIQUE ON CONFLICT REPLACE)" "INSERT INTO t VALUES (1, 'a'), (2, 'b')"
    csv d.csv _op,id,name update,1,c insert,3,007
    apply -k id d.csv
    sql 'SELECT id, typeof(id), name FROM t' | is '1|integer|c' '2|integer|b' '3|integer|007'
    refused 'did not name' apply -k id <<<$'_op,id,name\ninsert,4,b'
}

@test "a binary key is matched" {
    only_on postgres sqlite mariadb mysql
    [ "$DIALECT" != mysql ] || BLOB='binary(3)'
    sql "CREATE TABLE t (id $BLOB PRIMARY KEY, n int)"
    csv p.csv id,n '\xff00fe,1' '\xff00fd,1'
    apply -k id --op upsert p.csv
    sed 's/1$/2/' p.csv | apply -k id --op upsert
    sed 's/1$/3/' p.csv | dl-sync -t t - "$DB" | is 't: 0 inserted, 2 updated, 0 deleted, 0 unchanged'
    refused 'already exists' apply -k id --op insert p.csv
}

@test "a column that stamps itself on update still gets the delta's value" {
    only_on mariadb mysql
    sql "CREATE TABLE t (id int PRIMARY KEY, at timestamp NOT NULL DEFAULT now() ON UPDATE now(),
        seen datetime DEFAULT now() ON UPDATE now())"
    csv p.csv id,at,seen '1,2020-01-01 00:00:00,2020-01-01 00:00:00'
    apply -k id --op upsert p.csv
    dl-export "$DB" -t t | diff p.csv -
}

@test "a table of 1,000 columns loads" {
    only_on postgres sqlite mariadb mysql
    sql "CREATE TABLE t ($(seq -f 'c%g int' 1000 | paste -sd,))"
    { echo "_op,$(seq -f c%g 1000 | paste -sd,)" && echo "insert,$(seq 1000 | paste -sd,)"; } >d.csv
    apply -k c1 d.csv
    sed 's/^insert/update/; s/,1000$/,5/' d.csv | apply -k c1
    sql 'SELECT c1000 FROM t' | is 5
}

@test "a byte that needs escaping is found at any place in a value" {
    only_on postgres mariadb mysql
    sql "CREATE TABLE t (id int PRIMARY KEY, v $TEXT, w $TEXT)"
    awk 'BEGIN { print "id,v,w"; split("\\,\t,\n,\r", special, ",")
        for (i = 0; i < 160; i++) printf "%d,%0*d,\"%0*d%s\"\n", i, i / 4, 0, i / 4, 0, special[i % 4 + 1] }' >p.csv
    dl-sync -t t p.csv "$DB"
    dl-export "$DB" -t t | dl-diff -k id --exit-code p.csv -
}

@test "no check compares every staged row with every row of the table" {
    only_on postgres
    not_on pgbouncer
    sql 'CREATE TABLE t AS SELECT id FROM generate_series(1, 3000) id' 'CREATE INDEX ON t (id)' 'ANALYZE t'
    { echo id && seq 5001 8000; } >p.csv
    PGOPTIONS='-c session_preload_libraries=auto_explain -c auto_explain.log_min_duration=0
        -c auto_explain.log_analyze=on -c auto_explain.log_level=notice' apply -k id --op insert p.csv 2>plans
    grep -q 'actual time' plans
    run ! grep -E 'Removed by Join Filter: [0-9]{5}' plans
}

@test "a zero byte added to the end of a binary value is a change" {
    sql "CREATE TABLE t (id int PRIMARY KEY, bytes $BLOB)"
    apply -k id --op upsert --as bytes:hex <<<$'id,bytes\n1,\\x01\n2,\\x01'
    apply -k id --op upsert --as bytes:hex <<<$'id,bytes\n1,\\x0100'
    sync - <<<$'id,bytes\n1,\\x0100\n2,\\x0100' | is 't: 0 inserted, 1 updated, 0 deleted, 1 unchanged'
    sql "SELECT $(! on sqlserver || echo data)length(bytes) FROM t" | is 2 2
}

@test "a row can be updated where the identity column is not the key" {
    csv new.csv sk,id,name 1,7,new
    check() {
        sql "CREATE TABLE t (sk $SERIAL, id int, name varchar(9))" "INSERT INTO t (id, name) VALUES (7, 'old')"
        mirror new.csv
        rows | is '1|7|new'
    }
    each_way check
}

@test "an empty string does not become 0, or a date" {
    not_on sqlite
    sql 'CREATE TABLE t (id int PRIMARY KEY, amount int, born date)'
    refused $'amount\ninteger' apply --op insert <<<$'id,amount\n1,""'
    refused $'born\ndate' apply --op insert <<<$'id,born\n1,""'
}

@test "a character that the column's character set lacks is refused" {
    only_on mariadb mysql sqlserver
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(9) $(on sqlserver || echo CHARSET latin1))"
    csv new.csv id,name 1,é 2,中
    if on sqlserver && sql 'SELECT @@VERSION' | grep -q Babelfish; then # which holds any character
        sync new.csv
        dl-export "$DB" -t t | sort | is 1,é 2,中 id,name
        return
    fi
    always_refused name new.csv
    head -2 new.csv | sync -
    rows | is '1|é'
    always_refused name new.csv
}

@test "SQL Server's text, ntext and xml columns are updated" {
    only_on sqlserver
    csv new.csv id,a,b,c '1,new,new,<new/>'
    check() {
        sql 'CREATE TABLE t (id int PRIMARY KEY, a text, b ntext, c xml)' "INSERT INTO t VALUES (1, 'old', 'old', '<old/>')"
        mirror new.csv
        sql 'SELECT CAST(a AS varchar(9)), CAST(b AS varchar(9)), CAST(c AS varchar(9)) FROM t' | is 'new|new|<new/>'
    }
    each_way check
}
