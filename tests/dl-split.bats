#!/usr/bin/env bats
load helpers

prepare() {
    csv new.csv ID,name,seen 1,Ann,x 2,Bo,x 4,Di,x
    csv old.csv id,extra,Seen,Name 1,e,y,Anne 3,e,y,Cy 4,e,y,Di
    dl-mergejoin -k id new.csv old.csv >joined.csv
}

@test "the delta has the source's columns as the target spells them" {
    dl-split --ignore seen joined.csv | is _op,id,Name,Seen update,1,Ann,x insert,2,Bo,x delete,3,Cy,y
}

@test "--drop, --compare and --old" {
    dl-split --drop seen --old joined.csv | is _op,id,Name,_changed,Dest_id,Dest_extra,Dest_Seen,Dest_Name \
        update,1,Ann,Name,1,e,y,Anne insert,2,Bo,,,,, delete,3,Cy,,3,e,y,Cy
    dl-split --compare seen --stats s.json joined.csv
    counts s.json | is '1 2 1 0'
    dl-split --old joined.csv | grep -F ',Name|Seen,' >/dev/null
}

@test "each kind of row can go to a file, a FIFO or standard output" {
    mkfifo updates
    cat updates >upd.csv &
    dl-split --drop seen --insert ins.csv --update updates --delete >(cat >del.csv) --unchanged - joined.csv | is id,Name 4,Di
    until_true grep -q 3,Cy del.csv
    until_true grep -q 1,Ann upd.csv
    is id,Name 2,Bo <ins.csv
    fails 2 'only one output' dl-split --insert - --update - joined.csv
    fails 2 'two outputs' dl-split --insert a.csv --update ./a.csv joined.csv
}

@test "the target's columns are found under any prefix or suffix" {
    for affix in --prefix=old. --suffix=_was --prefix=; do
        dl-mergejoin -k id $affix new.csv old.csv | dl-split --ignore seen |
            is _op,id,Name,Seen update,1,Ann,x insert,2,Bo,x delete,3,Cy,y
    done
}

@test "a column only in the source is an error that offers --map and --drop" {
    csv new.csv id,name,phone 1,Ann,5
    fails 1 'has a column "phone"' stages id new.csv old.csv
    said --map
    said --drop
}

@test "--stats is written on failure too" {
    fails 1 'not a joined stream' dl-split --stats s.json old.csv
    jq -c '[.status, (.error | test("joined")), .insert]' s.json | is '["failed",true,0]'
}

@test "the classic SSIS conditions work as typed" {
    csv new.csv id,MiddleName,LastName 1,,Ash 2,B,Birch 3,,Cedar 4,,Elm
    csv old.csv id,MiddleName,LastName 1,,Ash 2,,Birch 3,,Cypress
    dl-mergejoin -k id --type left new.csv old.csv | dl-split --when 'insert=ISNULL(Dest_LastName)' \
        --when 'update=(LastName != Dest_LastName) || ((IsNull(MiddleName) ? "~" : MiddleName) != (IsNull(Dest_MiddleName) ? "~" : Dest_MiddleName))' \
        --default same --out same=same.csv --stats s.json |
        is _op,id,MiddleName,LastName update,2,B,Birch update,3,,Cedar insert,4,,Elm
    is id,MiddleName,LastName 1,,Ash <same.csv
    jq -c '[.insert, .update, .same]' s.json | is '[1,2,1]'
}

@test "--when splits any table, and the first match wins" {
    csv t.csv qty 5 50 500
    dl-split --when 'huge=qty > @[User::top]' --when 'big=qty > 9' --var top=99 t.csv | is _op,qty big,50 huge,500
    dl-split --when 'big=qty > 9' --out default=- t.csv | is qty 5
    fails 2 'the output "bgi"' dl-split --when 'big=qty > 9' --out bgi=x.csv t.csv
}

@test "a NULL condition stops the run, names the row and suggests DIFFERS" {
    csv t.csv a,b 1,1 1,
    fails 1 'line 3: --when "changed"' dl-split --when 'changed=a != b' t.csv
    said DIFFERS
    dl-split --when 'changed=DIFFERS(a, b)' t.csv | is _op,a,b changed,1,
    dl-split --when 'changed=a != b' --reject bad.csv --out default=- t.csv | is a,b,_partial 1,1,
    grep -q '^1,,3,' bad.csv
}

@test "a row that a condition sends elsewhere never turns into a delete" {
    csv t.csv id,qty 1,5 2,-1
    split=(dl-split --when 'bad=qty < 0' t.csv)
    "${split[@]}" --out bad=bad.csv --out default=- | dl-diff -k id - t.csv | is _op,id,qty
    "${split[@]}" --out default=good.csv | is _op,id,qty bad,2,-1
    is id,qty,_partial 1,5, <good.csv
    "${split[@]}" --out bad=bad.csv --out default=- --unmarked | is id,qty 1,5
    csv t.csv id,qty 1,5
    "${split[@]}" --out bad=bad.csv --out default=- | is id,qty 1,5
}

@test "an output may have a name that --stats uses itself" {
    csv t.csv n 1 2 2 3 3 3 4 4 4 4
    dl-split --when 'status=n == 1' --when 'error=n == 2' --when 'rejected=n == 3' --default error_rows --stats s.json t.csv
    is '{"status": "ok", "error": null, "status_rows": 1, "error_rows_rows": 2, "rejected_rows": 3, "error_rows": 4, "rejected": 0}' <s.json
}
