#!/usr/bin/env bats
# Libraries, logins, TLS, locks and memory.
load databases

# A user ann, whose password is s3@cret, and who may load table t. [MYSQL-CLAUSE]
ann() {
    three_rows
    if on postgres; then
        sql "CREATE ROLE ann LOGIN PASSWORD 's3@cret'" 'GRANT ALL ON t TO ann'
        UNDO+=('DROP ROLE ann')
        unset PGPASSWORD
        PORT=$PGPORT
    else
        sql "CREATE USER ann IDENTIFIED $(! on mysql || echo WITH caching_sha2_password) BY 's3@cret' ${1-}" \
            "GRANT ALL ON $(database_name main).* TO ann"
        undo_later 'DROP USER ann'
    fi
    PLACE=localhost:$PORT/$(database_name main)
    ANN=$KIND://ann:s3%40cret@$PLACE
}

reads() {
    dl-export "$1" --query 'SELECT max(id) AS n FROM t' | is n 3
}

# turned_away URL: for the sake of TLS.
turned_away() {
    run -1 dl-export "$1" -t t
    grep -iE 'ssl|tls|certificate' <<<"${output//"${1#*\?}"/}"
}

another_authority() {
    openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=other -keyout other.key -out other.pem 2>/dev/null
}

@test "no client program is run, even where there is one" {
    three_rows
    mkdir spies
    for program in psql sqlite3 mysql mariadb sqlcmd; do
        csv spies/$program '#!/bin/sh' ": >$PWD/spied" 'exit 1'
        chmod +x spies/$program
    done
    csv t.csv id,name 1,Ann
    csv plan.csv TableName,Mode t,upsert
    (
        export PATH=$PWD/spies:$PATH DL_KEEP_PATH=1
        sync t.csv
        dl-migrate plan.csv --from . --to "$DB"
        dl-export "$DB" -t t | grep -x 1,Ann
    )
    [ ! -e spied ]
}

@test "the SQLite under test is the one that is used" {
    only_on sqlite
    dl-export "$DB" --query 'SELECT sqlite_version() AS v' | is v "$(sql 'SELECT sqlite_version()')"
}

@test "a password may be in the URL, the environment or the usual file" {
    only_on postgres mariadb mysql
    not_on pgbouncer
    ann
    reads "$ANN"
    reads "$KIND://ann@$PLACE?password=s3%40cret"
    run -1 dl-export "$KIND://ann@$PLACE" -t t
    PGPASSWORD=s3@cret MYSQL_PWD=s3@cret reads "$KIND://ann@$PLACE"
    csv .pgpass "localhost:$PORT:*:ann:s3@cret"
    csv .my.cnf '[client]' password=s3@cret
    chmod 600 .pgpass
    reads "$KIND://ann@$PLACE"
    sed s/Anne/Ann/ <(dl-export "$ANN" -t t) | dl-sync -t t - "$ANN" | is 't: 0 inserted, 1 updated, 0 deleted, 2 unchanged'
}

@test "what a URL leaves out comes from the usual settings" {
    only_on postgres mariadb mysql
    not_on pgbouncer
    ann
    if on postgres; then
        csv .pg_service.conf '[shop]' "dbname=$(database_name main)" user=ann password=s3@cret
        reads 'postgresql://?service=shop'
        PGDATABASE=$(database_name main) PGUSER=ann PGPASSWORD=s3@cret reads postgresql://
    else
        export MYSQL_TCP_PORT=$PORT
        for group in client mysql; do
            csv .my.cnf "[$group]" host=127.0.0.1 "port=$PORT" user=ann 'password="s3@cret"' '[mysql]' "database=$(database_name main)"
            reads "$KIND://?socket=$PWD/nowhere"
        done
    fi
}

@test "a failed login gives its reason, and never the password" {
    not_on sqlite
    case $DIALECT in
    postgres) place=localhost:$PGPORT reason='authentication failed' ;;
    mysql) place=localhost:$PORT reason='Access denied' ;;
    sqlserver) place=$DL_SQLSERVER reason=$'Login failed\nauthentication failed\ndoes not exist' ;;
    esac
    csv t.csv id 1
    csv plan.csv TableName t
    for url in "$KIND://ann:s3%40cret@$place/db" "$KIND://ann@$place/db?password=s3%40cret"; do
        fails 1 "$reason" dl-sync -t t --stats s.json t.csv "$url"
        run ! grep -a cret failed.out failed.err s.json
        fails 1 "$reason" dl-migrate plan.csv --from . --to "$url" --stats s.json
        run ! grep -a cret failed.out failed.err s.json
    done
}

@test "no password shows in ps while a load waits" {
    only_on postgres mariadb mysql
    not_on pgbouncer
    ann
    csv plan.csv TableName,Mode t,upsert
    source="$KIND://ann@$PLACE?password=s3%40cret"
    locked=$(KIND=sqlite url main)
    KIND=sqlite three_rows
    KIND=sqlite hold 'BEGIN EXCLUSIVE'
    dl-sync -t t "$source" "$locked" 3>&- &
    first=$!
    dl-migrate plan.csv --from "$source" --to="$ANN" "$locked" 3>&- &
    second=$!
    is_hidden() {
        ps -ww -o args= -p $first,$second --ppid $first,$second >shown
        [ "$(grep -c "^$DL_BIN/" shown)" -ge 2 ] && ! grep -q cret shown
    }
    until_true is_hidden || { cat shown && false; }
    release
    wait $first
    wait $second
}

@test "caching_sha2_password works before the server has cached it, by TLS and by the socket" {
    only_on mysql
    ann
    for url in "$ANN" "${DB/root@/ann:s3%40cret@}"; do
        sql "ALTER USER ann IDENTIFIED BY 's3@cret'"
        reads "$url"
        reads "$url"
    done
}

@test "PostgreSQL's TLS is used when it is offered, and sslmode is obeyed" {
    only_on postgres
    not_on pgbouncer
    ann
    another_authority
    dl-export "$ANN" --query 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()' | is ssl t
    reads "$ANN?sslmode=verify-full&sslrootcert=$DL_CA"
    turned_away "$ANN?sslmode=verify-ca&sslrootcert=other.pem"
    turned_away "${ANN/localhost/127.0.0.1}?sslmode=verify-full&sslrootcert=$DL_CA"
    PGSSLMODE=verify-ca PGSSLROOTCERT=other.pem turned_away "$ANN"
    fails 1 'not support SSL' relayed plain dl-export "$(relay_url sslmode=require)" -t t
}

@test "MySQL's TLS is used when it is offered" {
    only_on mariadb mysql
    ann 'REQUIRE SSL'
    reads "$ANN"
    reads "$ANN?ssl-mode=PREFERRED"
    reads "$ANN?ssl-mode=REQUIRED"
    fails 1 ann dl-export "$ANN?ssl-mode=DISABLED" -t t
}

@test "a server that offers no TLS is turned away if the URL or an option file demands it" {
    only_on mariadb mysql
    three_rows
    relayed no-tls dl-export "$(relay_url '')" -t t --expect-rows 3
    for demand in ssl-mode=REQUIRED "ssl-mode=VERIFY_CA&ssl-ca=$DL_CA" "ssl-mode=VERIFY_IDENTITY&ssl-ca=$DL_CA" \
        "ssl-verify-server-cert=1&ssl-ca=$DL_CA"; do
        echo "$demand"
        rm -f .my.cnf
        fails 1 $'TLS\nSSL' relayed no-tls dl-export "$(relay_url "$demand")" -t t
        for group in client mysql; do
            tr '&' '\n' <<<"[$group]&$demand" >.my.cnf
            fails 1 $'TLS\nSSL' relayed no-tls dl-export "$(relay_url '')" -t t
        done
    done
}

# verifies reads|turned_away HOST PARAMETERS: the same in a URL as in an option file.
verifies() {
    echo "$*"
    "$1" "${ANN/localhost/$2}?$3"
    tr '&' '\n' <<<"[client]&$3" >.my.cnf
    "$1" "${ANN/localhost/$2}"
    rm .my.cnf
}

@test "MySQL's certificate is checked against the authority and the host's name, when asked" {
    only_on mariadb mysql
    ann
    another_authority
    for demand in ssl-mode=VERIFY_CA ssl-mode=VERIFY_IDENTITY ssl-verify-server-cert{=1,}; do
        verifies reads localhost "$demand&ssl-ca=$DL_CA"
        verifies turned_away localhost "$demand&ssl-ca=$PWD/other.pem"
        [ "$demand" = ssl-mode=VERIFY_CA ] || verifies turned_away 127.0.0.1 "$demand&ssl-ca=$DL_CA"
    done
    csv .my.cnf '[client]' ssl_verify_server_cert "ssl_ca = $PWD/other.pem"
    turned_away "$ANN"
}

@test "VERIFY_CA does not mind the host's name, and an authority that is named is checked" {
    only_on mariadb mysql
    ann
    another_authority
    verifies reads 127.0.0.1 "ssl-mode=VERIFY_CA&ssl-ca=$DL_CA"
    verifies turned_away localhost "ssl-ca=$PWD/other.pem"
}

@test "a TLS option that is misspelled is refused" {
    only_on mariadb mysql
    ann
    for parameter in ssl-mode=REQIRED ssl-mod=REQUIRED; do
        run dl-export "$ANN?$parameter" -t t
        [[ $status = [12] && $output = *ssl-mod* ]]
    done
}

take_turns() {
    csv a.csv id,name 1,A 2,Bo 3,Cy 4,A
    csv b.csv id,name 1,Anne 2,B 3,Cy 5,B
    three_rows
    for second in dl-sync dl-migrate; do
        hold
        WAY=dl-sync mirror a.csv 3>&- &
        one=$!
        WAY=$second mirror b.csv 3>&- &
        other=$!
        let_them_queue
        release
        wait $one
        wait $other
        { echo id,name && rows | tr '|' ,; } >got.csv
        cmp -s a.csv got.csv || diff b.csv got.csv
        sql 'DROP TABLE t'
        three_rows
    done
}

@test "two loads of one table take turns, so that it ends as one file or the other" {
    take_turns
}

@test "the second load sees what the first committed, under any default isolation" {
    only_on postgres
    setting default_transaction_isolation "'repeatable read'"
    take_turns
}

@test "a database's name is the whole of a URL's path" {
    not_on sqlite
    sql 'CREATE TABLE t (id int)'
    local base=${DB%%\?*}
    run -1 dl-export "$base/other${DB#"$base"}" -t t
}
