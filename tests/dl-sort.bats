#!/usr/bin/env bats
load helpers

@test "the order is that of the unquoted bytes, NULL first, and stable" {
    csv in.csv k,n b,1 '"a",2' ,3 '"",4' B,5 a,6 é,7 '"a""",8' 'a ,9'
    LC_ALL=en_US.UTF-8 dl-sort -k k in.csv | cut -d, -f2 | paste -s | is $'n\t3\t4\t5\t2\t6\t9\t8\t1\t7'
}

@test "a quoted newline survives sorting" {
    csv in.csv id,v '2,"a' 'b"' 1,c
    dl-sort -k id <in.csv | is id,v 1,c '2,"a' 'b"'
}

@test "num is exact at any length, and leaves the bytes alone" {
    csv in.csv n 9007199254740993 9007199254740992 007 -1e3 .5 1e-7 -0 -2.5 1e400 10
    dl-sort -k n:num in.csv | is n -1e3 -2.5 -0 1e-7 .5 007 10 9007199254740992 9007199254740993 1e400
    dl-sort -k n:num:desc in.csv | sed -n '2p;$p' | is 1e400 -1e3
}

@test "each rule makes its spellings one key" {
    unique() { csv in.csv k "${@:2}" && dl-sort -u -k "k:$1" --date-format %d/%m/%Y in.csv | tail -n +2; }
    unique num 1.50 1.5 +15e-1 | is 1.50
    unique ci Straße STRASSE | is Straße
    unique trim ' a' 'a ' | is ' a'
    unique pad 'a ' a ' a' | is ' a' 'a '
    unique bool TRUE t 1 no 0 | is no TRUE
    unique time 2024-03-04T01:00+01:00 2024-03-04 '2024-03-04 00:00:00.000Z' 04/03/2024 | is 2024-03-04T01:00+01:00
    unique uuid '{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}' a0eebc999c0b4ef8bb6d6bb9bd380a11 | wc -l | is 1
    unique hex '\x0A' 0x0a | is '\x0A'
}

@test "a value that does not fit its rule is an error" {
    csv in.csv k 1 '"1,5,2"'
    fails 1 'line 3: column "k" has "1,5,2", which is not a number' dl-sort -k k:num in.csv
    for date in 04/03/2024 '1 de mayo'; do
        csv in.csv k "$date"
        fails 1 --date-format dl-sort -k k:time in.csv
    done
}

@test "-c checks the order and writes nothing" {
    csv in.csv id 1 1 2
    dl-sort -c -k id in.csv | is
    fails 1 'duplicate key' dl-sort -cu -k id in.csv
    fails 1 'line 4: not in key order' dl-sort -c -k id:desc in.csv
}

@test "keys with long shared starts and rare bytes sort as sort(1) has them" {
    awk 'BEGIN { srand(1); print "k"; for (i = 0; i < 200000; i++) printf "%s%s%d%s\n",
        (i % 3 ? "https://example.org/a/long/path/" : "id"), (rand() < 0.0001 ? "~" : ""), rand() * 1e5, (i % 7 ? "" : "/x") }' >in.csv
    { echo k && tail -n +2 in.csv | LC_ALL=C sort; } >wanted.csv
    for options in '-j 1' '-j 3' '-S 16M'; do
        read -ra words <<<"$options"
        dl-sort -k k "${words[@]}" in.csv | cmp wanted.csv -
    done
}

@test "bad usage is status 2, and does not wait for input" {
    fails 2 'name the key' dl-sort
    fails 2 'unknown rule "nmu"' dl-sort -k id:nmu
    fails 2 'unknown option "--nope"' dl-sort --nope
    fails 2 '--key needs a value' dl-sort -k
    fails 2 'at least 16M' dl-sort -k id -S 1M
    fails 2 'too many' dl-diff -k id a b c
}
