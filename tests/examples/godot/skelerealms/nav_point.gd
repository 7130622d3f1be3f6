class_name NavPoint
extends RefCounted

var world: String
var position: Vector3


func _init(in_world: String, at: Vector3) -> void:
	world = in_world
	position = at
