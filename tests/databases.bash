# shellcheck shell=bash disable=SC2034
# For test files that run once per kind of database, which DL_KIND names. Each test gets an empty
# database, called main: $DB is its URL, and sql runs statements in it. KIND is the engine, so it is
# postgres for pgbouncer too. Each run has its servers to itself, and runs one test at a time.
load helpers

DL_KIND=${DL_KIND:-sqlite}
KIND=${DL_KIND%-*}
[ "$KIND" != pgbouncer ] || KIND=postgres
if [[ $DL_KIND = *-* ]]; then
    PATH=$DL_TOOLS/$DL_KIND/bin:$PATH
    export DL_LIBRARIES=$DL_TOOLS/$DL_KIND/lib
fi

# STAMP has no zone; INSTANT has one, where the database has such a type.
DIALECT=$KIND
TEXT=text STAMP=timestamp INSTANT=timestamp BOOL=boolean TRUE=true BLOB=blob DOUBLE='double precision'
case $KIND in
postgres) INSTANT=timestamptz BLOB=bytea SERIAL='int GENERATED ALWAYS AS IDENTITY PRIMARY KEY' ;;
sqlite) SERIAL='integer PRIMARY KEY AUTOINCREMENT' ;;
mariadb | mysql)
    DIALECT=mysql TEXT=longtext STAMP='datetime(3)' INSTANT='timestamp(3) NULL'
    SERIAL='int AUTO_INCREMENT PRIMARY KEY'
    SOCKET=${DL_MARIADB-} PORT=${DL_MARIADB_PORT-}
    if [ "$KIND" = mysql ]; then
        SOCKET=${DL_MYSQL-} PORT=${DL_MYSQL_PORT-}
        PATH=$DL_TOOLS/mysql/bin:$PATH
    fi
    ;;
sqlserver)
    # DL_SQLSERVER is HOST:PORT; the login is in SQLCMDUSER and SQLCMDPASSWORD.
    TEXT='nvarchar(max)' STAMP=datetime2 INSTANT=datetimeoffset BOOL=bit TRUE=1 BLOB='varbinary(max)'
    SERIAL='int IDENTITY PRIMARY KEY'
    PATH=$PATH:$DL_TOOLS/sqlcmd/bin
    ;;
esac

on() {
    [[ " $* " == *" $KIND "* || " $* " == *" $DL_KIND "* ]]
}

only_on() {
    on "$@" || skip "not for $DL_KIND"
}

not_on() {
    ! on "$@" || skip "not for $DL_KIND"
}

prepare() {
    UNDO=()
    export HOME=$PWD
    create_database main
    DB=$(url main)
}

teardown() {
    cd "$BATS_TEST_TMPDIR" || return
    [ -z "${HOLDER-}" ] || release ROLLBACK
    undo_all
}

# undo_later STATEMENT: for the server, when the test ends.
undo_later() {
    UNDO=("$1" "${UNDO[@]}")
}

undo_all() {
    [ ${#UNDO[@]} -eq 0 ] || server_sql "${UNDO[@]}"
    UNDO=()
}

# Undoes what the test has done so far, and gives it an empty database.
start_again() {
    undo_all
    rm -f ./*.db
    ROUND=$((${ROUND:-0} + 1))
    prepare
}

database_name() {
    echo "dl_$$_${BATS_TEST_NUMBER}_${ROUND:-0}_$1"
}

# url NAME
url() {
    local name
    name=$(database_name "$1")
    case $KIND in
    postgres) echo "postgresql:///$name" ;;
    sqlite) echo "$name.db" ;;
    sqlserver) echo "sqlserver://$DL_SQLSERVER/$name" ;;
    *) echo "$KIND://root@localhost/$name?socket=$SOCKET" ;;
    esac
}

# client [OPTION...]: the database's own client, with no flag that a script could depend on.
client() {
    local name=${DATABASE:-$(database_name "${ON:-main}")}
    case $KIND in
    postgres) psql -X "$@" "$name" ;;
    sqlite) sqlite3 "$@" "$name.db" ;;
    sqlserver) sqlcmd -S "${DL_SQLSERVER/:/,}" -d "$name" "$@" ;;
    mariadb) mariadb --no-defaults -u root -S "$SOCKET" --skip-ssl "$@" "$name" ;;
    mysql) mysql --no-defaults -u root -S "$SOCKET" "$@" "$name" ;;
    esac
}

# sql STATEMENT...: prints rows with | between their values, and NULL as NULL. ON names the database.
# It works in UTC, whatever a test has set, and goes round any pool.
sql() {
    local script
    script=$(printf '%s;\n' "$@")
    case $KIND in
    postgres)
        PGTZ=UTC PGDATESTYLE=ISO PGCLIENTENCODING=UTF8 PGOPTIONS='-c client_min_messages=warning
            -c default_transaction_read_only=off -c standard_conforming_strings=on' \
            client -h "$DL_POSTGRES" -p "$DL_POSTGRES_PORT" -qAt -v ON_ERROR_STOP=1 -P null=NULL <<<"$script"
        ;;
    sqlite) client -init /dev/null -bail -nullvalue NULL <<<$'.timeout 20000\n'"PRAGMA foreign_keys = ON; $script" ;;
    sqlserver) client -b -h -1 -W -s '|' <<<"SET NOCOUNT ON; $script"$'\nGO' | sed '/^$/d' ;;
    *)
        client -N --default-character-set=utf8mb4 <<<"SET sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES',
            time_zone = '+00:00', autocommit = 1, foreign_key_checks = 1, sql_safe_updates = 0,
            sql_select_limit = 1000000000, sql_big_selects = 1; $script" | tr '\t' '|'
        ;;
    esac
}

server_sql() {
    local -A always=([postgres]=postgres [mysql]=mysql [sqlserver]=master)
    DATABASE=${always[$DIALECT]} sql "$@"
}

create_database() {
    local name
    name=$(database_name "$1")
    case $DIALECT in
    sqlite) sqlite3 "$name.db" VACUUM && return ;;
    mysql) server_sql "CREATE DATABASE $name CHARSET utf8mb4" ;;
    *) server_sql "CREATE DATABASE $name" ;;
    esac
    if on postgres; then name+=' WITH (FORCE)'; fi
    undo_later "DROP DATABASE $name"
}

# setting NAME VALUE: the server's default for new sessions, until the test ends.
setting() {
    if on postgres; then
        server_sql "ALTER DATABASE $(database_name main) SET $1 = $2"
    else
        server_sql "SET GLOBAL $1 = $2"
        undo_later "SET GLOBAL $1 = DEFAULT"
    fi
}

# in_zone ZONE: puts both the server and the programs there.
in_zone() {
    export TZ=$1
    case $DIALECT in
    postgres) setting timezone "'$1'" ;;
    mysql)
        [ -n "$(server_sql "SELECT name FROM time_zone_name WHERE name = '$1'")" ] ||
            mysql_tzinfo_to_sql "/usr/share/zoneinfo/$1" "$1" | DATABASE=mysql client
        setting time_zone "'$1'"
        ;;
    esac
}

# utc COLUMN: SQL that spells a date or a time as 2024-01-31 23:59:59.
utc() {
    case $DIALECT in
    postgres) echo "to_char($1, 'YYYY-MM-DD HH24:MI:SS')" ;;
    sqlite) echo "datetime($1)" ;;
    sqlserver) echo "CAST(CAST($1 AS datetime2(0)) AS varchar(19))" ;;
    mysql) echo "date_format($1, '%Y-%m-%d %H:%i:%s')" ;;
    esac
}

# trigger BEFORE|AFTER EVENT TABLE STATEMENT. On SQL Server it must be AFTER, and not use NEW or OLD.
trigger() {
    local name=trigger_$((++TRIGGERS))
    case $DIALECT in
    postgres)
        sql "CREATE FUNCTION $name() RETURNS trigger LANGUAGE plpgsql
                AS \$\$ BEGIN $4; RETURN CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END; END \$\$" \
            "CREATE TRIGGER $name $1 $2 ON $3 FOR EACH ROW EXECUTE FUNCTION $name()"
        ;;
    sqlite) sql "CREATE TRIGGER $name $1 $2 ON $3 BEGIN $4; END" ;;
    sqlserver)
        sql $'\nGO\n'"CREATE TRIGGER $name ON $3 $1 $2 AS
            IF EXISTS (SELECT 1 FROM inserted) OR EXISTS (SELECT 1 FROM deleted) BEGIN $4; END"
        ;;
    mysql) client <<<$'DELIMITER //\n'"CREATE TRIGGER $name $1 $2 ON $3 FOR EACH ROW BEGIN $4; END//" ;;
    esac
}

# hold [BEGIN [STATEMENT]]: another session has written to table t, and is open until `release`.
hold() {
    local options=() begin=${1:-BEGIN} end=
    case $KIND in
    mariadb | mysql) options=(--unbuffered) ;;
    sqlserver) begin='BEGIN TRANSACTION' end=$'\nGO' ;;
    esac
    rm -f holder.in holder.out
    mkfifo holder.in
    client "${options[@]}" <holder.in >holder.out 3>&- &
    HOLDER=$!
    exec 8>holder.in
    echo "$begin; ${2:-UPDATE t SET name = name}; SELECT 'held';$end" >&8
    until_true grep -qs held holder.out
}

# release [COMMIT]
release() {
    echo "${1:-ROLLBACK};$(! on sqlserver || printf '\nGO')" >&8
    exec 8>&-
    wait "$HOLDER"
    HOLDER=
}

# Gives programs in the background time to reach a lock. One that is late only makes a test easier.
let_them_queue() {
    sleep 0.7
}

sync() {
    dl-sync -t t "$@" "$DB"
}

# apply OPTION...: a delta on standard input goes through dl-applysql and the client, into table t.
apply() {
    dl-applysql --dialect "$DIALECT" -t t "$@" | client
}

# mirror FILE: makes table t match the file, by its column id, in the way that WAY names.
mirror() {
    case $WAY in
    dl-sync) sync -k id --apply-deletes "$1" ;;
    --script) sync -k id --apply-deletes --script saved.sql "$1" && client <saved.sql ;;
    dl-applysql) dl-diff -k id "$1" <(dl-export "$DB" -t t) | apply -k id --apply-deletes ;;
    dl-migrate)
        mkdir -p files && cp "$1" files/t.csv
        csv mirror.csv TableName,LookupColumns,Mode t,id,mirror
        dl-migrate mirror.csv --from files --to "$DB"
        ;;
    esac
}

WAYS=(dl-sync dl-migrate --script dl-applysql)

# each_way COMMAND...: runs it for each way of loading, with an empty database each time.
each_way() {
    for WAY in "${WAYS[@]}"; do
        echo "by $WAY"
        [ "$WAY" = "${WAYS[0]}" ] || start_again
        "$@"
    done
}

# refused TEXT COMMAND...: it fails without crashing, says so on either stream, and leaves table t
# as it was, or the tables in KEPT. If TEXT has several lines, any one will do.
refused() {
    local text=${1:?} status=0 tables dump
    shift
    read -ra tables <<<"${KEPT:-t}"
    dump=("${tables[@]/#/SELECT * FROM }")
    sql "${dump[@]}" | sort >before.txt
    "$@" >refused.out 2>&1 || status=$?
    if ((status == 0 || status > 3)) || ! grep -qF -- "$text" refused.out; then
        echo "wanted a refusal with \"$text\", but got status $status and:"
        cat refused.out
        return 1
    fi
    sql "${dump[@]}" | sort | diff before.txt -
}

# always_refused TEXT FILE: no way of loading will make table t match it.
always_refused() {
    for WAY in "${WAYS[@]}"; do
        echo "by $WAY"
        refused "$1" mirror "$2"
    done
}

# forbid TABLE CONDITION: a trigger raises "no way" for a new or updated row that meets it. The
# condition calls the row NEW.
forbid() {
    local event
    for event in INSERT UPDATE; do
        case $DIALECT in
        postgres) trigger BEFORE $event "$1" "IF $2 THEN RAISE 'no way' USING ERRCODE = 'U0001'; END IF" ;;
        mysql) trigger BEFORE $event "$1" "IF $2 THEN SIGNAL SQLSTATE 'U0001' SET MESSAGE_TEXT = 'no way'; END IF" ;;
        sqlite) trigger BEFORE $event "$1" "SELECT RAISE(${RAISE:-ABORT}, 'no way') WHERE $2" ;;
        sqlserver) trigger AFTER $event "$1" "IF EXISTS (SELECT 1 FROM inserted NEW WHERE $2) THROW 50000, 'no way', 1" ;;
        esac
    done
}

# at_line N FILE: the two ways in which a message may name a row, for `refused`.
at_line() {
    printf '%s\n' "line $1 of \"$2\"" "\"$2\", line $1"
}

# Table t, with ids 1 to 3.
three_rows() {
    sql "CREATE TABLE t (id int PRIMARY KEY, name varchar(20))" \
        "INSERT INTO t VALUES (1, 'Anne'), (2, 'Bo'), (3, 'Cy')"
}

rows() {
    sql "SELECT * FROM t ORDER BY 1, 2"
}

# relayed MODE COMMAND...: runs it beside tests/relay.py, which relay_url leads through.
relayed() {
    python3 "$ROOT/tests/relay.py" "$1" "${SOCKET:-$DL_POSTGRES/.s.PGSQL.$DL_POSTGRES_PORT}" "${@:2}"
}

# relay_url [PARAMETERS]: by default, those that switch TLS off.
relay_url() {
    local -A plain=([postgres]=sslmode=disable [mariadb]=ssl=0 [mysql]=ssl-mode=DISABLED) users=([postgres]=postgres)
    local parameters=${1-${plain[$KIND]}}
    echo "$KIND://${users[$KIND]:-root}@127.0.0.1:{port}/$(database_name main)${parameters:+?$parameters}"
}
