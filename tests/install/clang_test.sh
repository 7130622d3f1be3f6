#!/usr/bin/env bash
# libisobench alone builds with Clang, and its installation serves a game that another compiler builds.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require clang gcc

build_project "$checkout" library -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DISOBENCH_HARNESS=OFF \
    -DISOBENCH_WERROR=ON
quietly cmake --install library --prefix "$scratch/prefix"
expect "the isobench authors" cat prefix/share/doc/isobench/LICENSE
try_examples examples -DCMAKE_C_COMPILER=gcc -DCMAKE_PREFIX_PATH="$scratch/prefix"
