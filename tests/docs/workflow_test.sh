#!/usr/bin/env bash
# The manual's jobs for GitHub pass actionlint, which Debian does not have.
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

if ! command -v actionlint >/dev/null; then
    echo "skipped: actionlint is not installed"
    exit 77
fi
blocks yaml docs/project.md | awk '/^name:/ { count++ } { print >count ".yml" }'
actionlint 1.yml 2.yml
