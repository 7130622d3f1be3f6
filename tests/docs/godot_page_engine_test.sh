#!/usr/bin/env bash
# shellcheck source=tests/examples/godot/common.sh
source "$(dirname "$0")/../examples/godot/common.sh"
run_page docs/godot.md
grep -F ',16,yard:1:0:0 yard:12:0:0 inn:0:3:0 inn:0:3:-5' output.txt
