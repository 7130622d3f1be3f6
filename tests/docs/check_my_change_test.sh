#!/usr/bin/env bash
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

# The first comparison keeps its default of random cases, which takes seconds.
run_page docs/check-my-change.md 's/320x200/64x40/; s#-o ../\(wrong\|ties\)#--random 200 &#'
grep -q '^### Passes: .head. gives the same answers' evidence/summary.md
grep -q '^.head., .* The smallest case' wrong/summary.md
