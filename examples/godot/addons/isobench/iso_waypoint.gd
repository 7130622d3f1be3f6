## A point of a walk.
class_name IsoWaypoint
extends RefCounted

var world: String
var position: Vector3
## Whether it is reached by a door or a link, and not by walking.
var is_jump: bool


func _init(in_world: String, at: Vector3, jump: bool) -> void:
	world = in_world
	position = at
	is_jump = jump
