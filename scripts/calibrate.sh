#!/usr/bin/env bash
set -euo pipefail
export LC_ALL=C

usage() {
    cat <<'END'
Usage: scripts/calibrate.sh [RUNS [BENCH_OPTION...]]

Tests the measuring method on this machine, which should be otherwise idle. It times variants whose work is known, with
queries of about 100 ns, 20 us and 2 ms, alone and beside six busy processes: RUNS times (12) in each of these six
settings. Twice as often it times a loop that unrelated code has moved by a different distance on each side. All that
takes about eight minutes. Exits with 1 if the pooled runs miss a target.
The options replace the default, --quick --threads 1. Every row of ratios.csv is kept in build/calibration.csv.

Example:
  scripts/calibrate.sh 5
END
}

if [[ ${1-} == --help || ${1-} == -h ]]; then
    usage
    exit
fi
runs=${1:-12}
if [[ ! $runs =~ ^[1-9][0-9]{0,5}$ ]]; then
    echo "calibrate.sh: RUNS must be a whole number from 1; see --help" >&2
    exit 2
fi
options=("${@:2}")
[[ ${#options[@]} -gt 0 ]] || options=(--quick --threads 1)

checkout=$(realpath "$(dirname "$0")/..")
build=$checkout/build
log=$build/calibration.csv
cmake --build "$build" --target isobench known_work >/dev/null
scratch=$(mktemp -d)
busy=()
trap '((${#busy[@]} == 0)) || kill "${busy[@]}"; rm -rf "$scratch"' EXIT

# The variants' answer is right in a room whose only walkable pixel is its first.
{ printf 'P5 200 100 255\n\377' && head -c 19999 /dev/zero; } >"$scratch/room.pgm"
cp "$build/tests/plugins/known_work.so" "$scratch/one.so"
cp "$build/tests/plugins/known_work.so" "$scratch/copy.so"
cp "$checkout/tests/harness/measure/plugins/known_work.c" "$scratch"
cd "$scratch"

# padded BYTES
padded() {
    printf '#define KNOWN_PADDING %d\n#include "known_work.c"\n' "$1"
}

# measure NAME STEPS RUNS EXTENSION
measure() {
    local seed code tripped
    for ((seed = 1; seed <= $3; seed++)); do
        [[ ! -t 2 ]] || printf '\r\033[K%s: run %d of %d\r' "$1" "$seed" "$3" >&2
        padded $((4 + seed / 3 % 4 * 16)) >one.c
        padded $((20 + seed / 3 % 4 * 16 + seed % 3 * 16)) >copy.c
        code=0
        KNOWN_STEPS=$2 "$build/isobench" bench walkable room.pgm --plugin "one=one.$4" --plugin "copy=copy.$4" \
            --variant one:usual,copy:usual,copy:tenth-slower,copy:eighth,copy:spiky --max-slowdown 5 --seed "$seed" \
            "${options[@]}" --force -o run >output 2>&1 || code=$?
        if ((code == 1 || code == 2 || code > 4)); then
            cat output >&2
            exit 2
        fi
        tripped=$(grep -c 'too slow: .*tenth-slower' output || true)
        [[ -s $log ]] || sed -n '1s/^/setting,seed,tripped,/p' run/ratios.csv >"$log"
        sed "1d; s/^/$1,$seed,$tripped,/" run/ratios.csv >>"$log"
    done
}

: >"$log"
measure "placed idle" 2500 $((2 * runs)) c
for load in idle busy; do
    measure "100 ns $load" 10 "$runs" so
    measure "20 us $load" 2500 "$runs" so
    measure "2 ms $load" 250000 "$runs" so
    while [[ $load == idle ]] && ((${#busy[@]} < 6)); do
        sha256sum /dev/zero &
        busy+=($!)
    done
done

awk -F, -v footer="bench ${options[*]}; $SECONDS seconds" '
    function count(what, happened) { total[$1, what] += happened; total["all", what] += happened }
    function holds(truth) { return $column["low"] <= truth && truth <= $column["high"] }
    function row(name) {
        printf "| %s | %d | %d | %d | %d | %d |\n", name, total[name, "runs"], total[name, "different"],
            total[name, "tripped"], total[name, "eight"], total[name, "spiky"]
    }
    function share(what) { return total["all", what] / total["all", "runs"] }
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
    !seen[$1]++ { settings[++n] = $1 }
    $column["variant"] == "copy:usual" { count("runs", 1); count("different", $column["conclusion"] != "undecided") }
    $column["variant"] == "copy:tenth-slower" { count("tripped", $column["tripped"] > 0) }
    $column["variant"] == "copy:eighth" { count("eight", holds(8)) }
    $column["variant"] == "copy:spiky" { count("spiky", holds(1 / 2.5)) }
    END {
        print "| setting | runs | copies called different | 10% trips a gate at 5% | interval holds 8 | holds that of spiky |"
        print "|---|--:|--:|--:|--:|--:|"
        for (i = 1; i <= n; i++) row(settings[i])
        row("all")
        print "| wanted | | at most 5% | at least 90% | at least 90% | at least 90% |\n\n" footer
        exit share("different") > 0.05 || share("tripped") < 0.9 || share("eight") < 0.9 || share("spiky") < 0.9
    }' "$log"
