#!/usr/bin/env bats
# Every type's boundary values, from the tables in tests/types.
load databases

matrix() {
    # Most of a short run is its handshake, which the socket spares.
    if on postgres && ! on pgbouncer; then export PGHOST=$DL_POSTGRES; fi
    python3 -B "$ROOT/tests/types/matrix.py" "$KIND" "$(database_name main)" "$@"
}

@test "every type that the server has is among the cases" {
    matrix coverage
}

@test "what fits reads back exactly after a first load, and a second run writes nothing" {
    matrix keeps first
}

@test "what fits reads back exactly after a later load, and a second run writes nothing" {
    matrix keeps later
}

@test "what fits reads back exactly after a script, and a second run writes nothing" {
    matrix keeps script
}

@test "a first load refuses what would not come back, by column and line" {
    matrix refuses first
}

@test "a later load refuses what would not come back, by column and line" {
    matrix refuses later
}

@test "a script refuses what would not come back" {
    matrix refuses script
}

@test "--round lets every type round, in each way of loading, and only once" {
    matrix rounds first,later,script
}

@test "--truncate cuts every type of text, in each way of loading, and only once" {
    not_on sqlite
    matrix cuts first,later,script
}

@test "what fits still loads inside arrays, domains and composites" {
    only_on postgres
    matrix keeps first,later,script wrapped
}

@test "arrays, domains and composites are checked down to their elements" {
    only_on postgres
    matrix refuses first,later,script wrapped
}

@test "--round and --truncate reach the elements of arrays, domains and composites" {
    only_on postgres
    matrix rounds,cuts later,script wrapped
}

@test "a script does not round a key onto another row" {
    three_rows
    csv in.csv id,name 1.6,Di
    if on sqlite; then
        apply -k id --op upsert in.csv
        rows | is '1|Anne' '1.6|Di' '2|Bo' '3|Cy'
    else
        refused $'1.6\nline 2' apply -k id --op upsert in.csv
    fi
}

@test "a date format does not let a date inside an array or a range be read the other way" {
    only_on postgres
    sql 'CREATE TABLE t (id int PRIMARY KEY, days date[], span daterange)'
    csv days.csv id,days '1,{01/02/2027}'
    csv span.csv id,span '1,"[01/02/2027,)"'
    for column in days span; do
        refused "$column" sync --date-format %d/%m/%Y $column.csv
        grep -q 'line 2' refused.out
    done
}

# honoured_or_refused FORMAT VALUE UTC
honoured_or_refused() {
    csv in.csv id,seen "1,$2"
    sql 'DELETE FROM t'
    if sync --date-format "$1" in.csv 2>said.txt; then
        sql "SELECT $(utc seen) FROM t" | is "$3"
    else
        grep -E -- 'line 2|--date-format' said.txt
        sql 'SELECT count(*) FROM t' | is 0
    fi
}

@test "a date format that would drop a zone or an afternoon is honoured or refused" {
    sql "CREATE TABLE t (id int PRIMARY KEY, seen $INSTANT)"
    honoured_or_refused '%d/%m/%Y %H:%M:%S %Z' '02/01/2024 10:00:00 PST' '2024-01-02 18:00:00'
    honoured_or_refused '%d/%m/%Y %H:%M %p' '02/01/2024 01:30 PM' '2024-01-02 13:30:00'
    csv in.csv id,seen '1,02/01/2024 01:30 PM'
    sync --date-format '%d/%m/%Y %I:%M %p' in.csv
    sql "SELECT $(utc seen) FROM t" | is '2024-01-02 13:30:00'
}

@test "a row version is the server's to write" {
    only_on sqlserver
    [[ $(sql 'SELECT @@VERSION') != *Babelfish* ]] || skip 'Babelfish has it only behind a switch'
    sql 'CREATE TABLE t (id int PRIMARY KEY, version timestamp)'
    csv in.csv id,version '1,\x0000000000000000'
    sync in.csv
    sync in.csv | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged'
    sql 'SELECT count(*) FROM t WHERE version > 0' | is 1
}
