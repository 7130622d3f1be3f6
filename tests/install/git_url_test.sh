#!/usr/bin/env bash
# An installation from a clone of the last commit works when the clone is gone.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require git
[[ -e $checkout/.git ]] || skip "the sources are not a git repository"

quietly git clone --depth 1 "file://$checkout" clone
quietly clone/scripts/build.sh
quietly cmake --install clone/build --prefix "$scratch/installed"
rm -rf clone
try_ab "$scratch/installed"
