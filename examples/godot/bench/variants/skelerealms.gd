## The nearest point and the search that Skelerealms ships, with the contract `skelerealms`: defects included, but with
## portals that work, and at most two copies of a node in the open list.
extends RefCounted

const Packed = preload("res://addons/isobench/iso_network.gd")

const OTHER_WORLD_ESTIMATE: float = 1000.0

var _network: Packed
# A k-d tree for each world, grown by plain insertion. Node n has its children at 2n and 2n + 1.
var _children: PackedInt32Array
var _parents: PackedInt32Array
var _axes: PackedInt32Array


func prepare(network: Packed) -> void:
	_network = network
	_children.resize(2 * network.positions.size())
	_children.fill(-1)
	_parents = _children.slice(network.positions.size())
	_axes.resize(network.positions.size())
	for world: int in network.world_names.size():
		for node: int in range(network.world_starts[world] + 1, network.world_starts[world + 1]):
			var link: int = _link_towards(network.world_starts[world], network.positions[node])
			while _children[link] >= 0:
				link = _link_towards(_children[link], network.positions[node])
			_children[link] = node
			_parents[node] = link >> 1
			_axes[node] = (_axes[link >> 1] + 1) % 3


func snap(world: int, position: Vector3) -> int:
	var root: int = _network.world_starts[world]
	if root == _network.world_starts[world + 1]:
		return -1
	var positions: PackedVector3Array = _network.positions
	var best: int = _descend(root, position, root)
	var node: int = best
	while _parents[node] >= 0:
		var parent: int = _parents[node]
		if absf((positions[parent] - position)[_axes[parent]]) < positions[node].distance_to(positions[best]):
			best = _descend(_children[2 * parent + int(_children[2 * parent] == node)], position, best)
		node = parent
	return best


func route(from_world: int, from: Vector3, to_world: int, to: Vector3) -> PackedInt32Array:
	var start: int = snap(from_world, from)
	var goal: int = snap(to_world, to)
	if start < 0 or goal < 0:
		return PackedInt32Array()
	var costs: Dictionary = {start: 0.0}
	var priorities: Dictionary = {start: 0.0}
	var parents: Dictionary = {start: -1}
	var closed: Dictionary = {}
	var open: Array[int] = [start]
	var comes_later: Callable = func(a: int, b: int) -> bool:
		if priorities[a] != priorities[b]:
			return priorities[a] > priorities[b]
		return costs[a] > costs[b] if costs[a] != costs[b] else a > b
	while open:
		open.sort_custom(comes_later)
		var node: int = open.pop_back()
		for arc: int in range(_network.arc_starts[node], _network.arc_starts[node + 1]):
			var next: int = _network.arc_ends[arc]
			if closed.has(next):
				continue
			parents[next] = node
			if next == goal:
				return _trace(parents, goal)
			costs[next] = costs[node] + _network.arc_costs[arc]
			if not priorities.has(next):
				priorities[next] = _estimate(next, goal, to_world) + costs[next]
			if open.count(next) < 2:
				open.append(next)
		closed[node] = true
	return PackedInt32Array()


func _link_towards(node: int, position: Vector3) -> int:
	return 2 * node + int(position[_axes[node]] >= _network.positions[node][_axes[node]])


func _descend(node: int, position: Vector3, best: int) -> int:
	var positions: PackedVector3Array = _network.positions
	while node >= 0:
		if positions[node].distance_squared_to(position) < positions[best].distance_squared_to(position):
			best = node
		node = _children[_link_towards(node, position)]
	return best


func _estimate(node: int, goal: int, goal_world: int) -> float:
	if _network.world_of(node) != goal_world:
		return OTHER_WORLD_ESTIMATE
	return _network.positions[node].distance_squared_to(_network.positions[goal])


# A self-loop makes a node its own parent, and the original would never end.
static func _trace(parents: Dictionary, node: int) -> PackedInt32Array:
	var nodes: PackedInt32Array = []
	while node >= 0:
		if parents[node] == node:
			return PackedInt32Array()
		nodes.append(node)
		node = parents[node]
	return nodes
