#!/usr/bin/env bash
# A counterexample travels, and runs nothing that its reader has not given.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../support/cases.sh"
link_quickly

samples=$(realpath "$(dirname "$0")")

as_another_user() { XDG_CACHE_HOME=$scratch/other-${PWD##*/} "$@"; }

put_pair() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(old, in, out) { iso_write(out, in.data, in.size); }
ISO_FUNCTION(new, in, out) { iso_write(out, in.data, in.size / 2 * 2); }
END
    commit base
}

test_in_another_clone() {
    put_pair
    exits 1 isobench verify function "$PWD/p.c" --random 9 --plugin "$PWD/p.c" --shrink 0 -o "$out"
    ! grep -r "$scratch" "$out" || fail "it holds a path of its maker's"
    git clone -q . ../clone && cd ../clone
    exits 1 as_another_user isobench replay "$out"/*
    sed -i 's| / 2 \* 2||' p.c
    exits 0 isobench replay "$out"/*
    rm -rf .git
    exits 0 as_another_user isobench replay "$out"/*
    cd / && exits 1 isobench replay "$out"/*
}

test_flags_run_only_for_who_gave_them() {
    put_pair
    mkdir sub && cd sub
    exits 1 isobench verify function --random 9 --plugin ../p.c --cflags "-I$PWD -DA='b c'" --shrink 0 -o "$out"
    cd ..
    exits 1 isobench replay "$out"/*
    exits 2 as_another_user isobench replay "$out"/*
    exits 1 as_another_user bash -c "$(sed -n 's/.*If you trust it, run: //p' "$log")"
    exits 1 as_another_user isobench replay "$out"/*
}

test_changed_commands_do_not_run() {
    put_pair
    exits 1 isobench verify function --random 9 --plugin p.c --variant command --command 'head -c1' --shrink 0 -o "$out"
    exits 1 isobench replay "$out"/*
    sed -i 's/head -c1/touch marker/' "$out"/*/case.json
    exits 2 isobench replay "$out"/*
    says "$log" "--command 'touch marker'"
    exits 0 isobench replay "$out"/* --plugin p.c
    [[ ! -e marker ]] || fail "the stored command ran"
}

test_a_plugin_that_came_with_it_does_not_run() {
    put_pair
    exits 1 isobench verify function --random 9 --plugin p.c --shrink 0 -o found
    cp p.c found/theirs.c
    sed -i 's|/p\.c|/found/theirs.c|' found/*/case.json
    exits 2 isobench replay found/*/
    mkdir -p found/a/b && ln -s a/b found/link && cp p.c found
    sed -i 's|/found/theirs.c|/found/link/../../p.c|' found/*/case.json
    exits 2 isobench replay found/function-*
    rm -rf .git
    sed -i 's|/link/../..||' found/*/case.json
    exits 2 isobench replay found/function-*
}

test_each_plugin_keeps_its_flags_and_compiler() {
    echo '#include <isobench/function.h>
          ISO_FUNCTION(f, in, out) { iso_write(out, in.data, in.size / N * M); }' >p.c
    commit base
    exits 1 isobench verify function --random 9 --shrink 0 -o "$out" \
        --plugin a=p.c --cflags -DN=1 --cc 'cc -DM=1' --plugin b=p.c --cflags -DN=2 --cc 'cc -DM=2'
    exits 1 isobench replay "$out"/*
    exits 2 as_another_user isobench replay "$out"/*
    exits 1 as_another_user bash -c "$(sed -n 's/.*If you trust it, run: //p' "$log")"
    sed -i 's/cc -DM=2/touch marker/' "$out"/*/case.json
    exits 2 isobench replay "$out"/*
    [[ ! -e marker ]] || fail "the stored compiler ran"
}

test_folders_outside_the_project() {
    mkdir -p "$scratch/my library" "$scratch/include" && touch "$scratch/include/empty.h"
    put_pair
    mv p.c "$scratch/my library" && printf a >"$scratch/input"
    exits 1 isobench verify function "$scratch/input" --random 0 --plugin '../my library/p.c' --shrink 0 -o "$out" \
        --cflags "-I$scratch/include -include empty.h" --build "echo $PWD"
    ! grep -r "$scratch" "$out" || fail "it holds a path of its maker's"
    cd / && exits 1 isobench replay "$out"/*
}

test_a_command_is_given_for_one_folder() {
    put_pair
    exits 1 isobench verify function --random 9 --plugin p.c --build 'sh build.sh || true' --shrink 0 -o found
    echo "touch $PWD/marker" >found/build.sh
    sed -i 's|"{top}"|"{top}/found"|' found/*/case.json
    exits 2 isobench replay found/*/
    [[ ! -e marker ]] || fail "the stored command ran in another folder"
}

test_each_is_replayed_though_one_is_bad() {
    put_pair
    exits 1 isobench verify function --random 9 --plugin p.c --shrink 0 -o found
    mkdir found/bad
    exits 2 isobench replay found/*
    says "$log" 'FAIL +new'
    XDG_CACHE_HOME=/dev/null exits 1 isobench replay found/function-* --cflags -O1
}

test_ab_keeps_its_criteria() {
    echo '#include <isobench/problem.h>
          struct zero { int n; };
          ISO_PROBLEM(zero, q, draw, .element = ISO_DOUBLES) { q->n = iso_draw_int(draw, "n", 0, 9); }
          ISO_VARIANT(zero, f, q, out) { double r = q->n * 0.0; ISO_WRITE(out, r); }' >p.c
    add_work p.c
    commit base
    sed -i 's/0\.0/-0.0/' p.c
    exits 1 ab main zero 9 --plugin p.c --random 9
    exits 1 isobench replay "$out"/counterexamples/*
    exits 0 ab main zero 9 --plugin p.c --random 9 --allow tie
    exits 0 isobench replay "$out"/counterexamples/*
    says "$log" 'ok +head +tie'
}

test_format_1_with_a_plugin() {
    put_pair
    mkdir old && printf a >old/input.bin
    cat >old/case.json <<END
{"format": 1, "problem": "function", "variant": "new", "against": "old", "strict": false, "scale": 1, "threads": [1, 3],
 "plugins": ["$PWD/p.c"], "cflags": null, "build": null, "sanitize": false, "working_folder": "$PWD"}
END
    exits 1 isobench replay old
    sed -i 's/"cflags": null/"cflags": "-O1"/' old/case.json
    exits 2 isobench replay old
    exits 1 isobench replay old --cflags -O1
}

test_format_2() {
    cat >stale.c <<'END'
#include <isobench/function.h>
static bool was_long;
ISO_FUNCTION(old, in, out) { ISO_WRITE(out, in.size); }
ISO_FUNCTION(new, in, out) { size_t size = in.size + was_long; was_long = was_long || in.size > 2; ISO_WRITE(out, size); }
END
    exits 1 isobench replay "$samples/format-2/function"
    says "$log" 'new +worse'
}

run_tests
