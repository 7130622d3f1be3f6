#!/usr/bin/env bash
# Each tuned variant lifts out alone: whole, without its rivals, and without a warning.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require cc nm

warnings=(-Wall -Wextra -Wshadow -Wconversion -Werror)

# lift VARIANT OFFERED ABSENT: the last two are functions.
lift() {
    quietly "$checkout/scripts/single-file.sh" "$1" "$1"
    quietly cc "${warnings[@]}" -fPIC -shared -Wl,--no-undefined "$1"/*.c -lm -o "$1/lifted.so"
    if command -v clang >/dev/null; then
        quietly clang "${warnings[@]}" -fsyntax-only "$1"/*.c
    fi
    expect " T $2" nm "$1/lifted.so"
    grep -rqw "$3" "$checkout/algorithms/include" || fail "the library has no $3"
    if grep -w "$3" "$scratch/output"; then
        fail "$1 brings $3"
    fi
}

lift row-sweep iso_walkable_row_sweep iso_tile_index_create
lift tile-index iso_tile_index_update iso_walkable_ags362
lift ags362-fast iso_tile_index_nearest_ags362 iso_walkable_row_sweep
lift feature-map iso_feature_map_nearest iso_distance_field
lift distance-field iso_distance_field iso_feature_map_create
lift scanline iso_scanline_render iso_runs_create
lift scanline-runs iso_runs_size iso_aabb_render_rows
lift aabb-fast iso_aabb_render_rows iso_scanline_render
lift jump iso_path_jump iso_path_ags_fast
lift ags-fast iso_path_ags_fast iso_path_jump
lift packed iso_snapper_nearest iso_hierarchy_create
lift landmarks iso_landmarks_route iso_hierarchy_create
lift hierarchy iso_hierarchy_save iso_labels_create
lift labels iso_labels_read iso_landmarks_create
lift shortest iso_shortest_walk iso_hierarchy_create

lines=$(cat row-sweep/*.[ch] | wc -l)
((lines < 900)) || fail "row-sweep takes $lines lines"

# run_example NAME FOLDER: the example finds the lifted headers in place of an installation's.
run_example() {
    cat "$2"/*.h >program.c
    grep -v '^#include <isobench/' "$checkout/examples/library/$1.c" >>program.c
    quietly cc program.c "${@:3}" -lm -o program
    quietly ./program
}

run_example walkable tile-index "$PWD/tile-index/lifted.so"
run_example route hierarchy "$PWD/hierarchy/lifted.so"

# Variants of several families, as users may type them.
quietly "$checkout/scripts/single-file.sh" several Scanline,map row_sweep
run_example raster several several/*.c

if "$checkout/scripts/single-file.sh" none row-swep 2>output; then
    fail "an unknown variant is not refused"
fi
grep -qF 'no variant "row-swep"' output || fail "the message does not name the variant"
