#!/usr/bin/env bash
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

run_page docs/check-my-change.md
grep -q '^### Passes: .head. gives the same answers' evidence/summary.md
grep -q '^.head., .* The smallest case' wrong/summary.md
