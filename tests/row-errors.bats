#!/usr/bin/env bats
# When the database refuses a row, the message has its words, once, and the source's line.
load databases

constrained() {
    sql 'CREATE TABLE p (id int PRIMARY KEY)' 'INSERT INTO p VALUES (1)' \
        'CREATE TABLE t (id int PRIMARY KEY, note varchar(9), n int, mail varchar(9), p int, CONSTRAINT small_n CHECK (n < 5),
            CONSTRAINT one_mail UNIQUE (mail), CONSTRAINT has_parent FOREIGN KEY (p) REFERENCES p (id))'
    on postgres sqlite sqlserver || setting local_infile 1
}

# blames WORDS BAD-VALUES: they are on line 6, among good rows, one of which takes two lines.
blames() {
    csv new.csv id,note,n,mail,p 9,,1,a,1 '8,"two' 'lines",1,b,1' 1,,1,c,1 "5,,$2" 2,,1,e,1
    for load in first insert update; do
        case $load in
        insert) sql "INSERT INTO t VALUES (9, NULL, 1, 'a', 1), (1, 'old', 1, 'c', 1)" ;;
        update) sql "INSERT INTO t VALUES (5, NULL, 1, 'd', 1)" ;;
        esac
        echo "$load"
        WAY=dl-sync refused "$(at_line 6 new.csv)" mirror new.csv
        grep -ciF -- "$1" refused.out | is 1
        WAY=dl-migrate refused "$(at_line 6 files/t.csv)" mirror new.csv
        grep -ciF -- "$1" refused.out | is 1
    done
}

@test "a row that breaks a CHECK" {
    constrained
    blames small_n 7,d,1
}

@test "a row that breaks a UNIQUE constraint" {
    constrained
    blames "$(on sqlite && echo t.mail || echo one_mail)" 1,a,1
}

@test "a row that breaks a foreign key" {
    constrained
    blames "$(on sqlite && echo 'FOREIGN KEY constraint failed' || echo has_parent)" 1,d,7
}

@test "a row that a trigger refuses" {
    not_on sqlserver # where that ends the transaction, and the search for the row with it
    constrained
    case $DIALECT in
    postgres) refusal="IF NEW.n = 3 THEN RAISE 'no threes'; END IF" ;;
    sqlite) refusal="SELECT RAISE(ABORT, 'no threes') WHERE NEW.n = 3" ;;
    mysql) refusal="IF NEW.n = 3 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no threes'; END IF" ;;
    esac
    for event in INSERT UPDATE; do trigger AFTER $event t "$refusal"; done
    blames 'no threes' 3,d,1
}

@test "a SQLite trigger that rolls back by itself leaves nothing behind" {
    only_on sqlite
    constrained
    for event in INSERT UPDATE; do trigger AFTER $event t "SELECT RAISE(ROLLBACK, 'no threes') WHERE NEW.n = 3"; done
    csv new.csv id,n 1,1 2,3 3,1
    always_refused 'no threes' new.csv
    sql 'INSERT INTO t (id) VALUES (1)'
    always_refused 'no threes' new.csv
}

@test "one bad row among thousands, in a piped source" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n < 5))'
    for _ in first later; do
        refused 'line 4322' sync - < <(echo id,n && seq -f %g,1 6000 | sed 's/^4321,1/4321,9/')
        sql 'DELETE FROM t' 'INSERT INTO t VALUES (7, 2)'
    done
}

@test "PostgreSQL's own error names the line, even if the value looks like its message" {
    only_on postgres
    sql 'CREATE TABLE t (id int PRIMARY KEY, address inet)'
    for bad in nowhere '"CONTEXT:  COPY dl_stage99999999, line 1"'; do
        csv new.csv id,address 1,127.0.0.1 "2,$bad"
        sql 'DELETE FROM t'
        refused "$(at_line 3 new.csv)" sync new.csv
        sql "INSERT INTO t VALUES (1, '127.0.0.1')"
        refused "$(at_line 3 new.csv)" sync new.csv
    done
}
