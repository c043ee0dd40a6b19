#!/usr/bin/env bats
# A source of many files goes into a database as one table.
load databases

@test "several files are one source, and whatever refuses a row names its file and line" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0), name varchar(9))' "INSERT INTO t VALUES (3, 1, 'Cy')"
    csv a.csv id,n,name 1,1,Ann 2,1,Bo
    csv b.csv name,id,n Cyril,3,0
    fails 1 'line 2 of "b.csv"' sync a.csv b.csv
    fails 1 'line 2 of "b.csv"' sync --fixed name a.csv b.csv
    sync --reject bad.csv a.csv b.csv | is 't: 2 inserted, 0 updated, 0 deleted, 0 unchanged, 1 rejected'
    grep -F '3,0,Cyril,2,"""b.csv"": ' bad.csv
}

@test "a folder of zipped German files with trailers loads by one command" {
    mkdir german
    printf 'Beleg Nr;Betrag;Tag\r\n1;1.234,51 €;23.11.2024\r\nENDE;1\r\n' >a.csv
    printf 'Tag;Beleg Nr;Betrag\r\n01.12.2024;2;1.200,01\r\n02.12.2024;3;7,11-\r\nENDE;2\r\n' >b.csv
    zip -q german/1.zip a.csv && zip -q german/2.zip b.csv
    sql 'CREATE TABLE t (beleg_nr int PRIMARY KEY, betrag decimal(9,2), tag date)'
    sync --trailer ENDE german
    sql 'SELECT * FROM t ORDER BY 1' | is '1|1234.51|2024-11-23' '2|1200.01|2024-12-01' '3|-7.11|2024-12-02'
    sync --trailer ENDE german | is 't: 0 inserted, 0 updated, 0 deleted, 3 unchanged'
}

@test "rejects keep the source's spelling, and load again under the same options" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, v decimal(12,3), d date)'
    csv new.csv 'id;v;d' '1;1.234,5;23.11.2024' 'x;1,200;01.03.2024' '3;1.2OO;02.03.2024'
    options=(--decimal ',' --date-format %d.%m.%Y)
    sync "${options[@]}" --reject bad.csv new.csv
    sed -i 's/^x,/2,/; s/1.2OO/1.200/' bad.csv
    refused 'could be' sync --date-format %d.%m.%Y bad.csv
    sync "${options[@]}" bad.csv
    sql 'SELECT id, d FROM t WHERE (id = 2 AND v = 1.2) OR (id = 3 AND v = 1200) ORDER BY id' | is '2|2024-03-01' '3|2024-03-02'
}

@test "a number from Parquet or JSON has one reading" {
    needs_duckdb
    export DL_KEEP_PATH=1
    sql 'CREATE TABLE t (id int PRIMARY KEY, v decimal(12,3), d date)'
    duckdb -c "COPY (SELECT 1 AS id, 1.500::decimal(9,3) AS v, DATE '2024-03-04' AS d) TO 'a.parquet'"
    echo '{"id": 2, "v": 1.500, "d": null}' >b.jsonl
    csv c.csv 'id;v;d' '3;1,5;'
    sync --decimal , a.parquet b.jsonl c.csv
    sql 'SELECT count(*) FROM t WHERE v = 1.5' | is 3
    refused 'would misread' sync --date-format %Y-%d-%m a.parquet
}
