#!/usr/bin/env bash
# `ab` says which of the changed lines its cases ran.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../support/cases.sh"
link_quickly

project() {
    mkdir src
    cat >'src/twice it.c' <<'END'
#include <stddef.h>
size_t twice(const unsigned char *bytes, size_t size) {
    size_t result = size * 2;
    if (size > 400000000) {
        result = bytes[7] + 1;
        result *= 3;
    }
    if (size == 6 && bytes[0] == 'm' && bytes[1] == 'a' && bytes[2] == 'g' && bytes[3] == 'i' && bytes[4] == 'c')
        result = 13 - 1;
    return result;
}
END
    cat >p.c <<'END'
#include <isobench/function.h>
size_t twice(const unsigned char *bytes, size_t size);
ISO_FUNCTION(f, in, out) { size_t r = twice(in.data, in.size); ISO_WRITE(out, r); }
END
    add_work p.c
}
change() { sed -i 's/size \* 2/size + size/; s/+ 1;/+ 2;/; s/\*= 3/*= 4/; 1s|$| // sizes|' src/twice*; }
both=(function --plugin p.c --cflags 'src/*.c' --random 200)

# lines 'CHANGED RUN MISSED...'
lines() {
    local got
    got=$(python3 -c 'import json, sys
change = json.load(open(sys.argv[1]))["change"]
print(change["lines_changed"], change["lines_run"], *change["lines_missed"])' "$out/results.json")
    [[ $got == "$1" ]] || fail "$got, not $1"
}

test_each_compiler() {
    project && commit && change
    for compiler in gcc clang; do
        exits 0 ab main "${both[@]}" --cc $compiler
        lines '3 1 src/twice it.c:5-6'
    done
}

test_inputs_count_and_a_new_plugin_does_not() {
    project && git add src && git commit -qm base
    sed -i 's/13 - 1/size + size/; s/size \* 2/size + size/; s/+ 1;/+ 2;/' src/twice*
    echo 'magic' >../input
    echo 'int main(void) {}' >tool.c
    exits 0 ab main "${both[@]}" ../input
    lines '3 2 src/twice it.c:5 tool.c'
}

test_the_change_tells_what_to_try() {
    project && commit
    sed -i '1a #include <string.h>' src/twice*
    sed -i 's/^    return result/    if (size > 9 \&\& !memcmp(bytes, "\\xEFspecial\\n", 9)) result++;\n&/' src/twice*
    exits 1 ab main "${both[@]}" --random 3000
    says "$log" 'Shrunk to: 10 bytes'
    # Only an example that the change adds spells this word.
    git checkout -q src
    sed -i 's/^    return result/    if (size > 4 \&\& bytes[0] == 107 \&\& bytes[1] == 101 \&\& bytes[2] == 121 \&\& bytes[3] == 58) result++;\n&/' src/twice*
    exits 0 ab main "${both[@]}" --random 3000
    echo 'key: value' >examples.txt && git add examples.txt
    exits 1 ab main "${both[@]}" --random 3000
}

test_removed_lines_count_as_the_next() {
    project && commit && sed -i 5d src/twice*
    exits 0 ab main "${both[@]}"
    lines '1 0 src/twice it.c:5'
}

test_code_that_is_not_compiled() {
    project && sed -i '1a #include "more.h"' src/twice*
    cat >src/more.h <<'END'
struct Pair {
    int one; // 1
};
static inline int unused(int value) {
    static const int step = 1;
#ifdef OTHER_PLATFORM
    value += 1;
#endif
    return value + step + 1;
}
END
    commit && change && sed -i 's/ 1/ 2/' src/more.h
    exits 0 ab main "${both[@]}"
    lines '5 1 src/more.h:7 src/more.h:9 src/twice it.c:6-7'
}

test_call_that_is_always_inlined_is_not_missed() {
    project
    sed -i '1a static inline __attribute__((always_inline)) void note(const unsigned char *at, size_t n) { if (at == NULL && n > 0) __builtin_trap(); }' src/twice*
    commit && sed -i '4a\    note(bytes, size);\n    note(bytes, result);\n    result += bytes == NULL;' src/twice*
    exits 0 ab main "${both[@]}"
    omits "$out/summary.md" 'not run'
    says "$out/summary.md" 'changed lines* ran'
}

test_own_build_whose_tests_do_not_count() {
    project && commit && change
    cat >src/make.sh <<'END'
cd src && $CC -c -fPIC twice*.c -o twice.o
echo 'unsigned long twice(const char *, unsigned long); int main(void) { return !twice("12345678", 500000000); }' |
    $CC -xc - -xnone twice.o -o test && ./test
END
    git add src/make.sh && git commit -qm build
    exits 0 ab main function --plugin p.c --build 'sh src/make.sh' --cflags src/twice.o --random 200 --cc clang
    lines '3 1 src/twice it.c:5-6'
    exits 0 ab main function --plugin p.c --build "CC=$(command -v gcc) sh src/make.sh" --cflags src/twice.o --random 200
    lines '-1 -1'
}

test_crashes_on_both_sides_lose_no_lines() {
    project && sed -i '2a if (size % 8 == 7) __builtin_trap();' src/twice* && commit && change
    exits 0 ab main "${both[@]}"
    lines '3 1 src/twice it.c:6-7'
}

test_change_that_is_not_reached() {
    project && commit && sed -i '1s|$| // sizes|' src/twice*
    exits 0 ab main "${both[@]}"
    says "$out/summary.md" 'twice it\.c'
    omits "$out/summary.md" 'same answers'
}

run_tests
