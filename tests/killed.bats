#!/usr/bin/env bats
# A stage that gets SIGKILL has no last words, and still what it wrote must not pass for whole.
load helpers

# Rows of 16 bytes, header included, so that every page of a pipe ends where a row does.
prepare() {
    awk 'BEGIN { print "id,abcdefghijkl"; for (i = 0; i < 400000; i++) printf "%07d,abcdefg\n", i }' >rows.csv
}

is_asleep() {
    [ -s pid ] && [ "$(cut -d' ' -f2,3 "/proc/$(cat pid)/stat")" = "($1) S" ]
}

# as_victim COMMAND...: the command that kill_then kills.
as_victim() {
    echo $BASHPID >pid
    exec "$@"
}

# kill_then PROGRAM COMMAND...: lets the pipes fill, kills the victim, and only then reads.
kill_then() {
    until_true is_asleep "$1"
    sleep 0.5
    kill -KILL "$(cat pid)"
    shift
    "$@"
}

# each_cut_is_refused KIND COMMAND...
each_cut_is_refused() {
    python3 "$ROOT/tests/kill_midway.py" "$1" 12 "${@:2}"
    for cut in cut-*.csv; do
        fails 1 'was cut short' dl-derive <(cat "$cut")
        fails 1 'was cut short' dl-sort -k id <(cat "$cut")
    done
}

@test "nothing is committed when dl-diff is killed behind cat" {
    awk 'BEGIN { print "id,abcdefgh"; for (i = 0; i < 300000; i++) printf "%06d,x\n", i }' >new.csv
    csv old.csv id,abcdefgh
    sqlite3 shop.db 'CREATE TABLE t (id text PRIMARY KEY, abcdefgh text)'
    as_victim dl-diff -k id new.csv old.csv | cat |
        kill_then dl-diff dl-applysql --dialect sqlite -t t -k id 2>said |
        { sqlite3 shop.db || touch refused; } || true
    sqlite3 shop.db 'SELECT count(*) FROM t' | is 0
    grep -q 'was cut short' said
    [ -e refused ]
}

@test "a kill is seen behind tee, and in tee's copy" {
    { as_victim dl-sort -k id rows.csv | tee copy.csv || true; } |
        kill_then dl-sort fails 1 'was cut short' dl-diff -k id - rows.csv
    fails 1 'the row has 1 field' dl-diff -k id copy.csv rows.csv
}

@test "a kill is seen through a FIFO" {
    mkfifo pipe
    as_victim dl-sort -k id -o pipe rows.csv &
    kill_then dl-sort fails 1 'was cut short' dl-diff -k id - rows.csv <pipe
}

@test "a kill is seen when the writer is another user, who cannot flag the pipe" {
    other=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    "${other[@]}" dl-sort --version || skip "cannot run a program as another user"
    { (as_victim "${other[@]}" dl-sort -k id <rows.csv) || true; } |
        kill_then dl-sort fails 1 'was cut short' dl-diff -k id - rows.csv
}

@test "a kill is seen in a file written with >, if it comes between writes" {
    mkfifo feed
    as_victim dl-derive -j 1 feed >saved.csv &
    exec 7>feed
    cat rows.csv >&7
    kill_then dl-derive fails 1 'the row has 1 field' dl-diff -k id saved.csv rows.csv
}

@test "wherever the kill comes, through a pipe, lent pages or a socket as ssh may give" {
    for kind in pipe lent-pipe socket; do
        each_cut_is_refused $kind dl-sort -k id rows.csv
    done
    each_cut_is_refused lent-pipe dl-mergejoin -k id rows.csv rows.csv
}

@test "rows that start with NULLs, quotes or spaces, or hold line ends, stop safely too" {
    python3 -c '
import random
random.seed(2)
values = ["", "", " ", "x", "é", "\"\"", "\",\"", "\"\n\"", "\"\"\"\"", "\"a\n\"", "\"\n,,b\"", "\"\n\"\"\n\""]
print("a,\"two\nlines\",id")
for _ in range(600000):
    print(*random.choices(values, k=3), sep=",")' >awkward.csv
    each_cut_is_refused pipe dl-derive awkward.csv
}

@test "rows that are longer than one atomic write stop safely too" {
    awk 'BEGIN { print "id,text"; for (i = 0; i < 300; i++) printf "%d,%0*d\n", i, 5000 + i * 7919 % 90000, 0 }' >long.csv
    each_cut_is_refused pipe dl-derive long.csv
    each_cut_is_refused lent-pipe dl-sort -k id long.csv
}

@test "a stream that is not killed has the bytes that a file gets, whatever its rows" {
    seq -f ',%g' 400000 | sed '1i a,id' >no-stops.csv
    seq 400000 | sed '1i id' >narrow.csv
    awk 'BEGIN { print "id,text"; for (i = 0; i < 4; i++) printf "%d,%0*d\n", i, 3000000, 0 }' >huge.csv
    head -1 rows.csv >empty.csv
    for table in rows no-stops narrow huge empty; do
        dl-sort -k id -o sorted.csv $table.csv
        dl-sort -k id $table.csv | cmp sorted.csv -
        dl-sort -k id $table.csv | dl-derive | cmp sorted.csv -
        dl-mergejoin -k id -o joined.csv sorted.csv sorted.csv
        dl-mergejoin -k id sorted.csv sorted.csv | cmp joined.csv -
    done
}

@test "a writer that waits for room ends when its reader goes" {
    awk 'BEGIN { print "id,text"; for (i = 0; i < 100; i++) printf "%d,%0*d\n", i, 90000, 0 }' >long.csv
    { dl-sort -k id long.csv || echo $? >status; } | { sleep 0.3 && head -c 1 >/dev/null; }
    is 141 <status
}
