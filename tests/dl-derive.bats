#!/usr/bin/env bats
load helpers

value_of() {
    printf 'a\n1\n' | "${PROGRAM:-dl-derive}" --set "v=$1" --select v | tail -n +2 | sed 's/^$/NULL/; s/^"\(.*\)"$/\1/'
}

@test "each example expression gives its value" {
    while IFS=$'\t' read -r expression value; do
        echo "$expression"
        PROGRAM=$BUILD/checked/bin/dl-derive value_of "$expression" | is "$value"
    done < <(tail -n +2 "$ROOT/tests/expressions.tsv")
}

@test "--set adds and replaces, and every expression sees the row as it came" {
    csv t.csv a,b 1,2
    dl-derive --set a=b --set b=a --set 'c=""' --set 'd=a + ","' --set 'e=NULL(DT_I4)' t.csv | is a,b,c,d,e '2,1,"","1,",'
    dl-derive --set 'sum=a * 1 + b' --select sum,A t.csv | is sum,a 3,1
}

@test "a column is text until its context or --as needs more" {
    csv t.csv 'qty,unit price,day,k,on' 010,1.25,2024-03-04,,t 9,2,2024-12-31,007,f
    dl-derive --set 'v=qty * [unit price]' --where 'qty > 9 && on' --select v t.csv | is v 12.50
    dl-derive --set 'm=MONTH(t.day)' --set 'k=ISNULL(k) ? -1 : k' --select m,k t.csv | is m,k 3,-1 12,7
    dl-derive --set 'v=qty + [unit price]' --as qty:num --select v t.csv | is v 11.25 11
    dl-derive --where 'on == "T"' --as on:ci --select qty t.csv | is qty 010
    fails 2 'could be text or numbers' dl-derive --set 'v=qty + k' t.csv
    fails 2 'could be text or numbers' dl-derive --where 'qty < k' t.csv
}

@test "a date with slashes in a column needs --date-format" {
    csv t.csv day 04/03/2024
    fails 1 'line 2: --set "m": in column "day", "04/03/2024"' dl-derive --set 'm=MONTH(day)' t.csv
    said --date-format
    dl-derive --set 'm=MONTH(day)' --date-format %d/%m/%Y t.csv | is day,m 04/03/2024,3
}

@test "a mistake is shown with a caret, before any row" {
    csv t.csv name x
    fails 2 'no such column' dl-derive --set 'v="é" + nmae' t.csv
    sed -n 2,3p failed.err | is '  "é" + nmae' '        ^'
    while IFS='|' read -r expression message; do
        fails 2 "$message" dl-derive --set "v=$expression" t.csv
    done <<'END'
name = 1|use ==
1 + "a"|must be text
LEFT(name)|takes 2 arguments
NOPE(1)|no such function
"open|never closed
name / 0|divides by zero
2147483647 + 1|too large
3000000000|end it with L
1 ? 2 : 3|must be a Boolean
1.5 % 2|must be an integer
(DT_WSTR)name|needs a comma
DATEPART("era", GETDATE())|part of a date
@missing|--var
END
}

@test "nesting past the limit is refused, and below it works" {
    nest() { printf "%$1s" | tr ' ' '(' && printf 1 && printf "%$1s" | tr ' ' ')'; }
    value_of "$(nest 900)" | is 1
    value_of "$(seq -f 'a == "%g"' 900 | paste -sd'|' | sed 's/|/||/g')" | is TRUE
    fails 2 'nested more than 1000' dl-derive --set "v=$(nest 50000)"
    fails 2 'nested more than 1000' dl-derive --set "v=$(seq 5000 | paste -sd+)"
}

@test "a failed or truncating cast is an error with its line and column" {
    csv t.csv v 1 😀😀
    for cast in '(DT_I4)' '(DT_WSTR,3)' '(DT_STR,9,1252)' '(DT_BOOL)'; do
        fails 1 'line 3: --set "w": in column "v"' dl-derive --set "w=${cast}v" t.csv
    done
    fails 1 'longer than the limit' dl-derive --set 'w=REPLICATE(v, 2000000000)' t.csv
}

@test "--reject takes the rows that fail, with the reason" {
    csv t.csv id,v 1,5 2,x 3,7
    dl-derive --set 'v=(DT_I4)v' --reject bad.csv --stats s.json t.csv | is id,v,_partial 1,5, 3,7,
    is id,v,_line,_reason '2,x,3,"--set ""v"": in column ""v"", ""x"" cannot be read as DT_I4"' <bad.csv
    jq -c '[.rows, .rejected]' s.json | is '[2,1]'
    dl-derive --set 'v=(DT_I4)v' --reject bad.csv --unmarked t.csv | is id,v 1,5 3,7
}

@test "a rejected row never turns into a delete" {
    { numbered 20000 && echo x,bad; } >new.csv
    { cat new.csv && echo gone,really; } >old.csv
    dl-derive --where 'id >= 0' --reject bad.csv new.csv | dl-derive --select text,id >clean.csv
    dl-diff -k id clean.csv old.csv | is _op,text,id
    stages id clean.csv old.csv | is _op,text,id
    dl-lookup -k id --type full clean.csv old.csv | dl-split --when 'delete=_match == "target"' | is _op,text,id
    dl-sync -t t -k id --create old.csv shop.db
    dl-sync -t t --apply-deletes clean.csv shop.db | is 't: 0 inserted, 0 updated, 0 deleted, 20000 unchanged'
    dl-applysql --dialect sqlite -t t -k id --op upsert clean.csv | sqlite3 shop.db
}

@test "when nothing is rejected, deletes go on as usual" {
    csv new.csv id 1
    csv old.csv id 1 2
    dl-derive --where 'id > 0' --reject bad.csv new.csv | dl-diff -k id - old.csv | is _op,id delete,2
}

@test "in a joined stream the mark stays on the source's side" {
    csv new.csv id,v 1,5 2,x
    csv old.csv id,v 1,5 2,6
    dl-derive --where 'v > 0' --reject bad.csv new.csv | dl-lookup -k id --type full - old.csv |
        dl-derive --select id,_match,Dest_id | dl-split | is _op,id
    dl-lookup -k id new.csv old.csv | dl-derive --where 'v > 0' --reject bad.csv |
        is id,v,_partial,_match,Dest_id,Dest_v 1,5,,both,1,5
}

@test "a column of the user's named _partial is refused if it has values" {
    csv t.csv id,_Partial 1, 2,yes
    refusal='line 3: column _partial has a value'
    fails 1 "$refusal" dl-diff -k id t.csv t.csv
    fails 1 "$refusal" dl-split --when 'all=TRUE' t.csv
    fails 1 "$refusal" dl-applysql -t t --op insert t.csv
    fails 1 "$refusal" dl-sync -t t -k id --create t.csv shop.db
    sqlite3 source.db "CREATE TABLE t (id integer PRIMARY KEY, _partial text); INSERT INTO t VALUES (1, NULL), (2, 'yes')"
    fails 1 "$refusal" dl-sync -t t -k id --create source.db shop.db
    dl-sync -t t -k id --create --map _partial=part source.db shop.db
    sqlite3 shop.db 'SELECT part FROM t WHERE id = 2' | is yes
}

@test "a cast that carries a date out of the years 1 to 9999 is an error" {
    for moment in '9999-12-31 23:59:59 -05:00' '0001-01-01 00:00:00 +05:00'; do
        csv t.csv at "$moment"
        fails 1 'outside the years' dl-derive --set 'at=(DT_DBTIMESTAMP)at' t.csv
        fails 1 'outside the years' dl-derive --set 'at=(DT_DBDATE)at' t.csv
        dl-derive --set 'at=(DT_DBTIMESTAMPOFFSET,0)at' t.csv | cmp t.csv -
    done
}

@test "DATEADD takes any count that leads to a date in the years 1 to 9999" {
    csv t.csv ms 1700000000123 -1700000000123
    dl-derive --set 'ms=DATEADD("ms", ms, (DT_DBDATE)"1970-01-01")' t.csv |
        is ms '2023-11-14 22:13:20.123' '1916-02-18 01:46:39.877'
    value_of 'DATEADD("ss", 2147483648L, (DT_DBDATE)"1970-01-01")' | is '2038-01-19 03:14:08'
    value_of 'DATEADD("yy", 9998, (DT_DBDATE)"0001-12-31")' | is '9999-12-31 00:00:00'
    for part in yy mm wk ms; do
        for count in 9223372036854775807L -9223372036854775807L; do
            fails 2 'outside the years' dl-derive --set "v=DATEADD(\"$part\", $count, GETDATE())" t.csv
        done
    done
}

@test "a cast of more than 38 digits rounds only once" {
    nines=$(printf '9%.0s' {1..45})
    value_of "(DT_I4)\"0.4$nines\"" | is 0
    value_of "(DT_I4)\"-2.5${nines}\"" | is -3
    value_of "(DT_NUMERIC,5,2)\"12.$nines\"" | is 12.99
    value_of "(DT_NUMERIC,38,38)\"0.00$nines\"" | is "0.00${nines:0:36}"
    value_of '(DT_NUMERIC,5,2)"-1e-45"' | is 0.00
    csv t.csv n "1.$nines"
    fails 1 'too many digits for an integer' dl-derive --set 'v=LEFT("abc", n)' t.csv
    fails 2 'too many digits for DT_I8' dl-derive --set "v=(DT_I8)\"$nines\"" t.csv
    fails 2 '"NaN" cannot be read as DT_I4' dl-derive --set 'v=(DT_I4)"NaN"' t.csv
}
