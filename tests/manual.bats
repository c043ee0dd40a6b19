#!/usr/bin/env bats
# The README and the manual say what the programs do.
load helpers

# The tables and databases that the manual's examples name.
fixtures() {
    csv new.csv id,name,city 1,Ann,Oslo 2,Bo,Rome 4,Di,
    csv old.csv id,name,city 1,Anne,Oslo 3,Cy,Lima 4,Di,
    csv orders.csv name,sku,qty,price,day Ann,a,2,1.50,2024-03-04 Bo,z,1,9,2024-03-05
    csv products.csv id,sku 10,a
    psql -Xqc 'SET client_min_messages = error; DROP TABLE IF EXISTS customer'
    for database in shop.db postgresql://; do
        dl-sync -t customer -k id --create old.csv $database
    done
    for node in central north south node; do
        sqlite3 $node.db 'CREATE TABLE customer (id integer PRIMARY KEY);
            CREATE TABLE orders (id integer PRIMARY KEY, customer REFERENCES customer);
            CREATE TABLE line (orders integer REFERENCES orders, n integer, PRIMARY KEY (orders, n))'
    done
    sqlite3 central.db 'INSERT INTO customer VALUES (1), (2); INSERT INTO orders VALUES (10, 1), (20, 2);
        INSERT INTO line VALUES (10, 1), (20, 1)'
}

examples_in() {
    awk '/^\.\\" not run/ { skip = 1 } /^\.Ed/ { inside = skip = 0 } inside && !skip; /^\.Bd -literal/ { inside = 1 }' "$1" |
        sed 's/\\e/\\/g'
}

options_in_help() {
    "$1" --help | sed -nE 's/^  (-[a-zA-Z]( [A-Z]+)?, )?(--[a-z-]+).*/\3/p' | grep -vxE -- '--(help|version)' | sort -u
}

options_in_page() {
    grep '^\.It Fl ' "$1" | grep -oE -- ' -[a-z][a-z-]*[a-z]\b' | sed 's/^ /-/' | sort -u
}

# Splits the tutorial into the files "typed" and "shown", and saves each block that is marked as a
# file into DIR. A command starts with "$ ", and goes on after a backslash or a bar. What a reader
# would paste is indented, as on the screen.
split_tutorial() {
    sed 's/\\(->/→/g; s/\\e/\\/g' "$BUILD/man/deltaload.7" | awk -v dir="$1" '
        /^\.\\" not run/ { file = "/dev/null" }
        /^\.\\" file / { file = dir "/" $3 }
        /^\.Bd -literal/ { inside = 1; next }
        /^\.Ed/ { inside = 0; file = "" }
        !inside { next }
        file { print "       " $0 >file; next }
        continued || sub(/^\$ /, "") { print "       " $0 >"typed"; continued = /[\\|]$/; next }
        { print >"shown" }'
}

@test "the README's examples run, and show what it says" {
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$ROOT/README.md" | bash -eo pipefail >shown
    awk '/^```/ { inside = $0 == "```text"; next } inside' "$ROOT/README.md" | diff - <(tail -n +2 shown)
    dl-diff -k id --exit-code tuesday.csv <(dl-export shop.db -t customer)
}

@test "the demo runs" {
    "$ROOT/scripts/demo" | tail -4 | sort | is '1   Ann   Oslo' '2   Bo    Rome' '4   Di    NULL' 'id  name  city'
}

@test "the tutorial runs in an empty directory, and prints what it shows" {
    mkdir empty
    split_tutorial empty
    (cd empty && bash -eo pipefail ../typed 2>&1) | diff -u shown -
    jq -r .status empty/runs/*/stats.json | is ok
}

@test "the other pages' examples run" {
    for page in "$BUILD"/man/*.[157]; do
        [ "${page##*/}" != deltaload.7 ] || continue
        echo "$page"
        mkdir "${page##*/}"
        examples_in "$page" >example.sh
        [ -s example.sh ] || continue
        (cd "${page##*/}" && fixtures && bash -eo pipefail ../example.sh)
    done
}

@test "each --help has just the options that its page explains, fits two screens, and ends with examples" {
    for program in "$BUILD"/bin/*; do
        echo "$program"
        options_in_page "$BUILD/man/${program##*/}.1" | diff - <(options_in_help "$program")
        "$program" --help >help
        [ "$(wc -l <help)" -le 90 ]
        [ "$(wc -L <help)" -le 100 ]
        tail -5 help | grep -q '^Examples:'
        "$program" --version | grep '(deltaload) [0-9]' >/dev/null
    done
}

@test "each command's page lists its exit statuses" {
    for program in "$BUILD"/bin/*; do
        case ${program##*/} in
        dl-sync | dl-migrate) statuses=(0 1 2 3 4) ;;
        dl-diff) statuses=(0 1 2 3) ;;
        *) statuses=(0 1 2) ;;
        esac
        sed -n '/^\.Sh EXIT STATUS/,/^\.El/s/^\.It \([0-9]\)$/\1/p' "$BUILD/man/${program##*/}.1" | is "${statuses[@]}"
    done
}
