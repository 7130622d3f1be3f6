#!/usr/bin/env bash
# An installation from a clone of the last commit works when the clone is gone.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require git
[[ -e $checkout/.git ]] || skip "the sources are not a git repository"

quietly git clone --depth 1 "file://$checkout" clone
# Optimising would take most of this test's time, and the main build has done that.
for language in C CXX; do
    echo "set(CMAKE_${language}_FLAGS_RELEASE \"-O0 -DNDEBUG\" CACHE STRING \"\")"
done >unoptimised.cmake
CMAKE_TOOLCHAIN_FILE=$scratch/unoptimised.cmake quietly clone/scripts/build.sh
quietly cmake --install clone/build --prefix "$scratch/installed"
rm -rf clone
try_ab "$scratch/installed"
