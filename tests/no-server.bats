#!/usr/bin/env bats
# What the database programs do before they reach any database.
load helpers

prepare() {
    csv t.csv id,name 1,Ann
}

# The database libraries that a command loads, whether at its start or later.
libraries_of() {
    LD_DEBUG=files LD_DEBUG_OUTPUT=loaded "$@" >/dev/null
    grep -q 'file=libc\.so' loaded.*
    cat loaded.* | { grep -oE 'file=lib(pq|sqlite3|mariadb|odbc)' || true; } | cut -d= -f2 | sort -u
    rm loaded.*
}

@test "the file programs and dl-applysql load no database library" {
    dl-mergejoin -k id t.csv t.csv >joined.csv
    for command in 'dl-sort -k id t.csv' 'dl-diff -k id t.csv t.csv' 'dl-mergejoin -k id t.csv t.csv' 'dl-split joined.csv' \
        'dl-lookup -k id t.csv t.csv' 'dl-derive t.csv' 'dl-show t.csv' 'dl-partition -k id -n 2 -o parts t.csv' \
        'dl-applysql -t t --op insert t.csv --dialect '{postgres,sqlite,mysql,sqlserver}; do
        read -ra words <<<"$command"
        libraries_of "${words[@]}" | is
    done
}

@test "dl-sync loads only the library that it needs" {
    libraries_of dl-sync -t t -k id --create t.csv shop.db | is libsqlite3
}

@test "a library that cannot be loaded is named" {
    mkdir broken
    touch broken/libsqlite3.so.0
    DL_LIBRARIES=$PWD/broken fails 1 libsqlite3 dl-sync -t t -k id --create t.csv shop.db
    [ ! -e shop.db ]
}

@test "dl-sync refuses options for a target file" {
    for option in --target-null=NIL '--target-delimiter=;'; do
        fails 2 "${option%=*}" dl-sync -t t -k id --create "$option" t.csv shop.db
    done
    [ ! -e shop.db ]
}

@test "the password in a mistyped or misplaced URL is in no message" {
    csv plan.csv TableName t
    hides() {
        run "$@"
        [[ $status = [12] && -n $output && $output != *cret* ]] || { echo "$*: $output" && false; }
    }
    # Every one of these is refused as it is read. The host's name is one that cannot exist.
    for url in postgresql:/etl:secret@db.invalid postgresql//etl:secret@db.invalid/shop etl:secret@db.invalid/shop \
        postgress://etl:secret@db.invalid mysql://etl:s3@cret/x@db.invalid/shop 'host=db.invalid password=secret'; do
        hides dl-export "$url" -t t
        hides dl-sync -t t t.csv "$url"
        hides dl-sync -t t -k id --create "$url" shop.db
        hides dl-migrate plan.csv --from . --to "$url"
        hides dl-migrate plan.csv --from "$url" --to shop.db
    done
    url=postgresql://etl:secret@db.invalid/shop
    hides dl-diff -k id t.csv $url
    hides dl-migrate plan.csv --too=$url
}

@test "a SQL Server URL may name an instance" {
    host=127.$((RANDOM % 250 + 1)).$((RANDOM % 250 + 1)).2
    reached() { python3 "$ROOT/tests/named_instance.py" $host dl-export "sqlserver://ann:p@$host$1" -t t; }
    reached '/SALES?database=shop' | is SALES
    reached /shop | is default
}

@test "a script for sqlcmd has no line that an older go-sqlcmd would break" {
    awk 'BEGIN { print "id,text,bytes"; printf "1,%09000d,\\x%09000d\n", 0, 0; printf "2,"; for (i = 0; i < 5000; i++) printf "é"; print "," }' |
        dl-applysql --dialect sqlserver -t t -k id --op upsert --as bytes:hex >script.sql
    [ "$(wc -c <script.sql)" -gt 18000 ]
    LC_ALL=C awk 'length >= 4096 { print NR ": " length }' script.sql | is
}
