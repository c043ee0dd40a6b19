#!/usr/bin/env bats
# The real sqlcmd against a recording server, and a grammar over what it sent. This shows that the
# scripts arrive intact and parse. What they do is shown only by the suites that load databases.bash,
# and only when DL_SQLSERVER names a real server.
load helpers

prepare() {
    PATH=$PATH:$DL_TOOLS/sqlcmd/bin
    command -v sqlcmd >/dev/null || skip 'sqlcmd is not installed'
    csv d.csv _op,id,name update,1,Ann insert,2, delete,3,Cy
}

# recorded ANSWERS SHELL-COMMAND
recorded() {
    rm -f batch-*.sql
    python3 "$ROOT/tests/recording_server.py" "{$1}" bash -c "$2"
}

# Standard input goes to sqlcmd, with no flags but those that connect.
send() {
    # shellcheck disable=SC2016
    SQLCMDPASSWORD=p recorded "${ANSWERS-}" 'sqlcmd -S "127.0.0.1,$DL_PORT" -U u -N disable'
}

script() {
    dl-applysql --dialect sqlserver -t dbo.t -k id "$@"
}

rejected() {
    NODE_PATH=$DL_TOOLS/grammar/node_modules node "$ROOT/tests/check_tsql.js" "$@"
}

@test "every kind of script parses, and changes the table only in its last batch" {
    csv old.csv _op,id,name,_changed,Dest_id,Dest_name update,1,Ann,name,1,Anne
    csv plain.csv id,name ,a 1,
    n=0
    for options in '--apply-deletes d.csv' '--soft-delete gone --where name>0 --dry-run d.csv' old.csv \
        '--history since,till,live --apply-deletes d.csv' '--op upsert -k name:ci plain.csv'; do
        read -ra words <<<"$options"
        script "${words[@]}" | send
        batches=(batch-*.sql)
        grep -lE '(UPDATE|DELETE) x |INSERT INTO "dbo"|BEGIN TRANSACTION' "${batches[@]}" | is "${batches[-1]}"
        for batch in "${batches[@]}"; do mv "$batch" "kept-$((n++)).sql"; done
    done
    rejected kept-*.sql | is
}

@test "awkward values go as short lines of ASCII, in which sqlcmd changes nothing" {
    # The grammar lacks doubled quotes in a name, and a name cannot be escaped.
    python3 "$ROOT/tests/awkward.py" | sed '1s/""odd""/odd/; 1s/é/e/; /^18,/,$d' >awkward.csv
    script --op insert --as select:hex awkward.csv >script.sql
    x=expanded send <script.sql
    rejected batch-*.sql | is
    diff <(grep -vxE 'GO|:.*' script.sql | tr -d '\n') <(cat batch-*.sql | tr -d '\r\n')
    run ! env LC_ALL=C grep -P '[^ -~]|\$\(|.{4096}' script.sql
    # shellcheck disable=SC2016
    csv d.csv '_op,id,$(x)' insert,1,a
    fails 1 'would take for a variable' script d.csv
}

@test "many rows go over several batches" {
    numbered 100000 | script --op insert | send
    cat batch-*.sql | grep -c '^\["I"' | is 100000
    [ "$(grep -l '^INSERT INTO #dl_text0' batch-*.sql | wc -l)" -gt 1 ]
}

@test "a server's error stops sqlcmd before the changes are sent" {
    script d.csv >script.sql
    ANSWERS='"INSERT INTO #dl_text0": "conversion failed"' run ! send <script.sql
    run ! grep -l 'BEGIN TRANSACTION' batch-*.sql
}

@test "a cut stream, or bad usage, sends only a THROW" {
    head -c -2 d.csv >cut.csv
    for options in cut.csv --nonsense; do
        script $options >script.sql || true
        ANSWERS='"THROW 50000": "failed"' run ! send <script.sql
        batches=(batch-*.sql)
        tail -1 "${batches[-1]}" | grep -q '^THROW'
        rejected "${batches[-1]}" | is
    done
}

@test "a script cut after any of its writes ends in a batch that does not parse" {
    { cat d.csv && seq -f insert,%g,name 10 400; } >more.csv
    python3 "$ROOT/tests/record_writes.py" dl-applysql --dialect sqlserver -t t -k id --apply-deletes more.csv
    for cut in cut-*.sql; do
        send <"$cut" || true
        batches=(batch-*.sql)
        mv "${batches[-1]}" "last-$cut"
    done
    rejected last-*.sql | cut -d: -f1 | diff <(ls last-*.sql) -
}
