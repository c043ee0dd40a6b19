#!/usr/bin/env bats
load databases

awkward_table() {
    sql "CREATE TABLE $1 (id int PRIMARY KEY, \"it's \"\"odd\"\", [really]; :x \`é\` -- {0}\" $TEXT, \"select\" $BLOB)"
}

@test "awkward values and names survive a load, an export and a second load" {
    python3 "$ROOT/tests/awkward.py" >awkward.csv
    awkward_table t
    awkward_table again
    binary=()
    [ "$KIND" != sqlserver ] || binary=(--as select:hex)
    apply --op insert "${binary[@]}" awkward.csv
    dl-export "$DB" -t t >first.csv
    dl-diff -k id --exit-code awkward.csv first.csv
    dl-sync -t again first.csv "$DB" | is 'again: 20 inserted, 0 updated, 0 deleted, 0 unchanged'
    dl-diff -k id --exit-code awkward.csv <(dl-export "$DB" -t again)
    dl-sync -t again --old awkward.csv "$DB" | is 'again: 0 inserted, 0 updated, 0 deleted, 20 unchanged'
    length=length
    [ "$KIND" != sqlserver ] || length=datalength
    sql "SELECT $length(\"select\") FROM t WHERE id = 2" "SELECT $length(\"select\") FROM again WHERE id = 2" | is 24 24
}

@test "an empty table still has its header" {
    sql "CREATE TABLE t (id int, \"two words\" int)"
    dl-export "$DB" -t T | is 'id,two words'
    dl-export "$DB" --query 'SELECT id AS n FROM t;' | is n
}

@test "a lone NULL column keeps its rows" {
    sql "CREATE TABLE t (n int)" "INSERT INTO t VALUES (NULL), (NULL), (1)"
    dl-export "$DB" -t t --expect-rows 3 | sort | is '' '' 1 n
}

@test "a float keeps all its digits" {
    sql "CREATE TABLE t (id int, x $DOUBLE)" "INSERT INTO t VALUES (1, 0.1e0 + 0.2e0), (2, 0.30000000000000004), (3, 0.5), (4, NULL)"
    dl-export "$DB" -t t --where 'id > 1' >out.csv
    csv wanted.csv id,x 2,0.30000000000000004 3,0.5 4,
    dl-diff -k id --as x:num --exit-code wanted.csv out.csv
}

@test "a query keeps its order" {
    only_on postgres sqlite mariadb mysql
    three_rows
    dl-export "$DB" --query 'SELECT id FROM t ORDER BY id DESC -- why not' | is id 3 2 1
}

@test "a query that fails makes a cut stream" {
    three_rows
    fails 1 nonsense dl-export "$DB" -t t --where 'nonsense = 1'
    cp failed.out cut.csv
    fails 1 'was cut short' dl-sort -k id cut.csv
    fails 1 'has no table "missing"' dl-export "$DB" -t missing
}

@test "a zero byte in text is exported whole, or refused" {
    only_on sqlite mariadb mysql
    sql "CREATE TABLE t (v $TEXT)"
    if [ "$KIND" = sqlite ]; then
        sql "INSERT INTO t VALUES ('a' || char(0) || 'b')"
        fails 1 'zero byte' dl-export "$DB" -t t
    else
        sql "INSERT INTO t VALUES ('a\\0b\\\\0\\t')"
        dl-export "$DB" -t t | tr '\0\t' '@>' | is v '"a@b\0>"'
    fi
}

@test "a TIMESTAMP survives a server whose zone is not UTC" {
    only_on mariadb mysql
    sql "CREATE TABLE t (id int PRIMARY KEY, at timestamp(3) NULL)" "SET time_zone = '+00:00'" \
        "INSERT INTO t VALUES (1, '2024-01-01 12:00:00.25')"
    dl-export "$DB" -t t >out.csv
    is id,at '1,2024-01-01 12:00:00.250' <out.csv
    sed 's/^1/2/' out.csv | dl-applysql --dialect mysql -t t --op insert | client --init-command="SET time_zone = '+05:00'"
    sql 'SELECT count(DISTINCT at) FROM t' | is 1
}

@test "a query keeps its LIMIT, and may start with WITH" {
    three_rows
    query='SELECT id FROM t ORDER BY id LIMIT 2'
    if on sqlserver; then query='SELECT TOP 2 id FROM t ORDER BY id'; fi
    dl-export "$DB" --query "$query" | is id 1 2
    if on sqlserver; then return; fi # where it must be valid as a subquery
    dl-export "$DB" --query 'WITH w AS (SELECT id FROM t WHERE id = 3) SELECT id FROM w' | is id 3
}

@test "a query that fails after many rows makes a cut stream" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, text varchar(99))'
    numbered 5000 | sync -
    case $DIALECT in
    sqlite) failing='abs(-9223372036854775807 - (id = 4990))' ;;
    mysql) failing='(SELECT 1 UNION SELECT 2 FROM DUAL WHERE t.id = 4990)' ;;
    *) failing='1 / (id - 4990)' ;;
    esac
    fails 1 $'overflow\nby zero\nmore than 1 row' dl-export "$DB" --query "SELECT id, text, $failing AS n FROM t ORDER BY id"
    cp failed.out cut.csv
    fails 1 'was cut short' dl-sort -k id cut.csv
}

@test "only the values that need quotes get them, and control characters are exact" {
    sql "CREATE TABLE t (id int PRIMARY KEY, v $TEXT)"
    csv wanted.csv id,v '1,plain text' '2,"a,b"' '3,"a""b"' '4,""' 5, $'6,"\e[0m"' $'7,"a\rb"' 8,é
    apply --op insert wanted.csv
    dl-export "$DB" -t t | sort -n | diff wanted.csv -
}

@test "0.1 is exported as 0.1, and settles" {
    sql "CREATE TABLE t (id int PRIMARY KEY, x $DOUBLE)"
    csv new.csv id,x 1,0.1
    sync new.csv
    dl-export "$DB" -t t | diff new.csv -
    sync --update u.csv new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged'
    is id,x <u.csv
}

@test "a server's warning is not a row" {
    only_on postgres sqlserver
    sql 'CREATE TABLE t (n int)' 'INSERT INTO t VALUES (1), (NULL)'
    value='max(n)'
    if on postgres; then
        sql "CREATE FUNCTION noisy() RETURNS int LANGUAGE plpgsql AS 'BEGIN RAISE WARNING ''noise''; RETURN 1; END'"
        value='max(noisy())'
    fi
    dl-export "$DB" --query "SELECT $value AS n FROM t" | is n 1
}

@test "a query that writes, or that is two queries, is refused" {
    three_rows
    for query in 'DELETE FROM t RETURNING id' 'SELECT 1 AS a; SELECT 2 AS a' 'SELECT id FROM t; DELETE FROM t'; do
        refused dl-export: dl-export "$DB" --query "$query"
    done
}
