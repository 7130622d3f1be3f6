## A 3D character that walks to a position in any world, through doors.
extends Node3D

## It has gone through a door. This is where a game changes the scene, or hides the character.
signal world_changed(world: String)
signal arrived
## A door on its way has been locked since it set out, and it stands before that door.
signal blocked(door: String)

const _Walker = preload("res://addons/isobench/iso_walker.gd")
const _Waypoint = preload("res://addons/isobench/iso_waypoint.gd")

@export var network: Resource:
	set(value):
		network = value
		walker = _Walker.new(network) if network != null else null
@export var world: String
@export var speed: float = 4.0

## Has the `layers` to walk on, and the `reason` why there was no way.
var walker: _Walker

var _walk: Array[_Waypoint] = []


## Returns whether there is a way.
func walk_to(goal_world: String, goal: Vector3) -> bool:
	_walk = walker.find_walk(world, global_position, goal_world, goal)
	return not _walk.is_empty()


func _physics_process(delta: float) -> void:
	var stride: float = speed * delta
	while _walk:
		var next: _Waypoint = _walk[-1]
		if next.door and network.is_door_locked(next.door):
			_walk.clear()
			blocked.emit(next.door)
			return
		var distance: float = global_position.distance_to(next.position) if next.world == world and not next.door else 0.0
		if distance > stride:
			global_position = global_position.move_toward(next.position, stride)
			return
		stride -= distance
		global_position = next.position
		_walk.pop_back()
		var is_last: bool = _walk.is_empty()
		if next.world != world:
			world = next.world
			world_changed.emit(world)
		if is_last:
			arrived.emit()
			return
