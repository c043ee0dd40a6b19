#!/usr/bin/env bats
load databases

dimension() {
    sql "CREATE TABLE t (sk $SERIAL, code varchar(5), city varchar(9), phone varchar(9), born int,
         since date, till date, live $BOOL)"
}

# day DATE ROW...
day() {
    local date=$1
    shift
    csv day.csv code,city,phone,born "$@"
    dl-sync -t t -k code --history "${HISTORY:-since,till,live}" --overwrite phone --fixed born \
        --apply-deletes --as-of "$date" day.csv "$DB"
}

versions() {
    sql 'SELECT code, city, phone, since, till FROM t ORDER BY code, sk'
}

@test "a dimension is loaded over three days, and facts find its current rows" {
    dimension
    day 2024-01-01 a,Oslo,1,1980 b,Rome,2,1990 c,Lima,3,2000
    day 2024-01-02 a,Bern,1,1980 b,Rome,22,1990 | is 't: 0 inserted, 2 updated, 1 deleted, 0 unchanged'
    day 2024-01-03 a,Kyiv,11,1980 b,Rome,22,1990 c,Lima,3,2000 | is 't: 1 inserted, 1 updated, 0 deleted, 1 unchanged'
    day 2024-01-04 a,Kyiv,11,1980 b,Rome,22,1990 c,Lima,3,2000 | is 't: 0 inserted, 0 updated, 0 deleted, 3 unchanged'
    versions | is 'a|Oslo|1|2024-01-01|2024-01-02' 'a|Bern|1|2024-01-02|2024-01-03' 'a|Kyiv|11|2024-01-03|NULL' \
        'b|Rome|22|2024-01-01|NULL' 'c|Lima|3|2024-01-01|2024-01-02' 'c|Lima|3|2024-01-03|NULL'

    csv facts.csv code,sold c,5 a,6 a,7 z,8
    key_of() { sql "SELECT sk FROM t WHERE code = '$1' AND till IS NULL"; }
    dl-lookup -k code --add sk --default sk=-1 facts.csv <(dl-export "$DB" -t t --history since,till,live) |
        is code,sold,sk "c,5,$(key_of c)" "a,6,$(key_of a)" "a,7,$(key_of a)" z,8,-1
}

@test "history by dates alone, or by a flag alone" {
    for HISTORY in since,till live; do
        dimension
        day 2024-01-01 a,Oslo,1,1980
        day 2024-01-02 a,Bern,1,1980
        day 2024-01-03 a,Bern,1,1980 | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged'
        dl-export "$DB" -t t --history $HISTORY | cut -d, -f3 | tr -d '"' | is city Bern
        sql 'SELECT count(*) FROM t' 'DROP TABLE t' | is 2
    done
}

@test "a change to a fixed column, or one dated before the current row, is refused" {
    dimension
    day 2024-01-02 a,Oslo,1,1980
    refused 'would change a --fixed column' day 2024-01-03 a,Oslo,1,1981
    refused 'began after --as-of' day 2024-01-01 a,Bern,1,1980
}

@test "dl-applysql keeps history with letters and an open end, and carries --keep forward" {
    sql "CREATE TABLE t (code varchar(5), city varchar(9), seen int, since date, till date, live char(1))" \
        "INSERT INTO t VALUES ('a', 'Oslo', 1, '2020-01-01', '9999-12-31', 'Y')"
    csv d.csv _op,code,city,seen update,a,Bern,2
    for _ in 1 2; do
        apply -k code --history since,till,live --flag-values Y,N --open-end 9999-12-31 --keep seen --as-of 2024-01-01 d.csv
        rows | is 'a|Bern|1|2024-01-01|9999-12-31|Y' 'a|Oslo|1|2020-01-01|2024-01-01|N'
    done
}

@test "--create makes the history and soft-delete columns" {
    csv day.csv code,city a,Oslo b,Rome
    for options in '--history since,till,live' '--soft-delete gone'; do
        read -ra words <<<"$options"
        dl-sync -t t -k code --create "${words[@]}" day.csv "$DB"
        head -2 day.csv | dl-sync -t t -k code --apply-deletes "${words[@]}" - "$DB" |
            is 't: 0 inserted, 0 updated, 1 deleted, 1 unchanged'
        sql 'SELECT count(*) FROM t' 'DROP TABLE t' | is 2
    done
}

# spans TYPE [COLUMN]: table t, for --history since,till.
spans() {
    sql "CREATE TABLE t (code varchar(5), city varchar(9), since $1, till $1${2:+, $2})"
}

# record AS-OF ROW...: in the way that WAY names, with the options in SCOPE and MORE.
record() {
    csv day.csv "${HEADER:-code,city}" "${@:2}"
    record_file day.csv "$1"
}

record_file() {
    local scope more
    read -ra scope <<<"${SCOPE:---history since,till} ${2:+--as-of $2}"
    read -ra more <<<"-k code --apply-deletes --max-delete 100% ${MORE-}"
    if [ "${WAY-}" = dl-applysql ]; then
        dl-diff -k code "$1" <(dl-export "$DB" -t t "${scope[@]}") | apply "${scope[@]}" "${more[@]}"
    else
        sync "${scope[@]}" "${more[@]}" "$1"
    fi
}

WAYS=(dl-sync dl-applysql)

timeline() {
    sql "SELECT code, city, $(utc since), $(utc till) FROM t ORDER BY code, since"
}

cities() {
    sql 'SELECT city FROM t ORDER BY code, since'
}

@test "a row whose end lies in the future is current" {
    check() {
        spans "$STAMP"
        sql "INSERT INTO t VALUES ('a', 'Oslo', '2020-01-01', '2999-12-31'), ('b', 'Rome', '2020-01-01', '2100-01-01'),
            ('c', 'Lima', '2020-01-01', '$(on postgres && echo infinity || echo 9999-12-31)'), ('d', 'Gone', '2020-01-01', '2021-01-01')"
        record 2024-01-01 a,Oslo b,Rome c,Lima
        cities | is Oslo Rome Lima Gone
        record 2024-01-02 a,Bern c,Lima
        timeline | grep -v ^c | is 'a|Oslo|2020-01-01 00:00:00|2024-01-02 00:00:00' 'a|Bern|2024-01-02 00:00:00|NULL' \
            'b|Rome|2020-01-01 00:00:00|2024-01-02 00:00:00' 'd|Gone|2020-01-01 00:00:00|2021-01-01 00:00:00'
    }
    each_way check
}

@test "a version that was closed as of a future day is not current as of that day" {
    check() {
        spans date
        record 2024-01-01 a,Oslo
        record 2200-01-01 a,Bern
        record 2200-01-01 a,Bern
        record 2200-01-02 a,Kyiv
        rows | is 'a|Bern|2200-01-01|2200-01-02' 'a|Kyiv|2200-01-02|NULL' 'a|Oslo|2024-01-01|2200-01-01'
        dl-export "$DB" -t t --history since,till --as-of 2200-01-02 | cut -d, -f2 | is city Kyiv
    }
    each_way check
}

@test "--open-end takes any future time, and no other" {
    check() {
        spans "$STAMP"
        MORE='--open-end 2100-01-01'
        record 2024-01-01 a,Oslo
        record 2024-01-02 a,Oslo
        record 2024-01-03 a,Bern
        timeline | is 'a|Oslo|2024-01-01 00:00:00|2024-01-03 00:00:00' 'a|Bern|2024-01-03 00:00:00|2100-01-01 00:00:00'
        MORE='--open-end 2025-01-01' refused --open-end record 2024-01-04 a,Kyiv
    }
    each_way check
}

@test "an open end is known by its value, in any zone and date style" {
    only_on postgres
    export PGTZ=Europe/Berlin PGDATESTYLE='SQL, DMY'
    check() {
        spans timestamptz
        for day in 1 2 3; do MORE="--open-end $1" record "2024-01-0$day" a,Oslo; done
        sql "SELECT city, till = '$1' FROM t" | is 'Oslo|t'
    }
    each_way check 9999-12-31T23:59:59Z
    start_again
    each_way check infinity
}

@test "a flag is known by its value, whatever its type" {
    types=("$BOOL" int 'char(1)' 'decimal(2,1)')
    if on mariadb mysql; then types+=('bit(1)' "enum('0','1')" "enum('1','0')"); fi
    if on postgres; then types+=('bit(1)'); fi
    SCOPE='--history live'
    for type in "${types[@]}"; do
        for WAY in "${WAYS[@]}"; do
            echo "$type by $WAY"
            sql "CREATE TABLE t (code varchar(5), city varchar(9), live $type)"
            for city in Oslo Oslo Bern Bern; do record '' a,$city; done
            dl-export "$DB" -t t --history live | cut -d, -f2 | tr -d '"' | is city Bern
            sql 'SELECT city FROM t ORDER BY 1' 'DROP TABLE t' | is Bern Oslo
        done
    done
}

@test "a key cannot return before its last version ended" {
    check() {
        spans date
        record 2024-01-01 a,Oslo b,Rome
        record 2024-06-01 b,Rome
        refused 'would overlap' record 2024-03-01 a,Oslo b,Rome
        refused 'would overlap' record 2023-01-01 a,Oslo b,Rome
        record 2024-06-01 a,Oslo b,Rome
        sql "SELECT since, till FROM t WHERE code = 'a' ORDER BY 1" | is '2024-01-01|2024-06-01' '2024-06-01|NULL'
    }
    each_way check
}

@test "times are ordered as instants, and not as they are spelled" {
    check() {
        spans "$STAMP"
        record 2024-01-01T10:00:00Z a,Oslo b,Rome
        refused 'began after --as-of' record 2024-01-01T11:00:00+02:00 a,Bern b,Rome
        refused 'began after --as-of' record 2024-01-01T11:00:00+02:00 b,Rome
        record 2024-01-01T09:00:00-02:00 a,Bern b,Rome
        cities | is Oslo Bern Rome
    }
    each_way check
}

@test "SQLite's stored times are compared as instants too" {
    only_on sqlite
    check() {
        spans timestamp
        sql "INSERT INTO t VALUES ('a', 'Oslo', '2024-01-01T08:00:00-02:00', NULL), ('b', 'Rome', '2024-01-01T12:00:00+05:00', NULL)"
        refused 'began after --as-of' record 2024-01-01T09:00:00Z a,Bern b,Rome
        record 2024-01-01T09:00:00Z a,Oslo b,Lima
        sql 'SELECT city FROM t WHERE till IS NULL ORDER BY code' | is Oslo Lima
    }
    each_way check
}

@test "--as-of is the instant given, in a server that is not in UTC" {
    check() {
        in_zone Asia/Tokyo
        spans "$1"
        record 2024-01-01T12:00:00+02:00 a,Oslo
        record 2024-01-02T12:00:00 a,Bern
        earliest=$(date -u '+%F %T' -d '1 second ago')
        record '' a,Kyiv
        latest=$(date -u '+%F %T' -d '1 second')
        sql "SELECT $(utc since) FROM t ORDER BY since" >began
        head -2 began | is '2024-01-01 10:00:00' '2024-01-02 12:00:00'
        printf '%s\n' "$earliest" "$(tail -n +3 began)" "$latest" | sort -c
        sql "SELECT $(utc till) FROM t WHERE till IS NOT NULL ORDER BY since" | diff - <(tail -n +2 began)
    }
    each_way check "$STAMP"
    start_again
    each_way check "$INSTANT"
}

@test "--as-of is cut to what the column holds" {
    not_on sqlite
    check() {
        spans date
        record 2024-01-01T23:59:59.9Z a,Oslo
        record 2024-01-02T01:00:00+02:00 a,Bern
        record 2024-01-02T18:00:00Z a,Kyiv
        rows | is 'a|Bern|2024-01-01|2024-01-02' 'a|Kyiv|2024-01-02|NULL'
    }
    each_way check
}

@test "a fraction of a second in --as-of is cut, not rounded up" {
    not_on sqlite
    check() {
        spans "${STAMP%(*}(0)"
        record 2024-01-01T10:00:00.7Z a,Oslo
        record 2024-01-01T10:00:00.9Z a,Bern
        timeline | is 'a|Bern|2024-01-01 10:00:00|NULL'
    }
    each_way check
}

@test "changes at one instant leave one version, so FROM can be part of the primary key" {
    check() {
        sql "CREATE TABLE t (code varchar(5), city varchar(9), since $STAMP, till $STAMP NULL, PRIMARY KEY (code, since))"
        record 2024-01-01 a,Oslo b,Rome
        record 2024-01-02 a,Bern b,Rome
        record 2024-01-02 a,Kyiv b,Rome
        record 2024-01-02 b,Rome
        record 2024-01-02 a,Lima b,Rome
        timeline | grep ^a | is 'a|Oslo|2024-01-01 00:00:00|2024-01-02 00:00:00' 'a|Lima|2024-01-02 00:00:00|NULL'
    }
    each_way check
}

@test "runs straight after each other work in a table that --create made" {
    for city in Oslo Bern Kyiv Lima; do MORE=--create record '' a,$city; done
    sql 'SELECT city FROM t WHERE till IS NULL' 'SELECT count(*) FROM t WHERE till < since' | is Lima 0
}

@test "the history columns are found whatever their case" {
    spans date "live $BOOL"
    SCOPE='--history SINCE,TILL,LIVE'
    record 2024-01-01 a,Oslo
    record 2024-01-02 a,Bern
    cities | is Oslo Bern
    dl-export "$DB" -t t --history SINCE,TILL | cut -d, -f2 | is city Bern
}

@test "a new version keeps the columns that the source lacks" {
    check() {
        spans date "name varchar(9), grade int DEFAULT 1"
        HEADER=code,city,name,grade record 2024-01-01 a,Oslo,Ann,5
        if on sqlite && [ "$WAY" = dl-applysql ]; then
            refused 'would lose' record 2024-01-02 a,Bern
        else
            record 2024-01-02 a,Bern
            sql 'SELECT city, name, grade FROM t ORDER BY since' | is 'Oslo|Ann|5' 'Bern|Ann|5'
        fi
    }
    each_way check
}

@test "a new version gets its own identity, and its own default where that is not a constant" {
    check() {
        spans date "sk $SERIAL, loaded $STAMP DEFAULT $(on mariadb mysql && echo 'now(3)' || echo CURRENT_TIMESTAMP)"
        record 2024-01-01 a,Oslo
        sql "UPDATE t SET loaded = '2000-01-01'"
        record 2024-01-02 a,Bern
        sql 'SELECT count(DISTINCT sk) FROM t' "SELECT city FROM t WHERE loaded > '2020-01-01'" | is 2 Bern
    }
    each_way check
}

@test "a trigger must not alter a closed version of the key that changes" {
    only_on postgres sqlite sqlserver
    spans date
    record 2024-01-01 a,Oslo
    record 2024-01-02 a,Bern
    trigger AFTER INSERT t "DELETE FROM t WHERE city = 'Oslo'"
    for WAY in "${WAYS[@]}"; do refused $'did not name\nkept the row' record 2024-01-03 a,Kyiv; done
}

# agrees_with_model SEED TYPE OPEN-END [FLAG-TYPE [FLAG-VALUES]]: the ways of loading take turns.
agrees_with_model() {
    local precision=second open='till IS NULL' step as_of outcome
    [ "$2" != date ] || on sqlite || precision=day
    [ -z "$3" ] || open="till > '2030-01-01'"
    spans "$2" "${4:+live $4}"
    SCOPE="--history since,till${4:+,live} ${5:+--flag-values $5}" MORE=${3:+--open-end $3}
    python3 "$ROOT/tests/history_model.py" "$1" "${DL_HISTORY_STEPS:-24}" $precision >steps
    while read -r step as_of outcome <&5; do
        WAY=${WAYS[(step / 2 + $1) % 2]}
        echo "step $step by $WAY as of $as_of: $(xargs <"$step.csv")"
        if [ "$outcome" = ok ]; then
            record_file "$step.csv" "$as_of" >/dev/null
        else
            refused "${outcome//|/$'\n'}" record_file "$step.csv" "$as_of"
        fi
        sql "SELECT code, city, $(utc since), CASE WHEN $open THEN 'open' ELSE $(utc till) END FROM t ORDER BY code, since" |
            diff -u "$step.wanted" -
    done 5<steps
    grep -q 'began after' steps
    grep -q 'would overlap' steps
}

@test "seeded days agree with a plain model: dates with no end" {
    in_zone Pacific/Auckland
    agrees_with_model 1 date ''
}

@test "seeded days agree with a plain model: times with an open end" {
    in_zone America/St_Johns
    agrees_with_model 2 "$STAMP" 2999-12-31
}

@test "seeded days agree with a plain model: instants while the clocks go back, with a flag" {
    in_zone Europe/Berlin
    if on mariadb mysql; then BOOL='bit(1)'; fi
    agrees_with_model 3 "$INSTANT" "$(! on postgres || echo infinity)" "$BOOL"
}

@test "seeded days agree with a plain model: the last day of 9999, with a flag of words" {
    agrees_with_model 4 "$STAMP" 9999-12-31T23:59:59Z 'varchar(7)' Current,Expired
}

placeholders() {
    sql "CREATE TABLE t (id int, name varchar(9), since $STAMP, upto $STAMP NULL, guessed int)" \
        "INSERT INTO t VALUES (1, 'Ann', '2024-01-01', NULL, 0), (2, '?', '2024-01-01', NULL, 1),
            (3, '?', '2024-01-01', NULL, 1), (4, '?', '2024-01-01', NULL, 1)"
    csv new.csv id,name 1,Anne 2,Bo '3,?' 5,Ed
    OPTIONS=(--history 'since,upto' --inferred guessed --as-of 2024-02-01)
}

are_filled_in_place() {
    sql "SELECT id, name, $(utc since), guessed FROM t WHERE upto IS NULL ORDER BY id" | is '1|Anne|2024-02-01 00:00:00|0' \
        '2|Bo|2024-01-01 00:00:00|0' '3|?|2024-01-01 00:00:00|0' '4|?|2024-01-01 00:00:00|1' '5|Ed|2024-02-01 00:00:00|0'
    sql 'SELECT count(*) FROM t' | is 6
}

@test "a placeholder is filled in place when its member comes, and is never closed" {
    placeholders
    rows >original
    run -3 sync -k id "${OPTIONS[@]}" --apply-deletes --check --delta plan.csv new.csv
    sync -k id "${OPTIONS[@]}" --apply plan.csv --delta d.csv
    are_filled_in_place
    sync -k id "${OPTIONS[@]}" --undo d.csv
    rows | diff original -
    sync -k id "${OPTIONS[@]}" --apply-deletes new.csv | is 't: 1 inserted, 3 updated, 0 deleted, 0 unchanged'
    are_filled_in_place
}

@test "placeholders go through the stages too" {
    placeholders
    dl-diff -k id new.csv <(dl-export "$DB" -t t "${OPTIONS[@]}") | apply -k id "${OPTIONS[@]}" --apply-deletes
    are_filled_in_place
    csv d.csv _op,id,name 'delete,4,?'
    apply -k id "${OPTIONS[@]}" --apply-deletes <d.csv
    are_filled_in_place
}

@test "a flag or a time that cannot be read is not taken for a closed row" {
    sql 'CREATE TABLE t (id int, v int, since varchar(30), till varchar(30), flag varchar(9))' \
        "INSERT INTO t VALUES (1, 1, '2024-01-01', '12/31/9999', 'Active'), (2, 1, '2024-01-01', NULL, 'Y')"
    csv one.csv id,v 1,2
    csv two.csv id,v 2,2
    refused 'give --flag-values' sync -k id --history flag one.csv
    refused 'give --flag-values' sync -k id --history flag two.csv
    refused 'give --flag-values' sync -k id --soft-delete flag one.csv
    refused 'not ISO 8601' sync -k id --history since,till one.csv
    refused 'not ISO 8601' apply -k id --op upsert --history since,till <one.csv
    sync -k id --history flag --flag-values Y,N two.csv
    sql 'SELECT v, flag FROM t WHERE id = 2 ORDER BY v' | is '1|N' '2|Y'
}

@test "a version's start is neither stamped nor moved by the database" {
    only_on postgres mariadb mysql
    csv new.csv id,v 1,2
    sql "CREATE TABLE t (id int, v int, till timestamp NULL,
        since timestamp NULL $(on postgres || echo ON UPDATE CURRENT_TIMESTAMP))" "INSERT INTO t VALUES (1, 1, NULL, '2024-01-01')"
    sync -k id --history since,till --as-of 2024-02-01 new.csv
    sql 'SELECT since FROM t ORDER BY v' | is '2024-01-01 00:00:00' '2024-02-01 00:00:00'
    trigger BEFORE INSERT t "$(on postgres || echo SET) NEW.since = '2020-01-01'"
    csv new.csv id,v 1,3
    refused 'from beginning at --as-of' sync -k id --history since,till --as-of 2024-03-01 new.csv
}

@test "a value that is equal under its rule opens no version when another column changes" {
    sql 'CREATE TABLE t (id int, v varchar(9), w int, flag int)' "INSERT INTO t VALUES (1, 'a', 1, 1)"
    csv new.csv id,v,w 1,A,2
    sync -k id --as v:ci --fixed v --history flag --overwrite w new.csv
    sql 'SELECT w, flag FROM t' | is '2|1'
}

@test "a soft-delete flag that is true by default needs --flag-values 0,1" {
    sql "CREATE TABLE t (id int PRIMARY KEY, is_active $BOOL NOT NULL DEFAULT $TRUE)" 'INSERT INTO t (id) VALUES (1), (2)'
    active() { sql "SELECT id FROM t WHERE is_active = $TRUE ORDER BY 1"; }
    csv new.csv id 1 3
    refused '--flag-values 0,1' sync --soft-delete is_active new.csv
    refused '--flag-values 0,1' apply -k id --soft-delete is_active <<<$'_op,id\ninsert,1'
    sync --soft-delete is_active --flag-values 0,1 new.csv | is 't: 1 inserted, 0 updated, 1 deleted, 1 unchanged'
    active | is 1 3
    dl-export "$DB" -t t --soft-delete is_active --flag-values 0,1 | cut -d, -f1 | sort | is 1 3 id
    apply -k id --soft-delete is_active --flag-values 0,1 <<<$'_op,id\ninsert,2\ndelete,3'
    active | is 1 2
    sql 'SELECT count(*) FROM t' | is 3
}

@test "a soft-delete column of long text gets the time" {
    only_on mariadb mysql sqlserver
    for type in 'varchar(20)' "$TEXT"; do
        sql "CREATE TABLE t (id int PRIMARY KEY, gone $type)" 'INSERT INTO t (id) VALUES (1), (2), (3)'
        sync --soft-delete gone --as-of 2024-01-02 - <<<$'id\n1\n2'
        apply -k id --soft-delete gone --as-of 2024-01-02 <<<$'_op,id\ndelete,2'
        sql "SELECT id FROM t WHERE gone LIKE '2024-01-02%' ORDER BY 1" 'DROP TABLE t' | is 2 3
    done
}
