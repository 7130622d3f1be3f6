#!/usr/bin/env bash
# Usage: GODOT=ENGINE tests/benchmarks/godot_addon.sh BUILD_FOLDER [MAP]
# Times the add-on beside the importer's fill, AStar3D and the .tres objects, in the engine.
set -euo pipefail
map=$(realpath -m "${2:-${ISOBENCH_REAL_DATA:?give a map}/maps/fmg-10k.json.gz}")
set -- "$(realpath "$1")"
# shellcheck source=tests/examples/godot/common.sh
source "$(dirname "$0")/../examples/godot/common.sh"

# race PROBLEM OLD NEW ARGUMENT...
race() {
    echo "== command is $2, and command-2 is $3"
    isobench bench "$1" --command "$(variant "$2")" --command "$(variant "$3")" --variant command,command-2 \
        --contract none --baseline command --quick --threads 1 --timeout 200 -o "$(mktemp -d -p .)" "${@:4}"
}

race raster aabb scanline "$map" --scale 0.1,1
isobench generate network --nodes 20000 -o worlds.json
isobench generate network --nodes 20000 --interiors 0 -o land.json
race route astar3d router worlds.json land.json

cp -r "$checkout/examples/godot" project
cp -r "$checkout/tests/datasets/godot/engine/addons" project
cp "$checkout/tests/examples/godot/main.gd" project/bench
isobench network worlds.json -o project/objects >/dev/null
isobench network worlds.json -o project/packed.res >/dev/null
du -sb project/packed.res project/objects
"$GODOT" --headless --path project -- loading res://packed.res res://objects
