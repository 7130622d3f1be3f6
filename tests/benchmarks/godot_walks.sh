#!/usr/bin/env bash
# Usage: GODOT=ENGINE tests/benchmarks/godot_walks.sh BUILD_FOLDER [MESH_FOLDER]
# Compares the add-on's walks with the engine's own: on each mesh that has a .walks.csv, and across 17 worlds.
set -euo pipefail
meshes=$(realpath "${2:-${ISOBENCH_REAL_DATA:?give a folder of meshes}/nav/navmesh}")
set -- "$(realpath "$1")"
# shellcheck source=tests/examples/godot/common.sh
source "$(dirname "$0")/../examples/godot/common.sh"

cp -r "$checkout/examples/godot" project
cp "$checkout/tests/benchmarks/godot_walks.gd" project/bench/main.gd
mkdir data
for trips in "$meshes"/*.walks.csv; do
    name=$(basename "$trips" .walks.csv)
    cp --no-preserve=mode "$trips" "$meshes/$name".*res data
    isobench network "$meshes/$name".*res -o "data/$name.packed.res" >/dev/null
done
"$GODOT" --headless --path project --quit-after 1000 -- make_worlds "$PWD/data"
isobench solve route data/worlds.res --variant dijkstra --straighten --queries data/worlds.csv >data/exact.csv
"$GODOT" --headless --path project --quit-after 1000 -- measure "$PWD/data"
