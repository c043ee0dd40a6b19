#!/usr/bin/env bats
# Headers, trailers, what is skipped, fixed widths and escapes.
load helpers

# reads TEXT [OPTION...]: the table that printf makes of the text.
reads() {
    printf %b "$1" >in.csv
    dl-sort -k id "${@:2}" in.csv >from-file.csv || return
    dl-sort -k id "${@:2}" <(cat in.csv) 2>/dev/null | cmp from-file.csv -
    cat from-file.csv
}

@test "blank and repeated names get stable ones" {
    reads ',id,v\n0,1,a\n' | is column1,id,v 0,1,a
    reads 'id,v,v,v_2,v\n1,a,b,c,d\n' | is id,v,v_3,v_2,v_4 1,a,b,c,d
    reads 'id,,\n1,,\n2,x,\n' | is id,column2 1, 2,x
    reads 'column2,,id\n1,2,3\n' | is column2,column2_2,id 1,2,3
    reads 'id,v,v\n1,a,b\n' --map v_2=w | is id,v,w 1,a,b
    printf 'Title\n,v\n2,a\n1,b\n' | dl-sort -k column1 | is column1,v 1,b 2,a
}

@test "dl-export --cmd makes up no names, since the first line may be a row" {
    dl-export --cmd 'echo 1,1,a' | dl-sort -k id --columns id,n,v | is id,n,v 1,1,a
}

@test "a padded title is not taken for a header with blank names" {
    csv in.csv Customers,, id,name,city 1,Ann,Oslo
    fails 1 'give --skip' dl-derive in.csv
}

@test "a delimiter may end every row, or only the header" {
    reads 'id,v\n1,a,\n2,,\n' | is id,v 1,a 2,
    reads 'id;v;\n1;a\n2;\n' | is id,v 1,a 2,
    fails 1 'line 3: the row has 2 fields, but those before it have 3' reads 'id,v,\n1,a,\n2,b\n'
    fails 1 'line 2: the row has 3 fields, but the header has 2' reads 'id,v\n1,a,\n2,b\n'
}

@test "a header one field short of its rows is refused, naming --columns" {
    fails 1 --columns reads '"id","v"\n"1",7,\n"2",8,"a"\n'
    dl-sort -k id --skip 1 --columns row,id,v in.csv | is row,id,v '"1",7,' '"2",8,"a"'
    { echo id,v && seq 200 | sed 's/$/,a,/' && echo 0,b,c; } >late.csv
    fails 1 'line 202: field 3 has a value, but no name' dl-sort -k id late.csv
    said --columns
}

@test "spaces after the delimiters go when the header has them too" {
    reads 'id, v, "w, x"\n1, a, "b,\n c"\n2,, d e\n' | is 'id,v,"w, x"' '1,a,"b,' ' c"' '2,,d e'
    reads 'id, v\n1, a\n' -d , | is id,v '1, a'
    reads 'id,v\n1, a\n' | is id,v '1, a'
    reads 'id," v"\n1, a\n' | is 'id," v"' '1, a'
}

@test "a final Ctrl-Z is not a row, nor part of one" {
    reads 'id,v\r\n1,a\x1a' | is id,v 1,a
    reads 'id\r\n1\r\n\x1a' | is id 1
    reads 'id,v\r\n1,a\r\nEND\r\n\x1a' --trailer END | is id,v 1,a
}

@test "--trailer takes the last line, and refuses a file without it" {
    reads 'id,v\n1,a\nTotal,1\n\n' --trailer Total | is id,v 1,a
    reads 'id,v\n"Total","0"' --trailer Total | is id,v
    reads 'id,v\n1,a\nsum,3\nEND\n' --trailer END --skip-last 2 | is id,v 1,a
    fails 1 'does not end with a line that starts with "Total", as --trailer says, but with "2,b"' reads 'id,v\n1,a\n2,b\n' --trailer Total
    fails 1 'no row at all' reads 'id,v\n' --trailer Total
    fails 1 'but with "2,b"' reads 'id,v\n1,a\nTotal,1\n2,b\n' --trailer Total
}

@test "a repeated header is skipped and reported" {
    reads 'id,v\n1,a\nid,v\n2,b\n\xef\xbb\xbfid,v\r\n3,c\n' --stats s.json 2>said | is id,v 1,a 2,b 3,c
    is 'dl-sort: "in.csv", line 3: skipped a repeated header, and 1 more after it' <said
    jq '.skipped_headers | length' s.json | is 1
    reads '"id";"v"\n1;a\n\xef\xbb\xbf"id";"v"\n2;b\n' | is id,v 1,a 2,b
    reads 'id,v,\n1,a\nid,v,\n2,b\n' | is id,v 1,a 2,b
    fails 1 'line 5: column "id" has "x"' reads 'id,v\n1,a\nid,v\n2,b\nx,c\n' --as id:num
}

@test "a row that only looks like the header is kept" {
    reads 'id\n1\nid\n' | is id 1 id
    reads 'id,v\n"id",v\nID,v\n' | is id,v ID,v '"id",v'
    reads 'id,v\n' --columns id,v --stats s.json >/dev/null
    jq .rows s.json | is 1
    reads '_op,id\n_op,id\n' | is _op,id _op,id
    reads 'id,_match\nid,_match\n' | is id,_match id,_match
}

@test "our writers quote a row that would be skipped" {
    csv in.csv n,id,v 1,id,v '2,"x' id,v 'y",v' 3,id,v
    dl-derive --select id,v in.csv | tee out.csv | is id,v '"id",v' '"x' id,v 'y",v' '"id",v'
    dl-sort -k id --stats s.json out.csv >/dev/null
    jq .rows s.json | is 3
    csv in.csv '"id","v"' id,v
    csv none.csv id,v
    dl-sort -k id in.csv | is id,v '"id",v'
    dl-diff -k id --insert - in.csv none.csv | is id,v '"id",v'
    dl-lookup -k id --no-match - in.csv none.csv | is id,v '"id",v'
    dl-partition -k id -n 1 -o parts --header header in.csv
    cat header parts/* | is id,v '"id",v'
    dl-sync -t t -k id --create --insert - in.csv shop.db | is id,v '"id",v'
    dl-export shop.db -t t | is id,v '"id",v'
    csv in.csv n,v 1,-- 2, '3,(1 rows affected)'
    dl-derive --select v in.csv | dl-derive | is v '"--"' '' '(1 rows affected)'
}

@test "sqlcmd's underline is skipped only when its count confirms it" {
    reads 'id,v\n--,-\n1,a\n\n(1 rows affected)\n' | is id,v 1,a
    reads 'id,v\r\n--,-\r\n1,a\r\n\r\n(1 row affected)\r\n' --skip-last 1 | is id,v 1,a
    printf 'id\n--\n1\n\n(1 rows affected)\n' | dl-derive | is id 1
    reads 'id,v\n--,-\n1,a\n' | is id,v --,- 1,a
    fails 1 'has 1 rows, but its last line says 2' reads 'id,v\n--,-\n1,a\n\n(2 rows affected)\n'
}

@test "so it is in a long file, and in a long pipe" {
    numbered 40000 >plain.csv
    sed '1a--,----' plain.csv >dashes.csv
    printf '\n(40000 rows affected)\n' | cat dashes.csv - >counted.csv
    dl-derive counted.csv | cmp plain.csv -
    gzip <counted.csv | dl-derive | cmp plain.csv -
    dl-derive <(cat dashes.csv) | cmp dashes.csv -
}

@test "a row of quoted blanks is skipped only under a quoted header" {
    reads '"id","v"\n"1","a"\n"",""\n' | is id,v '"1","a"'
    reads 'id,v\n"",""\n' | is id,v '"",""'
    reads '"id","v"\n"",","\n' | is id,v '"",","'
}

@test "names pair when only case, spaces or underscores differ" {
    csv old.csv artist_id,first_name 1,Ann
    for header in ArtistId,FirstName 'Artist Id,FIRST NAME'; do
        csv new.csv "$header" 1,Anne
        dl-diff -k artist_id new.csv old.csv | is _op,artist_id,first_name update,1,Anne
        stages artist_id new.csv old.csv | is _op,artist_id,first_name update,1,Anne
    done
    dl-derive --set first_name=1 new.csv | is 'Artist Id,FIRST NAME,first_name' 1,Anne,1
}

@test "but not when that is ambiguous, or the difference counts" {
    while read -r source target; do
        csv new.csv "id,$source"
        csv old.csv "id,$target"
        fails 1 'that "old.csv" lacks' dl-diff -k id new.csv old.csv
    done <<'END'
_v v
q1_2 q12
v,v v,v2
,v column_2,v
ab a_b,a__b
a_b,a__b ab
END
}

@test "a column to drop may be absent, but not misspelt" {
    csv new.csv id,phone2,name 1,5,a
    dl-diff -k id --drop phone --exit-code new.csv new.csv | is _op,id,phone2,name
    fails 1 'did you mean "name"?' dl-diff -k id --drop nmae new.csv new.csv
    fails 1 'did you mean "name"?' dl-diff -k id --drop nam new.csv new.csv
}

@test "fixed widths are trimmed, count characters, and may end raggedly" {
    text='  1Zoë, Jr   Oslo\r\n 12          Rio\r\n\r\n1235" disk   \r\n'
    reads "$text" --widths 3,10,4 --columns id,name,city | is id,name,city '1,"Zoë, Jr",Oslo' 12,,Rio '123,"5"" disk",'
    reads 'id v\n1  a long one\nEND\n' --widths 3 --trailer END | is id,v '1,a long one'
    reads 'id v \n1  ab    \n' --widths 3,2 | is id,v 1,ab
}

@test "a line that does not fit the widths is refused" {
    layout=(--widths '2,3,2' --columns 'id,v,w')
    fails 1 'line 2: the line ends before its last field starts' reads '1 abcde\n2 a\n' "${layout[@]}"
    fails 1 'line 1: the line is longer than --widths' reads '1 abcdef\n' "${layout[@]}"
    fails 1 'line 1: the line has as many bytes' reads '1 ébde\n' "${layout[@]}"
    fails 2 'has 1 widths, but --columns has 3' reads '' --widths 2 --columns id,v,w
}

@test "--escape reads what MySQL and Spark write" {
    cat >in.csv <<'END'
id,v
1,C:\\tmp
2,"a \"b\", ""c"" \\"
3,x\,y\
z
4,\N
5,\\N
6,a\tb\nc
7,5" \"disk
END
    rows=('id,v' '1,"C:\tmp"' '2,"a ""b"", ""c"" \"' '3,"x,y' 'z"' '4,' '5,"\N"' $'6,"a\tb' 'c"' '7,"5"" ""disk"')
    dl-sort -k id --escape "\\" in.csv | is "${rows[@]}"
    dl-sort -k id --escape "\\" --null '\N' in.csv | is "${rows[@]}"
    echo x,y >>in.csv
    fails 1 'line 10: column "id" has "x"' dl-sort -k id:num --escape "\\" in.csv
    printf '%s\n' '8,C:\data' >>in.csv
    fails 1 'line 11: a letter or digit that has no meaning' dl-sort -k id --escape "\\" in.csv
    reads 'id\tv\n1\t"a" \\\\\n' --escape "\\" --no-quote | is id,v '1,"""a"" \"'
}

@test "escapes, spaces and widths give the plain file's values, wherever blocks end" {
    python3 - <<'END'
import random
random.seed(1)
rows = [[str(i)] + ["x" + "".join(random.choices('ab é,"\\\n', k=random.randrange(9))) + "y" for _ in "vw"]
        for i in range(30000)]
quote = lambda v: '"' + v.replace('"', '""') + '"'
def escape(v):
    v = v.replace("\\", "\\\\").replace('"', '\\"')
    if random.random() < 0.5:
        return '"' + v + '"'
    return v.replace(",", "\\,").replace("\n", random.choice(["\\n", "\\\n"]))
def write(name, rows, spell, delimiter):
    with open(name, "w", encoding="utf-8") as out:
        out.writelines(delimiter.join(map(spell, row)) + "\n" for row in [["id", "v", "w"], *rows])
write("plain.csv", rows, quote, ",")
write("escaped.csv", rows, escape, ",")
write("spaced.csv", rows, quote, ", ")
rows = [[v.replace("\n", "n") for v in row] for row in rows]
write("flat.csv", rows, quote, ",")
write("fixed.txt", rows, lambda v: v.center(20), "")
END
    dl-diff -k id --exit-code --source-escape "\\" escaped.csv plain.csv
    dl-diff -k id --exit-code spaced.csv plain.csv
    dl-diff -k id --exit-code --source-widths 20,20,20 fixed.txt flat.csv
}

@test "a line of tabs after the last one is as blank as a line of spaces" {
    reads 'id,v\n1,a\nsum,3\n\t\n' --skip-last 1 | is id,v 1,a
    reads 'id,v\n1,a\nEND\n \t\r\n' --trailer END | is id,v 1,a
}
