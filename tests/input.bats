#!/usr/bin/env bats
# Files as people bring them, through the stages and through dl-diff.
load helpers

prepare() {
    csv clean.csv id,name,note '1,"Ash, Jr",é' 2,Bo, '3,Cy,"5"" disk"'
}

# both KEY LINE...: the delta of new.csv against old.csv is these rows, by both routes.
both() {
    local key=$1
    shift
    stages "$key" new.csv old.csv | tail -n +2 | sort | is "$@"
    dl-diff -k "$key" new.csv old.csv | tail -n +2 | sort | is "$@"
}

both_fail() {
    fails 1 "$2" stages "$1" new.csv old.csv
    fails 1 "$2" dl-diff -k "$1" new.csv old.csv
}

# Standard input reads as clean.csv does, as a file and as a pipe.
reads_clean() {
    cat >variant
    dl-diff -k id --exit-code "${@/#--/--source-}" variant clean.csv
    dl-sort -k id "$@" <(cat variant) | dl-mergejoin -k id - clean.csv | dl-split | is _op,id,name,note
}

@test "line ends, byte-order marks and gzip need no option" {
    sed 's/$/\r/' clean.csv | reads_clean
    sed 's/$/\r\r/' clean.csv | reads_clean
    tr '\n' '\r' <clean.csv | reads_clean
    head -c -1 clean.csv | reads_clean
    { printf '\xef\xbb\xbf' && sed '1s/id/"id"/' clean.csv; } | reads_clean
    sed 's/$/\r/' clean.csv | iconv -f UTF-8 -t UTF-16 | reads_clean
    { printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE clean.csv; } | reads_clean
    { head -2 clean.csv | gzip && tail -n +3 clean.csv | gzip; } | reads_clean
}

@test "UTF-16 reads as iconv has it, and a broken character is an error on its line" {
    python3 -c '
import random
random.seed(1)
print("v", *("".join(random.choices("abcdefgh" * 3 + "é中😀", k=i % 40 + 1)) for i in range(30000)), sep="\n")' >utf8.csv
    iconv -f UTF-8 -t UTF-16 utf8.csv >utf16.csv
    dl-derive utf16.csv | cmp utf8.csv -
    for ending in 'a' '\x3d\xd8' '\x00\xdea\x00'; do
        fails 1 'line 30002: column "v" is not' dl-derive <(cat utf16.csv && printf %b "$ending")
    done
}

@test "other delimiters, titles and empty rows need no option" {
    for d in ';' $'\t' '|'; do
        printf '%s\n' "id${d}name${d}note" "1${d}Ash, Jr${d}é" "2${d}\"Bo\"$d" "$d$d" "3${d}Cy${d}5\" disk" | reads_clean
    done
    { echo 'sep=,' && cat clean.csv; } | reads_clean
    { printf 'Customers,,\n"Made on 1 May, by "ETL\n\n' && cat clean.csv && printf '\n,,\n  \n,\n\x1a'; } | reads_clean
    sed 's/$/,,/' clean.csv | reads_clean
    printf '%s\n' 'id, name, note' '1, "Ash, Jr", é' '2, Bo, ' '3, Cy, 5" disk' | reads_clean
}

@test "names in another case, with spaces, or in another order need no option" {
    sed '1s/.*/ ID , Name,NOTE/' clean.csv | reads_clean
    cp clean.csv new.csv
    csv old.csv note,id,name 'é,1,"Ash, Jr"' ,2,Bo '5" disk,3,Cy'
    both id
}

@test "other encodings, no header, no quoting, a NULL marker and trailers take an option" {
    iconv -f UTF-8 -t windows-1252 clean.csv | reads_clean --encoding windows-1252
    tail -n +2 clean.csv | reads_clean --columns id,name,note
    sed 's/Bo,$/Bo,\\N/' clean.csv | reads_clean --null '\N'
    sed 's/Bo,$/Bo,""/' clean.csv | reads_clean --empty-is-null
    { echo id,junk && cat clean.csv && printf 'Total: 3\nEnd\n\n'; } | reads_clean --skip 1 --skip-last 2
    printf '1+|Ash, Jr+|é&|\n2+|Bo+|&|\n3+|Cy+|5" disk&|\n' | reads_clean --columns id,name,note --delimiter '+|' --record-end '&|\n'
    printf 'id\tv\n1\t"a" b\n' | dl-sort -k id --no-quote | is id,v '1,"""a"" b"'
    printf 'id||v;;1||a\nb;;2||"x||y;;";;' | dl-sort -k id -d '||' --record-end ';;' | is id,v '1,"a' 'b"' '2,"x||y;;"'
    printf 'id,v\n1,\n2,N\n3,"N"\n' | dl-sort -k id --null N | is id,v '1,""' 2, '3,"N"'
}

@test "a key twice in either file is an error with the key and both lines" {
    csv new.csv id,v 1,a 2,b 2,b
    csv old.csv id,v 1,a
    both_fail id 'line 4: duplicate key "id" = "2", which is also on line 3'
    mv new.csv old.csv
    csv new.csv id,v 1,a
    both_fail id 'line 4: duplicate key "id" = "2", which is also on line 3'
}

@test "a row whose whole key is NULL is an error, but NULL in part of one matches" {
    csv new.csv a,b,v ,1,x ,,y
    csv old.csv a,b,v ,1,x
    both_fail a,b 'the key is NULL'
    cp old.csv new.csv
    both a,b
}

@test "neither keys nor values are glued together" {
    csv new.csv a,b a-7,12
    csv old.csv a,b a-71,2
    both a,b delete,a-71,2 insert,a-7,12
    csv new.csv id,x,y 1,12,3
    csv old.csv id,x,y 1,1,23
    both id update,1,12,3
}

@test "case, and NULL against empty, are changes; quoting is not" {
    csv new.csv id,v 1,OTHER '2,""' '"3","a"'
    csv old.csv id,v 1,Other 2, 3,a
    both id update,1,OTHER 'update,2,""'
}

@test "long ids stay apart under num, and values are written as they came" {
    csv new.csv id,zip,day 9007199254740993,00501,31/01/2011
    csv old.csv id,zip,day 9007199254740992,00501,31/01/2011
    both id:num delete,9007199254740992,00501,31/01/2011 insert,9007199254740993,00501,31/01/2011
}

@test "a quote never closed, or not doubled, is an error at the line where its field began" {
    csv old.csv id,a,b
    csv new.csv id,a,b '1,"x' 'y","open' 2,b,c
    both_fail id 'line 3: column "b" opens a quote that is never closed'
    csv new.csv id,a,b 1,x,y '2,"say' '"hi"",z'
    both_fail id 'line 3: column "a" has text after its closing quote'
}

@test "a later row with more or fewer fields is an error" {
    csv old.csv id,text
    { numbered 50000 && echo a,b,c; } >new.csv
    both_fail id 'line 50002: the row has 3 fields, but the header has 2'
    csv new.csv id,text 1,a Total
    both_fail id --trailer
}

@test "text that is not UTF-8 is an error that names --encoding" {
    cp clean.csv old.csv
    iconv -f UTF-8 -t windows-1252 clean.csv >new.csv
    both_fail id 'line 2: column "note" is not UTF-8'
    said --encoding
    printf 'id,ann\xe9e,x\n1,2,3\n' >new.csv
    both_fail id 'line 1: field 2 is not UTF-8'
    iconv -f UTF-8 -t UTF-16LE clean.csv >new.csv
    both_fail id '--encoding UTF-16LE'
    fails 1 'line 2: column "note" is not ASCII' dl-sort -k id --encoding ASCII clean.csv
}

@test "a misspelt column is an error that lists the near names" {
    cp clean.csv new.csv && cp clean.csv old.csv
    both_fail nmae 'did you mean "name"?'
    for option in --ignore=nmae --map=nmae=x --as=nmae:ci; do
        fails 1 'did you mean "name"?' dl-diff -k id $option new.csv old.csv
        fails 1 'did you mean "name"?' stages id new.csv old.csv $option
    done
    csv new.csv id,Name,NAME 1,a,b
    both_fail name 'more than one column named "name"'
}

@test "what is not CSV is an error that says what it is" {
    cp clean.csv old.csv
    : >new.csv && both_fail id 'no bytes at all'
    printf 'PK\3\4\24\0' >new.csv && both_fail id 'zip archive that is damaged'
    gzip <clean.csv | head -c -9 >new.csv && both_fail id 'gzip file that was cut short'
    rm new.csv && both_fail id 'No such file'
}

@test "data in a message cannot steer the terminal" {
    printf 'id\n\033[2Jx\n' >in.csv
    fails 1 '"\x1b[2Jx"' dl-sort -k id:num in.csv
}

@test "past a limit comes a quick refusal in little memory" {
    ulimit -v 600000
    fails 1 'line 2: within the 128 MiB limit' dl-sort -k id < <(echo id && printf '"' && yes)
    fails 1 'line 2: the record is longer than the limit' dl-sort -k id < <(echo id && yes | tr -d '\n')
    fails 1 'header is longer than the limit' dl-sort -k id < <(yes | tr -d '\n')
    fails 1 'more than 100000 columns' dl-sort -k 1 < <(seq 300000 | paste -sd,)
    fails 1 'no column "id"' dl-sort -k id < <(yes title)
}

@test "below the limits, long fields and wide rows pass" {
    { echo id,v && printf '1,"' && head -c 40000000 /dev/zero | tr '\0' '\n' && echo '"'; } >new.csv
    csv old.csv id,v
    stages id new.csv old.csv | wc -c | is 40000021
    { seq 100000 | paste -sd, && seq 100000 | paste -sd,; } >new.csv
    cp new.csv old.csv
    both 1
}
