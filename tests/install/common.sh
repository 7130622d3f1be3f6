# shellcheck shell=bash
# Sourced by the tests here, whose argument is the build folder. Makes a scratch folder the working folder.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
if command -v ninja >/dev/null; then
    export CMAKE_GENERATOR=Ninja
fi

fail() {
    echo "failed: $1" >&2
    exit 1
}

skip() {
    echo "skipped: $1"
    exit 77
}

require() {
    for tool in "$@"; do
        command -v "$tool" >/dev/null || skip "$tool is not installed"
    done
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$scratch/output" 2>&1 || {
        cat "$scratch/output"
        fail "$*"
    }
}

# expect TEXT COMMAND...: the command succeeds and prints the text.
expect() {
    quietly "${@:2}"
    grep -qF -- "$1" "$scratch/output" || {
        cat "$scratch/output"
        fail "no \"$1\" from ${*:2}"
    }
}

# build_project SOURCE FOLDER [CMAKE_ARGUMENT...]: what an earlier run has compiled comes from the build's cache.
build_project() {
    local -x CCACHE_DIR=$build/ccache CCACHE_MAXSIZE=200M CCACHE_BASEDIR=$scratch CCACHE_DEPEND=1
    local -x CCACHE_NOHASHDIR=1 CMAKE_C_COMPILER_LAUNCHER
    CMAKE_C_COMPILER_LAUNCHER=$(command -v ccache || true)
    quietly cmake -S "$1" -B "$2" "${@:3}"
    quietly cmake --build "$2"
}

run_examples() {
    for source in "$checkout"/examples/library/*.c; do
        quietly "$1/$(basename "$source" .c)_example"
    done
}

# Builds and runs the examples of libisobench. Takes a folder to build in, and arguments for CMake.
try_examples() {
    build_project "$checkout/examples/library" "$@"
    run_examples "$1"
}

# Likewise, in a project that has no language but C++.
try_cxx_game() {
    build_project "$checkout/tests/install/game" "$@"
    run_examples "$1"
}

# The installation at this prefix compiles a user's file in a repository of their own, and judges a change to it.
try_ab() (
    export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.org}
    git init -q -b main "$scratch/user" && cd "$scratch/user"
    printf '%s\n' '#include <isobench/function.h>' \
        'ISO_FUNCTION(half, input, output) { size_t half = input.size / 2; ISO_WRITE(output, half); }' >half.cpp
    git add . && git commit -qm 'Halve the size'
    local ab=("$1/bin/isobench" ab main function half.cpp --plugin half.cpp --quick --random 50 --force -o evidence)
    # Without the volatile, both sides would build to the same code.
    sed -i 's|size_t half = input.size / 2|volatile size_t size = input.size; size_t half = size >> 1|' half.cpp
    expect "head gives the same answers" "${ab[@]}"
    sed -i 's|>> 1|>> 2|' half.cpp
    local status=0
    "${ab[@]}" >"$scratch/output" 2>&1 || status=$?
    [[ $status -eq 1 ]] || fail "ab exited with $status on a wrong change"
    expect "The smallest case" cat evidence/summary.md
)

# What an installed isobench must be able to do from any folder. Takes the installation's prefix, and flags for `run`.
try_program() {
    local program=$1/bin/isobench
    [[ $("$program" list) == "$("$build/isobench" list)" ]] || fail "the installation lacks variants of the build"
    local peers
    mapfile -t peers < <(find "$1" -path '*/isobench/peers/*.so')
    quietly readelf --dynamic "$program" "${peers[@]}"
    if grep 'R\(UN\)\?PATH' "$scratch/output" | grep -F -e "$checkout" -e "$build"; then
        fail "the installation needs the checkout"
    fi
    quietly "$program" new walkable mine -o plugin
    expect "$1/include" cat plugin/CMakeLists.txt
    build_project plugin plugin/build
    quietly "$program" verify walkable --plugin plugin/build/mine.so --random 20 --strict
    quietly "$program" run --quick "${@:2}" --shard 1/1000 -o results
    grep -q '^walkable,.*,identical,' results/summary.csv || fail "run measured nothing"
    [[ -s results/report.html ]] || fail "run wrote no report"
    try_ab "$1"
}

if grep -q '^CMAKE_C_FLAGS:.*-fsanitize' "$build/CMakeCache.txt"; then
    skip "a build with sanitizers is not for installing"
fi
