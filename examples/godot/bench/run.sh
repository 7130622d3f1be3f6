#!/usr/bin/env bash
# Makes a script in this Godot project a variant of raster, snap, route or walk:
#   isobench verify route --command 'bench/run.sh bench/variants/router.gd {cases}'
# The script's path starts at the project. GODOT names the engine, and ISOBENCH the program that packs networks.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
if (($# != 2)) || [[ ! -f $project/$1 || ! -f $2/cases.csv ]]; then
    echo "usage: $0 SCRIPT {cases}, with the path of a script within $project" >&2
    exit 2
fi
if grep -q '"' "$2/cases.csv"; then
    echo "$0: TMPDIR must be a path without commas, semicolons and quotes" >&2
    exit 2
fi
work=$(mktemp -d "$2/godot.XXXXXX")
trap 'rm -rf "$work"' EXIT
mapfile -t -s 1 cases <"$2/cases.csv"

for i in "${!cases[@]}"; do
    IFS=, read -r input queries scale _ <<<"${cases[i]}"
    if [[ -z $queries ]]; then
        cp "$input" "$work/$i.json"
        printf %s "$scale" >"$work/$i.scale"
    else
        cp "$queries" "$work/$i.csv"
        # Test cases are odd on purpose, so the warnings are of no interest.
        "${ISOBENCH:-isobench}" network "$input" -o "$work/$i.res" &>"$work/log" || { cat "$work/log" >&2 && exit 2; }
    fi
done

"${GODOT:-godot}" --headless --path "$project" --quit-after 2 -- "res://$1" "$work"

for i in "${!cases[@]}"; do
    IFS=, read -r _ _ _ answer times <<<"${cases[i]}"
    mv "$work/$i.answer" "$answer"
    mv "$work/$i.times" "$times"
done
