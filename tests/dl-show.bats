#!/usr/bin/env bats
load helpers

prepare() {
    unset COLUMNS NO_COLOR
    csv new.csv id,name,city 1,Ann,Oslo 2,Bo,Rome 4,Di,
    csv old.csv id,name,city 1,Anne,Oslo 3,Cy,Lima 4,Di,
    dl-diff -k id --old -o delta.csv new.csv old.csv
}

terminal() {
    python3 "$ROOT/tests/terminal.py" "$@"
}

# browse OPTION...: makes a page of delta.csv, and follows the steps on standard input.
browse() {
    dl-show --html -o page.html "$@" delta.csv
    python3 "$ROOT/tests/browser.py" page.html
}

# One update, whose key is the last of 31 columns and whose first column is NULL.
late_key_delta() {
    csv old.csv "$(seq -s, -f column%g 30),code" ",$(seq -s, -f a-long-value-%g 2 30),the-key-of-this-row"
    sed 's/value-2,/changed,/' old.csv >new.csv
    dl-diff -k code --old -o delta.csv new.csv old.csv
}

# updates COUNT: `n` changes in every row, and `late` in the last 1,000.
updates() {
    seq "$1" | awk 'BEGIN { print "_op,id,n,late,_changed,Dest_id,Dest_n,Dest_late" }
        { late = $1 > count - 1000; print "update," $1 ",b," late "," (late ? "n|late," : "n,") $1 ",a,0" }' count="$1" >delta.csv
}

lookalike_delta() {
    csv old.csv id,v '1,""' 2,ab $'3,a\xc2\xa0b' $'4,caf\xc3\xa9' 5,한 '6,a\u200bb'
    csv new.csv id,v '1,""""""' $'2,a\xe2\x80\x8bb' '3,a b' $'4,cafe\xcc\x81' \
        $'5,\xe1\x84\x92\xe1\x85\xa1\xe1\x86\xab' $'6,a\xe2\x80\x8bb'
    dl-diff -k id --old -o delta.csv new.csv old.csv
    lookalikes=('"" → "\"\""' 'ab → "a\u200bb"' '"a\u00a0b" → a b' 'café → "cafe\u0301"'
        $'한 → "\xe1\x84\x92\\u1161\\u11ab"' 'a\u200bb → "a\u200bb"')
}

@test "a table is aligned by display width, and hides nothing" {
    csv t.csv v,n 中文,1 é,2 ,3 '"",4' 'a ,5' NULL,6 $'\e[2J\\,7'
    dl-show t.csv | is 'v            n' '中文         1' 'é            2' 'NULL         3' '""           4' \
        '"a "         5' '"NULL"       6' '"\x1b[2J\\"  7'
}

@test "an update is old → new, with the unchanged columns folded away" {
    dl-show -k id delta.csv | is '_op     id  name  city' 'update  1   name: Anne → Ann' 'insert  2   Bo    Rome' 'delete  3   Cy    Lima'
}

@test "without -k an update keeps its whole row" {
    dl-show delta.csv | is '_op     id  name  city' 'update  1   Ann   Oslo  name: Anne → Ann' 'insert  2   Bo    Rome' \
        'delete  3   Cy    Lima'
}

@test "without -k no column is cut or left out, however narrow the terminal" {
    late_key_delta
    dl-show --width 60 delta.csv >shown
    grep -q 'code: the-key-of-this-row' shown
    grep -q 'column2: a-long-value-2 → a-long-changed' shown
    grep -q 'name it with -k' shown
    [ "$(LC_ALL=C.UTF-8 wc -L <shown)" -le 60 ]
}

@test "a key is not cut, though it is longer than the first rows' keys or than the line" {
    { echo _op,id,text && seq -f "insert,%g,$(seq -s- 30)" 1000 && echo insert,235170235170,x && echo "delete,$(seq -s. 40),x"; } >delta.csv
    dl-show -k id --width 40 delta.csv >shown
    grep -q 235170235170 shown
    tr -d ' \n' <shown | grep -F "$(seq -s. 40)" >/dev/null
}

@test "values that look alike are spelled apart" {
    lookalike_delta
    dl-show -k id delta.csv | sed '1d; s/.*v: //' | is "${lookalikes[@]}"
}

@test "an unseen change shows at the end of a value that is longer than the line" {
    csv old.csv id,v "1,$(seq -s\\ 90)ab"
    csv new.csv id,v "1,$(seq -s\\ 90)a"$'\xe2\x80\x8b'b
    dl-diff -k id --old new.csv old.csv | dl-show -k id --width 50 | grep -F '90a\u200bb"' >/dev/null
}

@test "--select shows the key and some columns, and says that others changed" {
    dl-show -k id --select city delta.csv | is '_op     id  city' 'update  1   Oslo  (1 other column changed)' \
        'insert  2   Rome' 'delete  3   Lima'
    dl-show --select city,id -n 1 new.csv | is 'city  id' 'Oslo  1'
    fails 1 'did you mean "city"' dl-show --select cty delta.csv
}

@test "--op picks operations, in every form of output" {
    dl-show --op delete,insert -n 1 delta.csv | is '_op     id  name  city' 'insert  2   Bo    Rome'
    dl-mergejoin -k id new.csv old.csv | dl-show -k id --op unchanged,target | is '_match  id  name  city' \
        'target  3   Cy    Lima' 'both    4   Di    NULL'
    dl-show --op delete --summary delta.csv | grep '^update  *0' >/dev/null
    fails 0 'no row has the operation "delet"' dl-show --op insert,delet delta.csv
    fails 1 'has no operations' dl-show --op insert new.csv
    browse --op delete <<<'line(1) + " " + element("scope").textContent' |
        is 'delete|3|Cy|Lima This page covers only the rows that match --op "delete".'
}

@test "--find finds a key by its rules, or without -k a value in any column" {
    updates 25000
    dl-show -k id --find 23517 delta.csv | is '_op     id     n  late' 'update  23517  n: a → b'
    dl-show -k id:num --find 007 delta.csv | tail -n +2 | is 'update  7   n: a → b'
    fails 0 'no row matches --find "b"' dl-show -k id --find b delta.csv
    fails 2 'more often than the key has columns' dl-show -k id --find 1 --find 2 delta.csv
    csv t.csv a,b 1,2 2,1 '1,"x,y"'
    dl-show -k b,a --find x,y --find 1 t.csv | is 'b    a' 'x,y  1'
    dl-show --find 2 t.csv | is 'a  b' '1  2' '2  1'
}

@test "a column that was not compared is no change, and a name may hold a bar" {
    csv new.csv 'id,a|b,c' 1,new,new
    csv old.csv 'id,a|b,c' 1,old,old
    dl-diff -k id --old --ignore c new.csv old.csv | dl-show -k id | tail -1 | is 'update  1   a|b: old → new'
}

@test "a delta of 99,000 changed columns takes linear time" {
    for side in old new; do
        values=$(seq -s, -f $side%g 98999)
        csv $side.csv "id,$(seq -s, -f c%g 98999)" {1,2,3,4}",$values"
    done
    dl-diff -k id --old -o delta.csv new.csv old.csv
    for form in --summary --html --width=80 --width=500000; do
        (ulimit -t 10 && dl-show $form delta.csv >shown)
        grep -q c98999 shown
    done
}

@test "a joined stream is shown with its matches" {
    dl-mergejoin -k id new.csv old.csv | dl-show -k city | is '_match  city  id  name' 'both    Oslo  name: Anne → Ann' \
        'source  Rome  2   Bo' 'target  Lima  3   Cy' 'both    NULL  4   Di'
}

@test "it fits the terminal, and has colour only there" {
    { seq -f column%g 30 | paste -sd, && seq -f a-long-value-%g 30 | paste -sd,; } >wide.csv
    NO_COLOR=1 terminal 50 'dl-show wide.csv' >shown
    [ "$(LC_ALL=C.UTF-8 wc -L <shown)" -le 50 ]
    grep -q 'more columns' shown
    run ! grep $'\e' shown
    terminal 80 'dl-show delta.csv' | grep $'\e\\[32minsert' >/dev/null
}

@test "the first rows come at once, from a stream that never ends" {
    { echo n && yes || true; } | dl-show -n 2 | is n y y
    mkfifo feed
    dl-show feed >shown &
    exec 7>feed
    printf 'id\nfirst\n' >&7
    until_true grep -q first shown
    exec 7>&-
    wait $!
}

@test "a cut stream is shown as far as it came, and said to be cut" {
    head -c -3 delta.csv >cut.csv
    fails 1 'was cut short' dl-show cut.csv
    tail -1 failed.out | is 'insert  2   Bo    Rome'
    fails 1 'was cut short' dl-show --summary cut.csv
    grep -q '^update  *1' failed.out
}

@test "--summary says why every row is an update, and its options settle it" {
    { echo 'id,a b,pad,n,day,e,stamp' && seq -f '%g,ab,x ,1.50,04/03/2024,"",new' 5; } >new.csv
    { echo 'id,a b,pad,n,day,e,stamp' && seq -f '%g,AB,x,1.5,2024-03-04,,old' 5; } >old.csv
    dl-diff -k id --old new.csv old.csv | dl-show --summary >summary
    for cause in 'a b .* letter case' 'pad .* padding' 'n .* number' 'day .* date' 'e .* NULL against ""' 'stamp .* every update'; do
        grep -q "^$cause" summary
    done
    eval "dl-diff -k id --exit-code $(grep '^  --' summary | paste -s) new.csv old.csv"
}

@test "--summary keeps apart the long names that --when gave" {
    csv delta.csv _op,id customer_new,1 customer_changed,2 customer_changed,3
    dl-show --summary delta.csv | awk '/^customer/ { print $1, $2 }' | is 'customer_new 1' 'customer_changed 2'
}

@test "--html works in a browser, filters, and keeps data as text" {
    csv new.csv 'id,<b>name</b>,city' '1,</script><script>document.title="run"</script>,Oslo' '2,<img src=x>,Rome' 4,Di,Bern
    sed -i '1s/name/<b>name<\/b>/' old.csv
    dl-diff -k id --old -o delta.csv new.csv old.csv
    browse -k id <<'END' | is 1243 14 4 2 'Review 0 true'
var keys = () => [...element("rows").rows].slice(1).map((row) => row.cells[1].textContent).join("")
keys()
choose("operation", "update"), keys()
choose("operation", "all"), choose("column", "city"), keys()
choose("operation", "insert"), choose("column", "any"), keys()
[document.title.split(" ")[0], document.images.length, element("fault").hidden].join(" ")
END
    run ! grep -E 'https?:|<img' page.html
    browse <<<'line(2)' | is 'insert|2|<img src=x>|Rome'
}

@test "without -k the page hides no column, and any can be kept in view" {
    late_key_delta
    browse <<'END' | is 32 true 'update|the-key-of-this-row true'
element("rows").rows[1].cells.length
line(1).endsWith("|the-key-of-this-row")
choose("pin", "code"), element("scroll").scrollTo(9999, 0)
line(1).split("|", 2).join("|") + " " + isInView(1, 1)
END
}

@test "the page's key stays in view, and unchanged columns can be shown" {
    late_key_delta
    browse -k code,column3 <<'END' | is 'update|the-key-of-this-row|a-long-value-3|a-long-value-2 → a-long-changed' 32 true
line(1)
element("unchanged").click(), element("rows").rows[1].cells.length
element("scroll").scrollTo(9999, 0)
element("scroll").scrollLeft > 0 && [0, 1, 2].every((column) => isInView(0, column) && isInView(1, column))
END
}

@test "the page searches all the rows that it holds, and puts the key itself first" {
    updates 9000
    { head -1 delta.csv && tail -n +2 delta.csv | tac; } >reversed.csv
    mv reversed.csv delta.csv
    browse -k id <<'END' | is 'update|235|a → b|0' '19 of 19 rows' '0 of 0 rows'
type("search", "235"), line(1)
element("shown").textContent
type("search", "<b>("), element("shown").textContent
END
}

@test "the page's filter and rows agree after Back" {
    browse -k id <<'END' | is 'delete delete|3|Cy|Lima'
choose("operation", "delete")
leave and come back
element("operation").selectedOptions[0].text + " " + line(1)
END
}

@test "the page's list opens at the top when the filter changes" {
    updates 2000
    browse -k id <<'END' | is 3000 0
element("scroll").scrollTo(0, 3000), element("scroll").scrollTop
choose("column", "late"), element("scroll").scrollTop
END
}

@test "the page says which rows it does not hold" {
    updates 25000
    browse -k id <<'END' | is 'none in this page' '1,000 rows are not in this page' '15,000 rows are not in this page, and could not be searched'
choose("column", "late"), element("shown").textContent
element("absent").textContent.split(", ")[0]
choose("column", "any"), type("search", "24999"), element("absent").textContent.split(".")[0]
END
}

@test "the page spells apart values that look alike" {
    lookalike_delta
    browse -k id <<<'[1, 2, 3, 4, 5, 6].map((row) => line(row).split("|")[2]).join("\n")' | is "${lookalikes[@]}"
}

@test "a program that waits on the terminal says so" {
    TYPED=$'id\n1\n\x04' terminal 80 'dl-sort -k id' | grep 'waiting for CSV from the terminal' >/dev/null
}

@test "on a terminal there are counts and progress, and a failure shows only its message" {
    terminal 80 'dl-diff -k id new.csv old.csv >/dev/null' | is 'dl-diff: 1 insert, 1 update, 1 delete, 1 unchanged'
    terminal 80 '(echo id; sleep 1.2; echo 1) | dl-sort -k id' | grep 'MB/s' >/dev/null
    terminal 80 'dl-sort -k id missing.csv' | is 'dl-sort: could not open "missing.csv": No such file or directory'
}
