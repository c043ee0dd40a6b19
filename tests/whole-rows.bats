#!/usr/bin/env bats
# A table with no key is kept equal to its source, as a multiset.
load databases

whole() {
    sync --whole-rows --apply-deletes "$@"
}

@test "only the difference is touched, copy by copy" {
    sql 'CREATE TABLE t (name varchar(9), n decimal(5,2), note varchar(9))' \
        "INSERT INTO t VALUES ('a', 1, 'old'), ('a', 1, 'old'), ('a', 1, 'old'), ('b', NULL, 'old'), ('B', NULL, 'old'), (NULL, NULL, 'old'), ('', NULL, 'old')"
    csv new.csv name,n a,1.0 b, a,1 b, c,3 '"",'
    run -3 whole --check new.csv
    [ "$output" = 't: 2 inserted, 0 updated, 3 deleted, 4 unchanged (check)' ]
    whole new.csv | is 't: 2 inserted, 0 updated, 3 deleted, 4 unchanged'
    sql "SELECT name FROM t WHERE note = 'old'" | sort | grep . | is a a b
    sql 'SELECT count(*) FROM t' | is 6
    whole new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 6 unchanged'
}

@test "deletes are opt-in and braked, and a reject holds them back" {
    sql 'CREATE TABLE t (n int)' 'INSERT INTO t VALUES (1), (1), (2)'
    csv new.csv n 3
    refused 'refusing to delete 3' whole new.csv
    csv new.csv n 1 x
    whole --reject r.csv new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged, 1 rejected'
    csv new.csv n 1 4
    sync --whole-rows new.csv 2>said | is 't: 1 inserted, 0 updated, 0 deleted, 1 unchanged'
    grep -F '2 deletes were left out' said
    whole --where 'n < 3' --max-delete 2 <(printf 'n\n1\n')
    sql 'SELECT n FROM t ORDER BY n' | is 1 4
    fails 2 'takes no --key' whole -k n new.csv
}

@test "a row that only the database knows to be the same is left alone" {
    only_on postgres
    sql 'CREATE TABLE t (i interval, j json)' "INSERT INTO t VALUES ('1 day', '{}'), ('2 days', '{}')"
    csv new.csv i,j '1 d,{}' '3 d,{}'
    whole new.csv | is 't: 1 inserted, 0 updated, 1 deleted, 1 unchanged'
}

@test "a trigger may watch the deletes, and seeded sources always end equal" {
    sql 'CREATE TABLE t (a int, b varchar(5))' 'CREATE TABLE log (n int)'
    trigger AFTER DELETE t 'INSERT INTO log VALUES (1)'
    for seed in 1 2 3 4; do
        awk -v seed=$seed 'BEGIN { srand(seed); print "a,b"; for (i = 0; i < 150; i++) print int(rand() * 12) ",v" int(rand() * 4) }' >new.csv
        sql 'SELECT * FROM t' | tr '|' , | sort >before
        gone=$(sed 1d new.csv | sort | comm -13 - before | wc -l)
        whole --max-delete 100% --stats s.json new.csv
        jq .delete s.json | is "$gone"
        sql 'SELECT * FROM t' | tr '|' , | sort | diff <(sed 1d new.csv | sort) -
    done
}

@test "a row of NULLs is a row" {
    sql 'CREATE TABLE t (a int, b int)' 'INSERT INTO t VALUES (NULL, NULL), (1, NULL), (NULL, NULL)'
    csv new.csv a,b , 1, , ''
    whole new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 3 unchanged'
}

@test "what a second run would get wrong is refused" {
    sql 'CREATE TABLE t (a int, g int)' 'INSERT INTO t VALUES (1, 1)'
    csv new.csv a,g 1,1 5,2
    refused 'outside --where' whole --where 'g = 1' new.csv
    csv bad.csv a,g,_line,_reason 1,1,3,corrected
    refused 'is a file of rejects' whole bad.csv
}
