#!/usr/bin/env bash
# Usage: tests/benchmarks/harness_costs.sh BUILD_FOLDER
# What the harness adds: to a timed call of a function that does nothing, and to checking a program that starts slowly.
set -euo pipefail
isobench=$(realpath "$1")/isobench
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >empty.c <<'END'
#include <isobench/problem.h>
ISO_FUNCTION(nothing, input, output) {}
struct drawn { int64_t number; };
ISO_PROBLEM(drawn, args, draw) { args->number = iso_draw_int(draw, "number", 0, 9); }
ISO_VARIANT(drawn, nothing, args, output) {}
END
"$isobench" bench function empty.c --plugin empty.c --threads 1 -o of-function
"$isobench" bench drawn --plugin empty.c --threads 1 -o of-drawn

cat >engine.py <<'END'
import csv, shutil, sys, time
time.sleep(2)
for case in csv.DictReader(open(sys.argv[1] + "/cases.csv")):
    shutil.copy(case["input"], case["answer"])
END
echo "1,000 cases through a program that takes 2 s to start:"
time "$isobench" verify function --command cat --command 'python3 engine.py {cases}' --random 1000
