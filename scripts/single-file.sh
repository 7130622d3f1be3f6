#!/usr/bin/env bash
# Usage: scripts/single-file.sh DIR [VARIANT...]
# Writes what the variants need, or else all of libisobench, to DIR: an isobench_FAMILY.c and isobench_FAMILY.h for each
# family. They build with a bare cc, alone, linked together or concatenated.
set -euo pipefail
if [[ $# -lt 1 || $1 == -* ]]; then
    echo "Usage: scripts/single-file.sh DIR [VARIANT...]" >&2
    exit 2
fi
mkdir -p "$1"
out=$(cd "$1" && pwd)
variants=$(echo "${*:2}" | tr 'A-Z,' 'a-z ')
cd "$(dirname "$0")/../algorithms"
export LC_ALL=C out variants

sources=()
while IFS= read -r source; do
    sources+=("$source")
done < <(find -- * -name '*.c' | sort)
awk -f ../scripts/single-file.awk "${sources[@]}"
