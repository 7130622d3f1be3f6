#!/usr/bin/env bash
# verify, bench and ab share their steps.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../support/cases.sh"
link_quickly

write_copiers() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(old, in, out) { if (in.size == 3) iso_reject(out); else iso_write(out, in.data, in.size); }
ISO_FUNCTION(new, in, out) { if (in.size == 3) iso_reject(out); else iso_write(out, in.data, in.size % 100); }
END
    add_work p.c
    printf abc >rejected
    printf abcd >accepted
}

test_rejected_input_is_set_aside() {
    write_copiers
    exits 0 isobench verify function rejected accepted --plugin p.c --random 0
    exits 0 bench function rejected accepted --plugin p.c
    says "$out/ratios.csv" '^function,accepted,'
    omits "$out/ratios.csv" '^function,rejected,'
    says "$out/report.md" 'rejected'
    exits 2 isobench verify function rejected --plugin p.c --random 0
    exits 2 bench function rejected --plugin p.c
    says "$log" 'passed nothing'
}

# As behind a checksum, which no mutation passes.
test_summary_counts_random_cases_that_are_all_rejected() {
    write_copiers
    sed -i 's/in.size == 3/in.size != 4 || memcmp(in.data, "abcd", 4) != 0/' p.c
    exits 0 bench function accepted --plugin p.c --random 3
    says "$out/summary.md" '3 cases set aside'
}

# Only mutations of the large file differ, so their count is its share.
test_large_input_leaves_most_cases_to_a_small_one() {
    write_copiers
    sed -i 's/in.size % 100/in.size - (in.size > 400000 \&\& in.size != 500000)/' p.c
    head -c 500000 /dev/zero >large
    exits 1 isobench verify function accepted large --plugin p.c --random 4000 --shrink 0
    between "$(sed -n 's/.* \([0-9,]*\) of [0-9,]* [a-z]* worse.*/\1/p' "$log" | tr -d ,)" 1 50
}

# finds TEXT INPUT...: the two functions differ only on what starts with that text.
finds() {
    cat >p.c <<END
#include <isobench/function.h>
#include <string.h>
static const char text[] = "$1";
ISO_FUNCTION(old, in, out) { iso_write(out, "n", 1); }
ISO_FUNCTION(new, in, out) { iso_write(out, in.size >= strlen(text) && !memcmp(in.data, text, strlen(text)) ? "y" : "n", 1); }
END
    exits 1 isobench verify function "${@:2}" --plugin p.c --random 50000 --shrink 0
}

# Each of these is many bits away from the input's byte.
test_mutations_step_over_the_edge_of_a_range() {
    printf 'a header, and then a field: \250\277' >sample
    finds 'a header, and then a field: \247\277' sample
    finds 'a header, and then a field: \250\300' sample
}

test_mutations_insert_any_character_and_parts_of_other_inputs() {
    printf 'see a/b' >address
    printf '[note]' >tag
    finds 'see a/~b' address
    finds 'see [note]a/b' address tag
}

# As an example does that a large file of tests quotes, this line shows nothing where it stands.
test_excerpts_lift_a_line_out_of_a_large_input() {
    { seq 1000 && echo 'link: a/b' && seq 1000; } >sample
    finds 'link: a/b' sample
}

test_bench_checks_random_cases_on_request() {
    write_copiers
    exits 1 bench function accepted --plugin p.c --random 500 --shrink 0
    says "$out/summary.md" 'isobench replay'
}

test_timed_input_that_fails_is_shrunk() {
    write_copiers
    seq 99 >long
    exits 1 bench function long --plugin p.c
    between "$(cat "$out"/counterexamples/*/input* | wc -c)" 100 100
    echo mine >"$out/counterexamples/notes"
    exits 0 bench function accepted --plugin p.c
    [[ $(ls "$out/counterexamples") == notes ]] || fail "--force has not removed just the counterexample"
}

# Each worker notes the size of results.json, and the first one on f9 ends the run.
test_many_files_are_saved_once_and_resumed() {
    cat >p.c <<'END'
#include <isobench/function.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
__attribute__((constructor)) static void note(void) {
    struct stat file;
    FILE *sizes = fopen("sizes", "a");
    if (stat(getenv("RESULTS"), &file) == 0) fprintf(sizes, "%ld\n", (long)file.st_size);
    fclose(sizes);
}
ISO_FUNCTION(copy, in, out) {
    if (in.data[0] == '9' && getenv("RUN") != NULL) kill(atoi(getenv("RUN")), SIGKILL);
    iso_write(out, in.data, in.size);
}
END
    add_work p.c
    mkdir files
    for number in {1..9}; do echo "$number" >"files/f$number"; done
    local run=(isobench bench function files --plugin p.c --quick --threads 1 -o "$out")
    export RESULTS=$out/results.json
    # shellcheck disable=SC2016 # that shell becomes the run
    exits 137 bash -c 'RUN=$$ exec "$@"' - "${run[@]}"
    between "$(sort -u sizes | wc -l)" 1 1
    exits 0 isobench report "$out"
    cp "$out/summary.csv" before
    between "$(grep -c '^function,' before)" 8 8
    exits 0 "${run[@]}" --resume
    between "$(grep -c '^function,' "$out/summary.csv")" 9 9
    head -n 9 "$out/summary.csv" | cmp - before
}

commit_hash() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(f, in, out) { unsigned sum = 1; for (size_t i = 0; i < in.size; i++) sum = sum * 31 + in.data[i]; ISO_WRITE(out, sum); }
END
    seq 999 >numbers
    commit base
}

test_other_answers_are_timed_and_can_be_allowed() {
    commit_hash
    sed -i 's/31/33/' p.c
    exits 1 ab main function numbers --plugin p.c --random 20 --shrink 1
    between "$(column "$out/ratios.csv" speedup)" 0.01 100
    says "$out/summary.md" 'other answers'
    exits 1 ab main function numbers --plugin p.c --random 0 --shrink 0 --allow tie,better
    exits 0 ab main function numbers --plugin p.c --random 20 --shrink 1 --allow worse
    says "$out/summary.md" 'isobench replay'
    exits 2 ab main function numbers --plugin p.c --allow crashed
    exits 2 ab main function numbers --plugin p.c --max-quality-loss 1
}

test_mean_quality_is_gated() {
    cat >p.c <<'END'
#include <isobench/problem.h>
struct pack { int64_t size; };
static double size_of(const iso_case *answered) { return *(const int64_t *)answered->answer.data; }
ISO_PROBLEM(pack, args, draw, .quality_name = "size", .quality = size_of) { args->size = iso_draw_int(draw, "size", 1000, 1010); }
ISO_VARIANT(pack, only, args, out) { int64_t size = args->size + 0; ISO_WRITE(out, size); }
END
    add_work p.c
    commit base
    sed -i 's/+ 0/+ 20/' p.c
    exits 0 ab main pack 10 --plugin p.c --random 20 --shrink 0 --max-quality-loss 3
    exits 3 ab main pack 10 --plugin p.c --random 20 --shrink 0 --max-quality-loss 1
    says "$out/summary.md" 'too poor: .* (1\.9[89]|2)% worse'
}

test_quality_is_that_of_the_answers_that_both_give() {
    cat >p.c <<'END'
#include <isobench/problem.h>
struct pack { int64_t size; };
static double size_of(const iso_case *answered) { return *(const int64_t *)answered->answer.data; }
ISO_PROBLEM(pack, args, draw, .quality_name = "size", .quality = size_of) { args->size = iso_draw_int(draw, "size", 1000, 1010); }
ISO_VARIANT(pack, only, args, out) { int64_t size = args->size; if (size < 1008) iso_reject(out); /* NEW */ ISO_WRITE(out, size); }
END
    add_work p.c
    commit base
    changed() { git checkout -q p.c && sed -i "s|/\* NEW \*/|$1|" p.c; }
    changed 'size += 20;'
    exits 3 ab main pack 10 --plugin p.c --random 0 --shrink 0 --max-quality-loss 1
    changed 'if (size == 1010) iso_reject(out);'
    exits 1 ab main pack 10 --plugin p.c --random 0 --shrink 1 --max-quality-loss 1
    changed 'if (size == 1010) return; size++;'
    exits 1 ab main pack 10 --plugin p.c --random 0 --shrink 5 --max-quality-loss 1
    says "$out/summary.md" 'has no answer where base has one'
    exits 1 isobench replay "$out"/counterexamples/*
    exits 0 ab main pack 10 --plugin p.c --random 0 --shrink 0 --max-quality-loss 1 --allow worse
}

test_base_that_dies_on_the_only_input() {
    echo '#include <isobench/function.h>
          ISO_FUNCTION(f, in, out) { if (in.size == 3) __builtin_trap(); ISO_WRITE(out, in.size); }' >p.c
    add_work p.c
    echo ab >input
    commit base
    sed -i 's/__builtin_trap()/iso_write(out, "3", 1)/' p.c
    exits 0 ab main function input --plugin p.c --random 20 --shrink 0
    says <(head -n 1 "$out/summary.md") mends
}

test_variant_of_one_side_is_named() {
    commit_hash
    echo 'ISO_FUNCTION(unpack, in, out) { iso_write(out, "1", 1); }' >>p.c
    commit base
    sed -i 's/unpack/expand/' p.c
    exits 0 ab main function numbers --plugin p.c --random 20
    says "$out/summary.md" 'base:unpack'
    says "$out/summary.md" 'head:expand'
}

# Each side answers with the place of its function in a cache line.
test_unrelated_code_moves_nothing() {
    cat >p.c <<'END'
#include <isobench/function.h>
__attribute__((constructor)) static void unrelated(void) { __asm__ volatile(".rept 16; nop; .endr"); }
__attribute__((noinline)) static uintptr_t place(void) { return (uintptr_t)place % 64; }
ISO_FUNCTION(f, in, out) { uintptr_t at = place(); ISO_WRITE(out, at); }
END
    add_work p.c
    touch input
    commit base
    sed -i 's/rept 16/rept 32/' p.c
    exits 0 ab main function input --plugin p.c --random 0
    # shellcheck disable=SC2016 # the build's shell expands it
    exits 0 ab main function input --plugin p.so --random 0 --build 'cc -O2 -shared -fPIC -I"$ISOBENCH_INCLUDE_DIR" p.c -o p.so'
}

run_tests
