#!/usr/bin/env bash
# shellcheck source=tests/examples/godot/common.sh
source "$(dirname "$0")/common.sh"

maps=()
if [[ -n ${ISOBENCH_REAL_DATA:-} ]]; then
    maps=("$ISOBENCH_REAL_DATA/maps/fmg-10k.json.gz" --scale '0.1,0.4')
fi
verify raster scanline "${maps[@]}" --random 200
verify raster aabb --contract aabb-godot --random 100

# The wrapper passes on wrong answers too.
status=0
isobench generate map --cells 300 -o map.json
verify raster aabb map.json --scale 0.02 --shrink 0 >wrong.txt || status=$?
[[ $status -eq 1 ]]
grep worse wrong.txt
