#!/usr/bin/env bash
# The man page and the completion know every command and flag that --help shows.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require groff
# shellcheck source=packaging/completion.bash
source "$checkout/packaging/completion.bash"
program=$build/isobench

# What is offered for the last of these words, sorted and on one line.
offered() {
    set +eo pipefail
    COMP_WORDS=("$program" "$@")
    COMP_CWORD=$#
    _isobench "$program"
    printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort -u | paste -sd ' '
}

# offers NAMES WORD...
offers() {
    [[ $(offered "${@:2}") == "$1" ]] || fail "\"${*:2}\" completes to \"$(offered "${@:2}")\", not to \"$1\""
}

"$checkout/packaging/man-page.sh" "$program" isobench.1
groff -man -ww -Tascii -P-cbou -rLL=1000n isobench.1 >manual 2>warnings
[[ ! -s warnings ]] || fail "$(<warnings)"

# Not from --help, so that a fault in reading that cannot hide a command.
mapfile -t commands < <("$program" mistyped 2>&1 | sed 's/.*choose from: //; s/, /\n/g')
((${#commands[@]} >= 15)) || fail "only ${#commands[@]} commands were found"
for command in "${commands[@]}"; do
    read -ra words <<<"$command"
    [[ " $(offered "${words[@]}") " == *" ${words[-1]} "* ]] || fail "$command is not completed"
    awk -v title="   $command" '/^ ? ? ?[^ ]/ { inside = $0 == title } inside' manual >section
    expect "Example:" cat section
    flags=" $(offered "${words[@]}" -) "
    while read -r flag; do
        [[ $flags == *" $flag "* ]] || fail "$command $flag is not completed"
        [[ $flag == --help ]] || grep -qE -- "^ +(-., )?$flag(=|\$| )" section || fail "the man page lacks $command $flag"
    done < <("$program" "${words[@]}" --help | grep '^ *-' | cut -c 1-40 | grep -oE -- '^ +(-., )?--[a-z0-9-]+' | grep -o -- '--.*')
done

offers "--version" --v
offers "raster route" bench r
offers "raster route" verify --strict r
offers "" bench walkable r
offers "ags361 ags362 ags362-fast" bench walkable room.png --variant ags
offers "spiral,row-scan spiral,row-sweep" bench walkable --variant = spiral,ro
offers "aabb aabb-godot exact none" solve raster --contract =
offers "exact" verify route --against ex
offers "" bench -o r
