#!/usr/bin/env bash
# An installation from a clone of the last commit works when the clone is gone.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require git
[[ -e $checkout/.git ]] || skip "the sources are not a git repository"

quietly git clone --depth 1 "file://$checkout" clone
# What the main build has compiled comes from its cache. Ninja would spell the paths in another way.
mkdir -p "$build/ccache" clone/build
ln -s "$build/ccache" clone/build
CMAKE_GENERATOR=$(sed -n 's/^CMAKE_GENERATOR:INTERNAL=//p' "$build/CMakeCache.txt") quietly clone/scripts/build.sh
quietly cmake --install clone/build --prefix "$scratch/installed"
rm -rf clone
try_ab "$scratch/installed"
