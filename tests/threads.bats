#!/usr/bin/env bats
# The paths that use threads, on the ThreadSanitizer build, whose blocks are small enough that a
# thousand rows keep every thread busy. Each result must also be the ordinary build's.
load helpers

prepare() {
    export TSAN_OPTIONS=halt_on_error=1
    numbered 1500 >old.csv
    awk -F, 'NR == 1 || NR % 50 { print (NR % 7 ? $0 : $1 ",changed") } END { print "new,row" }' old.csv >new.csv
    { cat new.csv && tail -n 100 old.csv; } >repeats.csv
}

# The sanitizer's fixed addresses do not fit beside every kernel's random ones.
threaded() {
    local fixed=(setarch -R)
    "${fixed[@]}" true 2>/dev/null || fixed=()
    "${fixed[@]}" "$BUILD/threads/bin/$1" "${@:2}"
}

# has_no_race PROGRAM ARGUMENT...: with everything in memory, and then spilled.
has_no_race() {
    "$@" >wanted.csv
    [ "$(wc -l <wanted.csv)" -gt 100 ]
    for memory in 4G 48M; do
        threaded "$@" -j 4 -S $memory -T . >got.csv
        cmp wanted.csv got.csv
    done
}

@test "dl-diff has no race, on mapped files, gzip and a pipe" {
    has_no_race dl-diff -k id --old --unchanged same.csv new.csv old.csv
    gzip -k new.csv old.csv
    has_no_race dl-diff -k id --old new.csv.gz old.csv.gz
    threaded dl-diff -k id --old -j 4 -S 4G <(cat new.csv) <(cat old.csv) | cmp wanted.csv -
}

@test "many files with local numbers and dates are read without a race" {
    mkdir drop
    for part in 1 2 3 4; do
        seq $((part * 300)) $((part * 300 + 299)) | sed -e '1i id;n;day' -e 's/$/;1.234,5 €;23.11.2024/' |
            zstd >drop/$part.zst
    done
    cp drop/1.zst first.zst
    has_no_race dl-diff -k id --as n:num,day:time --stats counts.json drop first.zst
}

@test "repeated keys are settled without a race" {
    for policy in first last all; do
        has_no_race dl-diff -k id --duplicates $policy --unchanged - repeats.csv repeats.csv
    done
}

@test "dl-sort has no race" {
    numbered 100000 >many.csv # the radix sort shares out nothing smaller
    has_no_race dl-sort -k text,id many.csv
    has_no_race dl-sort -k id -u repeats.csv
}

@test "dl-lookup has no race" {
    has_no_race dl-lookup -k id --type full new.csv old.csv
    has_no_race dl-lookup -k id --add text=was --no-match missed.csv new.csv old.csv
}

@test "dl-split and dl-derive have no race" {
    dl-lookup -k id --type full -o joined.csv new.csv old.csv
    has_no_race dl-split --old joined.csv
    has_no_race dl-split --when 'changed=text == "changed"' --out changed=changed.csv --out default=- new.csv
    has_no_race dl-derive --set 'day=DATEADD("day", (DT_I4)id, (DT_DBDATE)"2024-01-01")' --reject bad.csv new.csv
}

@test "dl-partition has no race" {
    threaded dl-partition -k id -n 5 -j 1 -o wanted new.csv
    threaded dl-partition -k id -n 5 -j 4 -S 4G -o got new.csv
    diff -r wanted got
}

@test "dl-sync has no race" {
    threaded dl-sync -t t -k id -j 4 -S 4G --create old.csv shop.db
    threaded dl-sync -t t -j 4 -S 4G --apply-deletes new.csv shop.db
    dl-diff -k id new.csv <(dl-export shop.db -t t) | is _op,id,text
}
