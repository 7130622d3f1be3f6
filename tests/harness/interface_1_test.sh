#!/usr/bin/env bash
# interface-1 holds the headers of the first release and a plug-in of each of its problems. Nothing there ever changes.
set -euo pipefail
isobench=$1/isobench
frozen=$(realpath "$(dirname "$0")/interface-1")
headers=$(realpath "$frozen/../../../algorithms/include")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for problem in walkable raster snap route; do
    cc -std=c11 -O2 -ffp-contract=off -shared -fPIC -I "$frozen" "$frozen/$problem.c" -lm -o "$problem.so"
    "$isobench" verify "$problem" --plugin "$problem.so" --strict --random 200 | grep "ok  *frozen  *identical"
    cc -std=c11 -Wall -Werror -fsyntax-only -I "$headers" "$frozen/$problem.c"
done

# Those structures carry no size, so none may ever grow.
{
    printf '#include <isobench/plugin.h>\n#include <stdio.h>\nint main(void) {\n'
    sed -n 's/^} \(iso_[a-z0-9_]*\);$/printf("\1 %zu\\n", sizeof(\1));/p' "$frozen"/isobench/*.h
    echo '}'
} >sizes.c
cc -I "$frozen" sizes.c -o first
cc -I "$headers" sizes.c -o now
./first | grep "^iso_mask "
diff <(./first) <(./now)
