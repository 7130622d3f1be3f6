## A character that walks to a position in any world, through doors.
extends Node3D

## It has gone through a door. This is where a game changes the scene, or hides the character.
signal world_changed(world: String)
signal arrived

const Walker = preload("res://addons/isobench/iso_walker.gd")
const Waypoint = preload("res://addons/isobench/iso_waypoint.gd")

@export var network: Resource
@export var world: String
@export var speed: float = 4.0

var _walker: Walker
var _walk: Array[Waypoint] = []


## Returns whether there is a way.
func walk_to(goal_world: String, goal: Vector3) -> bool:
	if _walker == null:
		_walker = Walker.new(network)
	_walk = _walker.find_walk(world, position, goal_world, goal)
	return not _walk.is_empty()


func _physics_process(delta: float) -> void:
	var stride: float = speed * delta
	while _walk:
		var next: Waypoint = _walk[-1]
		var distance: float = position.distance_to(next.position) if next.world == world else 0.0
		if distance > stride:
			position = position.move_toward(next.position, stride)
			return
		stride -= distance
		position = next.position
		_walk.pop_back()
		if next.world != world:
			world = next.world
			world_changed.emit(world)
		if _walk.is_empty():
			arrived.emit()
