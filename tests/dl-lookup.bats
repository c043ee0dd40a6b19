#!/usr/bin/env bats
load helpers

prepare() {
    csv facts.csv sku,qty b,1 z,2 a,3
    csv products.csv id,sku,name 10,a,Ash 20,b,Birch 30,c,Cedar
}

@test "the joined stream is in source order, and left by default" {
    dl-lookup -k sku facts.csv products.csv | is sku,qty,_match,Dest_id,Dest_sku,Dest_name \
        b,1,both,20,b,Birch z,2,source,,, a,3,both,10,a,Ash
}

@test "--return and --keys-only" {
    dl-lookup -k sku --return name,id --type inner facts.csv products.csv |
        is sku,qty,_match,Dest_name,Dest_id b,1,both,Birch,20 a,3,both,Ash,10
    dl-lookup -k sku --keys-only facts.csv products.csv | tee joined.csv | is sku,qty,_match b,1,both z,2,source a,3,both
    dl-split joined.csv | is _op,sku,qty insert,z,2
}

@test "--match and --no-match write tables" {
    dl-lookup -k sku --match found.csv --no-match - facts.csv products.csv | is sku,qty z,2
    is sku,qty,_partial b,1, a,3, <found.csv
    dl-lookup -k sku --match - facts.csv products.csv | is sku,qty b,1 a,3
}

@test "--add can be chained, and its source keys may repeat or be NULL" {
    csv facts.csv sku,shop b,x b,y ,x
    csv shops.csv shop,id y,2 x,1
    dl-lookup -k sku --add id=product --default product=-1 facts.csv products.csv |
        dl-lookup -k shop --add id=shop_id - shops.csv | is sku,shop,product,shop_id b,x,20,1 b,y,20,2 ,x,-1,1
}

@test "under --add a miss is an error unless something takes it" {
    fails 1 '"facts.csv", line 3: no match for "sku" = "z"' dl-lookup -k sku --add id facts.csv products.csv
    dl-lookup -k sku --add id --no-match missed.csv facts.csv products.csv | is sku,qty,id,_partial b,1,20, a,3,10,
    is sku,qty z,2 <missed.csv
    fails 1 'already has a column "qty"' dl-lookup -k sku --add id=qty facts.csv products.csv
}

@test "a narrowed target still reports its own lines" {
    csv products.csv id,sku,name '1,a,"two' 'lines"' 2,a,x
    fails 1 'line 4: duplicate key "sku" = "a", which is also on line 2' dl-lookup -k sku --keys-only facts.csv products.csv
    csv products.csv id,sku,name 1,,x
    fails 1 'line 2: the key is NULL' dl-lookup -k sku --keys-only facts.csv products.csv
}

@test "a row that goes to --no-match never turns into a delete" {
    { numbered 20000 && echo late,miss; } >facts.csv
    numbered 20000 >dimension.csv
    lookup=(dl-lookup -k id --no-match missed.csv facts.csv dimension.csv)
    for output in '--add text=name' '--match -' '--type inner'; do
        read -ra words <<<"$output"
        "${lookup[@]}" "${words[@]}" | dl-derive --select id,text | dl-diff -k id - facts.csv | is _op,id,text
    done
    dl-sync -t t -k id --create facts.csv shop.db
    "${lookup[@]}" --add text=name | dl-sync -t t --drop name --apply-deletes - shop.db |
        is 't: 0 inserted, 0 updated, 0 deleted, 20000 unchanged'
}

@test "an output is marked only if it lacks a row that --no-match took" {
    lookup=(dl-lookup -k sku --no-match missed.csv facts.csv products.csv)
    "${lookup[@]}" --keys-only --type inner | is sku,qty,_partial,_match b,1,,both a,3,,both
    "${lookup[@]}" --keys-only | is sku,qty,_match b,1,both z,2,source a,3,both
    "${lookup[@]}" --add id --default id=0 | is sku,qty,id b,1,20 z,2,0 a,3,10
    "${lookup[@]}" --add id --unmarked | is sku,qty,id b,1,20 a,3,10
    csv facts.csv sku b
    "${lookup[@]}" --add id | is sku,id b,20
    csv facts.csv sku z
    "${lookup[@]}" --add id | is sku,id,_partial
    csv facts.csv sku,_partial z, b,
    "${lookup[@]}" --add id | is sku,_partial,id b,,20
}
