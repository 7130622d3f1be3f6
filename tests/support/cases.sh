# shellcheck shell=bash
# Sourced by test scripts that use isobench as a user does. Their argument is the build folder. Each function whose
# name starts with test_ is run by run_tests, in an empty folder of its own; further arguments choose among them.
set -euo pipefail
PATH=$(realpath "$1"):$PATH
chosen=("${@:2}")
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.org}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache
out=$scratch/out
log=$scratch/log

fail() {
    [[ ! -f $log ]] || cat "$log"
    echo "failed: $*" >&2
    exit 1
}

# exits 'CODE...' COMMAND...: what the command prints is kept in $log.
exits() {
    local status=0
    "${@:2}" >"$log" 2>&1 || status=$?
    [[ " $1 " == *" $status "* ]] || fail "exit code $status, not $1, from ${*:2}"
}

# says FILE PATTERN, and its opposite.
says() { grep -qE -- "$2" "$1" || fail "${1##*/} does not say /$2/"; }
omits() { [[ -f $1 && $(grep -cE -- "$2" "$1") == 0 ]] || fail "${1##*/} says /$2/"; }

# column FILE NAME, of a CSV file in which a quoted field may hold commas.
column() {
    sed -E 's/"[^"]*"/text/g' "$1" |
        awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i } NR > 1 && at { print $at }'
}

# between NUMBER LOW HIGH
between() {
    awk -v x="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(x != "" && x >= low && x <= high) }' ||
        fail "${1:-nothing}, not $2 to $3"
}

# For tests that build many plug-ins, and are not about linking. gold takes a third of the usual linker's time.
link_quickly() {
    ! command -v ld.gold >/dev/null || export CC="${CC:-cc} -fuse-ld=gold" CXX="${CXX:-c++} -fuse-ld=gold"
}

# add_work FILE: its functions take a tenth of a microsecond longer. Every timed answer is checked, which for a trivial
# call takes several times as long as the rounds themselves.
add_work() {
    sed -Ei 's/(ISO_FUNCTION|ISO_VARIANT)\([^)]*\) \{/& for (volatile int step = 0; step < 100; step++) {}/' "$1"
}

# shellcheck disable=SC2120
commit() { git add -A && git commit -qm "${1:-base}"; }
ab() { isobench ab "$@" --quick --force -o "$out"; }
bench() { isobench bench "$@" --quick --threads 1 --force -o "$out"; }

run_tests() {
    local name
    ((${#chosen[@]} > 0)) || mapfile -t chosen < <(compgen -A function test_)
    for name in "${chosen[@]}"; do
        rm -rf "$out" "$log"
        git init -q -b main "$scratch/$name"
        cd "$scratch/$name"
        "$name"
        echo "ok $name"
    done
}
