## The engine's own query, whose contract is `none`. If it cannot reach a goal, it walks towards it.
extends RefCounted

const Packed = preload("res://addons/isobench/iso_network.gd")

var _maps: Array[RID] = []


func prepare(network: Packed) -> void:
	for world: int in network.world_names.size():
		_maps.append(network.worlds[world].get_map() if network.has_mesh(world) else RID())


func walk(from_world: int, from: Vector3, to_world: int, to: Vector3) -> PackedVector3Array:
	if from_world != to_world or not _maps[from_world].is_valid():
		return PackedVector3Array()
	return NavigationServer3D.map_get_path(_maps[from_world], from, to, true)
