#!/usr/bin/env bash
# Each family as one file builds with a bare cc and gives the library's answers: alone, linked with the others, and
# all in one file in plain C.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require cc c++

quietly "$checkout/scripts/single-file.sh" "my game"
cd "my game"
quietly cc -Wall -Wextra -Werror -c isobench_*.c
cat isobench_*.c >all.c
cat isobench_*.h >all.h
quietly c++ -Wall -Wextra -Werror -fsyntax-only -x c++ all.h
# Optimised for this processor, since a compiler would then fuse multiplications and additions if it were allowed to.
quietly cc -O2 -march=native -Wpedantic -Werror -DISO_PLAIN_C -c all.c
if grep -nE '__builtin_|__attribute__|__asm__|__declspec|__int128|#pragma' -r "$checkout/algorithms" \
    --exclude=platform.h --exclude=vector.h --exclude-dir=include; then
    fail "compiler-specific code belongs in algorithms/common/platform.h or vector.h"
fi
if cc -ffast-math -fsyntax-only isobench_raster.c 2>/dev/null; then
    fail "fast math is not refused"
fi

# same_answers FAMILY ARGUMENT...
same_answers() {
    quietly cc "$checkout/tests/portable/$1.c" "${@:2}" -lm -o program
    ./program >answers
    "$build/tests/portable/portable_$1" | diff - answers || fail "other answers from ${*:2}"
}

for source in isobench_*.c; do
    name=${source%.c}
    expect "the isobench authors" cat "$source"
    same_answers "${name#isobench_}" -include "$name.h" "$name.o"
    same_answers "${name#isobench_}" -include "$name.h" isobench_*.o
    same_answers "${name#isobench_}" -include all.h all.o
done
