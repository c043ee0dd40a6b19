#!/usr/bin/env bats
# --date-format: which input it describes, and which formats would lose part of a value.
load helpers

# Each day is spelled year-day-month in the source, and in ISO 8601 in the target.
prepare() {
    csv new.csv id,day 1,2024-03-04 2,2024-04-03 3,2024-25-12
    csv old.csv id,day 1,2024-03-04 2,2024-03-04 3,2024-12-25
    swapped=(--date-format %Y-%d-%m)
}

@test "a format that could be taken for ISO describes only the source" {
    dl-diff -k id --as day:time "${swapped[@]}" new.csv old.csv | is _op,id,day update,1,2024-03-04
    stages id new.csv old.csv --as day:time "${swapped[@]}" | is _op,id,day update,1,2024-03-04
    for join in dl-mergejoin dl-lookup; do
        $join -k id --as day:time "${swapped[@]}" new.csv old.csv | dl-split --as day:time "${swapped[@]}" |
            is _op,id,day update,1,2024-03-04
    done
}

@test "so it does in a key, and a later stage reads the target's date rightly" {
    csv new.csv day,v 2024-04-03,same 2024-05-06,new
    csv old.csv day,v 2024-03-04,same 2024-05-06,gone
    options=(-k day:time "${swapped[@]}")
    dl-diff "${options[@]}" new.csv old.csv | tee delta.csv | is _op,day,v insert,2024-05-06,new delete,2024/05/06,gone
    dl-lookup "${options[@]}" --type full new.csv old.csv | dl-split "${options[@]}" | cmp delta.csv -
    dl-mergejoin "${options[@]}" new.csv old.csv | dl-split "${options[@]}" | sort | cmp <(sort delta.csv) -
    dl-sync -t t -k day --create old.csv shop.db
    dl-applysql --dialect sqlite -t t "${options[@]}" --apply-deletes --max-delete 100% delta.csv | sqlite3 shop.db
    sqlite3 -csv shop.db 'SELECT * FROM t ORDER BY day' | is 2024-03-04,same 2024-06-05,new
}

@test "a target that is plainly in such a format is refused" {
    fails 1 'line 4: column "day" has "2024-25-12"' dl-diff -k id --as day:time "${swapped[@]}" new.csv new.csv
    dl-diff -k id --as day:time "${swapped[@]}" --exit-code new.csv \
        <(dl-derive "${swapped[@]}" --set 'day=(DT_DBDATE)day' new.csv)
}

@test "expressions over a joined stream refuse such a format" {
    dl-lookup -k id -o joined.csv new.csv old.csv
    fails 2 'would also misread' dl-split "${swapped[@]}" --when 'update=(DT_DBDATE)day != (DT_DBDATE)Dest_day' joined.csv
}

@test "any other format serves both inputs" {
    csv new.csv id,day 1,04/03/2024 2,5/3/2024
    csv old.csv id,day 1,2024-03-04 2,05/03/2024
    dl-diff -k id --as day:time --date-format %d/%m/%Y new.csv old.csv | is _op,id,day
}

@test "a format with a part that would be read and dropped is refused" {
    while IFS='|' read -r format message; do
        fails 2 "$message" dl-diff -k id --as day:time --date-format "$format" new.csv new.csv
    done <<'END'
%F %R %Z|would pass over the time zone
%F %H:%M %p|%p counts only with %I
%F %I:%M|%I needs %p
%G-W%V-%u|"%G" is not supported
%Y %U|need a year and a weekday
%F %j|%j needs a year, and no other part
%d/%M/%Y|for the month, write %m
%m/%m/%Y|"%m" repeats
%a %R|a weekday needs a whole date
%F %|"%" is not supported
END
}

@test "every part of any other format counts" {
    while IFS='|' read -r format text iso; do
        csv t.csv at "\"$text\""
        dl-derive --date-format "$format" --set 'at=(DT_DBTIMESTAMP)at' t.csv | is at "$iso"
    done <<'END'
%-d.%-m.%y %I:%M %p|4.3.24 12:05 AM|2024-03-04 00:05:00
%a, %d %b %Y %T %z|Mon, 04 Mar 2024 10:00:00 +0200|2024-03-04 08:00:00
%A %D|Sunday 07/20/69|1969-07-20 00:00:00
%Y/%j|2024/064|2024-03-04 00:00:00
%Y %W %u|2024 10 1|2024-03-04 00:00:00
%d/%m/%Y %R UTC|04/03/2024 10:00 UTC|2024-03-04 10:00:00
END
    csv t.csv at 'Tue 04/03/2024'
    fails 1 'line 2' dl-sort -k at:time --date-format '%a %d/%m/%Y' t.csv
}

@test "an offset keeps its seconds when the source's dates are respelled" {
    csv new.csv id,day '1,1890-03-04 12:00:00+00:53:28'
    sqlite3 shop.db "CREATE TABLE t (id INTEGER PRIMARY KEY, day TEXT); INSERT INTO t VALUES (1, '1890-04-03 11:06:32')"
    dl-sync -t t --as day:time "${swapped[@]}" --stats s.json new.csv shop.db
    counts s.json | is '0 0 0 1'
}

@test "an offset's seconds are not dropped on the way into a column or a cast" {
    csv new.csv id,at '1,1890/04/03 12:00:00+00:53:28'
    sqlite3 shop.db 'CREATE TABLE t (id INTEGER PRIMARY KEY, at timestamp)'
    dl-sync -t t new.csv shop.db
    sqlite3 shop.db 'SELECT datetime(at) FROM t' | is '1890-04-03 11:06:32'
    dl-derive --set 'at=(DT_DBTIMESTAMPOFFSET,0)at' new.csv | is id,at '1,1890-04-03 11:06:32 +00:00'
}

@test "a format with no date in it gives a time of day" {
    csv new.csv id,at 1,10.30
    sqlite3 shop.db 'CREATE TABLE t (id INTEGER PRIMARY KEY, at time)'
    dl-sync -t t --date-format %H.%M new.csv shop.db
    sqlite3 shop.db 'SELECT at FROM t' | is 10:30:00
    csv new.csv at '01.01.1970 10.30'
    dl-derive --date-format 'at=%d.%m.%Y %H.%M' new.csv | is at '1970-01-01 10:30:00'
}

@test "a run of digits must be as long as its format" {
    csv new.csv id,day 1,01122024
    dl-derive --as day:time --date-format day=%d%m%Y new.csv | is id,day 1,2024-12-01
    csv new.csv id,day 1,1122024
    fails 1 'line 2' dl-sort -k day:time --date-format %d%m%Y new.csv
    csv new.csv id,day '1,1122024 10:00'
    fails 1 'line 2' dl-sort -k day:time --date-format '%d%m%Y %H:%M' new.csv
}

@test "formats that would be ignored, for want of a column of times, are refused" {
    csv new.csv id,day 1,03/04/2024
    fails 2 'none is known to be one' dl-diff -k id --date-format %d/%m/%Y --target-date-format %m/%d/%Y new.csv new.csv
    fails 2 '--target-date-format is for' dl-diff -k id --date-format day=%d/%m/%Y --target-date-format %d/%m/%Y new.csv new.csv
}
