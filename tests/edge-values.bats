#!/usr/bin/env bats
# A value just past what its column holds is one bad row, and does not stop the others.
load databases

# sets_aside TYPE GOOD BAD OPTION...
sets_aside() {
    sql "DROP TABLE IF EXISTS t" "CREATE TABLE t (id int PRIMARY KEY, v $1)"
    csv new.csv id,v "1,$2" "2,$3"
    sync --reject bad.csv "${@:4}" new.csv
    sql "SELECT id FROM t" | is 1
    grep -qF -- "$3" bad.csv
}

@test "a decimal that rounds up past its column's range" {
    not_on sqlite
    sets_aside 'decimal(4,2)' 99.994 99.995 --round
    sets_aside 'decimal(2,2)' -0.994 -0.999 --round
    sets_aside 'decimal(2,0)' 0.5 99.5 --round
}

@test "a number that is not finite, where the column has none" {
    not_on sqlite
    sets_aside 'decimal(4,2)' "$(on postgres && echo NaN || echo 1)" Infinity
    on postgres || sets_aside 'decimal(4,2)' 1 NaN
    on postgres || sets_aside float 1 -Infinity
}

@test "a number that MySQL's boolean does not hold" {
    only_on mysql mariadb
    sets_aside boolean 127 128
    sets_aside boolean -128 NaN
    sets_aside 'tinyint(1) unsigned' 255 -1
}
