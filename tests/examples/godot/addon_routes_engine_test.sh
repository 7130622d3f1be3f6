#!/usr/bin/env bash
# shellcheck source=tests/examples/godot/common.sh
source "$(dirname "$0")/common.sh"

isobench generate network --nodes 3000 -o worlds.json
verify route router worlds.json --random 200
verify snap router --random 100
verify route skelerealms --contract skelerealms --random 50

# In one world whose costs are its lengths, AStar3D is exact but for rounding.
isobench generate network --nodes 1000 --interiors 0 -o land.json
isobench verify route land.json --command "$(variant astar3d)" --tolerance 0.01 --timeout 200

# The walker gives the engine's walks: on the sample's floors those are the shortest.
for script in walker server; do
    verify walk "$script" "$checkout/datasets/samples/inn" --random 0
done
