#!/usr/bin/env bats
# A load changes the rows that it names, all of them, and no others.
load databases

STRAY='did not name'
HELD='kept the row'

# staff ACTION: 3 reports to 2.
staff() {
    sql "CREATE TABLE t (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES t (id) $1)" \
        "INSERT INTO t VALUES (1, NULL), (2, NULL), (3, 2)"
}

# A change of each kind, to table t of three_rows. None names row 2.
one_of_each() {
    csv INSERT.csv id,name 1,Anne 2,Bo 3,Cy 4,Di
    csv UPDATE.csv id,name 1,Ann 2,Bo 3,Cy
    csv DELETE.csv id,name 1,Anne 2,Bo
}

# meddling STATEMENT: whichever change sets off a trigger with it is refused.
meddling() {
    three_rows
    one_of_each
    for event in INSERT UPDATE DELETE; do
        trigger AFTER "$event" t "$1"
        always_refused "$STRAY" $event.csv
    done
}

# skipping EVENT CONDITION: a trigger quietly leaves out the rows that meet it.
skipping() {
    if on postgres; then
        trigger BEFORE "$1" t "IF $2 THEN RETURN NULL; END IF"
    else
        trigger BEFORE "$1" t "SELECT RAISE(IGNORE) WHERE $2"
    fi
}

# Row 3 of table t has two children, and row 1 has one.
family() {
    three_rows
    sql "CREATE TABLE child (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)" \
        "INSERT INTO child VALUES (10, 1), (30, 3), (31, 3)"
    csv new.csv id,name 1,Anne 2,Bo
}

@test "a delete that cascades to another row of its table is refused" {
    not_on sqlserver
    staff 'ON DELETE CASCADE'
    csv new.csv id,boss 1, 3,2
    always_refused "$STRAY" new.csv
    refused "$STRAY" sync --apply-deletes --dry-run new.csv
}

@test "a delete that empties a column in another row of its table is refused" {
    not_on sqlserver
    staff 'ON DELETE SET NULL'
    csv new.csv id,boss 1, 3,2
    always_refused "$STRAY" new.csv
}

@test "a cascade to a row outside --where is refused" {
    not_on sqlserver
    staff 'ON DELETE CASCADE'
    csv new.csv id,boss 1,
    refused "$STRAY" sync --apply-deletes --where 'id < 3' new.csv
}

@test "a cascade among rows that are all to be deleted goes ahead" {
    not_on sqlserver
    csv new.csv id,boss 1,
    check() {
        staff 'ON DELETE CASCADE'
        mirror new.csv >said
        rows | is '1|NULL'
        [ "$WAY" != dl-sync ] || is 't: 0 inserted, 0 updated, 2 deleted, 1 unchanged' <said
    }
    each_way check
}

@test "an update that cascades to another row of its table is refused" {
    only_on postgres sqlite
    sql "CREATE TABLE t (id int PRIMARY KEY, code int UNIQUE, boss int REFERENCES t (code) ON UPDATE CASCADE)" \
        "INSERT INTO t VALUES (1, 10, NULL), (2, 20, 10)"
    csv new.csv id,code 1,11 2,20
    always_refused "$STRAY" new.csv
}

@test "a cascade that comes back through another table is refused" {
    not_on sqlserver
    sql "CREATE TABLE team (id int PRIMARY KEY, leader int $(! on sqlite || echo 'REFERENCES t ON DELETE CASCADE'))" \
        "CREATE TABLE t (id int PRIMARY KEY, team int, FOREIGN KEY (team) REFERENCES team (id) ON DELETE CASCADE)" \
        "INSERT INTO t VALUES (1, NULL), (2, NULL)" "INSERT INTO team VALUES (7, 2)" "INSERT INTO t VALUES (3, 7)"
    on sqlite || sql 'ALTER TABLE team ADD FOREIGN KEY (leader) REFERENCES t (id) ON DELETE CASCADE'
    csv new.csv id,team 1, 3,7
    KEPT='t team' always_refused "$STRAY" new.csv
}

# MySQL's triggers cannot write to their own table.
@test "a trigger that removes another row is refused" {
    only_on postgres sqlite sqlserver
    meddling 'DELETE FROM t WHERE id = 2'
}

@test "a trigger that alters another row is refused, if only its case" {
    only_on postgres sqlite sqlserver
    lower="ascii(right(name, 1)) = ascii('o')"
    if on sqlite; then lower="name = 'Bo'"; fi
    meddling "UPDATE t SET name = 'BO' WHERE id = 2 AND $lower"
}

@test "a trigger that adds a row is refused" {
    only_on postgres sqlite sqlserver
    meddling "INSERT INTO t SELECT 9, 'extra' WHERE NOT EXISTS (SELECT 1 FROM t WHERE id = 9)"
}

@test "a trigger that gives another row a new key is refused, though the count is right" {
    only_on postgres sqlite sqlserver
    meddling 'UPDATE t SET id = 9 WHERE id = 2'
}

@test "a trigger that swaps two rows' values, in a column that the source lacks, is refused" {
    only_on postgres sqlite sqlserver
    sql 'CREATE TABLE t (id int PRIMARY KEY, place int)' 'INSERT INTO t VALUES (1, 1), (2, 2)'
    trigger AFTER INSERT t 'UPDATE t SET place = 3 - place WHERE id < 3'
    csv new.csv id 1 2 3
    always_refused "$STRAY" new.csv
}

@test "a trigger that reaches the table through another table's trigger is refused" {
    only_on postgres sqlite sqlserver
    family
    trigger AFTER DELETE child 'DELETE FROM t WHERE id = 2'
    KEPT='t child' always_refused "$STRAY" new.csv
}

@test "a trigger that reaches the table through another table's cascade is refused" {
    sql 'CREATE TABLE team (id int PRIMARY KEY)' 'INSERT INTO team VALUES (7)' \
        'CREATE TABLE t (id int PRIMARY KEY, team int, FOREIGN KEY (team) REFERENCES team (id) ON DELETE CASCADE)' \
        'INSERT INTO t VALUES (1, NULL), (2, 7)'
    trigger AFTER INSERT t 'DELETE FROM team'
    csv new.csv id,team 1, 2,7 3,
    KEPT='t team' always_refused "$STRAY" new.csv
}

@test "a trigger that waits for the commit is checked too" {
    only_on postgres
    three_rows
    one_of_each
    sql "CREATE FUNCTION late() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM t WHERE id = 2; RETURN NULL; END'" \
        'CREATE CONSTRAINT TRIGGER late AFTER UPDATE ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION late()'
    always_refused "$STRAY" UPDATE.csv
}

@test "a trigger on one partition is checked too" {
    only_on postgres
    sql 'CREATE TABLE t (id int PRIMARY KEY, name text) PARTITION BY RANGE (id)' \
        'CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (3)' 'CREATE TABLE high PARTITION OF t DEFAULT' \
        "INSERT INTO t VALUES (1, 'Anne'), (2, 'Bo'), (3, 'Cy')"
    one_of_each
    trigger AFTER INSERT high 'DELETE FROM t WHERE id = 2'
    always_refused "$STRAY" INSERT.csv
    sync UPDATE.csv | is 't: 0 inserted, 1 updated, 0 deleted, 2 unchanged'
}

@test "a rule that removes another row, or drops a named one, is refused" {
    only_on postgres
    three_rows
    one_of_each
    sql 'CREATE RULE also AS ON UPDATE TO t DO ALSO DELETE FROM t WHERE id = 2' \
        'CREATE RULE instead AS ON INSERT TO t WHERE NEW.id = 4 DO INSTEAD NOTHING'
    always_refused "$STRAY" UPDATE.csv
    always_refused "$HELD" INSERT.csv
}

@test "a trigger that skips a named row is refused" {
    only_on postgres sqlite
    three_rows
    one_of_each
    skipping INSERT 'NEW.id = 4'
    skipping UPDATE 'NEW.id = 1'
    skipping DELETE 'OLD.id = 3'
    for event in INSERT UPDATE DELETE; do always_refused "$HELD" $event.csv; done
}

@test "a trigger that removes a row once it is written, or puts a deleted one back, is refused" {
    only_on postgres sqlite sqlserver
    three_rows
    one_of_each
    trigger AFTER INSERT t 'DELETE FROM t WHERE id = 4'
    always_refused "$HELD" INSERT.csv
    trigger AFTER UPDATE t 'DELETE FROM t WHERE id = 1'
    always_refused "$HELD" UPDATE.csv
    trigger AFTER DELETE t "INSERT INTO t SELECT 3, 'Cy' WHERE NOT EXISTS (SELECT 1 FROM t WHERE id = 3)"
    always_refused "$HELD" DELETE.csv
}

@test "a trigger that puts a row's old values back is refused" {
    three_rows
    one_of_each
    case $DIALECT in
    postgres) trigger BEFORE UPDATE t 'NEW = OLD' ;;
    mysql) trigger BEFORE UPDATE t 'SET NEW.name = OLD.name' ;;
    *) trigger AFTER UPDATE t "UPDATE t SET name = 'Anne' WHERE id = 1 AND name <> 'Anne'" ;;
    esac
    always_refused "$HELD" UPDATE.csv
}

@test "a trigger that gives a new row another key is refused, in a first load too" {
    sql 'CREATE TABLE t (id int PRIMARY KEY)'
    case $DIALECT in
    mysql) trigger BEFORE INSERT t 'IF NEW.id = 2 THEN SET NEW.id = 9; END IF' ;;
    *) trigger AFTER INSERT t 'UPDATE t SET id = 9 WHERE id = 2' ;;
    esac
    csv new.csv id 1 2
    always_refused "$HELD"$'\n'"$STRAY" new.csv
    sql 'INSERT INTO t VALUES (1)'
    always_refused "$HELD"$'\n'"$STRAY" new.csv
}

@test "a first load is refused if a trigger skips one of its rows" {
    only_on postgres sqlite
    sql 'CREATE TABLE t (id int PRIMARY KEY)'
    skipping INSERT 'NEW.id = 2'
    csv new.csv id 1 2
    always_refused "$HELD" new.csv
}

@test "a first load is refused if a trigger removes one of its rows, or adds one" {
    only_on postgres sqlite sqlserver
    sql 'CREATE TABLE t (id int PRIMARY KEY)'
    trigger AFTER INSERT t 'DELETE FROM t WHERE id = 2'
    trigger AFTER INSERT t 'INSERT INTO t SELECT 9 FROM t WHERE id = 3 AND NOT EXISTS (SELECT 1 FROM t WHERE id = 9)'
    csv new.csv id 1 2
    always_refused "$HELD" new.csv
    csv new.csv id 1 3
    always_refused "$STRAY" new.csv
}

@test "SQLite's ON CONFLICT REPLACE and IGNORE lose no row" {
    only_on sqlite
    sql 'CREATE TABLE t (id int PRIMARY KEY, a int UNIQUE ON CONFLICT REPLACE, b int UNIQUE ON CONFLICT IGNORE)'
    csv replace.csv id,a,b 1,1,1 2,1,2
    csv ignore.csv id,a,b 1,1,1 2,2,1
    always_refused "$HELD" replace.csv
    always_refused "$HELD" ignore.csv
    sql 'INSERT INTO t VALUES (1, 1, 1)'
    always_refused "$STRAY" replace.csv
    always_refused "$HELD" ignore.csv
}

@test "a trigger may stamp the row being written, and write to another table" {
    csv first.csv id,name 1,Anne 2,Bo 3,Cy
    csv later.csv id,name 1,Ann 2,Bo 4,Di
    check() {
        sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(9), stamp varchar(9))' 'CREATE TABLE log (n int)'
        for event in INSERT UPDATE; do
            case $DIALECT in
            postgres) trigger BEFORE "$event" t 'NEW.stamp = upper(NEW.name)' ;;
            mysql) trigger BEFORE "$event" t 'SET NEW.stamp = upper(NEW.name)' ;;
            *) trigger AFTER "$event" t "UPDATE t SET stamp = upper(name) WHERE coalesce(stamp, '') <> upper(name)" ;;
            esac
        done
        trigger AFTER DELETE t 'INSERT INTO log VALUES (1)'
        mirror first.csv
        mirror later.csv >said
        rows | is '1|Ann|ANN' '2|Bo|BO' '4|Di|DI'
        sql 'SELECT * FROM log' | is 1
        [ "$WAY" != dl-sync ] || is 't: 1 inserted, 1 updated, 1 deleted, 1 unchanged' <said
    }
    each_way check
}

@test "a trigger may stamp a column that the source has too" {
    csv new.csv id,name,version 1,Ann,1 2,Bo,1
    check() {
        sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(9), version int)' "INSERT INTO t VALUES (1, 'Anne', 1), (2, 'Bo', 1)"
        case $DIALECT in
        postgres) trigger BEFORE UPDATE t 'NEW.version = 2' ;;
        mysql) trigger BEFORE UPDATE t 'SET NEW.version = 2' ;;
        *) trigger AFTER UPDATE t 'UPDATE t SET version = 2 WHERE id = 1 AND version = 1' ;;
        esac
        mirror new.csv
        rows | is '1|Ann|2' '2|Bo|1'
    }
    each_way check
}

@test "a SQLite trigger's own INSERT OR REPLACE works" {
    only_on sqlite
    csv new.csv id,name 1,Ann 2,Bob 3,Cy 4,Di 5,Ed
    check() {
        three_rows
        sql 'CREATE TABLE latest (event text PRIMARY KEY)'
        for event in INSERT UPDATE; do trigger AFTER "$event" t "INSERT OR REPLACE INTO latest VALUES ('$event')"; done
        mirror new.csv
        sql 'SELECT count(*) FROM t' 'SELECT * FROM latest ORDER BY 1' | is 5 INSERT UPDATE
    }
    each_way check
}

@test "a cascade into another table goes ahead" {
    check() {
        family
        mirror new.csv
        sql 'SELECT id FROM t ORDER BY 1' 'SELECT id FROM child' | is 1 2 10
    }
    each_way check
}

@test "dl-sync counts the rows that a cascade took, and so does a dry run" {
    family
    sync --apply-deletes --dry-run new.csv 2>said
    grep -F 'cascaded to 2 rows of "child"' said
    sql 'SELECT count(*) FROM child' | is 3
    sync --apply-deletes --stats s.json new.csv 2>said | is 't: 0 inserted, 0 updated, 1 deleted, 2 unchanged'
    grep -F 'cascaded to 2 rows of "child"' said
    jq .cascaded s.json | is 2
    head -2 new.csv | sync --apply-deletes --stats s.json - 2>said
    is <said
    jq '.cascaded // 0' s.json | is 0
}

@test "dl-migrate counts the rows that a cascade took" {
    family
    mv new.csv t.csv
    csv plan.csv TableName,Mode t,mirror
    dl-migrate plan.csv --from . --to "$DB" --stats s.json 2>said
    grep -F 'cascaded to 2 rows of "child"' said
    jq -c '.targets[].tables[] | [.table, .deleted, .cascaded]' s.json | is '["t",1,2]'
}

@test "a cascade must not take rows from another table in the plan" {
    family
    mv new.csv t.csv
    csv child.csv id,t 10,1
    csv plan.csv TableName,Section,Mode t,1,mirror child,2,upsert
    KEPT='t child' refused "$STRAY" dl-migrate plan.csv --from . --to "$DB"
    sed -i s/upsert/mirror/ plan.csv
    dl-migrate plan.csv --from . --to "$DB"
    sql 'SELECT id FROM t ORDER BY 1' 'SELECT id FROM child' | is 1 2 10
}

@test "a trigger must not alter a table that the plan has already loaded" {
    family
    trigger AFTER INSERT child "UPDATE t SET name = 'hit' WHERE id = 2"
    csv t.csv id,name 1,Ann 2,Bo 3,Cy
    csv child.csv id,t 11,1
    csv plan.csv TableName,Section,Mode t,1,upsert child,2,upsert
    KEPT='t child' refused "$STRAY" dl-migrate plan.csv --from . --to "$DB"
}

@test "a reload is refused if it would take child rows that it does not put back" {
    family
    create_database source
    ON=source family
    csv plan.csv TableName,Section,WhereCriteria,NeedToDelete t,1,,1 'child,2,x.id > 30,1'
    KEPT='t child' refused 'would cascade to table "child"' dl-migrate plan.csv --from "$(url source)" --to "$DB"
    csv plan.csv TableName,Section,WhereCriteria,NeedToDelete 't,1,x.id = 3,1' 'child,2,x.t = 3,1'
    ON=source sql "UPDATE t SET name = 'new'"
    dl-migrate plan.csv --from "$(url source)" --to "$DB"
    sql 'SELECT name FROM t ORDER BY id' 'SELECT id FROM child ORDER BY 1' | is Anne Bo new 10 30 31
}

@test "a reload is refused if it would take grandchildren" {
    family
    sql 'CREATE TABLE toy (child int, FOREIGN KEY (child) REFERENCES child (id) ON DELETE CASCADE)' 'INSERT INTO toy VALUES (30)'
    for table in t child; do dl-export "$DB" -t $table -o $table.csv; done
    csv plan.csv TableName,Section,NeedToDelete t,1,1 child,2,1
    KEPT='t child toy' refused 'would cascade to table "toy"' dl-migrate plan.csv --from . --to "$DB"
}

@test "a reload is refused if it would take rows of its own table that are out of scope" {
    not_on sqlserver
    staff 'ON DELETE CASCADE'
    csv t.csv id,boss 2,
    csv plan.csv TableName,WhereCriteria,NeedToDelete 't,x.id = 2,1'
    refused "$STRAY"$'\nwould cascade to table "t"' dl-migrate plan.csv --from . --to "$DB"
}

@test "--no-load is refused if it would take child rows that are not in the plan" {
    family
    dl-export "$DB" -t t --where 'id = 3' -o t.csv
    csv plan.csv TableName,WhereCriteria,NeedToDelete 't,x.id = 3,1'
    KEPT='t child' refused 'would cascade to table "child"' dl-migrate plan.csv --from . --to "$DB" --no-load
}

@test "a move does not delete a row that was written or changed after the copy" {
    three_rows
    create_database node
    ON=node sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(20))'
    csv plan.csv TableName,WhereCriteria,NeedToDelete 't,x.id > 1,1'
    dl-migrate plan.csv --from "$DB" --to "$(url node)"
    remove() { dl-migrate plan.csv --from "$(url node)" --to "$DB" --no-load "$@"; }
    sql "INSERT INTO t VALUES (4, 'Di')"
    refused 'the source lacks or holds differently' remove
    sql 'DELETE FROM t WHERE id = 4' "UPDATE t SET name = 'BO' WHERE id = 2"
    refused 'the source lacks or holds differently' remove
    sql "INSERT INTO t VALUES (4, 'Di')"
    refused 'the source lacks or holds differently' remove --max-delete 1
    remove --max-delete 2
    rows | is '1|Anne'
    ON=node rows | is '2|Bo' '3|Cy'
}

@test "a move does not take the source for a copy of itself" {
    three_rows
    csv plan.csv TableName,WhereCriteria,NeedToDelete 't,x.id > 1,1'
    refused 'the target is the source' dl-migrate plan.csv --from "$DB" --to "$DB" --no-load
    dl-migrate plan.csv --from "$DB" --to "$DB" --no-load --max-delete 2
    rows | is '1|Anne'
}

@test "a reload with no key refuses rows outside its scope, which each run would add again" {
    sql 'CREATE TABLE t (a int, b int)' 'INSERT INTO t VALUES (1, 1), (2, 2)'
    csv plan.csv TableName,WhereCriteria,NeedToDelete 't,x.a = 1,1'
    csv t.csv a,b 1,5 2,2
    refused 'outside the scope' dl-migrate plan.csv --from . --to "$DB"
    csv t.csv a,b 1,5
    dl-migrate plan.csv --from . --to "$DB"
    rows | is '1|5' '2|2'
}

@test "a row is not revived from outside --where, or with a change to a --fixed column" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, owner int, gone int)' 'INSERT INTO t VALUES (1, 1, 0), (2, 2, 1)'
    csv new.csv id,owner 1,1 2,1
    refused 'outside --where' sync --soft-delete gone --where 'owner = 1' new.csv
    refused '--fixed column' sync --soft-delete gone --fixed owner new.csv
    refused 'outside --where' apply -k id --op upsert --soft-delete gone --where 'owner = 1' <new.csv
    refused '--fixed column' apply -k id --op upsert --soft-delete gone --fixed owner <new.csv
}

@test "a reload's scope is fixed before any table is cleared, and each row is counted once" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, v int)' 'CREATE TABLE line (id int PRIMARY KEY, t int)' \
        'INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)' 'INSERT INTO line VALUES (1, 1), (2, 1), (3, 2)'
    csv plan.csv TableName,Section,NeedToDelete,JoinCriteria 't,1,1,JOIN line l ON l.t = x.id' line,2,1,
    csv t.csv id,v 1,5
    csv line.csv id,t 1,1
    dl-migrate plan.csv --from . --to "$DB" | grep -E ' t +1 +0 +2 +0 +0$'
    rows | is '1|5' '3|0'
}

@test "a reload is refused if it would take child rows by way of a view, a partition or a trigger" {
    only_on postgres mariadb mysql
    csv plan.csv TableName,NeedToDelete t,1
    csv t.csv id 1
    reload() {
        sql 'CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES base (id) ON DELETE CASCADE)' \
            'INSERT INTO t VALUES (1)' 'INSERT INTO child VALUES (1)'
        KEPT='t child' refused 'Mode mirror' dl-migrate plan.csv --from . --to "$DB"
    }
    sql 'CREATE TABLE base (id int PRIMARY KEY)' 'CREATE VIEW t AS SELECT * FROM base'
    reload
    on postgres || return 0
    start_again
    sql 'CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id)' 'CREATE TABLE base PARTITION OF t DEFAULT'
    reload
    start_again
    sql 'CREATE TABLE t (id int PRIMARY KEY)' 'CREATE TABLE base (id int PRIMARY KEY)' 'INSERT INTO base VALUES (1)'
    trigger AFTER DELETE t 'DELETE FROM child'
    reload
}

@test "a reload is refused if a trigger, or a foreign key that is hidden from us, would take child rows" {
    only_on sqlite mariadb mysql
    csv plan.csv TableName,NeedToDelete t,1
    csv t.csv id 1
    sql 'CREATE TABLE t (id int PRIMARY KEY)' 'CREATE TABLE child (id int)' 'INSERT INTO t VALUES (1)' 'INSERT INTO child VALUES (1)'
    trigger AFTER DELETE t 'DELETE FROM child WHERE id = OLD.id'
    KEPT='t child' refused 'a trigger that deletes' dl-migrate plan.csv --from . --to "$DB"
    on mariadb || return 0
    user=$(database_name narrow)
    sql "DROP TRIGGER trigger_$TRIGGERS" 'ALTER TABLE child ADD FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE' \
        "CREATE USER $user@localhost" "GRANT ALL ON t TO $user@localhost" "GRANT CREATE TEMPORARY TABLES ON * TO $user@localhost"
    KEPT='t child' refused 'cannot see' dl-migrate plan.csv --from . --to "${DB/root@/$user@}"
}

@test "a session in which foreign keys are off is refused" {
    only_on postgres
    three_rows
    csv new.csv id,name 1,Ann 2,Bo 3,Cy
    setting session_replication_role replica
    always_refused session_replication_role new.csv
}

@test "a view on a table that cannot roll back is refused" {
    only_on mariadb mysql
    sql 'CREATE TABLE kept (id int PRIMARY KEY, name varchar(9)) ENGINE=MyISAM' "INSERT INTO kept VALUES (1, 'a')" \
        'CREATE VIEW t AS SELECT * FROM kept'
    csv new.csv id,name 1,b
    refused 'roll back' sync -k id --dry-run new.csv
    always_refused 'roll back' new.csv
}

@test "a view on a table that can roll back is loaded" {
    not_on sqlite
    sql 'CREATE TABLE kept (id int PRIMARY KEY, name varchar(9))' "INSERT INTO kept VALUES (1, 'a')"
    sql "$(! on sqlserver || printf '\nGO\n ')CREATE VIEW t AS SELECT * FROM kept"
    csv new.csv id,name 1,b 2,c
    sync -k id new.csv
    sql 'SELECT * FROM kept ORDER BY 1' | is '1|b' '2|c'
}

@test "the rows of an inheriting table, or of a partition, are migrated once" {
    only_on postgres
    create_database copy
    for name in main copy; do
        ON=$name sql 'CREATE TABLE city (id int PRIMARY KEY)' 'CREATE TABLE capital (state text, PRIMARY KEY (id)) INHERITS (city)' \
            'CREATE TABLE sale (id int PRIMARY KEY) PARTITION BY RANGE (id)' 'CREATE TABLE other_sale PARTITION OF sale DEFAULT'
    done
    sql 'INSERT INTO city VALUES (1)' "INSERT INTO capital VALUES (2, 'NO')" 'INSERT INTO sale VALUES (5)'
    dl-migrate --init "$DB" >plan.csv
    for mode in upsert mirror; do
        sed "s/upsert\$/$mode/" plan.csv | dl-migrate - --from "$DB" --to "$(url copy)"
        ON=copy sql 'SELECT tableoid::regclass, id FROM city ORDER BY id' 'SELECT id FROM sale' | is 'city|1' 'capital|2' 5
    done
}

@test "facts that a lookup set aside are not deleted" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, code varchar(5), sk int)' "INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2)"
    csv facts.csv id,code 1,a 2,lost 3,a
    csv dimension.csv code,sk a,7
    dl-lookup -k code --add sk --no-match missed.csv facts.csv dimension.csv | sync --apply-deletes -
    rows | is '1|a|7' '2|b|2' '3|a|7'
    is id,code 2,lost <missed.csv
}

@test "rows that were set aside are not deleted by a mirror or a reload" {
    three_rows
    csv all.csv id,name 1,Ann 2,lost
    csv names.csv name,known Ann,1
    dl-lookup -k name --add known --no-match missed.csv all.csv names.csv | cut -d, -f1,2,4 >t.csv
    csv plan.csv TableName,Mode t,mirror
    dl-migrate plan.csv --from . --to "$DB"
    rows | is '1|Ann' '2|Bo' '3|Cy'
    csv plan.csv TableName,NeedToDelete t,1
    refused 'rows were set aside' dl-migrate plan.csv --from . --to "$DB"
}

@test "with --old, a row is not deleted if a column that the source lacks has changed" {
    sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(9), note varchar(9))' \
        "INSERT INTO t VALUES (1, 'a', NULL), (2, 'b', 'old')"
    csv new.csv id,name 1,A
    dl-diff -k id --old new.csv <(dl-export "$DB" -t t) >d.csv
    sql "UPDATE t SET note = 'new'"
    refused 'was changed since it was exported' apply -k id --apply-deletes d.csv
    sql "UPDATE t SET note = 'old' WHERE id = 2"
    apply -k id --apply-deletes d.csv
    rows | is '1|A|new'
}

@test "a sequence that the column does not own moves on" {
    only_on postgres mariadb
    csv first.csv id,name 1,a 2,b
    csv later.csv id,name 1,a 2,b 3,next 10,c
    check() {
        next='NEXT VALUE FOR q'
        if on postgres; then next="nextval('q')"; fi
        sql 'CREATE SEQUENCE q START WITH 1' "CREATE TABLE t (id int DEFAULT ($next) PRIMARY KEY, name varchar(9))"
        mirror first.csv
        sql "INSERT INTO t (name) VALUES ('next')" "SELECT id FROM t WHERE name = 'next'" | is 3
        mirror later.csv
        sql "INSERT INTO t (name) VALUES ('last')" "SELECT id FROM t WHERE name = 'last'" | is 11
    }
    # Only a program that has read the catalog can name the sequence in the other two.
    on postgres || WAYS=(dl-sync dl-migrate)
    each_way check
}

@test "a sequence is neither moved back, nor moved by a dry run" {
    only_on postgres
    sql 'CREATE SEQUENCE q START 50' "CREATE TABLE t (id int DEFAULT nextval('q') PRIMARY KEY)"
    sync - <<<$'id\n1'
    sync --dry-run - <<<$'id\n1\n99'
    sql "SELECT nextval('q')" | is 50
}

# How many rows the server has read, once it has counted so many updates to table t.
rows_read() {
    case $KIND in
    postgres)
        counted() { [ "$(sql "SELECT n_tup_upd FROM pg_stat_user_tables WHERE relname = 't'")" = "$1" ]; }
        until_true counted "$1"
        sql "SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes) FROM pg_stat_user_tables WHERE relname = 't'"
        ;;
    mariadb) sql "SHOW GLOBAL STATUS LIKE 'Rows_read'" | cut -d'|' -f2 ;;
    mysql) sql "SELECT count_fetch FROM performance_schema.table_io_waits_summary_by_table WHERE object_schema = database() AND object_name = 't'" ;;
    esac
}

@test "a few changes to a plain table do not read all of it" {
    not_on sqlserver pgbouncer
    sql 'CREATE TABLE t (id integer PRIMARY KEY, text varchar(99))'
    numbered 50000 | sync -
    on sqlite || sql "ANALYZE $(on postgres || echo TABLE) t"
    # SQLite keeps no count, so a page in the middle is spoiled for whatever reads it.
    if on sqlite; then
        sql 'CREATE TABLE unsorted AS SELECT * FROM t' 'DELETE FROM t' 'INSERT INTO t SELECT * FROM unsorted ORDER BY id' \
            'DROP TABLE unsorted' VACUUM
        dd if=/dev/zero of="$DB" bs=4096 seek=300 count=1 conv=notrunc
        run ! sql 'SELECT max(text) FROM t'
    fi
    before=$(rows_read 0)
    apply -k id --apply-deletes <<<$'_op,id,text\nupdate,1,a\ndelete,2,\ninsert,-1,b'
    csv t.csv id,text -1,b 1,c
    sync --where 'id < 2' --apply-deletes t.csv
    csv t.csv id,text 1,d 2,e
    csv plan.csv TableName,WhereCriteria,Mode 't,x.id < 3,mirror'
    dl-migrate plan.csv --from . --to "$DB"
    on sqlite || [ $(($(rows_read 3) - before)) -lt 5000 ]
    sql 'SELECT * FROM t WHERE id < 3 ORDER BY id' | is '1|d' '2|e'
}
