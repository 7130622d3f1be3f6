#!/usr/bin/env bash
# An installation that has been moved serves the program's users and the library's.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix "$scratch/first"
prefix="$scratch/moved é"
mv first "$prefix"
if grep -rIlF -e "$checkout" -e "$scratch/first" "$prefix"; then
    fail "these files name the checkout or the first prefix"
fi

try_program "$prefix"
try_examples c -DCMAKE_PREFIX_PATH="$prefix"
try_cxx_game cxx -DCMAKE_PREFIX_PATH="$prefix"

# A shell would split pkg-config's output at the space.
mv "$prefix" again
export PKG_CONFIG_PATH
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/again" -name isobench.pc)")
[[ "isobench $(pkg-config --modversion isobench)" == "$("$build/isobench" --version)" ]] || fail "the versions differ"
read -ra flags <<<"$(pkg-config --cflags --libs isobench)"
for example in "$checkout"/examples/library/*.c; do
    quietly cc -std=c11 "$example" "${flags[@]}" -o example
    quietly ./example
done

for header in again/include/isobench/*.h; do
    name=${header#again/include/}
    # The headers for plug-ins define an entry point, which a game must not get.
    [[ $name == isobench/@(isobench|function|plugin|problem).h ]] ||
        expect "#include \"$name\"" cat again/include/isobench/isobench.h
    strict=(-Wall -Wextra -Wconversion -pedantic -Werror -fsyntax-only -Iagain/include -include "$name" /dev/null)
    quietly cc -std=c11 -xc "${strict[@]}"
    quietly c++ -std=c++11 -xc++ "${strict[@]}"
done

# The library takes no name from a game.
nm --extern-only --defined-only "$PKG_CONFIG_PATH/../libisobench.a" >symbols
if grep ' [A-Z] [A-Za-z_]' symbols | grep -v ' iso_'; then
    fail "these symbols lack the prefix iso_"
fi
