#!/usr/bin/env bash
# The plug-ins of examples/functions, of which two hold libdeflate to zlib.
set -euo pipefail
isobench=$1/isobench
checkout=$(realpath "$(dirname "$0")/../../../..")
examples=$checkout/examples/functions
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
libraries=(--cflags '-Wall -Wextra -Werror -lz -ldeflate')

"$isobench" verify function --plugin "$examples/crc32.c" "${libraries[@]}" --strict --random 1000 |
    grep "libdeflate .* 1,000 of 1,000 answers identical"

mkdir packed
pigz -z <"$checkout/README.md" >packed/readme.zz
seq 100000 | pigz -z >packed/numbers.zz
"$isobench" solve function packed/readme.zz --plugin "$examples/uncompress.c" "${libraries[@]}" --variant libdeflate |
    cmp - "$checkout/README.md"
"$isobench" bench function packed --plugin "$examples/uncompress.c" "${libraries[@]}" --quick -o results
grep -E "B/s" results/report.md
grep "libdeflate" results/summary.md

for example in blit.c energy.cpp closest.c table.c; do
    "$isobench" verify "${example%.*}" --plugin "$examples/$example" --cflags '-Wall -Wextra -Werror' --random 200 |
        grep "^  ok "
done
