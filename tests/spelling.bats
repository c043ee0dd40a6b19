#!/usr/bin/env bats
# Numbers and dates as people write them.
load helpers

# values RULE VALUE...: what a column of those values is read as.
values() {
    local rule=$1
    shift
    printf 'v\n' >in.csv
    printf '"%s"\n' "$@" >>in.csv
    dl-derive --as "v:$rule" "${options[@]}" in.csv | tail -n +2 | tr -d '"'
}

prepare() {
    options=()
}

@test "amounts are read with their grouping, currency and sign" {
    values num 1.234,56 '1.200 €' '7,10-' '-€ 3' '1 234,5' $'1\u202f234' 1,5E+3 12 |
        is 1234.56 1200 -7.10 -3 1234.5 1234 1.5E+3 12
    values num \$1,234.56 '(12.50)' "(\$1,230)" 12,34,567 "1'234.5" $'\u22121.5' 1e3 |
        is 1234.56 -12.50 -1230 1234567 1234.5 -1.5 1e3
    values num '12,5 EUR' 'EUR 1.000.000' | is 12.5 1000000
    values num 0,125 1,230 | is 0.125 1.230
}

@test "what is no number in any reading is refused as before" {
    for value in 1,23,4 1.2.3 '(12' '-(12)' --5 '12 KGS' '12 CR' 5¢ 12% '$' '1,234.567,8' '€5$'; do
        csv in.csv v "\"$value\""
        fails 1 'which is not a number' dl-sort -k v:num in.csv
    done
}

@test "a number with two readings is refused, with the option for each" {
    fails 1 'line 3: column "v" has "1,230", which could be 1230 or 1.230' values num 7 1,230
    said 'give --decimal v=. for the first, or --decimal v=, for the second'
    options=(--decimal 'v=,') && values num 1,230 1.200 | is 1.230 1200
    options=(--decimal .) && values num 1,230 1.200 | is 1230 1.200
    fails 1 'was said to have a decimal point' values num 1,5
}

@test "1.200 is plain, unless the delimiter or another column says otherwise" {
    printf 'id,a\n1,1.200\n' | dl-sort -k id --as a:num | is id,a 1,1.200
    printf 'id;a\n1;1.200\n2;1.5\n' | dl-sort -k id --as a:num | is id,a 1,1.200 2,1.5
    fails 1 'could be 1.200 or 1200' dl-sort -k id --as a:num <<<$'id;a\n1;1.200'
    fails 1 'could be 1.200 or 1200' dl-sort -k id --as a:num,b:num <<<$'id,a,b\n1,1.200,"2,5"'
    fails 1 'could be 1.200 or 1200' dl-sort -k id --as a:num <<<$'id\ta\tb\n1\t1.200\t2,5'
    { echo 'id;a' && seq 10000 | sed 's/$/;5/' && echo '0;1.200'; } >late.csv
    fails 1 'line 10002: column "a" has "1.200", which could be' dl-sort -k id --as a:num late.csv
}

@test "the first 10,000 rows settle it, and no others" {
    { echo 'id;a' && seq 9999 | sed 's/$/;1,230/'; } >start.csv
    cat start.csv - <<<'0;1,5' >in.csv
    dl-derive --as a:num --where 'id < 2' in.csv | is id,a 1,1.230 0,1.5
    cat start.csv - <<<$'10000;7\n0;1,5' >in.csv
    fails 1 'line 2: column "a" has "1,230"' dl-derive --as a:num in.csv
}

@test "a contradiction or a second currency fails the run, even under --reject" {
    options=(--reject bad.csv --where 'ISNULL(v) || TRUE')
    fails 1 'line 3: column "v" has "2.5", but the first rows of "in.csv" have a decimal comma' values num 1,5 2.5
    fails 1 'has "£2", but other values there are in "$"' values num \$1 3 £2
    fails 1 'have the day first' values time 23/11/2024 11/23/2024
    { echo id,a && seq 10000 | sed 's/$/,2.5/' && echo '0,"1,5"'; } >late.csv
    fails 1 'line 10002' dl-derive --as a:num --where 'a > 0' --reject bad.csv late.csv
    [ ! -e bad.csv ]
    values num 1,5 junk >kept
    grep -c junk bad.csv | is 1
}

@test "a later file is read as those before it, and may not contradict them" {
    csv a.csv 'id;n;day' '1;1,5;23.11.2024'
    csv b.csv 'id;n;day' '2;1.200;01.12.2024'
    rules=(-k id --as 'n:num,day:time')
    dl-sort "${rules[@]}" a.csv b.csv | is id,n,day 1,1.5,2024-11-23 2,1200,2024-12-01
    csv b.csv 'id;n;day' '2;1.5;'
    fails 1 '"b.csv", line 2: column "n" has "1.5", but the first rows of "a.csv"' dl-sort "${rules[@]}" a.csv b.csv
    csv b.csv id,n,day 2,1.200,
    fails 1 '"b.csv", line 2' dl-sort "${rules[@]}" a.csv b.csv
    csv b.csv id,n,day 2,,01/12/2024
    fails 1 '"b.csv", line 2' dl-sort "${rules[@]}" a.csv b.csv
}

@test "dates are read with dots, slashes or a month's name, with or without a time" {
    values time 23.11.2024 1.2.2024 '01.02.2024 7:05' 2024-03-04 | is 2024-11-23 2024-02-01 '2024-02-01 07:05:00' 2024-03-04
    values time 1/2/2027 '1/13/2027 3:04:05 PM' '1/1/2027, 12:00 AM' | is 2027-01-02 '2027-01-13 15:04:05' '2027-01-01 00:00:00'
    values time '1 Mar 2024' 'March 1, 2024' 01MAR2024 2024.03.01 'Fri, 01-Mar-2024 10:00:00.5 +0200' '3:04 pm' |
        is 2024-03-01 2024-03-01 2024-03-01 2024-03-01 '2024-03-01 10:00:00.5 +0200' 15:04:00
    values time 01/01/2024 | is 2024-01-01
}

@test "a date with two readings is refused, with the option for each" {
    fails 1 'give --date-format v=%d/%m/%Y for 2024-03-01, or --date-format v=%m/%d/%Y for 2024-01-03' values time 01/03/2024
    fails 1 'give --date-format v=%d.%m.%y for 2024-11-23, or --date-format v=%y.%m.%d for 2023-11-24' values time 23.11.24
    fails 1 "--date-format 'v=%d %b %y' for 1999-03-01" values time '1 Mar 99'
}

@test "a day that does not exist is named as the cause" {
    for value in 2026-02-30 30.02.2026 29/02/2023; do
        csv in.csv v $value
        fails 1 'not a day and time that the calendar has' dl-sort -k v:time in.csv
    done
    fails 1 'line 2' dl-sort -k v:time <<<$'v\nMon 1 Mar 2024'
}

@test "text columns are never reinterpreted" {
    printf 'id;a;b\n1;1,5;23.11.2024\n' | dl-sort -k id:num | is id,a,b '1,"1,5",23.11.2024'
}

@test "--stats gives what was settled, as options that say it outright" {
    csv a.csv 'id;Net Sum;day' '1;1,5;13/02/2024 3:04 PM'
    csv b.csv 'id;Net Sum;day' '1;1.200;01/02/2024 3:04 PM'
    dl-sort -k id --as 'Net Sum:num,day:time' --stats s.json a.csv >/dev/null
    jq -r '.settled_options[]' s.json | tee settled | is "--decimal 'Net Sum=,'" '--date-format day=%d/%m/%Y'
    xargs dl-sort -k id b.csv <settled | is 'id,Net Sum,day' '1,1200,2024-02-01 15:04:00'
}

@test "--date-format may repeat, and may name a column" {
    csv in.csv id,a,b 1,01/02/2024,01/02/2024 2,3.4.24,2024-05-06
    dl-sort -k id --date-format a=%d/%m/%Y --date-format a=%d.%m.%y --date-format b=%m/%d/%Y in.csv |
        is id,a,b 1,2024-02-01,2024-01-02 2,2024-04-03,2024-05-06
    fails 1 'read differently' dl-sort -k b:time --date-format %d/%m/%Y --date-format %m/%d/%Y in.csv
    fails 1 'line 3: column "a" has "3.4.24", which does not fit' dl-sort -k id --date-format a=%d/%m/%Y in.csv
    fails 1 'no column "c", which --date-format names' dl-sort -k id --date-format c=%d/%m/%Y in.csv
}

@test "--timezone places times that have no offset, and refuses those that it cannot" {
    options=(--timezone Europe/Berlin)
    values time '2024-01-15 12:00' '15.07.2024 12:00' '2024-07-15 12:00:00Z' 2024-07-15 '9999-07-01 00:00' |
        is '2024-01-15 12:00:00+01:00' '2024-07-15 12:00:00+02:00' '2024-07-15 12:00:00Z' 2024-07-15 '9999-07-01 00:00:00+02:00'
    fails 1 'skipped' values time '2024-03-31 02:30'
    fails 1 'showed twice' values time '2024-10-27 02:30'
    fails 2 'such as Europe/Berlin' dl-sort -k v:time --timezone Europe/Berlim in.csv
}

@test "--decimal and --timezone describe the source, and the target is settled by itself" {
    csv new.csv 'id;n;at' '1;1,200;2024-01-15 12:00'
    csv old.csv id,n,at '1,1.200,2024-01-15 11:00'
    rules=(-k id --as 'n:num,at:time' --exit-code --decimal ',' --timezone Europe/Berlin)
    dl-diff "${rules[@]}" new.csv old.csv
    fails 1 'give --target-decimal n=.' dl-diff "${rules[@]}" new.csv new.csv
    dl-diff "${rules[@]}" --target-decimal , --target-timezone Europe/Berlin new.csv new.csv
}

@test "an option that would have no effect is refused" {
    csv in.csv id,n 1,1.200
    fails 2 'none is known to be one' dl-sort -k id --decimal , in.csv
    fails 2 'none is known to be one' dl-diff -k id --timezone UTC in.csv in.csv
    dl-lookup -k id -o joined.csv in.csv in.csv
    fails 2 'give it to the first stage' dl-split --as n:num --decimal , joined.csv
    csv delta.csv _op,id,n insert,1,1.200
    fails 2 'give it to the first stage' dl-applysql -t t -k id --as n:num --decimal , delta.csv
    dl-sync -t t -k id --create in.csv a.db
    fails 2 'is read from a database' dl-sync -t t -k id --create --timezone UTC a.db b.db
}

@test "a table's types say which columns are numbers and dates" {
    sqlite3 shop.db 'CREATE TABLE t (id integer PRIMARY KEY, n decimal(9,2), day date, note text)'
    csv in.csv 'id;n;day;note' '1;1.200;1 Mar 2024;1.200'
    fails 1 'could be 1.200 or 1200' dl-sync -t t in.csv shop.db
    dl-sync -t t --decimal , in.csv shop.db
    sqlite3 -csv shop.db 'SELECT * FROM t' | is 1,1200,2024-03-01,1.200
}

@test "a cast takes a space after an offset's sign, as in SSIS" {
    dl-derive --set 'v=(DT_DBTIMESTAMPOFFSET,7)"1999-10-11 16:34:52.1234567 + 5:35"' <<<$'v\n1' >cast.csv
    grep -c '^1999-10-11 16:34:52.1234567 *+05:35$' cast.csv | is 1
}

@test "a small partial load is settled like any other, and its rejects name their file" {
    sqlite3 shop.db 'CREATE TABLE t (id integer PRIMARY KEY, n decimal(9,2)); INSERT INTO t VALUES (9, 9)'
    csv a.csv 'id;n' '1;1.200'
    fails 1 'could be 1.200 or 1200' dl-sync -t t --partial a.csv shop.db
    csv b.csv 'id;n' '2;2,5' '3;4;5'
    dl-sync -t t --partial --decimal , --reject bad.csv --max-reject 1 '[ab].csv' shop.db
    sqlite3 -csv shop.db 'SELECT * FROM t' | is 1,1200 2,2.5 9,9
    grep -c '^,,3,"""b.csv"": the row has 3 fields' bad.csv | is 1
}

@test "the point in kr. is no decimal point" {
    values num kr.100 'kr. 250' '75 kr.' kr.1.234,50 | is 100 250 75 1234.50
    values num '$.50' | is .50
}
