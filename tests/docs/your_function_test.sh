#!/usr/bin/env bash
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

run_page docs/your-function.md 's/verify fill /&--random 300 /; s/bench fill /&--threads 1 /'
blocks text docs/your-function.md | while IFS= read -r line; do
    grep -qxF "$line" output.txt
done
grep -q "new_code" measured/summary.md

run_page docs/commands.md
grep -q "command-2" programs/summary.md
