#!/usr/bin/env bats
load databases

schema() {
    sql "CREATE TABLE customer (id $SERIAL, name varchar(9) NOT NULL, referrer int,
            FOREIGN KEY (referrer) REFERENCES customer (id))" \
        "CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, note varchar(9),
            FOREIGN KEY (customer) REFERENCES customer (id))" \
        "CREATE TABLE line (orders int, n int, qty int, PRIMARY KEY (orders, n),
            FOREIGN KEY (orders) REFERENCES orders (id))"
}

targets() {
    for name; do
        create_database "$name"
        ON=$name schema
    done
}

source_rows() {
    schema
    sql "INSERT INTO customer (name) VALUES ('Ann'), ('Bo'), ('Cy')" "UPDATE customer SET referrer = 3 WHERE id = 2" \
        "INSERT INTO orders VALUES (10, 1, 'why?'), (11, 1, NULL), (20, 2, NULL)" \
        "INSERT INTO line VALUES (10, 1, 5), (10, 2, 6), (11, 1, 7), (20, 1, 8)"
}

dump() {
    ON=$1 sql 'SELECT * FROM customer ORDER BY 1' 'SELECT * FROM orders ORDER BY 1' 'SELECT * FROM line ORDER BY 1, 2'
}

tallies() {
    jq -r '.targets[] | .status + " " + ([.tables[] | "\(.inserted)/\(.updated)/\(.deleted)/\(.unchanged + .ignored)"] | join(" "))' r.json
}

mirror_plan() {
    csv plan.csv TableName,Section,Mode line,3,mirror customer,1,mirror orders,2,mirror
}

move_plan() {
    csv plan.csv TableName,Section,JoinCriteria,WhereCriteria,NeedToDelete,LookupColumns \
        'customer,1,,x.id = ?,0,id' \
        "orders,2,,x.customer = ? AND (x.note IS NULL OR x.note <> '?') -- or not?,1," \
        'line,3,JOIN orders o ON o.id = x.orders,o.customer = ?,1,"orders, n"'
}

@test "--init writes keys, and sections from the foreign keys" {
    schema
    dl-migrate --init "$DB" | cut -d, -f2,3,8- | is TableName,Section,LookupColumns,Mode \
        customer,1,id,upsert orders,2,id,upsert 'line,3,"orders,n",upsert'
}

@test "--init names a cycle" {
    only_on postgres mariadb mysql sqlserver
    schema
    sql 'ALTER TABLE customer ADD FOREIGN KEY (referrer) REFERENCES orders (id)'
    fails 0 '"customer" -> "orders" -> "customer"' dl-migrate --init "$DB"
}

@test "subscribers get only the rows that changed, with foreign keys holding" {
    source_rows
    targets north south
    mirror_plan
    url south >more.txt
    run_plan() { dl-migrate plan.csv --from "$DB" --to "$(url north)" --targets more.txt --stats r.json; }
    run_plan | grep -Eq 'orders +3 +0 +0 +0 +0$'
    sql "INSERT INTO customer (name) VALUES ('Di')" "UPDATE orders SET customer = 4 WHERE id = 20" \
        "DELETE FROM customer WHERE id = 2" "DELETE FROM line WHERE orders = 11" "DELETE FROM orders WHERE id = 11"
    run_plan
    tallies | is 'ok 1/0/1/2 0/1/1/1 0/0/1/3' 'ok 1/0/1/2 0/1/1/1 0/0/1/3'
    dump north | diff <(dump main) -
    dump south | diff <(dump main) -
    ON=north sql "INSERT INTO customer (name) VALUES ('Ed')" "SELECT count(*) FROM customer WHERE id > 4" | is 1
}

@test "a target that fails is left as it was, the others go on, and running again finishes" {
    source_rows
    targets north south
    mirror_plan
    ON=north sql 'DROP TABLE line' 'CREATE TABLE line (orders int, n int, qty int CHECK (qty < 8), PRIMARY KEY (orders, n))'
    fails 1 '1 of 2 targets failed' dl-migrate plan.csv --from "$DB" --to "$(url north)" "$(url south)" --jobs 2 --stats r.json
    tallies | is 'failed ' 'ok 3/0/0/0 3/0/0/0 4/0/0/0'
    dump north | is
    sql 'UPDATE line SET qty = 1 WHERE qty = 8'
    dl-migrate plan.csv --from "$DB" --to "$(url north)" --to "$(url south)"
    dump north | diff <(dump main) -
}

@test "a source that fails in its last table changes no target, and says so once" {
    source_rows
    targets north south
    csv plan.csv TableName,Section,Mode,SelectCriteria,JoinCriteria customer,1,mirror,, 'orders,2,mirror,,JOIN nowhere n ON 1 = 1'
    fails 1 nowhere dl-migrate plan.csv --from "$DB" --to "$(url north)" "$(url south)"
    grep -c ^dl-migrate failed.err | is 1
    dump north | is
    dump south | is
}

@test "a target does not wait for a slow source inside a transaction" {
    only_on postgres
    source_rows
    targets north
    sql 'ALTER TABLE customer RENAME TO kept' 'CREATE VIEW customer AS SELECT kept.* FROM kept, pg_sleep(3)'
    csv plan.csv TableName,Mode customer,mirror
    sql "ALTER DATABASE $(database_name north) SET idle_in_transaction_session_timeout = '2s'"
    dl-migrate plan.csv --from "$DB" --to "$(url north)" --stats r.json
    tallies | is 'ok 3/0/0/0'
}

@test "one customer's rows are moved, and the others' are not touched" {
    source_rows
    targets node
    mirror_plan
    dl-migrate plan.csv --from "$DB" --to "$(url node)"
    sql "UPDATE line SET qty = 0" "DELETE FROM line WHERE n = 2" "UPDATE customer SET name = 'new'"
    move_plan
    dl-migrate plan.csv --from "$DB" --to "$(url node)" --param 1 --stats r.json
    tallies | is 'ok 0/0/0/1 2/0/2/0 2/0/3/0'
    ON=node sql 'SELECT * FROM line ORDER BY 1' 'SELECT name FROM customer WHERE id = 1' | is '10|1|0' '11|1|0' '20|1|8' Ann
    dl-migrate plan.csv --from "$DB" --to "$(url node)" --param 1 --no-load
    ON=node sql 'SELECT id FROM orders' | is 20
    dl-migrate plan.csv --from "$DB" --to "$(url node)" --param 1 --no-delete --stats r.json
    tallies | is 'ok 0/0/0/1 2/0/0/0 2/0/0/0'
}

@test "an empty source for a scope that has rows is refused" {
    source_rows
    targets node
    move_plan
    dl-migrate plan.csv --from "$DB" --to "$(url node)" --param 1
    dump node >before
    sql 'DELETE FROM line'
    fails 1 'refusing to delete the 3 in scope' dl-migrate plan.csv --from "$DB" --to "$(url node)" --param 1
    dump node | diff before -
}

@test "a reload that would cascade to a table that is not reloaded is refused" {
    three_rows
    sql "CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)" "INSERT INTO child VALUES (1)"
    csv t.csv id,name 1,Ann
    csv plan.csv TableName,NeedToDelete t,1
    refused 'would cascade to table "child"' dl-migrate plan.csv --from . --to "$DB"
    csv child.csv id 1
    echo child,1 >>plan.csv
    dl-migrate plan.csv --from . --to "$DB"
    sql 'SELECT * FROM t' 'SELECT * FROM child' | is '1|Ann' 1
}

@test "--param is a value, never SQL" {
    three_rows
    create_database node
    ON=node sql 'CREATE TABLE t (id int PRIMARY KEY, name varchar(20))'
    csv plan.csv TableName,WhereCriteria 't,x.name = ?'
    id=3
    # shellcheck disable=SC2016
    for value in "x' OR 'a'='a" "'; DROP TABLE t; --" "\\' OR 1=1 -- " '$(x) :y {0} %s ?' x.name; do
        id=$((id + 1))
        printf 'id,name\n%d,%s\n' $id "$value" | sync --partial -
        dl-migrate plan.csv --from "$DB" --to "$(url node)" --param "$value"
        ON=node sql 'SELECT id FROM t' 'DELETE FROM t' | is $id
    done
    sql 'SELECT count(*) FROM t' | is 8
    fails 2 'needs --param' dl-migrate plan.csv --from "$DB" --to "$(url node)"
}

@test "a plan that could delete more than was meant is refused" {
    csv plan.csv TableName,NeedToDelete t,1
    fails 1 'would delete all of "t"' dl-migrate plan.csv --from . --to "$DB" --param 1
    csv plan.csv TableName,NeedToDelete,WhereCritera 't,1,x.id = 1'
    fails 1 'did you mean WhereCriteria' dl-migrate plan.csv --from . --to "$DB"
}

@test "rows cross between kinds, by SelectCriteria too, and the plan can come from dl-export" {
    source_rows
    KIND=sqlite SERIAL='integer PRIMARY KEY' ON=lite schema
    lite=$(KIND=sqlite url lite)
    sql "CREATE TABLE plans (\"SchemaName\" varchar(9), \"TableName\" varchar(9), \"Section\" int, \"SelectCriteria\" varchar(99))" \
        "INSERT INTO plans VALUES ('dbo', 'customer', 1, 'x.id, upper(x.name) AS name'), (NULL, 'orders', 2, 'x.*')"
    dl-export "$DB" -t plans | dl-migrate - --from "$DB" --to "$lite"
    sqlite3 "$lite" 'SELECT name FROM customer ORDER BY id; SELECT count(*) FROM orders' | is ANN BO CY 3
    targets back
    mirror_plan
    dl-migrate plan.csv --from "$lite" --to "$(url back)"
    ON=back sql 'SELECT note FROM orders WHERE id = 10' | is 'why?'
}

@test "the source can be a folder, and a table with no key can be reloaded" {
    sql 'CREATE TABLE t (a int, b varchar(5))' "INSERT INTO t VALUES (9, 'old')"
    mkdir files
    printf 'a;b\r\n1;x\r\n1;x\r\n' | gzip >files/T.csv.gz
    csv plan.csv TableName,NeedToDelete t,1
    dl-migrate plan.csv --from files --to "$DB"
    rows | is '1|x' '1|x'
}

@test "--dry-run and --script change nothing, and the script does the job" {
    source_rows
    targets north
    mirror_plan
    dl-migrate plan.csv --from "$DB" --to "$(url north)" --dry-run --stats r.json
    tallies | is 'ok 3/0/0/0 3/0/0/0 4/0/0/0'
    dl-migrate plan.csv --from "$DB" --to "$(url north)" --script review
    dump north | is
    cat review/01-*.sql | ON=north client
    dump north | diff <(dump main) -
}

@test "a ? in a dollar-quoted literal is no parameter, so the scope is the one that was written" {
    only_on postgres
    sql 'CREATE TABLE t (id int PRIMARY KEY, name text)' "INSERT INTO t VALUES (1, '?'), (2, 'Bo')"
    csv t.csv id,name '3,?'
    # shellcheck disable=SC2016
    csv plan.csv TableName,NeedToDelete,WhereCriteria 't,1,x.name = $q1$?$q1$ AND x.id > ?'
    dl-migrate plan.csv --from . --to "$DB" --param 0
    rows | is '2|Bo' '3|?'
}
