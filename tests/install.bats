#!/usr/bin/env bats
# Installs from a clone of what is committed.
# shellcheck disable=SC2016
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    git clone -q "file://$ROOT" clone
    make -s -C clone -j2 CC=clang install PREFIX="$PWD/prefix"
    make -s -C clone install DESTDIR="$PWD/staged" PREFIX=/usr
    find staged -not -type d >installed
    make -s -C clone uninstall DESTDIR="$PWD/staged" PREFIX=/usr
    make -s -C clone deb >deb.log 2>&1
    mv clone/build/deltaload_*.deb deltaload.deb
    rm -rf clone
}

prepare() {
    PREFIX=$BATS_FILE_TMPDIR/prefix
    csv new.csv 'id,first name,x$(touch run)' 1,Ann,a
}

main_job() {
    PATH=$1:/usr/bin:/bin
    csv old.csv 'id,first name,x$(touch run)' 1,Anne,a
    dl-sync -t t -k id --create old.csv shop.db
    stages id new.csv <(dl-export shop.db -t t) | dl-applysql --dialect sqlite -t t -k id | sqlite3 shop.db
    sqlite3 shop.db 'SELECT * FROM t' | is '1|Ann|a'
}

@test "installed from a clone that is now gone, it runs the main job" {
    main_job "$PREFIX/bin"
    [ -f "$PREFIX/share/man/man7/deltaload.7" ]
    grep -q '^\.It Fl -apply-deletes' "$PREFIX/share/man/man1/dl-sync.1"
}

@test "uninstall removes all that install put under DESTDIR" {
    grep -qx staged/usr/bin/dl-sync "$BATS_FILE_TMPDIR/installed"
    find "$BATS_FILE_TMPDIR/staged" -not -type d | is
}

@test "lintian accepts the Debian package, and it runs the main job" {
    lintian --fail-on error,warning "$BATS_FILE_TMPDIR/deltaload.deb"
    dpkg-deb -x "$BATS_FILE_TMPDIR/deltaload.deb" root
    main_job "$PWD/root/usr/bin"
}

# Types each line into an interactive shell, where dl-diff only prints its arguments once completed.
completed() {
    TYPED=$2$'\nexit\n' python3 "$ROOT/tests/terminal.py" 200 "$1" | grep -ao '<[^%].*>$'
}

KEYS=$'dl-diff new.csv --igno\tfi\t --key id,x\t --duplicates la\t\001printf "<%s>" \005; echo'
WORDS='<dl-diff><new.csv><--ignore><first name><--key><id,x$(touch run)><--duplicates><last>'

@test "bash completes options and columns, and a column's name stays text" {
    completed "bash --rcfile $PREFIX/share/bash-completion/completions/dl-diff" "$KEYS" | is "$WORDS"
    [ ! -e run ]
}

@test "zsh completes options and columns, and a column's name stays text" {
    echo "fpath=($PREFIX/share/zsh/site-functions \$fpath); autoload compinit; compinit -u; bindkey -e" >.zshrc
    ZDOTDIR=$PWD completed zsh "$KEYS" | is "$WORDS"
    [ ! -e run ]
}
