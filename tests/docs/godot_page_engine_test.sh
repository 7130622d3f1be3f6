#!/usr/bin/env bash
# shellcheck source=tests/examples/godot/common.sh
source "$(dirname "$0")/../examples/godot/common.sh"
run_page docs/godot.md
grep -F ',16,yard:1:0:0 yard:12:0:0 inn:0:3:0 inn:0:3:-5' output.txt

# The steps without isobench. An exported engine takes no scene as an argument, so each is the main scene in turn.
cp -r "$checkout/tests/datasets/cases/godot/marked-doors" plain
cp -r "$checkout/examples/godot/addons" "$checkout/examples/godot/character.gd" plain
play() {
    printf 'config_version=5\n[application]\nrun/main_scene="res://%s"\n' "$1" >plain/project.godot
    timeout 200 "$GODOT" --headless --path plain --quit-after 2000 -- "${@:2}"
}
play addons/isobench/rebuild.tscn "$PWD/plain/network.res"
{
    printf 'extends Node3D\nfunc _ready() -> void:\n'
    # shellcheck disable=SC2016 # the dollar signs are GDScript's
    {
        blocks gdscript docs/godot.md | head -2
        echo 'await $Hero.arrived; print("at ", $Hero.position); get_tree().quit()'
    } | sed 's/^/\t/'
} >plain/main.gd
cat >plain/main.tscn <<'EOF'
[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="Script" path="res://character.gd" id="2"]
[ext_resource type="Resource" path="res://network.res" id="3"]
[node name="Main" type="Node3D"]
script = ExtResource("1")
[node name="Hero" type="Node3D" parent="."]
script = ExtResource("2")
network = ExtResource("3")
world = "yard"
speed = 100.0
EOF
play main.tscn | tee walk.txt
grep -q 'entered cellar' walk.txt
grep -qF 'at (6.0, 0.0, 5.0)' walk.txt
