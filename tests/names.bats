#!/usr/bin/env bats
# How the names of tables and databases are read. No server is needed.
load helpers

@test "a table's name that ends with a doubled quote, and is never closed, is refused" {
    csv new.csv id 1
    for name in '"a""' '[a]]' 's."a""' '"a' '"'; do
        fails 2 "is not a table's name" dl-applysql --dialect sqlite --op insert -t "$name" new.csv
    done
    dl-applysql --dialect sqlite --op insert -t '[s]]]."a"""' -o load.sql new.csv
    grep -qF '"s]"."a"""' load.sql
}

@test "a URL with a zero byte is refused, and not cut short there" {
    for url in 'ann:%00@/shop' 'ann@/shop%00_test'; do
        fails 2 'URL is malformed' timeout 2 dl-export -t t "postgresql://$url?host=$PWD"
    done
}
