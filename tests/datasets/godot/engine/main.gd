# Lets the engine write the files of godot_files_engine_test.c, and say what they mean.
#   godot --headless --path . -- scenes|trips FOLDER COUNT
#   godot --headless --path . -- networks FILE
extends Node


func _ready() -> void:
	var words: PackedStringArray = OS.get_cmdline_user_args()
	var task: Node = (load("res://%s.gd" % words[0]) as GDScript).new()
	add_child(task)
	seed(1)
	await task.call("run", words[1], int(words[2]) if words.size() > 2 else 0)
	get_tree().quit(0)
