#!/usr/bin/env bats
# dl-lookup --at and --between.
load helpers

prepare() {
    csv prices.csv sku,price,from,to a,12,2024-03-01,2024-06-01 b,7,-infinity,infinity \
        a,15,2024-07-01, a,10,,2024-03-01 a,99,2024-04-01,2024-04-01
    AT=(dl-lookup -k sku --at sold --between 'from,to')
}

# prices TIME...: the price of "a" at each, on one line.
prices() {
    csv sales.csv sku,sold "${@/#/a,}"
    "${AT[@]}" --add price --default price=none "${MORE[@]}" sales.csv prices.csv |
        sed '1d; s/.*,//' | paste -sd ' '
}

@test "a period has its start but not its end, and NULL is open" {
    prices 0001-01-01 2024-02-29 2024-03-01 2024-04-01 2024-06-01 2024-07-01 9999-12-31 '' |
        is '10 10 12 12 none 15 15 none'
}

@test "infinity is open too, and as a time it fits an open end" {
    prices -infinity infinity | is '10 15'
    csv sales.csv sku,sold b,2024-01-01
    "${AT[@]}" --add price sales.csv prices.csv | is sku,sold,price b,2024-01-01,7
}

@test "times are compared as instants" {
    prices '2024-02-29 23:59:59.999999999' 2024-03-01T00:30+01:00 '2024-02-29 19:00:00-05' | is '10 10 12'
    MORE=(--timezone Europe/Berlin)
    prices '2024-03-01 00:59' '2024-03-01 01:00' | is '10 12'
    MORE=(--target-timezone Europe/Berlin)
    csv prices.csv sku,price,from,to 'a,1,,2024-03-01 01:00' 'a,2,2024-03-01 01:00,infinity'
    prices '2024-02-29 23:59' '2024-03-01 00:00' | is '1 2'
}

@test "local spellings and --date-format apply to all three columns" {
    MORE=(--date-format %Y-%d-%m)
    prices 2024-01-03 2024-03-01 | is '12 10'
    csv prices.csv sku,price,from,to a,1,-infinity,23.02.2024 a,2,23.02.2024,infinity
    MORE=()
    prices 22.02.2024 01.03.2024 | is '1 2'
    csv prices.csv sku,price,from,to a,1,,02/03/2024 a,2,02/03/2024,infinity
    MORE=(--date-format %d/%m/%Y --target-date-format %d/%m/%Y)
    prices 01/03/2024 02/03/2024 | is '1 2'
    MORE=(--target-date-format from=%d/%m/%Y --target-date-format to=%d/%m/%Y --date-format sold=%m/%d/%Y)
    prices 03/01/2024 03/02/2024 | is '1 2'
}

@test "each table's dates are read by its own format alone" {
    csv prices.csv sku,price,from,to a,1,,2024/01/03 'a,2,2024/01/03 ,'
    MORE=(--target-date-format %Y/%d/%m)
    prices 2024-02-15 2024-03-01 | is '1 2'
    csv prices.csv sku,price,from,to a,1,,20111101 a,2,20111101,
    MORE=(--date-format %d%m%Y)
    prices 01062011 02112011 | is '1 2'
    csv prices.csv sku,price,sold,to a,1,03/01/2024,12/31/9999
    csv sales.csv sku,sold a,15/02/2024
    fails 1 '--target-date-format sold=%m/%d/%Y' dl-lookup -k sku --at sold --between sold,to --date-format sold=%d/%m/%Y sales.csv prices.csv
}

@test "a target's own format serves a comparison too" {
    csv new.csv id,day 1,2024-01-03 2,2024-01-03
    csv old.csv id,day 1,03/01/2024 2,01/03/2024
    dl-diff -k id --as day:time --date-format %Y-%d-%m --target-date-format %m/%d/%Y new.csv old.csv |
        is _op,id,day update,2,2024-03-01
}

@test "a date begins at midnight in the target's zone" {
    MORE=(--timezone America/New_York --target-timezone America/New_York)
    prices '2024-02-29 20:00' 2024-03-01T04:59Z '2024-03-01 00:00' 2024-02-29 2024-03-01 | is '10 10 12 10 12'
    # That day's midnight was skipped.
    csv prices.csv sku,price,from,to a,1,,2018-11-04 a,2,2018-11-04,
    MORE=(--target-timezone America/Sao_Paulo)
    prices 2018-11-04T02:59Z 2018-11-04T03:00Z | is '1 2'
}

@test "a time that fits no version is a miss like any other" {
    csv sales.csv sku,sold a,2024-03-05 a,2024-06-05 ,2024-03-05
    fails 1 '"sales.csv", line 3: no match for "sku" = "a" at "sold" = "2024-06-05"' \
        "${AT[@]}" --add price sales.csv prices.csv
    "${AT[@]}" --add price --no-match missed.csv sales.csv prices.csv | is sku,sold,price,_partial a,2024-03-05,12,
    is sku,sold a,2024-06-05 ,2024-03-05 <missed.csv
    "${AT[@]}" --type inner sales.csv prices.csv | sed 1d | is a,2024-03-05,both,a,12,2024-03-01,2024-06-01
    "${AT[@]}" --keys-only sales.csv prices.csv | cut -d, -f3 | is _match both source source
}

@test "a time that fits two versions is an error, and other times are not" {
    echo a,13,2024-05-01,2024-05-02 >>prices.csv
    prices 2024-04-30 2024-05-02 | is '12 12'
    csv sales.csv sku,sold a,2024-01-01 a,2024-05-01
    fails 1 '"sales.csv", line 3: "sku" = "a" at "sold" = "2024-05-01" fits two versions' "${AT[@]}" sales.csv prices.csv
    said 'line 2 of "prices.csv" and line 7'
}

@test "an unreadable time is an error, even where no key matches" {
    csv sales.csv sku,sold z,soon
    fails 1 '"sales.csv", line 2: column "sold" has "soon", which is not' "${AT[@]}" sales.csv prices.csv
    csv sales.csv sku,sold z,12:30
    fails 1 'has "12:30", which has no date' "${AT[@]}" sales.csv prices.csv
    csv sales.csv sku,sold a,2024-01-01
    echo y,1,2024-01-01,2024-02-30 >>prices.csv
    fails 1 '"prices.csv", line 7: column "to" has "2024-02-30"' "${AT[@]}" sales.csv prices.csv
}

@test "a period that ends before it starts is an error" {
    csv sales.csv sku,sold a,2024-01-01
    fails 1 '"prices.csv", line 2: the period ends before it starts' \
        dl-lookup -k sku --at sold --between to,from sales.csv prices.csv
}

@test "each name is a time only in its own table, and --map applies" {
    csv sales.csv sku,day,from a,2024-01-01,Paris
    csv prices.csv sku,sold,from,to a,many,,
    "${AT[@]}" --at day --map day=sold --add sold=n sales.csv prices.csv | is sku,sold,from,n a,2024-01-01,Paris,many
}

@test "options that have no meaning with --at are refused" {
    csv sales.csv sku,sold a,2024-01-01
    fails 2 'go together' dl-lookup -k sku --at sold sales.csv prices.csv
    fails 2 'go together' dl-lookup -k sku --between from,to sales.csv prices.csv
    fails 2 'needs two columns' dl-lookup -k sku --at sold --between from sales.csv prices.csv
    fails 2 'names "from" twice' dl-lookup -k sku --at sold --between from,FROM sales.csv prices.csv
    fails 2 'takes no --duplicates' "${AT[@]}" --duplicates last sales.csv prices.csv
    fails 2 'cannot have the rule :num' "${AT[@]}" --as sold:num sales.csv prices.csv
    fails 2 'cannot be part of --key' dl-lookup -k sku --at sku --between from,to sales.csv prices.csv
    fails 1 'has no column "when"' dl-lookup -k sku --at when --between from,to sales.csv prices.csv
    said --at
}

@test "versions agree with a plain model, in memory and spilled" {
    python3 "$ROOT/tests/versions_model.py" 0 30
    PATH=$BUILD/checked/bin:$PATH python3 "$ROOT/tests/versions_model.py" 30 60
}

# versions KEYS COUNT: so many periods of a second in no order, and a sale in each.
versions() {
    awk -v keys="$1" -v n="$2" 'function at(s) {
            return sprintf("2024-01-%02d %02d:%02d:%02d", 1 + s / 86400, s / 3600 % 24, s / 60 % 60, s % 60) }
        BEGIN { print "sku,price,from,to" >"prices.csv"; print "sku,sold,wanted" >"sales.csv"
            for (i = 0; i < n; i++) { s = i * 7919 % n
                print s % keys "," s "," at(s) "," at(s + 1) >"prices.csv"
                print i % keys "," at(i) ".5," i >"sales.csv" } }'
}

@test "a spilled lookup gives the same bytes, and the same first bad time" {
    versions 5000 400000
    "${AT[@]}" --add price sales.csv prices.csv >held.csv
    fails 1 missing "${AT[@]}" --add price -S 32M -T missing sales.csv prices.csv
    "${AT[@]}" --add price -S 32M -T . sales.csv prices.csv | cmp - held.csv
    seq -f %g,soon,0 50 >>sales.csv
    fails 1 'line 400002: column "sold"' "${AT[@]}" -S 32M -T . sales.csv prices.csv
}

@test "one key with very many versions is not quadratic" {
    versions 1 400000
    timeout 20 "${AT[@]}" --add price sales.csv prices.csv | awk -F, '$3 == $4 { n++ } END { print n }' | is 400000
}
