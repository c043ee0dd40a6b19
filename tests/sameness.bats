#!/usr/bin/env bats
# The database says which keys, and which values, are the same.
load databases

# counted INSERTED UPDATED DELETED UNCHANGED: what dl-sync printed.
counted() {
    is "t: $1 inserted, $2 updated, $3 deleted, $4 unchanged"
}

# Sets LOOSE, a type of text for which OLD and NEW are one key.
loose_key() {
    OLD=resume NEW=résumé
    case $DIALECT in
    postgres)
        sql "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
        LOOSE='text COLLATE loose'
        ;;
    mysql) LOOSE='varchar(20) COLLATE utf8mb4_unicode_ci' ;;
    sqlite) LOOSE='text COLLATE NOCASE' NEW=RESUME ;;
    sqlserver) LOOSE='nvarchar(20) COLLATE Latin1_General_CI_AI' ;;
    esac
}

loosely_keyed() {
    loose_key
    sql "CREATE TABLE t (id $LOOSE PRIMARY KEY, n int)" "INSERT INTO t VALUES ('$OLD', 1), ('stay', 2), ('went', 3)"
}

# Sets SPELLINGS: a type that only the database can print, a value, its other spelling, and so on.
spellings() {
    case $KIND in
    postgres)
        SPELLINGS=(jsonb '[1, 2]' '[1,2]' jsonb '{"a": 100}' '{"a":1e2}' 'int[]' '{1,2}' '{01, 2}'
            interval 01:30:00 '90 minutes' inet 2001:db8::1 2001:DB8:0::1 int4range '[1,3)' '[1,2]')
        ;;
    mysql) SPELLINGS=(json '{"a": 1, "b": [2]}' '{"b":[2],"a":1}' "set('a','b')" 'a,b' 'b,a') ;;
    mariadb) SPELLINGS=(inet6 2001:db8::1 2001:DB8:0::1 "set('a','b')" 'a,b' 'b,a') ;;
    sqlite) SPELLINGS=(real 1.5 1.50) ;;
    sqlserver) SPELLINGS=('decimal(5,2)' 1.50 1.5) ;;
    esac
}

# respelled COLUMNS: table t has those and a column for each spelling. NAMES, STORED (as SQL) and
# GIVEN (as CSV) are lists of the latter.
respelled() {
    local i columns=$1
    spellings
    NAMES='' STORED='' GIVEN=''
    for ((i = 0; i < ${#SPELLINGS[@]}; i += 3)); do
        columns+=", v$i ${SPELLINGS[i]}" NAMES+=,v$i STORED+=",'${SPELLINGS[i + 1]}'"
        GIVEN+=",\"${SPELLINGS[i + 2]//\"/\"\"}\""
    done
    sql "CREATE TABLE t ($columns)"
}

# firsts FILE: the first value of each row.
firsts() {
    tail -n +2 "$1" | cut -d, -f1 | tr -d '"' | LC_ALL=C sort
}

@test "a value spelled another way is unchanged, so an ignored column is not written" {
    respelled 'id int PRIMARY KEY, load_id int'
    sql "INSERT INTO t VALUES (1, 1$STORED)" 'INSERT INTO t (id, load_id) VALUES (2, 1)'
    csv in.csv "id,load_id$NAMES" "1,2$GIVEN" "2,2$GIVEN"
    sync --ignore load_id in.csv | counted 0 1 0 1
    csv in.csv "id,load_id$NAMES" "1,3$GIVEN" "2,3$GIVEN"
    sync --ignore load_id --exit-code in.csv | counted 0 0 0 2
    sync --ignore load_id --script saved.sql in.csv
    client <saved.sql
    sql 'SELECT id, load_id FROM t ORDER BY id' | is '1|1' '2|2'
}

@test "a value spelled another way opens no new version" {
    respelled 'id int, load_id int, since date, till date'
    for day in 1 2 3; do
        csv in.csv "id,load_id$NAMES" "1,$day$GIVEN"
        sync -k id --history since,till --as-of 2024-01-0$day --ignore load_id in.csv >said.txt
    done
    counted 0 0 0 1 <said.txt
    sql 'SELECT id, load_id, since, till FROM t' | is '1|1|2024-01-01|NULL'
}

@test "a script opens no new version for a value spelled another way" {
    respelled 'id int, since date, till date'
    sql "INSERT INTO t VALUES (1, '2024-01-01', NULL$STORED)"
    csv in.csv "_op,id$NAMES" "update,1$GIVEN"
    apply -k id --history since,till --as-of 2024-01-02 in.csv
    sql 'SELECT id, since, till FROM t' | is '1|2024-01-01|NULL'
}

@test "a value spelled another way is no change to a --fixed column" {
    respelled 'id int PRIMARY KEY, n int'
    sql "INSERT INTO t VALUES (1, 1$STORED)"
    csv in.csv "id,n$NAMES" "1,2$GIVEN"
    sync --fixed "${NAMES#,}" in.csv | counted 0 1 0 0
}

@test "the files of rows and the counts say what the database did, and then that it did nothing" {
    respelled 'id int PRIMARY KEY, n int'
    sql "INSERT INTO t VALUES (1, 1$STORED), (2, 1$STORED), (3, 1$STORED)"
    csv in.csv "id,n$NAMES" "1,1$GIVEN" "2,2$GIVEN" "4,1$GIVEN"
    files=(--apply-deletes --insert i.csv --update u.csv --delete d.csv --unchanged s.csv --stats stats.json)
    for trial in --dry-run --old; do
        sync "${files[@]}" $trial in.csv
        counts stats.json | is '1 1 1 1'
        for file in i u d s; do firsts $file.csv; done | is 4 2 3 1
    done
    sync "${files[@]}" --exit-code in.csv | counted 0 0 0 3
    counts stats.json | is '0 0 0 3'
    for file in i u d; do firsts $file.csv; done | is
    firsts s.csv | is 1 2 4
}

@test "values that = takes for equal are changed if they print differently" {
    only_on postgres
    changes() {
        sql "CREATE TABLE t (id int PRIMARY KEY, span interval, spans interval[], doc jsonb, area box)" \
            "INSERT INTO t SELECT i, '1 mon', '{1 day}', '1.0', '(2,2),(0,0)' FROM generate_series(1, 4) i"
        csv in.csv id,span,spans,doc,area '1,30 days,{1 day},1.0,"(2,2),(0,0)"' '2,1 mon,{24:00:00},1.0,"(2,2),(0,0)"' \
            '3,1 mon,{1 day},1.00,"(2,2),(0,0)"' '4,1 mon,{1 day},1.0,"(4,1),(0,0)"'
        mirror in.csv
        sql 'SELECT * FROM t ORDER BY id' | is '1|30 days|{"1 day"}|1.0|(2,2),(0,0)' '2|1 mon|{24:00:00}|1.0|(2,2),(0,0)' \
            '3|1 mon|{"1 day"}|1.00|(2,2),(0,0)' '4|1 mon|{"1 day"}|1.0|(4,1),(0,0)'
    }
    each_way changes
}

@test "1 mon after 30 days is a new version" {
    only_on postgres
    sql 'CREATE TABLE t (id int, span interval, since date, till date)' "INSERT INTO t VALUES (1, '30 days', '2024-01-01')"
    csv in.csv id,span '1,1 month'
    sync -k id --history since,till --as-of 2024-01-02 in.csv | counted 0 1 0 0
    sync -k id --history since,till --as-of 2024-01-03 in.csv | counted 0 0 0 1
    sql 'SELECT span, till FROM t ORDER BY since' | is '30 days|2024-01-02' '1 mon|NULL'
}

@test "keys that SQLite's NOCASE keeps apart are inserted" {
    only_on sqlite
    sql 'CREATE TABLE t (id text COLLATE NOCASE PRIMARY KEY)' "INSERT INTO t VALUES ('émile'), ('Masse'), ('bo')"
    mkdir files
    csv files/t.csv id Émile Maße BO
    csv plan.csv TableName t
    dl-migrate plan.csv --from files --to "$DB"
    sql 'SELECT id FROM t ORDER BY id' | is bo Masse Maße Émile émile
}

@test "in SQLite, a key that goes from É to é is another row" {
    only_on sqlite
    replaced() {
        sql 'CREATE TABLE t (id text COLLATE NOCASE PRIMARY KEY, n int)' "INSERT INTO t VALUES ('É', 1), ('a', 2)"
        csv in.csv id,n é,1 a,2
        mirror in.csv
        rows | is 'a|2' 'é|1'
        sync --apply-deletes in.csv | counted 0 0 0 2
    }
    each_way replaced
}

@test "keys that the collation keeps apart are two rows, whatever their case" {
    case $DIALECT in
    mysql) exact='varchar(9) COLLATE utf8mb4_bin' ;;
    sqlserver) exact='nvarchar(9) COLLATE Latin1_General_CS_AS' ;;
    *) exact=text ;;
    esac
    sql "CREATE TABLE t (id $exact PRIMARY KEY, n int)" "INSERT INTO t VALUES ('a', 1)"
    csv in.csv id,n a,1 A,2 á,3
    sync in.csv | counted 2 0 0 1
    sql 'SELECT id FROM t ORDER BY n' | is a A á
}

@test "a key that is respelled within its collation is loaded, once" {
    loaded() {
        loosely_keyed
        csv in.csv id,n "$NEW,1" stay,2 other,4
        mirror in.csv
        rows | is 'other|4' "$NEW|1" 'stay|2'
        sync --apply-deletes --exit-code in.csv | counted 0 0 0 3
    }
    WAYS=(dl-sync dl-migrate --script)
    each_way loaded
    # A delta has only a delete and an insert, and applying those would lose the row's children.
    start_again
    loosely_keyed
    WAY=dl-applysql refused 'spelled two ways' mirror in.csv
}

@test "a respelled key is an update in the counts and in the files of rows" {
    loosely_keyed
    csv in.csv id,n "$NEW,1" stay,2 other,4
    sync --apply-deletes --max-delete 1 --insert i.csv --update u.csv --delete d.csv --unchanged s.csv \
        --stats stats.json in.csv | counted 1 1 1 1
    counts stats.json | is '1 1 1 1'
    for file in i u d s; do firsts $file.csv; done | is other "$NEW" went stay
}

@test "a respelled key keeps the columns that the source lacks" {
    loosely_keyed
    csv in.csv id "$NEW" stay went
    sync --apply-deletes in.csv | counted 0 1 0 2
    rows | is "$NEW|1" 'stay|2' 'went|3'
}

@test "a respelled key is updated with deletes left out, with --partial and with --no-insert" {
    for option in --old --partial --no-insert; do
        start_again
        loosely_keyed
        csv in.csv id,n "$NEW,5" stay,2
        sync $option --stats stats.json in.csv
        jq -r '"\(.insert) \(.update) \(.unchanged)"' stats.json | is '0 1 1'
        rows | is "$NEW|5" 'stay|2' 'went|3'
    done
}

@test "a respelled key is not deleted under --no-insert or --no-update" {
    loosely_keyed
    csv in.csv id,n "$NEW,5" stay,2 other,4
    sync --apply-deletes --no-insert --no-update in.csv
    rows | is "$OLD|1" 'stay|2'
    sync --apply-deletes --no-insert in.csv
    rows | is "$NEW|5" 'stay|2'
}

@test "a saved script updates a respelled key with deletes left out" {
    loosely_keyed
    csv in.csv id,n "$NEW,5" stay,2
    sync --script saved.sql in.csv
    rows | is "$OLD|1" 'stay|2' 'went|3'
    client <saved.sql
    rows | is "$NEW|5" 'stay|2' 'went|3'
}

@test "dl-migrate does not insert a key that the collation already has" {
    loosely_keyed
    mkdir files
    csv files/t.csv id,n "$NEW,5" other,4
    csv plan.csv TableName t
    dl-migrate plan.csv --from files --to "$DB"
    rows | is 'other|4' "$OLD|1" 'stay|2' 'went|3'
}

@test "a respelled key has one current version in history" {
    loose_key
    sql "CREATE TABLE t (id $LOOSE, n int, since date, till date)" \
        "INSERT INTO t VALUES ('$OLD', 1, '2024-01-01', NULL), ('stay', 2, '2024-01-01', NULL)"
    csv in.csv id,n "$NEW,5" stay,2
    sync -k id --history since,till --as-of 2024-01-02 --apply-deletes in.csv | counted 0 1 0 1
    sync -k id --history since,till --as-of 2024-01-03 --apply-deletes in.csv | counted 0 0 0 2
    sql 'SELECT * FROM t ORDER BY n' |
        is "$OLD|1|2024-01-01|2024-01-02" 'stay|2|2024-01-01|NULL' "$NEW|5|2024-01-02|NULL"
}

@test "a source with two spellings of one key is refused" {
    loosely_keyed
    csv unchanged.csv id,n "$OLD,1" "$NEW,5" stay,2 went,3
    csv updated.csv id,n "$OLD,4" "$NEW,5" stay,2 went,3
    csv both-respelled.csv id,n Resume,4 "$NEW,5" stay,2 went,3
    csv both-new.csv id,n "$OLD,1" stay,2 went,3 other,4 OTHER,5
    for file in unchanged updated both-respelled both-new; do
        for option in --old --partial --apply-deletes; do
            echo "$file, $option"
            refused $'twice\nmore than once' sync $option $file.csv
        done
    done
}

@test "two spellings of one key are refused by a saved script, and in a table with no index" {
    loose_key
    sql "CREATE TABLE t (id $LOOSE, n int)"
    csv in.csv id,n "$OLD,1" "$NEW,5"
    refused $'twice\nmore than once' sync -k id in.csv
    sql "INSERT INTO t VALUES ('$OLD', 1)"
    for option in --old --partial; do
        sync -k id $option --script saved.sql in.csv
        refused $'twice\nmore than once' client <saved.sql
    done
}

@test "a key of a type that only the database can print finds its row" {
    only_on postgres mariadb
    if on postgres; then type=inet; else type=inet6; fi
    sql "CREATE TABLE t (id $type PRIMARY KEY, n int)" "INSERT INTO t VALUES ('2001:db8::1', 1), ('2001:db8::2', 2)"
    csv in.csv id,n 2001:DB8:0::1,1 2001:DB8:0::2,5
    sync --apply-deletes in.csv | counted 0 1 0 1
    sync --apply-deletes --exit-code in.csv | counted 0 0 0 2
    rows | is '2001:db8::1|1' '2001:db8::2|5'
    csv in.csv id,n 2001:db8::1,1 2001:DB8:0::1,1
    refused $'twice\nmore than once' sync in.csv
}

@test "random JSON and arrays are updated exactly when PostgreSQL prints them differently" {
    only_on postgres
    for type in jsonb 'text[]' 'numeric[]'; do
        python3 -B "$ROOT/tests/types/spellings.py" "$(database_name main)" "$type" "${DL_SEED:-1}"
    done
}

@test "a composite is checked though one of its fields is NULL" {
    only_on postgres
    sql 'CREATE TYPE pair AS (a numeric(5,2), b date)' 'CREATE TABLE t (id int PRIMARY KEY, v pair)'
    csv in.csv id,v '1,"(1.005,)"'
    always_refused 'would not keep' in.csv
}

@test "a script refuses what PostgreSQL would read as other bytes or another time" {
    only_on postgres
    sql 'CREATE TABLE t (id int PRIMARY KEY, b bytea, at timestamptz)'
    for row in '0x00ff,' 'C:\101,' ',2024-01-02 10:00 UTC+02:00' ',2024-01-02 10:00 IST' ',2024-01-02 23:59:60'; do
        csv in.csv id,b,at "1,$row"
        refused 'would not keep' apply -k id --op upsert <in.csv
    done
    csv in.csv id,b,at '1,\x00FF,2024-01-02 10:00 PM UTC'
    apply -k id --op upsert <in.csv
    rows | is '1|\x00ff|2024-01-02 22:00:00+00'
}

@test "--truncate keeps all that a TEXT column in another character set can hold" {
    only_on mariadb mysql
    sql 'CREATE TABLE t (id int PRIMARY KEY, v tinytext CHARSET latin1)'
    csv in.csv id,v "1,$(printf 'é%.0s' {1..200})" "2,$(printf 'é%.0s' {1..300})"
    sync --truncate in.csv
    sql 'SELECT CHAR_LENGTH(v) FROM t ORDER BY id' | is 200 255
}

@test "SQL Server's char keeps or refuses any character, and long bytes and money load" {
    only_on sqlserver
    sql 'CREATE TABLE t (id int PRIMARY KEY, c char(9), b varbinary(max), m money, d datetime)'
    csv in.csv id,c 1,Łódź
    always_refused 'would not keep' in.csv
    csv in.csv id,d '1,2020-01-01 10:00:00.001'
    refused 'would not keep' apply -k id --op upsert <in.csv
    csv in.csv id,c,b,m "1,é,\\x$(printf '00%.0s' {1..5000}),1.5"
    sync in.csv
    sync --exit-code in.csv
    cut -d, -f1,4 in.csv | apply -k id --op upsert
    sql 'SELECT RTRIM(c), DATALENGTH(b), m FROM t' | is 'é|5000|1.5000'
}

@test "SQLite's virtual tables neither round a value nor export what they hide" {
    only_on sqlite
    sql 'CREATE VIRTUAL TABLE t USING rtree(id, a, b)' 'CREATE VIRTUAL TABLE words USING fts4(k, body)'
    csv in.csv id,a,b 1,0.1,16777217
    always_refused 'rounds' in.csv
    dl-export "$DB" -t words | is k,body
}

@test "a binary key in upper-case hex is the same key on the second run" {
    only_on sqlite postgres
    sql "CREATE TABLE t (id $BLOB PRIMARY KEY, n int)"
    csv in.csv id,n '\xAB,1'
    sync in.csv | counted 1 0 0 0
    sync --apply-deletes --exit-code in.csv | counted 0 0 0 1
}

@test "a whole number from another database is a number in a SQLite column with no type" {
    only_on postgres mariadb mysql
    sql 'CREATE TABLE t (id int PRIMARY KEY, n int)' 'INSERT INTO t VALUES (1, 5)'
    sqlite3 copy.db 'CREATE TABLE t (id integer PRIMARY KEY, n)'
    dl-sync -t t "$DB" copy.db
    dl-sync -t t --exit-code "$DB" copy.db
    sqlite3 copy.db 'SELECT typeof(n), n FROM t' | is 'integer|5'
}
