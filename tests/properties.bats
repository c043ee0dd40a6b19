#!/usr/bin/env bats
# Each fast path against a plain one, on seeded input.
load helpers

SCANNER_SOURCES=(tests/scanners_agree.c lib/csv/scan.c lib/csv/scan_portable.c lib/base/alloc.c lib/base/buf.c)

@test "the stages, dl-lookup and dl-diff agree with a plain model" {
    python3 "$ROOT/tests/model.py" 1000 60
}

@test "they agree when spilled, under a weak hash and the sanitizers" {
    PATH=$BUILD/checked/bin:$PATH python3 "$ROOT/tests/model.py" 0 120
}

has_direct_file() {
    local flags
    while read -r _ flags; do
        ((flags & $(python3 -c 'import os; print(os.O_DIRECT)'))) && return
    done < <(cat "/proc/$1/fdinfo/"* | grep ^flags)
    false
}

@test "a spill that bypasses the page cache gives the same rows" {
    dd if=/dev/zero of=trial bs=4096 count=1 oflag=direct || skip "no O_DIRECT on this file system"
    for seed in 1 2; do
        awk -v seed=$seed 'BEGIN { srand(seed); print "id,text"; for (i = 0; i < 6000; i++)
            if (rand() < 0.9) printf "%d,%0*d\n", i * 7919 % 6007, i % 500 ? 300 : 9000, rand() < 0.5 }' >$seed.csv
    done
    mkfifo feed
    for command in 'dl-sort -k id' 'dl-diff -k id 1.csv' 'dl-lookup -k id 1.csv'; do
        read -ra words <<<"$command"
        "$BUILD/checked/bin/${words[0]}" "${words[@]:1}" feed -S 32M -T . -o got.csv &
        pid=$!
        exec 7>feed
        cat 2.csv >&7
        until_true has_direct_file $pid
        exec 7>&-
        wait $pid
        "${words[@]}" 2.csv | cmp got.csv -
    done
    ulimit -f 600
    fails 1 --temp-dir "$BUILD/checked/bin/dl-diff" -k id -S 32M -T . 1.csv 2.csv
}

@test "they agree with each of the other scanners" {
    DL_SCANNER=bogus fails 2 'DL_SCANNER is "bogus"' dl-sort --version
    said portable
    IFS=', ' read -ra names < <(sed -n 's/.*scanners are: //p' failed.err)
    for name in "${names[@]:1}"; do
        DL_SCANNER=$name python3 "$ROOT/tests/model.py" 2000 20
    done
}

@test "the NEON scanner agrees with the portable one" {
    compiler=(cc) emulator=()
    [ "$(uname -m)" = aarch64 ] || compiler=(aarch64-linux-gnu-gcc -static) emulator=(qemu-aarch64)
    "${compiler[@]}" -O2 -D_GNU_SOURCE -I"$ROOT/lib" -o agree "${SCANNER_SOURCES[@]/#/$ROOT/}" "$ROOT/lib/csv/scan_neon.c"
    "${emulator[@]}" ./agree | is neon
}

fuzz() {
    DL_CORPUS=$PWD DL_FUZZ_RUNS=$2 "$ROOT/scripts/fuzz" "$1" 60 2>log || { tail -40 log && false; }
    grep -q number_of_executed_units log
}

@test "fuzzing: every scanner reads what libcsv reads" {
    fuzz scanner 60000
}

@test "fuzzing: the reader, the rules and the types do not crash" {
    fuzz reader 30000
}

@test "fuzzing: escapes, widths and spaces give the same rows wherever a block ends" {
    fuzz forms 60000
}

@test "fuzzing: numbers and dates come out in canonical form" {
    fuzz spelling 300000
}

@test "fuzzing: expressions do not crash" {
    fuzz expression 100000
}
