#!/usr/bin/env bash
# A game can build libisobench as a part of itself, with or without OpenMP, and needs nothing else.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

# Looking for a required package that is disabled is an error.
alone=(-DISOBENCH_SOURCE="$checkout" -DISOBENCH_WERROR=ON)
for package in PkgConfig PNG ZLIB benchmark; do
    alone+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

try_cxx_game threaded "${alone[@]}"
expect omp readelf --dynamic threaded/raster_example
# The headers of intrinsics take most of the time to compile, and the first build has had them.
try_examples serial "${alone[@]}" -DISOBENCH_OPENMP=OFF -DCMAKE_C_FLAGS=-DISO_PLAIN_C
if readelf --dynamic serial/raster_example | grep omp; then
    fail "OpenMP is linked although it is off"
fi
[[ $(threaded/walkable_example) == "$(serial/walkable_example)" ]] || fail "the two builds answer differently"

quietly cmake --install serial --prefix "$scratch/game"
[[ ! -e game ]] || fail "installing the game installs isobench"
