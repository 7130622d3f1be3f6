#!/usr/bin/env bash
# Each side is built from its own revision, or not at all, and nothing of the user's is written to.
# shellcheck source=tests/support/cases.sh disable=SC2016
source "$(dirname "$0")/../../support/cases.sh"

# Its answer is the function `answer`, which lib.c takes from inc/value.h.
project() {
    mkdir inc
    echo '#define VALUE 1' >inc/value.h
    printf '#include <value.h>\nint answer(void) { return VALUE; }\n' >lib.c
    cat >p.c <<'END'
#include <isobench/function.h>
int answer(void);
ISO_FUNCTION(f, in, out) { int a = answer(); ISO_WRITE(out, a); }
END
}
change() { echo '#define VALUE 2' >inc/value.h; }
# As `ab` builds the sides, but without its timing.
sides() { isobench verify function --plugin "base@main=$1" --plugin "head@.=$1" --random 3 --shrink 0 -o "$out" "${@:2}"; }
answer() { : >empty && isobench solve function empty "$@" | od -An -N4 -tu4 | tr -d ' '; }

# The system has a libz.so.1 too.
test_library_with_the_name_of_an_installed_one() {
    project
    sed -i 's/answer(/zlibCompileFlags(/' lib.c p.c
    commit && change
    local build='cc -shared -fPIC -Iinc lib.c -Wl,-soname,libz.so.1 -o libz.so.1 && ln -s libz.so.1 libz.so'
    exits 1 sides p.c --build "$build" --cflags '-L. -lz'
    exits 1 sides p.c --build "$build" --cflags libz.so.1
    exits 2 sides p.so --build "$build"' && cc -shared -fPIC -I"$ISOBENCH_INCLUDE_DIR" p.c -L. -lz -o p.so'
    says "$log" "not the revision's libz.so.1"
}

test_paths_joined_to_flags() {
    project && commit && change
    exits 1 sides p.c --cflags "-isystem$PWD/inc $PWD/lib.c"
}

test_reading_the_working_tree() {
    project
    sed -i "s|<value.h>|\"$PWD/inc/value.h\"|" lib.c
    commit && change
    exits 2 sides p.c --cflags lib.c
    says "$log" "reads $PWD/inc/value.h in your working tree"
    exits 2 sides p.c --build 'cc -c lib.c' --cflags lib.o
    says "$log" "reads $PWD/inc/value.h"
}

test_building_beside_the_repository() {
    project && commit && change
    mkdir ../beside && echo mine >../beside/lib.o
    exits 1 sides p.c --build 'mkdir -p ../beside && $CC -Iinc -c lib.c -o ../beside/lib.o' --cflags ../beside/lib.o
    exits 2 sides p.c --build "cc -Iinc -c lib.c -o $scratch/beside/lib.o" --cflags "$scratch/beside/lib.o"
    says "$log" "would write to $scratch/beside/lib.o"
    says ../beside/lib.o '^mine$'
}

test_shared_library_of_one_side() {
    project && commit && change
    cc -shared -fPIC -Iinc lib.c -o libmine.so
    local build='cc -shared -fPIC -Iinc lib.c -o libmine.so'
    LD_LIBRARY_PATH=$PWD exits 1 sides p.c --build "$build" --cflags '-L. -lmine'
    LD_LIBRARY_PATH=$PWD exits 2 sides p.so --build "$build"' && cc -shared -fPIC -I"$ISOBENCH_INCLUDE_DIR" p.c -L. -lmine -o p.so'
    says "$log" "loads $PWD/libmine.so"
}

test_new_plugin_after_a_build() {
    project && mv p.c .. && commit && mv ../p.c . && change
    exits 1 sides p.c --build 'cc -Iinc -c lib.c' --cflags lib.o
    [[ ! -e lib.o ]] || fail "the build wrote to the working tree"
}

test_in_a_hook() {
    mkdir game && cd game && project && commit
    git worktree add -q ../../linked -b topic && cd ../../linked/game && change
    GIT_DIR=$(git rev-parse --absolute-git-dir) exits 1 sides p.c --cflags '-Iinc lib.c'
}

test_large_files() {
    command -v git-lfs >/dev/null || return 0
    project && git lfs install --local >/dev/null && git lfs track inc/value.h >/dev/null && commit
    exits 0 sides p.c --cflags '-Iinc lib.c'
}

test_submodules() {
    project && mv inc ../module && git -C ../module init -q && (cd ../module && commit)
    git -c protocol.file.allow=always submodule add -q "$scratch/module" inc && commit
    git rm -q --cached inc && rm inc/.git .gitmodules && change && git add -A
    exits 1 sides p.c --cflags '-Iinc lib.c'
    mv .git/modules/inc/objects/[0-9a-f]? "$scratch/module"
    exits 2 sides p.c --cflags '-Iinc lib.c'
    says "$log" 'git fetch origin [0-9a-f]{40}'
    rm -r .git/modules
    exits 2 sides p.c --cflags '-Iinc lib.c'
    says "$log" 'inc is a submodule'
}

test_base_is_where_the_branch_began() {
    project && commit && git branch topic && change && commit later && git checkout -q topic
    : >empty
    exits 0 ab main function empty --plugin p.c --cflags '-Iinc lib.c' --random 3
    says "$out/summary.md" "$(git rev-parse --short=7 topic)"
}

test_base_is_marked() {
    project && commit
    sed -i 's/answer(void)/answer(int n)/; s/VALUE/n/' lib.c
    cat >new.c <<'END'
#include <isobench/function.h>
#ifdef ISOBENCH_BASE
int answer(void);
#define answer(n) answer()
#else
int answer(int n);
#endif
ISO_FUNCTION(f, in, out) { int a = answer(1); ISO_WRITE(out, a); }
END
    exits 0 sides new.c --cflags lib.o --build 'echo "side $ISOBENCH_BASE."; cc -Iinc -c lib.c'
    says "$log" '^side 1\.$'
    says "$log" '^side \.$'
}

test_commands() {
    echo 'cat "$1"' >copy.sh && commit && echo 'cat "$1" "$1"; touch written' >copy.sh && echo text >../input
    exits 1 ab main function ../input --command 'sh copy.sh' --random 0 --shrink 0
    [[ ! -e written ]] || fail "the command ran in the working tree"
}

test_flags_and_compilers_for_each_plugin() {
    project && printf '#ifndef VALUE\n#define VALUE 1\n#endif\n' >inc/value.h
    local both=(--plugin a=p.c --cflags '-Iinc lib.c -DVALUE=3' --plugin b=p.c --cflags '-Iinc lib.c')
    [[ $(answer "${both[@]}" --variant a) == 3 && $(answer "${both[@]}" --variant b) == 1 ]] || fail "--cflags"
    both=(--plugin a=p.c --cc 'cc -DVALUE=4' --plugin b=p.c --cc 'cc -DVALUE=5' --cflags '-Iinc lib.c')
    [[ $(answer "${both[@]}" --variant a) == 4 && $(answer "${both[@]}" --variant b) == 5 ]] || fail "--cc"
}

test_kept_builds() {
    command -v ccache >/dev/null || return 0
    export XDG_CACHE_HOME=$scratch/cache
    project && commit
    # It counts the sources that it really compiles.
    printf '#!/bin/sh\ncase "$*" in *" -E "*) ;; *" -c "*) echo >>%s ;; esac\nexec cc "$@"\n' "$scratch/count" >../counting
    chmod +x ../counting
    local flags=(--plugin old@main=p.c --cc "$scratch/counting" --cflags '-Ifirst -Iinc lib.c')
    [[ $(answer "${flags[@]}") == 1 && $(answer "${flags[@]}") == 1 ]] || fail "the first answers"
    between "$(wc -l <../count)" 2 2
    change && commit
    [[ $(answer "${flags[@]}") == 2 ]] || fail "stale after a changed header"
    between "$(wc -l <../count)" 3 3
    mkdir first && printf '#ifndef VALUE\n#define VALUE __OPTIMIZE_SIZE__\n#endif\n' >first/value.h && commit
    [[ $(answer "${flags[@]}" --cflags -Os) == 1 ]] || fail "stale after a new header"
    [[ $(answer "${flags[@]}" --cflags -DVALUE=6) == 6 ]] || fail "stale after a changed flag"
    sed -i 's/exec cc/exec cc -DVALUE=7/' ../counting
    [[ $(answer "${flags[@]}") == 7 ]] || fail "stale after a changed compiler"
}

test_build_that_uses_ccache_itself() {
    command -v ccache >/dev/null || return 0
    export CCACHE_DIR=$scratch/own-cache
    project && commit && change
    exits 1 sides p.c --build 'ccache cc -Iinc -c lib.c -o lib.o' --cflags lib.o
    CC='ccache gcc' exits 1 sides p.c --cflags '-Iinc lib.c'
}

# Only the program's own name tells its sibling, not its folder or its flags.
test_sibling_of_a_named_compiler() {
    project && commit && change
    local folder
    for folder in "$scratch/gcc-12" "$scratch/clang tools" "$scratch/c++"; do
        mkdir "$folder"
        ln -s "$(command -v cc)" "$folder/x-gcc-12"
        printf '#!/bin/sh\nexec cc -DIS_SIBLING "$@"\n' >"$folder/x-g++-12" && chmod +x "$folder/x-g++-12"
        exits 1 sides p.c --cc "'$folder/x-gcc-12' -DWITH=gcc" --cflags lib.o \
            --build 'c++ -E -dM -xc /dev/null | grep IS_SIBLING && cc -Iinc -c lib.c -o lib.o'
    done
}

test_killed_during_a_build() {
    project && commit
    TMPDIR=$scratch exits 137 sides p.c --build "sleep 60 & echo \$! >$scratch/child; kill -KILL \$PPID; wait"
    timeout 20 tail --pid "$(cat ../child)" -s 0.05 -f /dev/null || grep -q ') Z' "/proc/$(cat ../child)/stat" ||
        fail "the build runs on"
}

run_tests
