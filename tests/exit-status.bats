#!/usr/bin/env bats
# 0 means committed, 4 that nobody knows, and any other status but --exit-code's that nothing changed.
load databases

changes() {
    three_rows
    csv t.csv id,name 1,Ann 2,Bo 4,Di
    csv plan.csv TableName,Mode t,mirror
}

is_changed() { rows | is '1|Ann' '2|Bo' '4|Di'; }
is_as_it_was() { rows | is '1|Anne' '2|Bo' '3|Cy'; }

# truthful COMMAND...: it may succeed or fail, as long as its status says which.
truthful() {
    local status=0
    "$@" || status=$?
    echo "status $status"
    if ((status == 0)); then is_changed; else is_as_it_was; fi
    ((status <= 1 || status == 141))
    sql 'DROP TABLE t'
    changes
}

closed_output() { "$@" >&-; }
full_output() { "$@" >/dev/full; }
closed_errors() { "$@" 2>&-; }
unread_output() {
    python3 -c 'import os, subprocess, sys
out, into = os.pipe()
os.close(out)
status = subprocess.call(sys.argv[1:], stdout=into)
sys.exit(status if status >= 0 else 128 - status)' "$@"
}

@test "nothing is committed if a side file cannot be written" {
    changes
    mkdir folder
    for option in --delete --update --insert --unchanged -o --stats; do
        echo $option
        refused 'No space left' sync --apply-deletes $option /dev/full t.csv
        refused missing/side sync --apply-deletes $option missing/side t.csv
        refused folder sync --apply-deletes $option folder t.csv
    done
}

@test "a first load commits nothing either if a side file cannot be written" {
    changes
    sql 'DELETE FROM t'
    for option in --insert --stats; do refused 'No space left' sync $option /dev/full t.csv; done
}

@test "dl-applysql's script commits nothing if its --stats cannot be written" {
    changes
    refused 'No space left' apply -k id --op upsert --stats /dev/full t.csv
}

@test "dl-sync's status is true when its output is closed, full or unread" {
    changes
    for output in closed_output full_output unread_output closed_errors; do
        echo $output
        truthful $output dl-sync -t t --apply-deletes t.csv "$DB"
    done
}

@test "dl-migrate's status is true when its report cannot be written" {
    changes
    for output in closed_output full_output unread_output closed_errors; do
        echo $output
        truthful $output dl-migrate plan.csv --from . --to "$DB"
    done
    for option in -o --stats; do
        echo $option
        truthful dl-migrate plan.csv --from . --to "$DB" $option /dev/full
        truthful dl-migrate plan.csv --from . --to "$DB" $option missing/report
    done
}

@test "a message for a closed standard error does not go into the database" {
    changes
    dl-sync -t t t.csv "$DB" <&- 2>&- | is 't: 1 inserted, 1 updated, 0 deleted, 1 unchanged'
    rows | is '1|Ann' '2|Bo' '3|Cy' '4|Di'
}

@test "--exit-code's 3 means committed, with the side files in place" {
    changes
    run -3 sync --apply-deletes --exit-code --delete gone.csv --stats s.json t.csv
    is_changed
    tr -d '"' <gone.csv | is id,name 3,Cy
    jq -r .status s.json | is ok
}

@test "a commit that the database refuses is a plain failure, and leaves the side files as they were" {
    only_on postgres sqlite
    changes
    sql 'CREATE TABLE child (id int REFERENCES t DEFERRABLE INITIALLY DEFERRED)' 'INSERT INTO child VALUES (3)'
    mkdir out
    echo old >out/gone.csv
    fails 1 onstraint sync --apply-deletes --delete out/gone.csv --insert out/new.csv --stats s.json t.csv
    is <failed.out
    is_as_it_was
    find out -type f | is out/gone.csv
    is old <out/gone.csv
    jq -r .status s.json | is failed
}

@test "a side file is synced before the commit, and gets its name after it" {
    only_on postgres mariadb mysql
    changes
    relayed plain strace -f -y -s 100000 -o trace -e trace=fsync,fdatasync,write,sendto,sendmsg,/rename,/link \
        dl-sync -t t --apply-deletes --delete gone.csv t.csv "$(relay_url)"
    sed -nE 's/.* f(data)?sync\(.*/synced/p; s/.* (rename|link).*"[^"]*gone\.csv".*/named/p
        s/ON COMMIT|COMMITTED//g; s/.*(write|send).*COMMIT.*/committed/p' trace | uniq | xargs | grep 'synced committed named'
    tr -d '"' <gone.csv | is id,name 3,Cy
}

@test "a connection that is lost before the commit is a plain failure" {
    only_on postgres mariadb mysql
    changes
    fails 1 127.0.0.1 relayed lose-update dl-sync -t t --apply-deletes t.csv "$(relay_url)"
    run ! grep unknown failed.err
    is_as_it_was
    relayed plain dl-sync -t t --apply-deletes t.csv "$(relay_url)"
    is_changed
}

@test "a connection that is lost during the commit leaves the outcome unknown" {
    only_on postgres mariadb mysql
    changes
    fails 4 'outcome is unknown' relayed lose-commit dl-sync -t t --apply-deletes t.csv "$(relay_url)"
    is_as_it_was
    fails 4 'outcome is unknown' relayed lose-answer dl-sync -t t --apply-deletes --stats s.json t.csv "$(relay_url)"
    is_changed
    jq -e '.status != "ok"' s.json
}

@test "dl-migrate does not say that a target is as it was when the outcome is unknown" {
    only_on postgres mariadb mysql
    changes
    sqlite3 other.db 'CREATE TABLE t (id int PRIMARY KEY, name text)'
    fails 4 'outcome is unknown' relayed lose-answer dl-migrate plan.csv --from . --to "$(relay_url)" other.db --stats s.json
    is_changed
    run ! grep 'as it was' failed.out failed.err
    jq -c '[.targets[].status | . == "ok", . == "failed"]' s.json | is '[false,false,true,false]'
}

@test "a signal during the commit is not reported as a failure that changed nothing" {
    only_on postgres mariadb mysql
    changes
    run relayed signal-commit dl-sync -t t --apply-deletes t.csv "$(relay_url)"
    is_changed
    [[ $status = 0 || ($status = 4 && $output = *'outcome is unknown'*) ]]
}

@test "a load that is signalled while it waits fails, and changes nothing later" {
    changes
    hold
    dl-sync -t t --apply-deletes t.csv "$DB" 3>&- &
    waiting=$!
    let_them_queue
    kill -TERM $waiting
    wait $waiting || echo $? >status
    is 143 <status
    release
    sync --apply-deletes t.csv | is 't: 1 inserted, 1 updated, 1 deleted, 1 unchanged'
}
