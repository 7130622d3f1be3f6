#!/usr/bin/env bash
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

run_page docs/your-variant.md 's/640x400/64x40/'
grep -q "Shrunk to" output.txt
grep -q '^| .mine. | .exact. | [0-9]' measured/report.md
