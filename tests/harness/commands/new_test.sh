#!/usr/bin/env bash
# Each problem's template builds as it is and passes, and one also does as C++.
set -euo pipefail
isobench=$1/isobench
headers=$(realpath "$1/include")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for problem in walkable raster snap route walk path; do
    folder="my $problem é"
    "$isobench" new "$problem" my-own -o "$folder"
    cmake -S "$folder" -B "$folder/build" -DCMAKE_C_FLAGS=-Werror >/dev/null
    cmake --build "$folder/build" >/dev/null
    "$isobench" verify "$problem" --plugin "$folder/build/my-own.so" --strict --random 200
done

echo "// my work" >>"$folder/my-own.c"
status=0
"$isobench" new route my-own -o "$folder" || status=$?
[[ $status -eq 2 ]]
grep -q "my work" "$folder/my-own.c"

c++ -std=c++20 -shared -fPIC -fvisibility=hidden -I "$headers" -x c++ "my snap é/my-own.c" -fpermissive -w -o cxx.so
"$isobench" verify snap --plugin cxx.so --strict --random 20

# The three levels of a user's own function, in C and in C++.
for level in function arguments problem; do
    problem=$([[ $level == function ]] && echo function || echo my_own)
    "$isobench" new "$level" my-own -o "$level" | grep -F "isobench verify $problem --plugin $level/my-own.c"
    cp "$level/my-own.c" "$level/my-own.cpp"
    for source in my-own.c my-own.cpp; do
        "$isobench" verify "$problem" --plugin "$level/$source" --cflags '-Wall -Wextra -Werror' --random 100 |
            grep "ok .*new_code .*against old_code"
    done
done
cmake -S problem -B problem/build >/dev/null
cmake --build problem/build >/dev/null
"$isobench" verify my_own --plugin problem/build/my-own.so --random 20
