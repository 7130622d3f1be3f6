#!/usr/bin/env bash
# Random cases find the usual faults of real code at any seed, and shrink them to the least.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../../support/cases.sh"
link_quickly

test_classic_sizes() {
    cat >p.c <<'END'
#include <isobench/problem.h>
#define WRONG_AT(n) \
    ISO_FUNCTION(at##n, in, out) { *iso_reserve(out, 1) = in.size == n; } \
    ISO_VARIANT(row, at##n, args, out) { *iso_reserve(out, 1) = args->width == n; }
struct row { int64_t width; };
ISO_PROBLEM(row, args, draw) { args->width = iso_draw_int(draw, "width", 1, iso_draw_size(draw)); }
WRONG_AT(1000000) WRONG_AT(127) WRONG_AT(513) WRONG_AT(4096) WRONG_AT(16383) WRONG_AT(65536)
WRONG_AT(768) WRONG_AT(1000) WRONG_AT(12288) WRONG_AT(50000)
END
    for problem in function row; do
        exits 1 isobench verify "$problem" --plugin p.c --random 1000 --shrink 0 --seed 5
        omits "$log" '^ +ok +at[0-9]{1,5} '
    done
}

test_alignment() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(right, in, out) { iso_write(out, in.data, in.size); }
ISO_FUNCTION(rounds_down, in, out) { iso_write(out, in.data - (uintptr_t)in.data % 32 / 16 * 16, in.size); }
END
    exits 1 isobench verify function --plugin p.c --random 300 -o found
    says "$log" 'Shrunk to: 1 byte$'
    says "$log" 'Its address is 16 past a multiple of 64'
    exits 1 isobench replay found/*
    exits 0 isobench verify function --plugin p.c --random 300 --align 32
    printf 'a file' >file
    exits 0 isobench verify function file --plugin p.c --random 0
}

test_reals() {
    cat >p.c <<'END'
#include <isobench/problem.h>
struct one { double x; };
ISO_PROBLEM(one, args, draw) { args->x = iso_draw_real_or_nan(draw, "x", -1e300, 1e300); }
#define WRONG_IF(name, condition) ISO_VARIANT(one, name, a, out) { *iso_reserve(out, 1) = (condition); }
WRONG_IF(right, a->x > 1e301)
WRONG_IF(tiny, a->x > 1e-8 && a->x < 1e-7)
WRONG_IF(middling, a->x < -100 && a->x > -1000)
WRONG_IF(near_one, a->x != 1 && fabs(a->x - 1) < 1e-9)
WRONG_IF(huge, a->x > 1e100 && a->x < 1e200)
WRONG_IF(not_a_number, isnan(a->x))
END
    exits 1 isobench verify one --plugin p.c --random 1000 --shrink 0
    [[ $(grep -c '^ *FAIL' "$log") == 5 ]] || fail "a fault escapes"
    exits 1 isobench replay isobench-counterexamples/one-not_a_number-*
    printf 'x\n1\nNaN\n' >q.csv
    exits 0 isobench solve one 1 --plugin p.c --variant not_a_number --queries q.csv
    says "$log" '^01$'
    sed -i 's/_or_nan//' p.c
    exits 0 isobench verify one --plugin p.c --variant not_a_number --random 300
    exits 2 isobench solve one 1 --plugin p.c --variant right --queries q.csv
    says "$log" 'query 2: .*iso_draw_real_or_nan'
}

# A removed key is counted twice when it comes back. The steps draw different names.
test_sequences_shrink_to_the_shortest() {
    sed 's/size += .*/& size += hashes \&\& next->kind == INSERT \&\& slots[at] < -40;/' "$root/examples/functions/table.c" >p.c
    for seed in 1 2 3; do
        exits 1 isobench verify table --plugin p.c --random 300 --seed "$seed" --shrink 30
        says "$log" '^ +kind = 1 0 2$'
        says "$log" '^ +key = 41 41$'
    done
}

test_in_place() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(copies, in, out) { for (size_t i = 0; i < in.size; i++) *iso_reserve(out, 1) = in.data[i] + 1; }
ISO_FUNCTION_IN_PLACE(right, bytes, size) { while (size-- > 0) bytes[size]++; }
ISO_FUNCTION_IN_PLACE(wrong, bytes, size) { while (size-- > 1) bytes[size]++; }
END
    cp p.c p.cpp
    for source in p.c p.cpp; do
        exits 1 isobench verify function --plugin "$source" --random 100 --cflags '-Wall -Wextra -Werror'
        says "$log" 'ok +right'
        says "$log" 'FAIL +wrong'
    done
}

# Each call gets bytes of its own, and a failure keeps those that it failed on.
test_generated_inputs_are_fresh() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(right, in, out) { *iso_reserve(out, 1) = in.size == 1; }
ISO_FUNCTION(seldom, in, out) { *iso_reserve(out, 1) = in.size == 1 || (in.size == 4096 && in.data[9] < 8); }
END
    exits 1 bench function --plugin p.c --shrink 0
    [[ $(wc -c <"$(echo "$out"/counterexamples/*/input.bin)") == 4096 ]] || fail "the input is not one piece"
    exits 1 isobench replay "$out"/counterexamples/*
}

test_numbers_as_spreadsheets_write_them() {
    cat >p.c <<'END'
#include <isobench/problem.h>
struct two { double values[2]; };
ISO_PROBLEM(two, args, draw, .element = ISO_DOUBLES) {
    args->values[0] = iso_draw_int(draw, "width", 0, 100000);
    args->values[1] = iso_draw_real(draw, "gain", 0, 1e6);
}
ISO_VARIANT(two, echo, args, out) { ISO_WRITE(out, args->values); }
END
    printf 'width;gain\n1.000;1.234\n8;0,25\n' >commas.csv
    printf 'width;gain\n1,000;1.234\n8;0.25\n' >points.csv
    exits 0 isobench solve two 4 --plugin p.c --variant echo --queries commas.csv
    says "$log" '^1000 1234$'
    exits 0 isobench solve two 4 --plugin p.c --variant echo --queries points.csv
    says "$log" '^1000 1.234$'
    printf 'width;gain\n8;1.2.3\n' >neither.csv
    exits 2 isobench solve two 4 --plugin p.c --variant echo --queries neither.csv
    says "$log" 'line 2'
}

root=$(realpath "$(dirname "$0")/../../../..")
run_tests
