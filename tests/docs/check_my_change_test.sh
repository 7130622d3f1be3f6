#!/usr/bin/env bash
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

run_page docs/check-my-change.md
grep -q '^### Passes: .head. gives the same answers' evidence/summary.md
grep -q '^.head., .* The smallest case' wrong/summary.md

# The job's own command, on the commit that it would find.
cd demo
git commit -qam 'Let the last pixel win'
status=0
eval "$(blocks yaml docs/check-my-change.md | sed -n 's/^ *run: \(isobench .*\)/\1/p')" >output.txt || status=$?
[[ $status -eq 1 && -s evidence/summary.md ]]
