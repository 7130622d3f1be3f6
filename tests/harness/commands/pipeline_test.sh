#!/usr/bin/env bash
# verify, bench and ab share their steps.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../support/cases.sh"

write_copiers() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(old, in, out) { if (in.size == 3) iso_reject(out); else iso_write(out, in.data, in.size); }
ISO_FUNCTION(new, in, out) { if (in.size == 3) iso_reject(out); else iso_write(out, in.data, in.size % 100); }
END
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

run_tests
