#!/usr/bin/env bash
# Usage: scripts/single-file.sh DIR
# Writes each family of libisobench to DIR as isobench_FAMILY.c and isobench_FAMILY.h. They build with a bare cc,
# alone, linked together or concatenated.
set -euo pipefail
if [[ $# -ne 1 || $1 == -* ]]; then
    echo "Usage: scripts/single-file.sh DIR" >&2
    exit 2
fi
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/../algorithms"
export LC_ALL=C

sources=()
while IFS= read -r source; do
    sources+=("$source")
done < <(find -- * -name '*.c' | sort)

# expand FAMILY public|private
expand() {
    awk -v family="$1" -v wanted="$2" -f ../scripts/single-file.awk "${sources[@]}" | cat -s
}

banner() {
    echo "// The $1 family of libisobench, written by its scripts/single-file.sh."
    echo "// Build isobench_$1.c as C11 or later, best with -O3, and link with -lm. For threads, add -fopenmp."
    echo "//"
    sed -e 's|^|// |' -e 's| $||' ../LICENSE
    echo
}

for folder in */; do
    family=${folder%/}
    [[ $family != common && $family != include ]] || continue
    {
        banner "$family"
        cat <<END
// Every family has these two under names of its own, so that any of them can be linked together.
#ifndef iso_default_context
#define iso_default_context iso_${family}_default_context
#define iso_status_text iso_${family}_status_text
#endif
END
        expand "$family" public
    } >"$out/isobench_$family.h"
    {
        banner "$family"
        echo "#define ISO_SINGLE_FILE"
        echo "#include \"isobench_$family.h\""
        expand "$family" private
    } >"$out/isobench_$family.c"
    echo "$out/isobench_$family.c"
    echo "$out/isobench_$family.h"
done
