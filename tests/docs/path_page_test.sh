#!/usr/bin/env bash
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

run_page docs/path.md
grep -E '^[0-9.]+,60:180 .+ 260:180$' output.txt
