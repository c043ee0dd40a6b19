#!/usr/bin/env bats
# Named outputs and --stats: what they may replace, and when they are safe.
load helpers

prepare() {
    csv a.csv id,v 2,b 1,a
    cp a.csv kept.csv
}

@test "--stats may not name an input, by any route" {
    ln -s a.csv soft.csv
    ln a.csv hard.csv
    for name in a.csv ./a.csv soft.csv hard.csv; do
        fails 2 'also an input' dl-sort -k id --stats $name a.csv
        fails 2 'also an input' dl-diff -k id --stats $name kept.csv a.csv
    done
    # shellcheck disable=SC2094
    fails 2 'also an input' dl-sort -k id --stats a.csv <a.csv
    fails 2 'also an input' dl-sort --stats a.csv a.csv
    cmp kept.csv a.csv
}

@test "--stats may not name a part of a folder that is read" {
    mkdir delta
    csv delta/part-00000.csv _op,id insert,1
    echo 1 >delta/_SUCCESS
    fails 2 'also an input' dl-applysql -t t -k id --stats delta/part-00000.csv delta
    fails 2 'name the table' dl-applysql --stats delta/part-00000.csv delta
    is _op,id insert,1 <delta/part-00000.csv
}

@test "--stats may not name another output" {
    fails 2 'also an output' dl-sort -k id --stats a.csv -o a.csv kept.csv
    fails 2 'also an output' dl-diff -k id --stats a.csv --delete ./a.csv kept.csv kept.csv
    cmp kept.csv a.csv
    fails 2 'also an output' dl-sort -k id --stats new.csv -o new.csv a.csv
    [ ! -e new.csv ]
    fails 2 'also an output' dl-sort -k id --stats failed.out a.csv
}

@test "--stats replaces whatever else a file held, on failure too" {
    seq 1000 >s.json
    dl-sort -k id --stats s.json a.csv
    is '{"status": "ok", "error": null, "rows": 2}' <s.json
    seq 1000 >s.json
    fails 1 'no column' dl-sort -k nope --stats s.json a.csv
    jq -r .status s.json | is failed
}

@test "a closed descriptor is not taken by a file that we open" {
    fails 1 'could not write to standard output' sh -c 'dl-sort -k id --stats s.json a.csv >&-'
    jq -r .status s.json | is failed
    fails 1 'could not read standard input' sh -c 'dl-diff -k id a.csv - <&-'
    dl-sort -k nope --stats s.json a.csv 2>&- || true
    jq -r .status s.json | is failed
}

@test "a named output is synced before it is renamed, and its folder after" {
    strace -o trace true || skip "cannot trace here"
    mkdir out
    strace -y -o trace -e trace=fsync,/^rename dl-sort -k id -o out/sorted.csv a.csv
    sed -nE 's/^fsync.*\/out>.*/folder/p; s/^fsync.*\/out\/.*/file/p; s/^(rename).*/\1/p' trace | uniq |
        is file rename folder
}
