#!/usr/bin/env bash
# Cases go to a worker many at a time, in fences that are used again, and each fault is still that of its own case.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../support/cases.sh"

test_a_late_fault_names_its_case() {
    cat >p.c <<'END'
#include <isobench/function.h>
#include <unistd.h>
#define LATE(name, fault) ISO_FUNCTION(name, in, out) { if (in.size == 77) { fault; } ISO_WRITE(out, in.size); }
LATE(plain, )
LATE(writes, *(volatile uint8_t *)in.data = in.data[0])
LATE(strays, (void)((const volatile uint8_t *)in.data)[200])
LATE(exits, _exit(0))
LATE(overruns, iso_reserve(out, 1)[20] = 1; out->size = 0)
END
    exits 1 isobench verify function --plugin p.c --random 3000 --shrink 0 -o found
    says "$log" 'writes +invalid .*wrote to its input'
    says "$log" 'strays +crashed .*outside its input'
    says "$log" 'exits +crashed .*exited with status 0'
    says "$log" 'overruns +crashed .*outside the buffer'
    [[ $(stat -c %s found/*/input.bin | sort | uniq -c) == *'4 77' ]] || fail "other cases were saved"
}

test_used_fences_hold_nothing_of_earlier_cases() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(poison, in, out) { iso_write(out, "\xa5\xa5", 2); }
ISO_FUNCTION(beside, in, out) {
    uint8_t bytes[2] = {(uintptr_t)in.data % 4096 && in.size ? in.data[-1] : 0xa5, (uintptr_t)(in.data + in.size) % 64 ? in.data[in.size] : 0xa5};
    ISO_WRITE(out, bytes);
}
END
    exits 0 isobench verify function --plugin p.c --random 2000
}

test_answers_too_large_to_share() {
    cat >p.c <<'END'
#include <isobench/function.h>
static void fill(iso_output *out, size_t size, int last) { memset(iso_reserve(out, size), 1, size); *iso_reserve(out, 1) = last; }
ISO_FUNCTION(old, in, out) { fill(out, in.size == 0 ? 20 << 20 : in.size == 1 ? 3 << 20 : 0, 0); }
ISO_FUNCTION(new, in, out) { fill(out, in.size == 0 ? 20 << 20 : in.size == 1 ? 3 << 20 : 0, in.size == 0); }
END
    exits 1 isobench verify function --plugin p.c --random 12 --shrink 0
    says "$log" '1 of 12 answers worse'
}

run_tests
