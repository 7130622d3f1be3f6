#!/usr/bin/env bash
# The figures of a user's function are those that a program would see, and the gate follows them.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../support/cases.sh"

# hash.c does its work ROUNDS times.
commit_hash() {
    cat >hash.c <<'END'
#include <isobench/function.h>
#define ROUNDS 1
static uint32_t hash(iso_bytes in) {
    uint32_t sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        sum = 0;
        __asm__ volatile("" ::: "memory");
        for (size_t i = 0; i < in.size; i++) sum = sum * 31 + in.data[i];
        __asm__ volatile("" : "+r"(sum));
    }
    return sum;
}
ISO_FUNCTION(f, in, out) { uint32_t sum = hash(in); ISO_WRITE(out, sum); }
END
    seq 999 >numbers
    commit
}

test_slower_and_faster() {
    commit_hash
    sed -i 's/ROUNDS 1/ROUNDS 10/' hash.c
    exits 3 ab main function numbers --plugin hash.c --random 10 --max-slowdown 5
    says "$out/ratios.csv" ',slower,'
    commit slow
    exits 0 ab main --head main^ function numbers --plugin hash.c --random 10 --max-slowdown 5 --must-decide
    says "$out/ratios.csv" ',faster,'
}

run_tests
