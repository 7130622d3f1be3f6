#!/usr/bin/env bash
# Every variable, parameter and result in GDScript has a type. The engine can only warn of that in its editor.
set -euo pipefail
cd "$(dirname "$0")/../../.."

# Prints the lines with an untyped declaration. A constant takes the type of its value.
find_untyped() {
    perl -0777 -ne '
        s/"(?:[^"\\\n]|\\.)*"|\x27(?:[^\x27\\\n]|\\.)*\x27|#.*//g;
        my @faults = /^.*\b(?:var|for)\s+\w++(?!\s*:).*/mg;
        while (/(\b(func|signal)\b[ \w]*(\((?:[^()]++|(?3))*\))\s*(->)?)/g) {
            my ($whole, $kind, $parameters, $result) = ($1, $2, substr($3, 1, -1), $4);
            1 while $parameters =~ s/[(\[{][^()\[\]{}]*[)\]}]//;
            push @faults, $whole if ($kind eq "func" && !$result) || grep { /^\s*\w++(?!\s*:)/ } split /,/, $parameters;
        }
        print "$ARGV: $_\n" for @faults' "$@"
}

for untyped in 'var a = 1' '@export var a' 'for i in 3:' 'func f(a: int):' 'func f(a: int, b = 2) -> void:' \
    'x.map(func(a) -> int: return a)' 'signal done(how)' $'func f(\n\ta: int,\n\tb\n) -> void:'; do
    [[ -n $(find_untyped <<<"$untyped") ]]
done
[[ -z $(find_untyped <<<'func f(a: Vector2 = Vector2(x, y)) -> void: # var a') ]]

mapfile -t scripts < <(find examples tests -name '*.gd')
[[ ${#scripts[@]} -gt 0 ]]
if find_untyped "${scripts[@]}" | grep .; then
    exit 1
fi
