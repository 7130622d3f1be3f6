#!/usr/bin/env bash
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../support/cases.sh"

test_slower_commit() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(f, in, out) {
    unsigned sum = 0;
    for (int pass = 0; pass < 1; pass++) {
        sum = 1;
        for (size_t i = 0; i < in.size; i++) {
            sum = sum * 31 + in.data[i];
            __asm__ volatile("" : "+r"(sum));
        }
    }
    ISO_WRITE(out, sum);
}
END
    printf '[hash]\nproblem = function\nplugin = p.c\nrandom = 10\n' >isobench.ini
    commit first
    for number in {1..4}; do
        echo "$number" >notes.txt
        ((number != 3)) || sed -i 's/pass < 1/pass < 4/' p.c
        commit "$number"
    done
    exits 0 isobench history HEAD~4.. --quick -o "$out"
    [[ $(grep -cE ',(different|slower|faster),' "$out/history.csv") == 1 ]] || fail "not one change"
    says "$out/history.csv" "^$(git rev-parse HEAD^),3,hash,slower,0\.[123]"
}

run_tests
