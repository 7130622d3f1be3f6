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
    commit base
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

test_instructions_of_the_function_itself() {
    command -v valgrind >/dev/null || return 0
    commit_hash
    sed -i 's/ROUNDS 1/ROUNDS 10/' hash.c
    exits 3 ab main function numbers --plugin hash.c --random 0 --instructions --max-slowdown 5
    between "$(column "$out/ratios.csv" instruction_speedup)" 0.09 0.11
}

test_instructions_of_other_threads() {
    command -v valgrind >/dev/null || return 0
    commit_hash
    sed -i '$d; s/ROUNDS 1/ROUNDS 100/' hash.c
    cat >>hash.c <<'END'
#include <pthread.h>
static void *work(void *in) { return (void *)(uintptr_t)hash(*(iso_bytes *)in); }
ISO_FUNCTION(f, in, out) {
    pthread_t thread;
    void *sum;
    pthread_create(&thread, NULL, work, &in);
    pthread_join(thread, &sum);
    ISO_WRITE(out, sum);
}
END
    commit base
    sed -i 's/ROUNDS 100/ROUNDS 400/' hash.c
    exits 0 ab main function numbers --plugin hash.c --random 0 --instructions
    between "$(column "$out/ratios.csv" instruction_speedup)" 0.24 0.26
}

test_leaks_that_one_call_does_not_show() {
    cat >p.c <<'END'
#include <isobench/function.h>
#include <stdlib.h>
#include <sys/mman.h>
#define SIDE(name, deed) ISO_FUNCTION(name, in, out) { static int calls; char *volatile p; deed; ISO_WRITE(out, in.size); }
SIDE(old, p = malloc(9); free(p))
SIDE(once, if (++calls == 3) p = malloc(20000))
SIDE(seldom, if (++calls % 32 == 0) p = malloc(32000))
SIDE(pages, p = mmap(0, 9, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); if (p != MAP_FAILED) *p = 1)
SIDE(settling, if (++calls <= 2) p = malloc(20000))
END
    exits 3 bench function p.c --plugin p.c --max-memory-growth 10
    mapfile -t leaks < <(column "$out/summary.csv" leaked_bytes)
    [[ ${leaks[0]} == 0 && ${leaks[1]} == 0 && ${leaks[4]} == 0 ]] || fail "a leak of ${leaks[*]}"
    between "${leaks[2]}" 900 1100
    between "${leaks[3]}" 3000 70000
}

test_leak_exceeds_a_limit_on_memory() {
    commit_hash
    sed -i '1a #include <stdlib.h>' hash.c
    sed -i '$s/{ /{ char *volatile block = malloc(100000); free(block); /' hash.c
    commit base
    sed -i 's/free(block);//' hash.c
    exits 3 ab main function numbers --plugin hash.c --random 0 --max-memory-growth 10
    between "$(column "$out/summary.csv" leaked_bytes | tail -n 1)" 100000 100100
}

# The C library gives the top of its heap back after each call, in a worker as in any program.
test_allocations_and_page_faults() {
    cat >churn.c <<'END'
#include <isobench/function.h>
#include <stdlib.h>
static void touch(volatile char *block) { for (int i = 0; i < 65536; i += 4096) block[i] = 1; }
ISO_FUNCTION(keeps, in, out) { static char blocks[4][65536]; for (int i = 0; i < 4; i++) touch(blocks[i]); iso_write(out, "!", 1); }
ISO_FUNCTION(allocates, in, out) {
    char *blocks[4];
    for (int i = 0; i < 4; i++) touch(blocks[i] = malloc(65536));
    for (int i = 4; i-- > 0;) free(blocks[i]);
    iso_write(out, "!", 1);
}
END
    exits 0 bench function --plugin churn.c
    [[ $(column "$out/summary.csv" allocations | xargs) == "0 4" ]] || fail "the allocations are not 0 and 4"
    between "$(column "$out/summary.csv" page_faults | head -n 1)" 0 0.1
    between "$(column "$out/summary.csv" page_faults | tail -n 1)" 16 64
}

# Set-up and clean-up take 40 times as long as the call, and each call must get what was made for it.
test_set_up_is_not_timed() {
    cat >steps.c <<'END'
#include <isobench/plugin.h>
#include <isobench/function.h>
#include <stdlib.h>
static void spin(int steps) { for (uint64_t bits = 1; steps-- > 0; bits = bits * bits + 1) __asm__ volatile("" : "+r"(bits)); }
static void *make(const void *state, const void *query) { spin(20000); return calloc(1, 1); }
static void use(const void *state, void *made, const void *query, iso_output *out) { spin(1000); ++*(char *)made; }
static void drop(void *made, const void *query, iso_output *out) { spin(20000); iso_write(out, made, 1); free(made); }
static void plain(const void *state, void *made, const void *query, iso_output *out) { spin(1000); iso_write(out, "\1", 1); }
static const iso_variant variants[] = {
    {.problem = "function", .name = "plain", .answer = plain},
    {.problem = "function", .name = "set-up", .answer = use, .set_up = make, .clean_up = drop},
};
ISO_PLUGIN(variants)
END
    exits 0 isobench bench function --plugin steps.c --quick --threads 1,2 -o "$out"
    between "$(column "$out/ratios.csv" speedup | sort -g | head -n 1)" 0.6 1.5
    between "$(column "$out/summary.csv" allocations | sort -g | tail -n 1)" 0 0
}

run_tests
