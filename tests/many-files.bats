#!/usr/bin/env bats
# Folders, patterns and several operands as one table.
load helpers

prepare() {
    mkdir drop
    csv drop/part-1.csv id,name 1,Ann 2,Bo
    csv drop/part-2.csv 'Made on Monday' 'Name;ID' 'Cy;3'
    printf 'id\tname\r\n4\tDi' | gzip >drop/part-10.csv.gz
    all=('id,name' '1,Ann' '2,Bo' '3,Cy' '4,Di')
}

@test "a folder, a pattern and several files are one table, in the order of their names" {
    touch drop/_SUCCESS drop/.part-3.csv.tmp
    dl-derive --select id,name drop | is "${all[@]}"
    dl-sort -k id 'drop/part-*' | is "${all[@]}"
    dl-sort -k id drop/part-10.csv.gz - 'drop/*2.csv' <drop/part-1.csv | is "${all[@]}"
    dl-show -k id drop/part-1.csv drop/part-2.csv | grep -c 'Ann\|Bo\|Cy' | is 3
    csv old.csv id,name 1,Ann 3,Cyd 5,Ed
    dl-diff -k id --expect-rows 4 drop old.csv | is _op,id,name insert,2,Bo update,3,Cy insert,4,Di delete,5,Ed
    dl-mergejoin -k id old.csv drop/ | dl-split --stats counts.json >/dev/null
    counts counts.json | is '1 1 2 1'
    fails 1 'has 4 rows, but --expect-rows says 3' dl-sort -k id --expect-rows 3 drop
}

@test "a file whose name looks like a pattern is that file" {
    csv 'a[1].csv' id 1
    csv a1.csv id 2
    dl-sort -k id 'a[1].csv' | is id 1
}

@test "no files, an empty file or a folder among them is an error" {
    fails 1 'no file matches "drop/*.txt"' dl-sort -k id 'drop/*.txt'
    fails 1 'could not open "gone.csv"' dl-sort -k id drop gone.csv
    mkdir none drop/done
    fails 1 '"none" is a folder with no files' dl-sort -k id none
    fails 1 '"drop/done" is a folder inside "drop"' dl-sort -k id drop
    : >drop/part-3.csv
    fails 1 '"drop/part-3.csv" is empty' dl-sort -k id 'drop/part*'
}

@test "a file that lacks another's column is an error" {
    csv drop/part-3.csv id 5
    fails 1 '"drop/part-3.csv" lacks the column "name", which "drop/part-1.csv" has' dl-sort -k id drop
    csv drop/part-3.csv id,name,city 5,Ed,Rome
    fails 1 '"drop/part-1.csv" lacks the column "city", which "drop/part-3.csv" has' dl-sort -k id drop
}

@test "messages and rejects name the file and its own line" {
    csv old.csv id,name
    csv drop/part-3.csv id,name 5,Ed 2,Bob
    fails 1 '"drop/part-3.csv", line 3: duplicate key "id" = "2", which is also on line 3 of "drop/part-1.csv"' dl-diff -k id drop old.csv
    fails 1 '"drop/part-3.csv", line 3: duplicate key' dl-diff -k id old.csv drop
    fails 1 'comes after "id" = "5" on line 2' dl-sort -c -k id drop
    csv drop/part-3.csv id,name 5,Ed x,Flo
    fails 1 '"drop/part-3.csv", line 3: column "id" has "x"' dl-sort -k id:num drop
    dl-derive --where 'id > 0' --reject bad.csv drop >/dev/null
    grep -c '^x,Flo,3,"""drop/part-3.csv"": --where' bad.csv | is 1
    csv drop/part-3.csv id,name 5,Ed 6
    fails 1 '"drop/part-3.csv", line 3: the row has 1 field' dl-sort -k id drop
}

@test "each file needs its trailer" {
    csv a.csv id,name 1,Ann END
    csv b.csv id,name 2,Bo 3,Cy
    fails 1 '"b.csv" does not end with a line that starts with "END"' dl-sort -k id --trailer END a.csv b.csv
    echo END >>b.csv
    dl-sort -k id --trailer END a.csv b.csv | is id,name 1,Ann 2,Bo 3,Cy
}

@test "an output may not be one of the files" {
    fails 2 'would overwrite "drop/part-1.csv"' dl-sort -k id -o drop/part-1.csv drop
}

@test "a thousand files need few descriptors, and give one result on any number of threads" {
    numbered 100000 >whole.csv
    mkdir many
    awk 'NR > 1 { file = sprintf("many/%04d", (NR - 2) / 100); if (NR % 100 == 2) print "id,text" >file
        print >file; if (NR % 100 == 1) close(file) }' whole.csv
    ulimit -n 32
    for threads in 1 4; do
        dl-derive -j $threads many | cmp whole.csv -
    done
}

@test "the most files that an input may have are listed in a moment" {
    csv a id
    mapfile -t files < <(yes a | head -n 100000)
    fails 1 'has no column "key"' prlimit --cpu=8 dl-sort -k key "${files[@]}"
}
