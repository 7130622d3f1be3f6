#!/usr/bin/env bash
# shellcheck source=tests/examples/godot/common.sh
source "$(dirname "$0")/common.sh"

# Several projects become folders of one.
cp -r "$checkout/examples/godot" project
cp "$checkout/tests/examples/godot/checks.gd" project/bench/main.gd
cp -r "$checkout/tests/examples/godot/skelerealms" project
cp -r "$checkout/tests/datasets/cases/godot" project/cases
cp -r "$checkout/datasets/samples/inn" project/cases
for case in world-renamed placed foreign-door inn; do
    find "project/cases/$case" -name '*.t*' -exec sed -i \
        "s|res://|res://cases/$case/|; s|res://.*/skelerealms/.*/|res://skelerealms/|" {} +
done

# A game's own classes win over a script's constants and inner classes of the same name.
for name in Builder Climb Door Leg Network Packed Reason Router Walker Waypoint World; do
    echo "class_name $name" >"project/game_$name.gd"
done

mkdir built
timeout 200 "$GODOT" --headless --path project --quit-after 5000 -- "$PWD/built" 2>&1 | tee log
grep -q 'all checks ran' log
if grep 'FAILED\|SCRIPT ERROR' log; then
    exit 1
fi
