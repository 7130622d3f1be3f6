#!/usr/bin/env bash
# Peers whose libraries have changed too much are left out with a warning.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

mkdir -p future/opencv2 future/boost/graph
for header in nanoflann.hpp opencv2/imgproc.hpp opencv2/core.hpp boost/graph/compressed_sparse_row_graph.hpp \
    DetourNavMesh.h; do
    echo '#include <a-later-version>' >"future/$header"
done
expect "Peer snap-nanoflann is left out" cmake -S "$checkout" -B tree -DISOBENCH_TESTS=OFF \
    -D{NANOFLANN,OPENCV,BOOST_GRAPH,DETOUR}_INCLUDE_DIR="$scratch/future"
expect a-later-version cat tree/harness/peers/snap-nanoflann.log
quietly cmake --build tree --target peers
