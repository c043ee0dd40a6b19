#!/usr/bin/env bats
load helpers

prepare() {
    csv new.csv id,name 1,Ann 2,Bo
    csv old.csv id,name 1,Anne 3,Cy
}

@test "the joined stream has both sides around _match" {
    dl-mergejoin -k id new.csv old.csv | is id,name,_match,Dest_id,Dest_name 1,Ann,both,1,Anne 2,Bo,source,, ,,target,3,Cy
}

@test "--type and --suffix" {
    dl-mergejoin -k id --type left --suffix _old new.csv old.csv | is id,name,_match,id_old,name_old 1,Ann,both,1,Anne 2,Bo,source,,
    dl-mergejoin -k id --type inner new.csv - <old.csv | tail -n +2 | is 1,Ann,both,1,Anne
}

@test "ids in numeric order are an order error that suggests id:num" {
    csv new.csv id,name 5,a 6,b 18,c
    fails 1 '"new.csv", line 4: not in key order' dl-mergejoin -k id new.csv old.csv
    said id:num
    dl-mergejoin -k id:num new.csv old.csv
}

@test "disorder after the last match is still an error" {
    csv old.csv id,name 1,a 9,b 8,c
    fails 1 '"old.csv", line 4' dl-mergejoin -k id --type inner new.csv old.csv
}

@test "--map renames a source column, and -k takes either name" {
    csv new.csv No,name 1,Ann
    for key in No id; do
        dl-mergejoin -k $key --map No=id new.csv old.csv | sed -n 1,2p | is id,name,_match,Dest_id,Dest_name 1,Ann,both,1,Anne
    done
}

@test "a pipe that lacks its final newline is cut, but a file is not" {
    printf 'id,name\n1,An' >new.csv
    dl-mergejoin -k id new.csv old.csv
    fails 1 'was cut short' dl-mergejoin -k id <(cat new.csv) old.csv
}

@test "a source with a _match column is refused" {
    csv new.csv id,_match 1,x
    fails 1 ambiguous dl-mergejoin -k id new.csv old.csv
}

@test "long rows among short ones are joined as dl-lookup joins them" {
    for side in new old; do
        { echo id,text && printf "%d,$side%0*d\n" 1 1 0 2 300000 0 3 200000 0 4 1 0 5 300000 0; } >$side.csv
    done
    dl-mergejoin -k id new.csv old.csv | tee joined.csv | cmp <(dl-lookup -k id new.csv old.csv) -
    cut -d, -f1,3 joined.csv | is id,_match {1..5},both
}
