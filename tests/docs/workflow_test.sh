#!/usr/bin/env bash
# The manual's job for GitHub passes actionlint, which Debian does not have.
# shellcheck source=tests/docs/page.sh
source "$(dirname "$0")/page.sh"

if ! command -v actionlint >/dev/null; then
    echo "skipped: actionlint is not installed"
    exit 77
fi
blocks yaml docs/check-my-change.md >isobench.yml
actionlint isobench.yml
