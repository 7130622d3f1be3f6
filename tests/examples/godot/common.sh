# shellcheck shell=bash
# Sourced by the scripts here, whose argument is the build folder.
if [[ -z ${GODOT:-} ]]; then
    echo "Skipped: GODOT does not name a Godot 4 engine"
    exit 77
fi
# shellcheck source=tests/docs/page.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../docs/page.sh"

# The command for a script in bench/variants.
variant() {
    printf '%q bench/variants/%s.gd {cases}' "$checkout/examples/godot/bench/run.sh" "$1"
}

# verify PROBLEM SCRIPT ARGUMENT...
verify() {
    isobench verify "$1" --command "$(variant "$2")" --strict --timeout 200 "${@:3}"
}
