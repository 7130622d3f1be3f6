## The add-on's walker, and the template for a variant of `walk`. The engine's walks are not always the shortest, so
## its contract is `none`.
extends RefCounted

const Packed = preload("res://addons/isobench/iso_network.gd")
const Walker = preload("res://addons/isobench/iso_walker.gd")

var _names: PackedStringArray
var _walker: Walker


func prepare(network: Packed) -> void:
	network.load_maps()
	_names = network.world_names
	_walker = Walker.new(network)


## The points, start first.
func walk(from_world: int, from: Vector3, to_world: int, to: Vector3) -> PackedVector3Array:
	var legs: Array[Walker.IsoLeg] = _walker.find_legs(_names[from_world], from, _names[to_world], to)
	return legs[0].points if legs.size() == 1 else PackedVector3Array()
