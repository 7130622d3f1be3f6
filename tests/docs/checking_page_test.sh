#!/usr/bin/env bash
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

run_page docs/checking.md
[[ $(wc -c found/*/input.bin | awk '/input/ { print $1 }' | sort -n | xargs) == '0 101' ]]
