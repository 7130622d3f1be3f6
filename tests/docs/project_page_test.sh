#!/usr/bin/env bash
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

mkdir demo && cd demo
printf '%s\n' output.txt page.sh >.gitignore
blocks ini docs/project.md | sed '/^\[all\]/a random = 200' >isobench.ini
run_page docs/project.md 's/64x40/24x16/'
grep -q '^| .checksum. | Not reached' ../evidence/summary.md
grep -q ',Let the last pixel win,nearest,different,' ../history/history.csv

# The job's own command, on the commit that it would find.
status=0
eval "$(blocks yaml docs/project.md | sed -n 's|^ *run: \(isobench .*\) /tmp/evidence|\1 ../job --quick|p')" >output.txt || status=$?
[[ $status -eq 1 && -s ../job/summary.md ]]
