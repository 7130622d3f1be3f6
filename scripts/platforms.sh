#!/usr/bin/env bash
# Usage: scripts/platforms.sh [windows|aarch64|wasm|msvc-branch...]
# Builds libisobench for other platforms, all by default, and runs its examples and tests/portable there. The answers
# must be those of this machine, bit for bit, on each code path. Installs the compilers and emulators that are missing.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

platforms=("$@")
[[ $# -gt 0 ]] || platforms=(windows aarch64 wasm msvc-branch)
root=$PWD/build/platforms
mingw_packages=(gcc-mingw-w64-x86-64-win32 wine wine64)

# Sets `options` for CMake, the `runner` of programs, and the platform's code `paths`.
choose() {
    paths=(simd128 portable)
    case $1 in
    native)
        install_packages build-essential cmake
        options=() runner=(env) paths=(portable)
        ;;
    windows)
        install_packages "${mingw_packages[@]}"
        options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc) runner=(run_in_wine)
        ! grep -qw avx2 /proc/cpuinfo || paths+=(avx2)
        ;;
    msvc-branch) # Clang with Microsoft's extensions stands in for MSVC
        install_packages "${mingw_packages[@]}" clang lld
        options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=x86_64-w64-mingw32
            -DISOBENCH_OPENMP=OFF "-DCMAKE_C_FLAGS=-fms-extensions -DISO_MSVC"
            "-DCMAKE_EXE_LINKER_FLAGS=-L$(mingw_folder libgcc.a)")
        runner=(run_in_wine) paths=(portable)
        ;;
    aarch64)
        install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
        options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc)
        runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
        ;;
    wasm)
        install_packages clang lld llvm wasi-libc libclang-rt-dev-wasm32 nodejs
        options=(-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=wasm32-wasi
            -DISOBENCH_OPENMP=OFF)
        runner=(run_in_node)
        ;;
    *)
        echo "Usage: scripts/platforms.sh [windows|aarch64|wasm|msvc-branch...]" >&2
        exit 2
        ;;
    esac
}

mingw_folder() {
    dirname "$(x86_64-w64-mingw32-gcc -print-file-name="$1")"
}

run_in_wine() {
    WINEPATH="$(mingw_folder libgomp-1.dll);$(mingw_folder libwinpthread-1.dll)" WINEPREFIX=$root/wine WINEDEBUG=-all \
        WINEDLLOVERRIDES='mscoree,mshtml=' wine "$1.exe" | tr -d '\r'
}

run_in_node() {
    node --no-warnings --experimental-wasi-unstable-preview1 -e '
        const wasi = new (require("wasi").WASI)({version: "preview1", env: process.env, returnOnExit: true});
        const program = new WebAssembly.Module(require("fs").readFileSync(process.argv[1]));
        process.exitCode = wasi.start(new WebAssembly.Instance(program, {wasi_snapshot_preview1: wasi.wasiImport}));
    ' "$1"
}

for platform in native "${platforms[@]}"; do
    choose "$platform"
    folder=$root/$platform
    cmake -S tests/portable -B "$folder" -DCMAKE_BUILD_TYPE=Release --log-level=WARNING "${options[@]}" >/dev/null
    cmake --build "$folder" --parallel "$(nproc)" >"$folder/build.log" || {
        cat "$folder/build.log"
        exit 1
    }
    for source in examples/library/*.c; do
        "${runner[@]}" "$folder/examples/$(basename "$source" .c)_example" >/dev/null
    done
    for path in "${paths[@]}"; do
        for source in tests/portable/*.c; do
            ISOBENCH_CPU=$path EXPECTED_CPU=$path "${runner[@]}" "$folder/portable_$(basename "$source" .c)"
        done >"$folder/digests.txt"
        if [[ $platform != native ]]; then
            diff "$root/native/digests.txt" "$folder/digests.txt"
            echo "$platform, $path: all $(wc -l <"$folder/digests.txt") digests are those of this machine"
        fi
    done
done
