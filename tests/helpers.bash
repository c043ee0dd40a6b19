# shellcheck shell=bash disable=SC2154,SC2034
# Loaded by every test file. Each test runs in an empty folder of its own.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
BUILD=${DL_BUILD:-$ROOT/build}
export DL_BIN=$BUILD/bin
PATH=$ROOT/tests/without-clients:$DL_BIN:$PATH
# What is made once for a run is never freed. No test expects the status 99.
export ASAN_OPTIONS=detect_leaks=0:exitcode=99 UBSAN_OPTIONS=exitcode=99
# shellcheck source=scripts/tools.sh
. "$ROOT/scripts/tools.sh"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
    if declare -F prepare >/dev/null; then prepare; fi
}

# csv FILE LINE...
csv() {
    local file=$1
    shift
    printf '%s\n' "$@" >"$file"
}

# Standard input must be exactly these lines.
is() {
    diff -u <([ $# -eq 0 ] || printf '%s\n' "$@") -
}

# fails STATUS TEXT COMMAND...: it exits so, and its messages hold the text.
fails() {
    local wanted=$1 text=$2 got=0
    shift 2
    "$@" >failed.out 2>failed.err || got=$?
    if [ "$got" != "$wanted" ] || ! grep -qF -- "$text" failed.err; then
        echo "wanted status $wanted and \"$text\", but got $got and:"
        cat failed.err
        return 1
    fi
}

said() {
    grep -qF -- "$1" failed.err || { cat failed.err && false; }
}

# stages KEY SOURCE TARGET [SPLIT OPTION...]
stages() {
    local key=$1 source=$2 target=$3
    shift 3
    dl-mergejoin -k "$key" <(dl-sort -k "$key" "$source") <(dl-sort -k "$key" "$target") |
        dl-split -k "$key" "$@"
}

# counts FILE: "insert update delete unchanged" from a --stats file.
counts() {
    jq -r '"\(.insert) \(.update) \(.delete) \(.unchanged)"' "$1"
}

# numbered ROWS: a table of that many rows, in no order.
numbered() {
    awk -v n="$1" 'BEGIN { print "id,text"; for (i = 0; i < n; i++)
        printf "%d,some text to fill row %d out to a usual width\n", (i * 7919) % n, i }'
}

# peak_mb COMMAND...: runs it with its output dropped, and prints its resident memory.
peak_mb() {
    /usr/bin/time -o peak.kb -f %M "$@" >/dev/null
    echo $(($(cat peak.kb) / 1024))
}

# until_true COMMAND...: waits up to 20 seconds for it.
until_true() {
    for _ in $(seq 400); do
        if "$@"; then return; fi
        sleep 0.05
    done
    return 1
}

needs_duckdb() {
    PATH=$DL_TOOLS/duckdb/bin:$PATH
    command -v duckdb >/dev/null || skip 'duckdb is not installed'
}
