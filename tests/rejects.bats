#!/usr/bin/env bats
# Bad rows are set aside, and the rest are loaded.
load databases

# rejected [FILE]: the lines in a file of rejects.
rejected() {
    dl-derive --select _line "${1:-r.csv}" | sed 1d | paste -sd' '
}

# reason LINE TEXT
reason() {
    grep ",$1," r.csv | grep -iE -- "$2" >/dev/null || { cat r.csv && false; }
}

shop() {
    sql 'CREATE TABLE kinds (id int PRIMARY KEY)' 'INSERT INTO kinds VALUES (1), (2)' \
        'CREATE TABLE t (id int PRIMARY KEY, name varchar(5) NOT NULL, mail varchar(20) NOT NULL UNIQUE,
            qty int CHECK (qty >= 0), kind int, FOREIGN KEY (kind) REFERENCES kinds (id))' \
        "INSERT INTO t VALUES (1, 'Ann', 'a', 1, 1), (2, 'Bo', 'b', 2, 1), (3, 'Cy', 'c', 3, 2), (4, 'Di', 'd', 4, 2)"
}

# Lines 3, 5 to 9, 11 and 13 are bad, and row 4 is gone.
every_kind() {
    csv new.csv id,name,mail,qty,kind 1,Anne,a,1,1 2,Bo,b,x,1 3,Cy,c,3,2 5,,e,5,1 6,Fay,f,-6,1 7,Gus,g,7,9 \
        8,Hal,c,8,1 1,Again,z,1,1 9,Ida,i,9,1 10,Jo,i,10,1 11,Kit,k,11,2 11,Kim,m,11,2
}

loads_the_good_rows() {
    every_kind
    sync --apply-deletes --reject r.csv --stats s.json new.csv 2>said |
        is 't: 2 inserted, 1 updated, 1 deleted, 1 unchanged, 8 rejected'
    rejected | is '3 5 6 7 8 9 11 13'
    rows | is '1|Anne|a|1|1' '2|Bo|b|2|1' '3|Cy|c|3|2' '9|Ida|i|9|1' '11|Kit|k|11|2'
    jq .reject s.json | is 8
    grep -F '8 rows of "new.csv" could not be loaded' said
    sed -n 1p r.csv | is id,name,mail,qty,kind,_line,_reason
    grep '^2,Bo,b,x,1,3,' r.csv
    reason 3 qty
    reason 5 NULL
    reason 6 'check|qty. failed' # the second is in MariaDB's own words
    reason 7 'foreign key'
    reason 8 'unique|duplicate'
    reason 9 'duplicate key'
    reason 11 'unique|duplicate'
}

@test "each kind of bad row is set aside, and its key is not deleted" {
    shop
    loads_the_good_rows
}

@test "the same rows are found where a trigger makes the database the only judge" {
    shop
    forbid t "NEW.name = 'Zed'"
    loads_the_good_rows
}

@test "rejects are corrected and loaded, and both loads are undone" {
    shop
    forbid t "NEW.name = 'Zed'"
    rows >original
    every_kind
    echo 12,Zed,y,1,1 >>new.csv
    sync --apply-deletes --reject r.csv --delta first.csv new.csv
    reason 14 'no way'
    sed -e '/Again\|Kim/d; s/^2,Bo,b,x/2,Bo,b,22/; s/^5,,/5,Ed,/; s/,-6,/,6,/; s/,7,9,/,7,2,/' \
        -e 's/Hal,c/Hal,h/; s/Jo,i/Jo,j/; s/Zed/Zoe/' r.csv >fixed.csv
    sync --partial --apply-deletes --delta second.csv fixed.csv | is 't: 6 inserted, 1 updated, 0 deleted, 0 unchanged'
    sync --undo second.csv
    sync --undo first.csv
    rows | diff original -
}

@test "a file of rejects is only some rows, and is read as it was written" {
    three_rows
    csv new.csv 'a title' 'No;name' '1;Anne' '2;Bo' '3;Cy' 'x;NULL'
    options=(--skip 1 -d ';' --null NULL --map No=id --apply-deletes)
    sync "${options[@]}" --reject r.csv new.csv
    sed -i 's/^x,/4,/' r.csv
    sync "${options[@]}" --reject again.csv r.csv
    rows | is '1|Anne' '2|Bo' '3|Cy' '4|NULL'
    is id,name,_line,_reason <again.csv
}

@test "nothing is deleted if a rejected row's key cannot be read" {
    three_rows
    for bad in x,Bo ,Bo "$(on sqlite || echo 2.5),Bo" 2,Bo,more 2 $'2,"B\no",more'; do
        csv new.csv id,name 1,Anne "$bad" 4,Di
        sync --apply-deletes --reject r.csv --delete gone.csv new.csv 2>said
        grep -F 'nothing is deleted from table "t", since the key on line 3' said
        rejected | is 3
        is id,name <gone.csv
        rows | is '1|Anne' '2|Bo' '3|Cy' '4|Di'
    done
    grep -F ',,3,"the row has 3 fields, but the header has 2: 2,' r.csv
}

@test "a cut stream is never a reject" {
    three_rows
    for ending in '4' '4,Di,' 'x,Di' '4,"Di' $'4,"Di\n' '4,,"deltaload: this stream was cut"!"'; do
        printf 'id,name\n1,Ann\n%s' "$ending" >new.csv
        refused $'line 3\ncut short' sync --apply-deletes --reject r.csv new.csv
        [ ! -e r.csv ]
    done
}

@test "the brake allows ten rejects or a fifth, and never all" {
    three_rows
    bad_rows() { { echo id,name && seq -f '%g,ok' "$1" && seq -f 'x%g,bad' "$2"; } >new.csv; }
    bad_rows 0 2 && refused 'refusing to set aside' sync --reject r.csv new.csv
    bad_rows 40 11 && refused 'more than 10 of 51 rows' sync --reject r.csv new.csv
    refused 'more than 5 of 51 rows' sync --reject r.csv --max-reject 10% new.csv
    sync --reject r.csv --max-reject 11 new.csv
    bad_rows 80 20 && sync --reject r.csv new.csv
    sql 'SELECT count(*) FROM t' | is 80
    fails 2 'needs --reject' sync --max-reject 1 new.csv
}

@test "without --reject, the first ten bad rows are listed, with their count" {
    shop
    { echo id,name,mail,qty,kind && seq -f '%g,n,m,x,1' 10 20 && echo 1,2 && echo ,n,m,1,1 && echo 1,A,a,1,1 && echo 1,B,a,1,1; } >new.csv
    refused '14 rows cannot be loaded' sync new.csv
    grep -o 'line [0-9]*:' refused.out | paste -sd' ' | is "$(seq -f 'line %g:' -s' ' 2 11)"
}

@test "a child of a rejected row is rejected, wherever it stands in the file" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, boss int, age int CHECK (age > 0), FOREIGN KEY (boss) REFERENCES t (id))' \
        'INSERT INTO t VALUES (1, NULL, 50)' 'INSERT INTO t VALUES (9, 1, 50)'
    csv new.csv id,boss,age 4,3,20 3,2,30 2,1,-1 1,,51 6,5,20 5,1,30 7,9,20
    for round in plain triggered; do
        sync --apply-deletes --reject r.csv --dry-run new.csv | is 't: 2 inserted, 1 updated, 1 deleted, 0 unchanged, 4 rejected (dry run)'
        rejected | is '2 3 4 8'
        [ $round = triggered ] || forbid t 'NEW.age = 99'
    done
}

@test "a trigger that mends a row keeps it from being rejected" {
    only_on postgres mariadb mysql
    sql 'CREATE TABLE t (id int PRIMARY KEY, qty int CHECK (qty >= 0 AND qty < 100))'
    if on postgres; then trigger BEFORE INSERT t 'NEW.qty := abs(NEW.qty)'; else trigger BEFORE INSERT t 'SET NEW.qty = abs(NEW.qty)'; fi
    csv new.csv id,qty 1,-5 2,-500 3,3
    sync --reject r.csv new.csv
    rows | is '1|5' '3|3'
    rejected | is 3
}

@test "a trigger that ends the whole transaction still has its rows set aside" {
    only_on sqlite sqlserver
    three_rows
    RAISE=ROLLBACK forbid t "NEW.name = 'Zed'"
    csv new.csv id,name 1,Zed 2,Bob 4,Di 5,Zed x,Ed
    sync --reject r.csv new.csv
    rejected | is '2 5 6'
    rows | is '1|Anne' '2|Bob' '3|Cy' '4|Di'
}

@test "a value that only the database can refuse is set aside" {
    not_on sqlite sqlserver
    case $DIALECT in
    postgres) sql "CREATE TYPE mood AS ENUM ('ok')" "CREATE DOMAIN small AS int NOT NULL CHECK (VALUE < 9)" && types=(mood small 'numeric(3,1)[]') values=(ok 1 '{1.5}' bad 10 '{1.55}') ;;
    mysql) types=("enum('ok')" 'varchar(5) CHARSET latin1' json) values=(ok é 1 bad 日 '{') ;;
    esac
    sql "CREATE TABLE t (id int PRIMARY KEY, a ${types[0]}, b ${types[1]}, c ${types[2]})"
    set -- "${values[@]}"
    csv new.csv id,a,b,c "1,$1,$2,$3" "2,$4,$2,$3" "3,$1,$5,$3" "4,$1,$2,$6" "5,$1,$2,$3"
    sync --reject r.csv new.csv
    sql 'SELECT id FROM t ORDER BY id' | is 1 5
    rejected | is '3 4 5'
}

@test "a rejected row keeps its key from being deleted, however that is spelled" {
    case $DIALECT in
    postgres) sql "CREATE EXTENSION citext" && key=citext ;;
    sqlite) key='text COLLATE NOCASE' ;;
    *) key='varchar(9)' ;;
    esac
    sql "CREATE TABLE t (id $key PRIMARY KEY, n int CHECK (n > 0))" "INSERT INTO t VALUES ('a', 1), ('b', 2), ('c', 3), ('d', 4), ('e', 5)"
    csv new.csv id,n A,x B,-1 c,3 C,4 e,5 f,6 F,7
    sync --apply-deletes --reject r.csv new.csv
    rejected | is '2 3 5 8'
    rows | is 'a|1' 'b|2' 'c|3' 'e|5' 'f|6'
}

@test "a deferred constraint sets its rows aside too" {
    only_on postgres
    sql 'CREATE TABLE t (id int PRIMARY KEY, span int4range, EXCLUDE USING gist (span WITH &&) DEFERRABLE INITIALLY DEFERRED)'
    csv new.csv id,span '1,"[1,5)"' '2,"[4,6)"' '3,"[5,9)"'
    sync --reject r.csv new.csv
    rejected | is 3
}

@test "a row that would change a --fixed column, or start a bad version, is set aside" {
    not_on sqlserver
    sql "CREATE TABLE t (id int, born int, qty int CHECK (qty > 0), since $STAMP, upto $STAMP NULL)"
    csv new.csv id,born,qty 1,1970,1 2,1980,2 3,1990,3
    options=(-k id --history 'since,upto' --fixed born --reject r.csv)
    sync "${options[@]}" --as-of 2024-01-01 new.csv
    forbid t 'NEW.qty = 99'
    csv new.csv id,born,qty 1,1971,1 2,1980,99 3,1990,4
    sync "${options[@]}" --as-of 2024-02-01 new.csv
    rejected | is '2 3'
    sql 'SELECT id, qty FROM t WHERE upto IS NULL ORDER BY id' | is '1|1' '2|2' '3|4'
    sql 'SELECT count(*) FROM t' | is 4
}

ranks() {
    sql 'CREATE TABLE t (id int PRIMARY KEY, place int NOT NULL UNIQUE)'
    { echo id,place && seq 300 | awk '{ print $1 "," $1 * 7 % 307 }'; } >old.csv
    sync old.csv
}

@test "a unique value passes along a chain of rows, in whatever order they come" {
    ranks
    awk -F, 'NR == 1 { print; next } { print $1 "," $2 + 1 } END { print "301,1" }' old.csv >new.csv
    sync new.csv | is 't: 1 inserted, 300 updated, 0 deleted, 0 unchanged'
    sync --check new.csv
}

@test "the rows that wait for a rejected row's unique value are rejected" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, place int NOT NULL UNIQUE CHECK (place < 9))' 'INSERT INTO t VALUES (1, 1), (2, 2), (3, 3), (4, 6), (5, 7)'
    csv new.csv id,place 1,2 2,3 3,9 4,7 5,8 6,1
    sync --reject r.csv new.csv
    rejected | is '2 3 4 7'
    rows | is '1|1' '2|2' '3|3' '4|7' '5|8'
}

@test "a value passes through an index that is not foreseen, and from a delete that was put off" {
    not_on mariadb sqlserver
    sql 'CREATE TABLE t (id int PRIMARY KEY, boss int, mail varchar(9), code int UNIQUE, FOREIGN KEY (boss) REFERENCES t (id))' \
        'CREATE UNIQUE INDEX folded ON t ((lower(mail)))' "INSERT INTO t VALUES (1, NULL, 'a', 1), (2, 1, 'b', 2), (3, 1, 'c', 3), (4, 1, 'd', 4)"
    csv new.csv id,boss,mail,code 1,,B,1 2,1,C,2 3,1,e,3 5,1,f,4
    sync --apply-deletes new.csv
    rows | is '1|NULL|B|1' '2|1|C|2' '3|1|e|3' '5|1|f|4'
}

@test "a cycle that cannot be ordered names its rows" {
    not_on sqlserver
    sql 'CREATE TABLE t (id int PRIMARY KEY, place int NOT NULL UNIQUE)' 'INSERT INTO t VALUES (1, 1), (2, 2), (3, 3), (4, 4)'
    csv new.csv id,place 1,2 3,9 2,4 4,1
    refused 'lines 2, 4 and 5 of "new.csv" pass a unique value round in a cycle' sync new.csv
    sync --reject r.csv new.csv
    rejected | is '2 4 5'
    rows | is '1|1' '2|2' '3|9' '4|4'
}

@test "a key that its column rounds or cuts is the row that it was stored as" {
    not_on sqlite
    sql 'CREATE TABLE t (id decimal(5,1), code varchar(2), n int NOT NULL, PRIMARY KEY (id, code))'
    csv new.csv id,code,n 1,aa,1 2.04,bb,2 3,ccx,3
    options=(--round --truncate --apply-deletes --reject r.csv)
    sync "${options[@]}" new.csv
    sync "${options[@]}" new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 3 unchanged'
    csv new.csv id,code,n 1,aa,1 2.04,bb, 3,ccx,
    sync "${options[@]}" new.csv | is 't: 0 inserted, 0 updated, 0 deleted, 1 unchanged, 2 rejected'
}

@test "an update is not blamed for an insert that lacks a column" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, a int, b int NOT NULL)' 'INSERT INTO t VALUES (1, 1, 5), (2, 1, 2)'
    csv new.csv id,a 1,4 2,1 3,1
    sync --reject r.csv new.csv
    rejected | is 4
}

@test "no row is rejected for clashing with one that is rejected itself" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, u int NOT NULL UNIQUE, w int NOT NULL UNIQUE)' 'INSERT INTO t VALUES (4, 4, 1), (5, 5, 5)'
    csv new.csv id,u,w 9,10,1 5,5,12 4,4,12 2,10,11
    sync --reject r.csv new.csv
    rejected | is '2 4'
    forbid t 'NEW.w = 99'
    csv new.csv id,u,w 6,20,99 7,20,21
    sync --partial --reject r.csv new.csv
    rejected | is 2
}

@test "rows that go in only together are not lost to another's fault" {
    only_on postgres sqlite
    sql 'CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES t, a int)' 'CREATE UNIQUE INDEX odd ON t ((a + 1))' 'INSERT INTO t VALUES (9, NULL, 9)'
    csv new.csv id,p,a 1,2,1 3,,9 2,1,2
    sync --reject r.csv new.csv
    rejected | is 3
    sql "CREATE TABLE h (id int, u int, since $STAMP, upto $STAMP)" 'CREATE UNIQUE INDEX current_u ON h (u) WHERE upto IS NULL'
    options=(-t h -k id --history 'since,upto' --reject r.csv)
    csv new.csv id,u 1,1 2,2 3,3
    dl-sync "${options[@]}" --as-of 2024-01-01 new.csv "$DB"
    csv new.csv id,u 1,2 2,1 3,3 4,3
    dl-sync "${options[@]}" --as-of 2024-01-02 new.csv "$DB"
    rejected | is 5
}

@test "a long line of orphans is rejected to its end" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES t (id))'
    { echo id,p && seq 3000 | awk '{ print $1 "," $1 + 1 }' && echo 5000,; } >new.csv
    sync --reject r.csv --max-reject 100% new.csv | is 't: 1 inserted, 0 updated, 0 deleted, 0 unchanged, 3000 rejected'
}

@test "many bad rows among thousands are found, with or without memory to spare" {
    shop
    awk 'BEGIN { print "id,name,mail,qty,kind"; for (i = 1; i <= 6000; i++)
        print (i % 700 == 1 && i > 1 ? i - 1 : i) ",n,m" (i % 500 ? i : i - 2) "," (i % 310 ? 1 : i % 620 ? -1 : "x") "," (i % 450 ? 1 : 7) }' >new.csv
    wanted=$(seq 6000 | awk '($1 % 700 == 1 && $1 > 1) || !($1 % 500) || !($1 % 310) || !($1 % 450) { print $1 + 1 }' | paste -sd' ')
    sync --reject r.csv --dry-run new.csv
    rejected | is "$wanted"
    forbid t "NEW.name = 'Zed'"
    sync --reject r.csv -S 16M - <new.csv
    rejected | is "$wanted"
    sql 'SELECT count(*) FROM t' | is $((6000 - $(wc -w <<<"$wanted")))
}

@test "dl-migrate sets rows aside in a folder, which it can then load" {
    sql 'CREATE TABLE kinds (id int PRIMARY KEY, n int CHECK (n > 0))' 'INSERT INTO kinds VALUES (7, 7)' \
        'CREATE TABLE t (id int PRIMARY KEY, kind int, FOREIGN KEY (kind) REFERENCES kinds (id))'
    mkdir files
    csv files/kinds.csv id,n 1,1 2,-2 7,7
    csv files/t.csv id,kind 10,1 20,2
    csv plan.csv TableName,Section,Mode kinds,1,mirror t,2,mirror
    dl-migrate plan.csv --from files --to "$DB" --reject bad --stats s.json
    jq -c '[.targets[0].tables[].reject]' s.json | is '[1,1]'
    rejected bad/01-*/t.csv | is 3
    rows | is '10|1'
    sed -i 's/^2,-2/2,2/' bad/01-*/kinds.csv
    dl-migrate plan.csv --from bad/01-* --to "$DB"
    rows | is '10|1' '20|2'
    sql 'SELECT count(*) FROM kinds' | is 3
}
