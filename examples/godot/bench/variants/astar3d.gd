## The engine's AStar3D at its fastest: no costs come from a script, and the add-on finds the nearest nodes.
##
## It takes lengths for costs and knows nothing of worlds, so its contract is `none`. A door leads through one more
## point, which costs nothing to reach.
extends RefCounted

const Packed = preload("res://addons/isobench/iso_network.gd")

var _network: Packed
var _search: AStar3D = AStar3D.new()


func prepare(network: Packed) -> void:
	_network = network
	var count: int = network.positions.size()
	_search.reserve_space(maxi(count, 16))
	for node: int in count:
		_search.add_point(node, network.positions[node])
	for node: int in count:
		for arc: int in range(network.arc_starts[node], network.arc_starts[node + 1]):
			var end: int = network.arc_ends[arc]
			if network.world_of(end) != network.world_of(node):
				_search.add_point(count + arc, network.positions[end], 0.0)
				_search.connect_points(node, count + arc, false)
				_search.connect_points(count + arc, end, false)
			elif end != node:
				_search.connect_points(node, end, false)


func route(from_world: int, from: Vector3, to_world: int, to: Vector3) -> PackedInt32Array:
	var start: int = _network.nearest_node(from_world, from)
	var goal: int = _network.nearest_node(to_world, to)
	var nodes: PackedInt32Array = []
	if start >= 0 and goal >= 0:
		var count: int = _network.positions.size()
		for point: int in _search.get_id_path(start, goal):
			if point < count:
				nodes.append(point)
	nodes.reverse()
	return nodes
