#!/usr/bin/env bats
# Failures, signals and shortages. Nothing partial may pass for whole, and nothing may be left behind.
load helpers

prepare() {
    numbered 400000 >big.csv
    mkdir out spill
}

nothing_left() {
    find out spill -mindepth 1 | is
}

# The process has a file open under this folder.
has_open() {
    find "/proc/$1/fd" -lname "$PWD/$2/*" | grep . >/dev/null
}

@test "the mark of a cut stream breaks strict CSV wherever the stream stood" {
    dl-sort -k id missing.csv >mark 2>/dev/null || true
    printf 'id,v\n1,"a ""b"" c"\n2,5 in\n' >whole.csv
    for size in $(seq 0 "$(wc -c <whole.csv)"); do
        head -c "$size" whole.csv | cat - mark >cut.csv
        fails 1 'was cut short' dl-sort -k id cut.csv
        fails 1 'was cut short' dl-sort -k id --no-quote --skip-last 1 cut.csv
        run ! python3 -c 'import csv; list(csv.reader(open("cut.csv"), strict=True))'
    done
}

@test "a failure inside a process substitution reaches the end of the pipeline" {
    { cat big.csv && echo bad; } >bad.csv
    fails 1 'was cut short' stages id bad.csv big.csv
}

@test "kill -9 at a row's end is seen by the next stage" {
    mkfifo feed
    (echo $BASHPID >pid && exec dl-derive feed) | { dl-sort -k id -o out/sorted.csv 2>said || touch refused; } &
    exec 7>feed
    cat big.csv >&7
    kill -KILL "$(cat pid)"
    exec 7>&-
    until_true test -e refused
    grep -q 'was cut short' said
    nothing_left
}

@test "a stage that is signalled while its reader stalls ends at once, and still marks the stream" {
    mkfifo pipe
    dl-sort -k id big.csv >pipe 2>/dev/null &
    exec 7<pipe
    head -c 1 <&7 >got.csv
    kill -TERM $!
    wait $! || [ $? = 143 ]
    cat <&7 >>got.csv
    grep -q 'this stream was cut' got.csv
}

@test "dl-export --cmd vouches for the command's status" {
    dl-export --cmd 'cat big.csv' | cmp big.csv -
    fails 1 'exited with status 3' dl-export --cmd 'head -5 big.csv; exit 3'
    cp failed.out cut.csv
    fails 1 'was cut short' dl-diff -k id cut.csv big.csv
    fails 1 'exited with status 1' dl-export --cmd '(head -5 big.csv; false) | cat'
}

@test "a reader that passes pages on without copying them gets the right bytes" {
    dl-sort -k id -o sorted.csv big.csv
    dl-sort -k id big.csv | python3 -c '
import fcntl, os, sys
held = []
while True:
    out, into = os.pipe()
    fcntl.fcntl(into, fcntl.F_SETPIPE_SZ, 1 << 20)
    if not os.splice(0, into, 1 << 20):
        break
    os.close(into)
    held.append(out)
for pipe in held:
    sys.stdout.buffer.write(open(pipe, "rb").read())' | cmp sorted.csv -
    dl-sort -k id big.csv | dl-derive | cmp sorted.csv -
}

@test "a full disk is an error, on output and on spill" {
    fails 1 'No space left' dl-sort -k id -o /dev/full big.csv
    fails 1 'No space left' dl-diff -k id --unchanged /dev/full --insert out/ins.csv big.csv big.csv
    ulimit -f 1000
    fails 1 'could not write to "out/sorted.csv"' dl-sort -k id -o out/sorted.csv big.csv
    fails 1 --temp-dir dl-sort -k id -S 16M -T spill big.csv
    fails 1 --temp-dir dl-diff -k id -S 16M -T spill big.csv big.csv
    nothing_left
}

@test "a closed pipe is quiet" {
    { dl-sort -k id big.csv 2>said || echo $? >status; } | head -1
    is <said
    is 141 <status
}

@test "a signal during a spill leaves no file, and the old output stays" {
    echo old >kept.csv
    for signal in TERM KILL; do
        echo '{"status": "ok"}' >s.json
        mkfifo feed
        dl-sort -k id -S 16M -T spill -o kept.csv --stats s.json feed 2>/dev/null &
        exec 7>feed
        cat big.csv >&7
        until_true has_open $! spill
        kill -$signal $!
        wait $! || true
        exec 7>&-
        rm feed
        nothing_left
        is old <kept.csv
        jq -r .status s.json | if [ $signal = TERM ]; then is failed; else is; fi
    done
}

@test "an input that shrinks or changes while it is held is an error" {
    for damage in 'truncate -s 1000' 'truncate -s -3' touch; do
        numbered 400000 >target.csv
        mkfifo feed
        dl-diff -k id -o out/delta.csv feed target.csv 2>said &
        exec 7>feed
        head -100 big.csv >&7
        until_true grep -q target.csv "/proc/$!/maps"
        $damage target.csv
        tail -n +101 big.csv >&7 || true
        exec 7>&-
        wait $! || echo $? >status
        is 1 <status
        grep -q 'while it was being read' said
        rm feed status
        nothing_left
    done
}

@test "-o onto its own input works, through a link too, and keeps the file's mode" {
    dl-sort -k id big.csv >wanted.csv
    chmod 640 big.csv
    ln -s big.csv link.csv
    dl-sort -k id -o link.csv big.csv
    cmp wanted.csv big.csv
    stat -c %a big.csv | is 640
}

@test "--memory is honoured, with few descriptors" {
    numbered 2000000 >huge.csv
    ulimit -n 24
    for command in 'dl-sort -k id huge.csv' 'dl-diff -k id huge.csv big.csv' 'dl-diff -k id big.csv huge.csv' \
        'dl-lookup -k id huge.csv huge.csv' 'dl-diff -k id --duplicates last huge.csv huge.csv'; do
        read -ra words <<<"$command"
        [ "$(peak_mb "${words[@]}" -S 32M -j 8 -T spill --stats s.json)" -le 35 ]
        jq -r .status s.json | is ok
    done
    nothing_left
}

# in_cgroup BYTES COMMAND...: the limit is a mock, which only the command sees.
in_cgroup() {
    # shellcheck disable=SC2016
    unshare --map-root-user --mount sh -c 'mount -t tmpfs mock /sys/fs/cgroup && cd /sys/fs/cgroup &&
        mkdir memory && echo "$0" | tee memory.max >memory/memory.limit_in_bytes &&
        cd "$OLDPWD" && exec "$@"' "$@"
}

@test "without --memory, a program takes a third of its cgroup's limit" {
    in_cgroup 1 true || skip "no mount namespaces here"
    numbered 2000000 >huge.csv
    for command in 'dl-sort -k id huge.csv' 'dl-diff -k id --duplicates last huge.csv huge.csv'; do
        read -ra words <<<"$command"
        in_cgroup $((96 << 20)) /usr/bin/time -o peak.kb -f %M "${words[@]}" -T spill >got.csv
        [ "$(cat peak.kb)" -le $((35 << 10)) ]
        "${words[@]}" | cmp got.csv -
        head -1 got.csv | grep -q id,text
    done
    nothing_left
}

@test "without --memory, two sorts stay inside the process's limit" {
    numbered 2000000 >huge.csv
    ulimit -v 200000
    stages id huge.csv huge.csv | is _op,id,text
    dl-diff -k id --exit-code huge.csv huge.csv
}

@test "the streaming stages stay under 32 MB" {
    numbered 2000000 | dl-sort -k id >sorted.csv
    [ "$(peak_mb dl-mergejoin -k id sorted.csv sorted.csv)" -lt 32 ]
    [ "$(dl-mergejoin -k id sorted.csv sorted.csv | peak_mb dl-split -j 64 --unchanged -)" -lt 32 ]
    [ "$(peak_mb dl-applysql -t t --op insert sorted.csv)" -lt 32 ]
    [ "$(peak_mb dl-derive -j 2 --set 'n=id * 2' --reject bad.csv sorted.csv)" -lt 32 ]
    awk 'BEGIN { print "id,text"; for (i = 0; i < 1000000; i++) print "1,a row with the one key that all have" }' >same.csv
    [ "$(peak_mb dl-mergejoin -k id --duplicates all <(head -3 same.csv) same.csv)" -lt 32 ]
}

@test "an option that would do nothing is refused" {
    csv new.csv id 1
    sqlite3 a.db 'CREATE TABLE t (id int PRIMARY KEY)'
    fails 2 'cannot go with --cmd' dl-export --cmd 'cat new.csv' --where 'id = 2'
    fails 2 'always plain CSV' dl-export a.db -t t -d ';'
    fails 2 '--init alone' dl-migrate --init a.db --to b.db
    fails 2 'need a folder' dl-partition -k id -n 2 -o - new.csv
}
