#!/usr/bin/env bash
# Usage: scripts/build.sh [--peers]
# Installs missing packages and builds build/isobench. --peers also installs the libraries that the peers wrap.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

packages=(build-essential ccache cmake git pkg-config gnuplot-nox libbenchmark-dev libcairo2-dev libcsv-dev libglib2.0-dev
    libhwloc-dev libpng-dev libqhull-dev libyajl-dev libzstd-dev zlib1g-dev)
case "$*" in
"") ;;
--peers) packages+=(libboost-graph-dev libnanoflann-dev libopencv-imgproc-dev librecast-dev) ;;
*)
    echo "Usage: scripts/build.sh [--peers]" >&2
    exit 2
    ;;
esac
install_packages "${packages[@]}"

echo "Building build/isobench" >&2
cmake --preset release --log-level=WARNING >/dev/null
cmake --build build --parallel "$(nproc)" --target isobench peers >/dev/null
