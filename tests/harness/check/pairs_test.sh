#!/usr/bin/env bash
# Both sides run on every case and every query, and neither is assumed to be right.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../support/cases.sh"
link_quickly

# Sides that answer, reject or die on an input of three bytes, and otherwise agree.
put_sides() {
    cat >p.c <<'END'
#include <isobench/function.h>
#include <stdlib.h>
#include <unistd.h>
#define SIDE(name, deed) ISO_FUNCTION(name, in, out) { if (in.size == 3) { deed; } ISO_WRITE(out, in.size); }
SIDE(answers, )
SIDE(rejects, iso_reject(out))
SIDE(refuses, iso_reject(out); return)
SIDE(aborts, abort())
SIDE(exits, _exit(3))
SIDE(hangs, pause())
SIDE(sleeps, pause())
SIDE(random, *iso_reserve(out, 1) = (uint8_t)rand())
SIDE(by_process, pid_t id = getpid(); ISO_WRITE(out, id))
ISO_FUNCTION(mixed, in, out) { if (in.size == 5) abort(); iso_write(out, &in.size, in.size == 7 ? 1 : 8); }
END
}

# judges CODE OLD NEW VERDICT [FLAG...]
judges() {
    exits "$1" isobench verify function --plugin p.c --against "$2" --variant "$3" --random 150 -o found "${@:5}"
    says "$log" "$3 +$4 "
}

test_each_cell_of_the_table() {
    put_sides
    judges 1 answers rejects worse
    judges 1 answers aborts crashed
    judges 1 rejects answers accepts
    judges 0 rejects answers accepts --allow accepts
    says "$log" 'Shrunk to: 3 bytes'
    judges 1 rejects answers accepts --allow worse,tie
    judges 0 rejects refuses identical
    judges 1 rejects aborts crashed
    judges 0 aborts answers mends
    says "$log" 'Shrunk to: 3 bytes'
    judges 0 aborts rejects mends
    judges 0 aborts exits identical
    says "$log" 'cases set aside'
}

test_hangs() {
    put_sides
    judges 0 hangs answers mends --timeout 1 --shrink 0
    judges 0 hangs sleeps identical --timeout 1
}

test_each_kind_has_its_count_and_case() {
    put_sides
    judges 1 rejects mixed crashed
    for size in 3 5 7; do
        says "$log" "Shrunk to: $size bytes"
    done
    exits 1 isobench replay found/*
    for verdict in crashed worse accepts; do
        says "$log" "FAIL +mixed +$verdict"
    done
    exits 1 isobench verify function --plugin p.c --against rejects --variant mixed --random 150 --shrink 0 --json
    tr -d ' \n' <"$log" >flat
    says flat '"accepts":\{"count":[1-9][0-9]*,"passed":false'
}

test_a_reference_must_repeat() {
    put_sides
    for reference in random by_process; do
        exits 2 isobench verify function --plugin p.c --against $reference --variant answers --random 150
        says "$log" "reference $reference is not repeatable"
    done
    judges 1 answers random invalid --shrink 1
}

test_memory_that_is_not_set_blames_only_a_side_that_begins_to_read_it() {
    cat >p.c <<'END'
#include <isobench/function.h>
#include <stdlib.h>
#include <string.h>
static void *(*volatile get)(size_t) = malloc;
static void answer(iso_bytes in, iso_output *out, int stain, int value) {
    free(memset(get(64), stain, 64));
    char *block = realloc(get(8), 64);
    if (value >= 0) block[40] = (char)value;
    iso_write(out, block + 40, 1);
    free(memset(block, stain + (int)in.size, 64));
}
ISO_FUNCTION(unset, in, out) { answer(in, out, 1, -1); }
ISO_FUNCTION(also_unset, in, out) { answer(in, out, 2, -1); }
ISO_FUNCTION(zero, in, out) { answer(in, out, 0, 0); }
ISO_FUNCTION(pattern, in, out) { answer(in, out, 0, 0xA5); }
END
    judges 0 unset also_unset identical
    judges 1 zero unset worse
    judges 1 pattern unset worse
}

test_a_pass_needs_evidence() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(old, in, out) {}
ISO_FUNCTION(silent, in, out) {}
ISO_FUNCTION(picky, in, out) { iso_reject(out); }
ISO_FUNCTION(fussy, in, out) { iso_reject(out); }
END
    exits 2 isobench verify function --plugin p.c --variant silent --random 20
    says "$log" 'is empty'
    exits 2 isobench verify function --plugin p.c --against picky --variant fussy --random 20
    says "$log" 'no case is answered by both'
}

put_quotients() {
    cat >p.c <<'END'
#include <isobench/problem.h>
#include <stdlib.h>
struct q { int a, b; };
ISO_PROBLEM(q, q, draw) { q->a = iso_draw_int(draw, "a", 0, 999); q->b = iso_draw_int(draw, "b", 0, 9); }
#define SIDE(name, deed) ISO_VARIANT(q, name, q, out) { deed; if (q->b == 0) abort(); int r = q->a / q->b; ISO_WRITE(out, r); }
SIDE(old, if (q->b == 1) { iso_reject(out); return; })
SIDE(same, if (q->b == 1) { iso_reject(out); return; })
SIDE(late, if (q->b == 1 || q->a == 77) { iso_reject(out); return; })
SIDE(frail, if (q->b == 1) { iso_reject(out); return; } if (q->a == 77) abort())
END
    printf 'a,b\n1,2\n1,0\n1,1\n6,3\n2,0\n77,7\n' >q.csv
}

test_each_query_is_judged_by_itself() {
    put_quotients
    exits 1 isobench verify q 1 --queries q.csv --plugin p.c --variant same,late,frail --shrink 1
    says "$log" 'ok +same +identical +against old: 3 of 3 answers'
    says "$log" 'FAIL +late +worse'
    says "$log" 'FAIL +frail +crashed'
}

test_a_reference_that_is_not_thread_safe() {
    cat >p.c <<'END'
#include <isobench/problem.h>
#include <sched.h>
struct echo { int a; };
ISO_PROBLEM(echo, q, draw) { q->a = iso_draw_int(draw, "a", 0, 999); }
static volatile int kept;
#define SIDE(name, step) ISO_VARIANT(echo, name, q, out) { kept = q->a; sched_yield(); int r = kept + step; ISO_WRITE(out, r); }
ISO_VARIANT(echo, safe, q, out) { ISO_WRITE(out, q->a); }
SIDE(old, 0)
SIDE(new, 0)
SIDE(wrong, (q->a == 999))
END
    exits 0 isobench verify echo 1 --plugin p.c --against old --variant new --queries <(echo a && seq 300)
    says "$log" 'old is not thread-safe'
    exits 1 isobench verify echo 1 --plugin p.c --against old --variant wrong --queries <(echo a && seq 900 999)
    says "$log" 'wrong +worse'
    exits 1 isobench verify echo 1 --plugin p.c --against safe --variant new --queries <(echo a && seq 300) --shrink 0
    says "$log" 'on 3 threads'
}

test_a_brief_race_in_the_reference() {
    cat >p.c <<'END'
#include <isobench/problem.h>
struct echo { int a; };
ISO_PROBLEM(echo, q, draw) { q->a = iso_draw_int(draw, "a", 0, 999); }
static volatile int kept;
ISO_VARIANT(echo, old, q, out) { kept = q->a; for (int i = 0; i < 9; i++) kept += 0; int r = kept; ISO_WRITE(out, r); }
ISO_VARIANT(echo, new, q, out) { static _Thread_local int own; static int *first; first = first ? first : &own; int r = q->a + (first != &own); ISO_WRITE(out, r); }
END
    exits 0 isobench verify echo --plugin p.c --random 50
    says "$log" 'old is not thread-safe'
}

test_a_hang_that_needs_an_earlier_call() {
    cat >p.c <<'END'
#include <isobench/function.h>
#include <unistd.h>
ISO_FUNCTION(old, in, out) { ISO_WRITE(out, in.size); }
ISO_FUNCTION(new, in, out) { static bool held; if (held && in.size == 1) pause(); held |= in.size > 9; ISO_WRITE(out, in.size); }
END
    exits 1 isobench verify function --plugin p.c --timeout 1 --shrink 2 -o found
    exits 1 isobench replay found/* --timeout 1
    says "$log" 'new +timeout'
}

test_a_fault_that_needs_an_earlier_call() {
    cat >p.c <<'END'
#include <isobench/function.h>
static size_t longest;
ISO_FUNCTION(old, in, out) { ISO_WRITE(out, in.size); }
ISO_FUNCTION(new, in, out) { size_t r = longest > 9 && in.size == 2 ? 0 : in.size; longest = in.size > longest ? in.size : longest; ISO_WRITE(out, r); }
END
    exits 1 isobench verify function --plugin p.c --shrink 60 -o found
    [[ $(cat found/*/earlier-*/input.bin | wc -c) == 10 && $(cat found/*/input.bin | wc -c) == 2 ]] || fail "not the smallest"
    exits 1 isobench replay found/*
    exits 1 isobench replay --in-process found/*
}

test_a_base_that_dies_only_while_it_is_timed() {
    echo '#include <isobench/function.h>
          ISO_FUNCTION(f, in, out) { static int calls; if (++calls > 5000) __builtin_trap(); ISO_WRITE(out, in.size); }' >p.c
    commit base
    sed -i 's/5000/5001/' p.c
    exits 0 ab main function p.c --plugin p.c --random 9 --shrink 0
    says "$out/summary.md" 'base while it was timed, crashed'
    sed -i 's/++calls/calls/' p.c
    exits 0 ab main function p.c --plugin p.c --random 9 --shrink 0
    commit head
    exits 1 ab HEAD --head HEAD^ function p.c --plugin p.c --random 9 --shrink 0
}

test_answers_that_a_sanitizer_shows_to_be_undefined() {
    cat >p.c <<'END'
#include <isobench/problem.h>
#include <stdlib.h>
struct q { int n; };
ISO_PROBLEM(q, q, draw) { q->n = iso_draw_int(draw, "n", 0, 999); }
ISO_VARIANT(q, f, q, out) { volatile int *volatile p = malloc(4); *p = 7; if (q->n == 5) free((void *)p); int r = *p; if (q->n != 5) free((void *)p); ISO_WRITE(out, r); }
END
    commit base
    sed -i 's/q->n == 5/0/; s/q->n != 5/1/' p.c
    (echo n && seq 100) >some.csv
    printf 'n\n5\n' >all.csv
    for queries in some.csv all.csv; do
        exits 0 ab main q 1 --queries $queries --plugin p.c --random 0 --shrink 0 --sanitize
        says "$out/summary.md" 'heap-use-after-free'
        between "$(column "$out/ratios.csv" speedup)" 0.01 100
    done
}

run_tests
