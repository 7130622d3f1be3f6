#!/usr/bin/env bash
# Each folder of the harness includes only itself and those before it.
set -euo pipefail
cd "$(dirname "$0")/../../harness"

allowed=""
status=0
for layer in system model worker problems check results measure report cli; do
    allowed+="${allowed:+|}$layer"
    test -d "$layer"
    if grep -rn '#include "harness/' "$layer" | grep -vE "\"harness/($allowed)/"; then
        echo "$layer/ may include only $allowed" >&2
        status=1
    fi
done
exit "$status"
