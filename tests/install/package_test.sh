#!/usr/bin/env bash
# The Debian package names what it needs, and its contents work.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require dpkg-deb dpkg-shlibdeps file

# With Makefiles, CPack would first go through the whole build again, while other tests use it.
quietly cpack --config "$build/CPackConfig.cmake" -D CPACK_CMAKE_GENERATOR=Ninja -B "$scratch/package"
for needed in gnuplot libglib2.0 libhwloc libyajl libbenchmark; do
    expect "$needed" dpkg-deb --field package/isobench_*.deb Depends
done
dpkg-deb --extract package/isobench_*.deb root
for path in include/isobench/isobench.h share/man/man1/isobench.1 share/bash-completion/completions/isobench \
    share/doc/isobench/copyright; do
    [[ -s root/usr/$path ]] || fail "the package lacks $path"
done
try_program "$scratch/root/usr" --threads 1
