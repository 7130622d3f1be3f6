#!/usr/bin/env bash
# Usage: scripts/test.sh [--sanitizers] [CTEST_OPTION...]
# Builds and runs all tests; with --sanitizers, under ASan and UBSan. Tests on real inputs run if ISOBENCH_REAL_DATA
# names their folder, and show as skipped otherwise.
set -euo pipefail
if [[ -n ${ISOBENCH_REAL_DATA:-} ]]; then
    ISOBENCH_REAL_DATA=$(realpath -e "$ISOBENCH_REAL_DATA")
fi
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_packages clang libclang-rt-dev libomp-dev dpkg-dev file man-db libdeflate-dev llvm parallel pigz python3 valgrind
scripts/build.sh --peers

preset=release
if [[ ${1:-} == --sanitizers ]]; then
    preset=sanitizers
    shift
fi
echo "Building the tests" >&2
cmake --preset "$preset" --log-level=WARNING >/dev/null
cmake --build --preset "$preset" --parallel "$(nproc)" >/dev/null
ctest --preset "$preset" --parallel "$(nproc)" "$@"
