@tool
## A point of a walk.
class_name IsoWaypoint
extends RefCounted

var world: String
var position: Vector3
## Whether it is reached by a door or a link, and not by walking.
var is_jump: bool
## The name of the door by which it is reached, if any.
var door: String
