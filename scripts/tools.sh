# shellcheck shell=bash
# Where scripts/setup puts the programs that do not come from Debian.
export DL_TOOLS=${DL_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/deltaload}

# Whether a kind of database can run here. Those from conda-forge are missing without micromamba.
has_kind() {
    case $1 in
    mysql | *-oldest | *-newest) [ -d "$DL_TOOLS/$1/bin" ] ;;
    sqlserver) [ -n "${DL_SQLSERVER-}" ] ;;
    esac
}
